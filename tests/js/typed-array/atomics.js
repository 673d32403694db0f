const shared = new SharedArrayBuffer(8, { maxByteLength: 16 });
const words = new Int32Array(shared);
shared.grow(16);
assertSame(words.length, 4);
assertThrows(() => shared.grow(8), RangeError);

assertSame(Atomics.store(words, 0, 2 ** 32 + 6.5), 2 ** 32 + 6);
assertEqual([Atomics.sub(words, 0, 7), Atomics.and(words, 0, 12), Atomics.compareExchange(words, 0, 12, 0)], [6, -1, 12]);
const wide = new BigUint64Array(shared);
assertEqual([Atomics.sub(wide, 1, 1n), Atomics.load(wide, 1)], [0n, 2n ** 64n - 1n]);
assertThrows(() => Atomics.load(words, 4), RangeError);
assertThrows(() => Atomics.load(new Float32Array(1), 0), TypeError);
assertThrows(() => Atomics.wait(new Int32Array(1), 0, 0), TypeError);
assertEqual([Atomics.wait(words, 0, 1), Atomics.wait(words, 0, 0, 1)], ['not-equal', 'timed-out']);

asyncTest(async () => {
  assertEqual(Atomics.waitAsync(words, 0, 0, 0), { async: false, value: 'timed-out' });
  const waits = [Atomics.waitAsync(words, 0, 0), Atomics.waitAsync(words, 0, 0, 5)];
  assertEqual([Atomics.notify(words, 1), Atomics.notify(words, 0, 1)], [0, 1]);
  assertEqual(await Promise.all(waits.map((wait) => wait.value)), ['ok', 'timed-out']);
  assertSame(Atomics.notify(words, 0), 0);
});
