assertThrows(() => setImmediate('code'), TypeError, 'must be a function');

asyncTest(async () => {
  const order = [];
  setImmediate((...values) => {
    order.push(values);
    queueMicrotask(() => order.push('job of the first'));
    setImmediate(() => order.push('next turn'));
    clearImmediate(cleared);
  }, 'a', 'b');
  const cleared = setImmediate(() => order.push('cleared'));
  setImmediate(() => order.push('third'));
  queueMicrotask(() => order.push('microtask'));
  await new Promise(setImmediate);
  assertEqual(order, ['microtask', ['a', 'b'], 'job of the first', 'third']);
  await new Promise(setImmediate);
  assertSame(order.at(-1), 'next turn');

  // An endless chain of immediates leaves room for timers.
  let hasFired = false;
  setTimeout(() => (hasFired = true));
  while (!hasFired) await new Promise(setImmediate);
});
