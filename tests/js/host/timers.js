const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

assertThrows(() => setTimeout('code'), TypeError, 'must be a function');
assertThrows(() => queueMicrotask(1), TypeError);
clearTimeout();
clearTimeout(12345);

asyncTest(async () => {
  const order = [];
  setTimeout((...values) => order.push(values), 0, 'a', 'b');
  setTimeout(() => Promise.resolve().then(() => order.push('job of the second')));
  setTimeout(() => order.push('third'), -5);
  clearTimeout(setTimeout(() => order.push('cleared')));
  queueMicrotask(() => order.push('microtask'));
  await sleep(1);
  assertEqual(order, ['microtask', ['a', 'b'], 'job of the second', 'third']);

  let ticks = 0;
  await new Promise((resolve) => {
    const id = setInterval(() => ++ticks === 3 && (clearInterval(id), resolve()), 1);
  });
  await sleep(5);
  assertSame(ticks, 3);

  const start = performance.now();
  await sleep(20);
  assert(performance.now() - start >= 20, 'a timer is never early');
  assert(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60_000);

  // Clearing most of many timers rebuilds the queue; the rest keep their order.
  const fired = [];
  const ids = Array.from({ length: 300 }, (_, i) => setTimeout(() => fired.push(i), i % 50 ? 1e6 : 2));
  ids.forEach((id, i) => i % 50 && clearTimeout(id));
  await sleep(2);
  assertEqual(fired, [0, 50, 100, 150, 200, 250]);
});
