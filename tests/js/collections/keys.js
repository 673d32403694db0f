const half = Number('0.5');
const long = 'a'.repeat(40);
const sameKeys = [
  [0, -0], [1, half * 2], [2 ** 30, 2 ** 31 * half], [2 ** 53, 2 ** 54 * half], [NaN, -(0 / 0)],
  [half, 1 / 2], [2n ** 70n, 2n ** 69n * 2n], [long + long, 'a'.repeat(80)],
  ['é', '\u{100}é'.slice(1)], [Symbol.for('k'), Symbol.for('k')], [null, null], [undefined, undefined],
];
const map = new Map(sameKeys.map(([key], index) => [key, index]));
assertSame(map.size, sameKeys.length);
sameKeys.forEach(([, twin], index) => assertSame(map.get(twin), index));
for (const absent of ['1', 1n, true, false, {}, Symbol('k')]) assert(!map.has(absent));
assertSame([...new Set([-0])][0], 0);

assertSame(map.getOrInsert(1, 'unused'), 1);
assertSame(new Map().getOrInsertComputed(-0, (key) => key), 0);
assertEqual([...Map.groupBy([1, 2, 3], (n) => n % 2)], [[1, [1, 3]], [0, [2]]]);
assertThrows(() => new Map([1]), TypeError, 'not an entry');
assertThrows(() => Map.prototype.has.call(new Set()), TypeError);

class Doubling extends Set {
  add(n) { return super.add(n * 2); }
}
assertEqual([...new Doubling([1, 2])], [2, 4]);

const a = new Set([1, 2, 3]);
for (const b of [new Set([4, 3]), new Map([[4], [3], [5], [6]])]) {
  const rest = [...b.keys()].filter((n) => n !== 3);
  assertEqual([...a.union(b)], [1, 2, 3, ...rest]);
  assertEqual([...a.intersection(b)], [3]);
  assertEqual([...a.difference(b)], [1, 2]);
  assertEqual([...a.symmetricDifference(b)], [1, 2, ...rest]);
  assertEqual([a.isSubsetOf(b), a.isSupersetOf(b), a.isDisjointFrom(b)], [false, false, false]);
}
assertEqual([a.isSubsetOf(a), a.isSupersetOf(a), a.isDisjointFrom(new Set())], [true, true, true]);
assertThrows(() => a.union([1]), TypeError, 'size');
