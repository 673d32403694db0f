const random = seededRandom(3);
const patterns = {
  random: () => Math.floor(random() * 40),
  ascending: (i) => i >> 1,
  descending: (i) => -i,
  'nearly sorted': (i) => (random() < 0.05 ? random() * 300 : i),
  sawtooth: (i) => i % 50,
};
for (const [name, key] of Object.entries(patterns)) {
  for (const length of [0, 1, 2, 31, 33, 300]) {
    const sorted = Array.from({ length }, (_, i) => ({ key: key(i), i })).sort((a, b) => a.key - b.key);
    assertSame(new Set(sorted).size, length, name);
    for (let i = 1; i < length; i++) assert((sorted[i].key - sorted[i - 1].key || sorted[i].i - sorted[i - 1].i) > 0, name);
  }
}

const integers = [10, 9, 1, 0, -1, -10, -9, 100, 2147483647, -2147483648, 1000000000, 19, 2];
assertEqual(integers.toSorted().map(String), integers.map(String).sort());
assertEqual([true, 'b', 2.5, null, [1]].sort(), [[1], 2.5, 'b', null, true]);
assertEqual([3, , undefined, 1].sort(), [1, 3, undefined, ,]);
assertEqual([3, , 1].toSorted(), [1, 3, undefined]);

const numbers = Array.from({ length: 200 }, (_, i) => i);
assertSame(new Set(numbers.toSorted(() => random() - 0.5)).size, 200, 'an inconsistent comparator');

const untouched = [3, 2, 1];
assertThrows(() => untouched.sort(() => { throw new RangeError('stop'); }), RangeError);
assertEqual(untouched, [3, 2, 1]);
assertEqual(untouched.sort((a, b) => ((untouched.length = 0), a - b)), [1, 2, 3]);
assertThrows(() => [].sort(null), TypeError, 'comparison function');

// A comparator that only subtracts is not called on numbers, and must give what calling it would.
{
  const next = seededRandom(11), odd = [NaN, 0, -0, Infinity, -Infinity, 5e-324, 2 ** 31, 0.5];
  const numbers = Array.from({ length: 150 }, (_, i) => (i % 9 ? Math.floor(next() * 40) - 20 : odd[(i / 9) % 8]));
  for (const items of [numbers, Float64Array.from(numbers), [...numbers, '7', { valueOf: () => 3 }]]) {
    for (const compare of [(a, b) => a - b, (a, b) => b - a, function (a, b) { return a - b; }, (a, b) => a - a, (a, b, c) => a - c, (a) => a - 1])
      assertEqual(items.toSorted(compare), items.toSorted((a, b) => +compare(a, b)), String(compare));
  }
}

// A comparator's calls share a frame, whatever each of them does.
{
  const numbers = Array.from({ length: 200 }, (_, i) => (i * 37) % 200), sorted = numbers.toSorted((a, b) => a - b);
  assertEqual(numbers.toSorted((a, b) => ({ valueOf: () => [a, b].sort((x, y) => (x < y ? -1 : 1))[0] === a ? -1 : 1 })), sorted);
  assertEqual(numbers.toSorted(function (a, b) { arguments[0] = 0; a = b; return 0; }), numbers);
  assertEqual(numbers.toSorted(async () => -1), numbers);
  assertThrows(() => numbers.toSorted(class {}), TypeError);
  assertThrows(() => numbers.toSorted(() => Symbol()), TypeError);
  let calls = 0;
  const error = assertThrows(() => numbers.toSorted(function late(a, b) {
    if (++calls === 500) throw new RangeError('late');
    return a < b ? -1 : 1;
  }), RangeError);
  assert(/at late .*\n +at Array.toSorted /.test(error.stack), error.stack);
}
