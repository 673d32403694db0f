const log = [];
const logger = new Proxy({}, { get: (_, trap) => (...args) => (log.push(trap), Reflect[trap](...args)) });
function trapsOf(action, target = { a: 1 }) {
  log.length = 0;
  action(new Proxy(target, logger));
  return log.join(' ');
}
assertSame(trapsOf((p) => (p.a = 2)), 'set getOwnPropertyDescriptor defineProperty');
assertSame(trapsOf((p) => Object.entries(p)), 'ownKeys getOwnPropertyDescriptor get');
assertSame(trapsOf((p) => 'a' in Object.create(p) && delete p.a), 'has deleteProperty');
assertSame(trapsOf((p) => Object.freeze(p)), 'preventExtensions ownKeys getOwnPropertyDescriptor defineProperty');
assertSame(trapsOf((p) => Object.setPrototypeOf(p, null) instanceof Object), 'setPrototypeOf getPrototypeOf');
assertSame(trapsOf((P) => (P(), new P()), function () {}), 'apply construct get');
assertSame(new Proxy([], { get: (_, key) => typeof key })[0], 'string');

const frozen = Object.freeze({ a: 1 });
const lies = {
  get: [2, 'a'],
  set: [true, 'a', 2],
  has: [false, 'a'],
  deleteProperty: [true, 'a'],
  defineProperty: [true, 'b', {}],
  getOwnPropertyDescriptor: [undefined, 'a'],
  ownKeys: [[]],
  getPrototypeOf: [null],
  setPrototypeOf: [true, null],
  isExtensible: [true],
};
for (const [trap, [answer, ...args]] of Object.entries(lies))
  assertThrows(() => Reflect[trap](new Proxy(frozen, { [trap]: () => answer }), ...args), TypeError, `'${trap}' on proxy`);
assertThrows(() => Reflect.ownKeys(new Proxy({}, { ownKeys: () => ['1', '1'] })), TypeError, 'duplicate');

const { proxy, revoke } = Proxy.revocable([], {});
assert(Array.isArray(proxy));
revoke();
assertThrows(() => proxy.length, TypeError, "Cannot perform 'get' on a proxy that has been revoked");
assertThrows(() => Array.isArray(proxy), TypeError, 'revoked');

const endless = {};
Object.setPrototypeOf(endless, new Proxy(endless, {}));
for (const action of [() => endless.missing, () => 'missing' in endless, () => (endless.missing = 1)]) assertThrows(action, RangeError);
