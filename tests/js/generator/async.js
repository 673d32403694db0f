const step = (value, done = false) => ({ value, done });

asyncTest(async () => {
  const log = [];
  async function* numbers() {
    try {
      log.push(yield Promise.resolve(1));
      yield await 2;
    } catch (error) {
      yield error.name;
    } finally {
      log.push(await 'finally');
    }
  }

  let generator = numbers();
  const queued = [generator.next(), generator.next('a'), generator.return(Promise.resolve(3)), generator.next()];
  assertEqual(await Promise.all(queued), [step(1), step(2), step(3, true), step(undefined, true)]);
  assertEqual(log, ['a', 'finally']);

  generator = numbers();
  await generator.next();
  assertEqual(await generator.return(Promise.reject(new RangeError())), step('RangeError'));

  await assertRejects(numbers().throw(new EvalError()), EvalError);
  await assertRejects(numbers().return(Promise.reject(new URIError())), URIError);
  await assertRejects(generator.next.call({}), TypeError);

  async function* both() {
    yield* numbers();
    yield* [Promise.resolve(3), 4];
  }
  const seen = [];
  for await (const value of both()) seen.push(value);
  assertEqual(seen, [1, 2, 3, 4]);

  let closed = false;
  function* failing() {
    try { yield Promise.reject(new RangeError()); } finally { closed = true; }
  }
  await assertRejects(async () => { for await (const _ of failing()); }, RangeError);
  assert(closed, 'a rejected element closes its iterator');
});
