// Skip: gc-stress
const LENGTH = 50_000;

function* endless() { yield* endless(); }
assertThrows(() => endless().next(), RangeError);

asyncTest(async () => {
  let chain = Promise.resolve(0);
  for (let i = 0; i < LENGTH; i++) chain = chain.then((n) => n + 1);
  assertSame(await chain, LENGTH);

  const descend = async (n) => (await null, n ? descend(n - 1) : 'bottom');
  assertSame(await descend(LENGTH), 'bottom');

  const ended = (async function* () { await null; })();
  const results = await Promise.all(Array.from({ length: LENGTH }, () => ended.next()));
  assert(results.every(({ done }) => done));

  const overflow = async () => await overflow();
  await assertRejects(overflow, RangeError);

  let nested = [1].values();
  for (let i = 0; i < 10 * LENGTH; i++) nested = nested.drop(0);
  assertThrows(() => nested.next(), RangeError);
});
