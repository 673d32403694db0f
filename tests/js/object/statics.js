const tag = Symbol('tag');
const mixed = { [tag]: 0, b: 1, 2: 2, get a() { return 3; }, 1: 4 };
assertEqual(Object.entries(mixed), [['1', 4], ['2', 2], ['b', 1], ['a', 3]]);
assertEqual(Reflect.ownKeys(mixed), ['1', '2', 'b', 'a', tag]);
assertEqual(Object.values({ get a() { delete this.b; return 1; }, b: 2 }), [1]);
assertEqual(Object.getOwnPropertyNames('a'), ['0', 'length']);

const written = [];
const source = { [tag]: 0, a: 1, b: 2, c: 3 };
Object.assign(new Proxy({}, { set: (_, key) => (written.push(key), delete source.b) }), source, null);
assertEqual(written, ['a', 'c', tag]);

const defined = Object.create(null, { x: { value: 1 }, y: { get: () => 2, enumerable: true } });
assertEqual(Object.getOwnPropertyDescriptor(defined, 'x'), { value: 1, writable: false, enumerable: false, configurable: false });
assertEqual(Object.keys(Object.getOwnPropertyDescriptors(defined)), ['x', 'y']);
assertThrows(() => Object.defineProperty(defined, 'x', { value: 2 }), TypeError, 'Cannot redefine property: x');
assertThrows(() => Object.defineProperty({}, 'x', { value: 1, get() {} }), TypeError, 'Invalid property descriptor');
assertThrows(() => Object.create(1), TypeError, 'Object prototype may only be an Object or null: 1');
assertSame(Reflect.defineProperty(defined, 'x', { value: 2 }), false);
assertSame(Reflect.setPrototypeOf(Object.prototype, defined), false);

const sealed = Object.seal({ a: 1 });
assert(Object.isSealed(sealed) && !Object.isFrozen(sealed) && Object.isFrozen(Object.freeze(sealed)));
assertEqual(Object.fromEntries(new Map([['a', 1], [2, 3]])), { a: 1, 2: 3 });
assertThrows(() => Object.fromEntries([1]), TypeError, 'Iterator value 1 is not an entry object');
assertEqual(Object.groupBy([1, 2, 3], (x) => (x % 2 ? '__proto__' : 'even')), { ['__proto__']: [1, 3], even: [2] });

const kinds = [null, undefined, [], () => {}, new Error(), 1, 'a', true, /a/, new Date(), new Map(), 1n, new Proxy([], {})];
assertSame(
  kinds.map((value) => Object.prototype.toString.call(value).slice(8, -1)).join(' '),
  'Null Undefined Array Function Error Number String Boolean RegExp Date Map BigInt Array',
);

const legacy = {};
legacy.__defineGetter__('x', () => 5);
assertSame(Object.create(legacy).__lookupGetter__('x')(), 5);
