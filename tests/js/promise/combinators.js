const later = (value) => new Promise((resolve) => setTimeout(resolve, 0, value));
class Derived extends Promise {}

asyncTest(async () => {
  for (const P of [Promise, Derived]) {
    assertEqual(await P.all([later(1), 2, P.resolve(3)]), [1, 2, 3]);
    assertEqual(await P.all(new Set()), []);
    await assertRejects(P.all([later(1), P.reject(new RangeError())]), RangeError);
    assertEqual(await P.allSettled([later(1), P.reject(2)]), [
      { status: 'fulfilled', value: 1 },
      { status: 'rejected', reason: 2 },
    ]);
    assertSame(await P.any([P.reject(1), later(2)]), 2);
    assertEqual((await assertRejects(P.any([P.reject(1), P.reject(2)]), AggregateError)).errors, [1, 2]);
    await assertRejects(P.any([]), AggregateError);
    assertSame(await P.race([later(1), 2]), 2);
    await assertRejects(P.all(5), TypeError, 'not iterable');
  }

  const twice = Promise.resolve();
  twice.then = (fulfil, reject) => [fulfil(1), fulfil(2), reject(3)];
  assertEqual((await Promise.allSettled([twice, 4])).map(({ value }) => value), [1, 4]);

  let closed = false;
  const broken = Promise.resolve();
  broken.then = () => { throw new EvalError(); };
  function* source() {
    try { yield broken; } finally { closed = true; }
  }
  await assertRejects(Promise.all(source()), EvalError);
  assert(closed);
});
