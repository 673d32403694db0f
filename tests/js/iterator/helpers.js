let closed = 0;
function count(limit = Infinity) {
  let n = 0;
  return Iterator.from({
    next: () => ({ done: n >= limit, value: n++ }),
    return: () => (closed++, {}),
  });
}
function assertCloses(times, action) {
  closed = 0;
  action();
  assertSame(closed, times, String(action));
}

assertEqual(count().filter((n) => n % 2).map((n, i) => n * 10 + i).drop(1).take(2).toArray(), [31, 52]);
assertEqual([...count(3).flatMap((n) => (n ? count(n) : ['x']))], ['x', 0, 0, 1]);
assertEqual([...count(5).chunks(2)], [[0, 1], [2, 3], [4]]);
assertEqual([...count(4).windows(3)], [[0, 1, 2], [1, 2, 3]]);
assertEqual([[...count(2).windows(3)], [...count(2).windows(3, 'allow-partial')]], [[], [[0, 1]]]);
assertSame(count(5).reduce((a, b) => a + b), 10);
assertSame(count().find((n) => n > 3), 4);
assertEqual([count(3).some((n) => n > 2), count(3).every((n) => n < 3)], [false, true]);
assertEqual([count(3).includes(1), count(3).includes(1, 2)], [true, false]);
assertSame([1, null, 2].values().join('-'), '1--2');
assertThrows(() => count(0).reduce(() => {}), TypeError);
assertThrows(() => count(1).flatMap(() => 'text').next(), TypeError);
assertThrows(() => new Iterator(), TypeError);

assertCloses(0, () => count(2).take(5).toArray());
assertCloses(1, () => count().take(2).toArray());
assertCloses(1, () => count().map(String).return());
assertCloses(1, () => assertThrows(() => count().take(-1), RangeError));
assertCloses(1, () => assertThrows(() => count().forEach(() => null.x), TypeError));
assertCloses(2, () => count().flatMap(() => count()).some(() => true));

const reentrant = count().map(() => reentrant.next());
assertThrows(() => reentrant.next(), TypeError, 'already running');

assertEqual([...Iterator.concat([1], [], new Set([2, 3]))], [1, 2, 3]);
assertEqual([...Iterator.zip([count(), ['a', 'b']])], [[0, 'a'], [1, 'b']]);
assertEqual([...Iterator.zip([[1], [2, 3]], { mode: 'longest', padding: [0] })], [[1, 2], [0, 3]]);
assertEqual([...Iterator.zipKeyed({ a: [1], b: count(1) }, { mode: 'strict' })], [{ a: 1, b: 0 }]);
assertCloses(1, () => assertThrows(() => [...Iterator.zip([[1], count()], { mode: 'strict' })], TypeError));
assertCloses(2, () => assertThrows(() => Iterator.zip([count(), count(), 5]), TypeError));
