// for-in asks a proxy about each key at its turn, with the traps and order of other engines.
function traced(target, log) {
  const handler = {};
  for (const trap of ['ownKeys', 'getPrototypeOf', 'getOwnPropertyDescriptor', 'has']) {
    handler[trap] = (...rest) => {
      log.push(trap === 'getOwnPropertyDescriptor' ? `own ${rest[1]}` : trap);
      return Reflect[trap](...rest);
    };
  }
  return new Proxy(target, handler);
}

function visited(object, step = () => {}) {
  const keys = [];
  for (const key in object) keys.push(key), step(key);
  return keys.join();
}

{
  const log = [], target = Object.defineProperty({ a: 1, b: 2, c: 3 }, 'hidden', { value: 4 });
  assertSame(visited(traced(target, log), (key) => (log.push(key), delete target.b)), 'a,c');
  assertSame(log.join(), 'ownKeys,getPrototypeOf,own a,a,own b,getPrototypeOf,own c,c,own hidden');
}
{
  const target = { a: 1, b: 2, c: 3 };
  const heir = Object.create(new Proxy(target, {}), { c: { value: 0 }, x: { enumerable: true } });
  assertSame(visited(heir, () => delete target.b), 'x,a');
}
{
  const parent = { a: 1, y: 2, z: 3 }, target = { __proto__: parent, 1: 0, a: 1, toString: 2 };
  const step = () => delete parent.y && delete target.toString;
  assertSame(visited(new Proxy(target, {}), step), '1,a,z');
}
{
  const target = { a: 1, b: 2 };
  const hide = () => Object.defineProperty(target, 'b', { enumerable: false });
  assertSame(visited(new Proxy(target, {}), hide), 'a');
}

// Keys that only the traps know need no `has`.
const virtual = new Proxy({}, {
  ownKeys: () => ['v', 'w'],
  getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
});
assertSame(visited(virtual), 'v,w');
assertSame(visited(Object.create(virtual)), 'v,w');

const { proxy, revoke } = Proxy.revocable({ a: 1, b: 2 }, {});
assertThrows(() => visited(proxy, revoke), TypeError, 'revoked');
