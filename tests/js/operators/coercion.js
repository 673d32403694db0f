assertEqual([1 + '2', '3' * '4', [] + {}, null + 1, undefined + 1, true + true, 1n + '', new Date(NaN) + 1], ['12', 12, '[object Object]', 1, NaN, 2, '1', 'Invalid Date1']);
assertThrows(() => Symbol() + '', TypeError, 'Cannot convert a Symbol value to a string');
assertThrows(() => +Object.create(null), TypeError, 'Cannot convert object to primitive value');
assertThrows(() => `${{ [Symbol.toPrimitive]: () => ({}) }}`, TypeError);

const log = [];
const spy = (name, value) => ({ [Symbol.toPrimitive]: (hint) => (log.push(`${name} ${hint}`), value) });
spy('a', 1) + spy('b', 2), spy('c', 1) > spy('d', 2), spy('e', 1) == 1, `${spy('f', 1)}`, spy('g', 1) == null;
assertEqual(log, ['a default', 'b default', 'c number', 'd number', 'e default', 'f string']);

for (const [a, b] of [[null, undefined], ['1', 1], [true, '1'], [[0], false], [1n, '1'], [1n, 1], [0n, ''], [2n ** 64n, 2 ** 64]])
  assert(a == b && b == a && a !== b, `${a} == ${b}`);
for (const [a, b] of [[null, 0], [NaN, NaN], [{}, {}], [1n, 1.5], [1n, '1.0'], [2n ** 64n + 1n, 2 ** 64], [0n, NaN], [undefined, false]])
  assert(a != b && b != a, `${a} != ${b}`);
for (const [a, b] of [['10', '9'], ['9', 10], [1n, 1.5], [-1.5, -1n], [2n ** 1100n, Infinity], ['1', 2n], [null, 1], ['\uffff', '\uffff\0'], [2 ** 64, 2n ** 64n + 1n]])
  assert(a < b && a <= b && b > a && b >= a && !(a >= b), `${a} < ${b}`);
for (const [a, b] of [[undefined, 0], [1n, 'x'], [1n, NaN]]) assert(!(a < b || a <= b || a > b || a >= b));
