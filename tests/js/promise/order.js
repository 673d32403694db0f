// Each fast path must take exactly as many turns of the queue as the specification's steps.
async function turnsUntil(start) {
  let turns = 0;
  let finished = false;
  const finish = () => (finished = true);
  start().then(finish, finish);
  for (await null; !finished; await null) turns++;
  return turns;
}

class Derived extends Promise {}
const thenable = { then: (resolve) => resolve() };

asyncTest(async () => {
  const cases = [
    [0, () => Promise.resolve()],
    [0, async () => {}],
    [1, async () => await 1],
    [1, async () => await Promise.resolve()],
    [2, async () => await thenable],
    [3, async () => await Derived.resolve()],
    [2, async () => Promise.resolve()],
    [1, () => Promise.resolve().then()],
    [3, () => Promise.resolve().then(() => Promise.resolve())],
    [3, () => Promise.resolve().finally(() => {})],
    [3, () => Promise.reject().finally(() => {})],
    [0, () => Promise.all([])],
    [1, () => Promise.all([1, 2])],
    [1, () => Promise.race([1])],
    [1, () => (async function* () { yield 1; })().next()],
    [0, () => (async function* () {})().next()],
    [1, () => (async function* () { return 1; })().next()],
    [1, () => (async function* () {})().return()],
  ];
  for (const [expected, start] of cases)
    assertSame(await turnsUntil(start), expected, String(start));

  const log = [];
  const { promise, resolve } = Promise.withResolvers();
  for (const name of 'abc') promise.then(() => log.push(name));
  queueMicrotask(() => log.push('task'));
  resolve();
  promise.then(() => log.push('late'));
  await promise;
  assertEqual(log, ['task', 'a', 'b', 'c', 'late']);
});
