const buffer = new Uint8Array([1, 2, 3, 4]).buffer;
const original = {
  list: Object.assign([1, , -0, 2n], { extra: true }),
  date: new Date(5),
  pattern: /a/gi,
  map: new Map([[{ key: 1 }, new Set(['x'])]]),
  boxed: Object('text'),
  views: [new Uint16Array(buffer, 2), new DataView(buffer, 1, 2)],
  get computed() { return 7; },
  instance: new (class { field = 1; })(),
};
const copy = structuredClone(original);
assertEqual(copy, original);
assert(copy.list !== original.list && !(1 in copy.list));
assertSame(Object.getPrototypeOf(copy.instance), Object.prototype);
assertSame(Object.getOwnPropertyDescriptor(copy, 'computed').value, 7);
assert(copy.views[0].buffer === copy.views[1].buffer && copy.views[0].buffer !== buffer);
assertEqual([copy.views[1].byteOffset, copy.views[1].byteLength, copy.views[1].getUint8(0)], [1, 2, 2]);

const ring = new Map();
ring.set(ring, [ring]);
const ringCopy = structuredClone(ring);
assert(ringCopy !== ring && ringCopy.get(ringCopy)[0] === ringCopy);

const error = new RangeError('far', { cause: { why: 1 } });
const errorCopy = structuredClone(error);
assert(errorCopy instanceof RangeError && errorCopy.cause !== error.cause);
assertEqual([errorCopy.message, errorCopy.stack, errorCopy.cause], ['far', error.stack, { why: 1 }]);

const shared = new Int32Array(new SharedArrayBuffer(4));
structuredClone(shared)[0] = 9;
assertSame(shared[0], 9);
assertSame(structuredClone(new ArrayBuffer(1, { maxByteLength: 8 })).maxByteLength, 8);

const refused = (...values) => assertSame(assertThrows(() => structuredClone(...values), Error).name, 'DataCloneError');
for (const value of [() => {}, Symbol(), Object(Symbol()), new WeakMap(), new Proxy({}, {}), Promise.resolve()])
  refused({ value });
refused({ buffer, bad: Symbol() }, { transfer: [buffer] });
refused(0, { transfer: [buffer, buffer] });
refused(0, { transfer: [{}] });
assertSame(buffer.detached, false);
assertEqual([...structuredClone(new Uint8Array(buffer), { transfer: [buffer] })], [1, 2, 3, 4]);
assertSame(buffer.detached, true);
refused(buffer);
assertThrows(() => structuredClone(), TypeError);
