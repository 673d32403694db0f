// Options: --expose-gc
// The C stack is scanned conservatively, so a few dead objects may outlive a collection.
const COUNT = 100;
const STRAGGLERS = 10;
const nextTurn = () => new Promise((resolve) => setTimeout(resolve));
const make = (element) => Array.from({ length: COUNT }, (_, i) => element(i));
const alive = (references) => references.filter((reference) => reference.deref()).length;

for (const bad of [1, 'text', null, Symbol.for('registered')]) {
  assertThrows(() => new WeakMap().set(bad, 1), TypeError, 'held weakly');
  assertThrows(() => new WeakRef(bad), TypeError);
  assertSame(new WeakSet().has(bad), false);
}
assert(new WeakSet([Symbol.iterator]).has(Symbol.iterator));

asyncTest(async () => {
  // Each key is reachable only as the value of the one added after it.
  const chain = new WeakMap();
  let head = {};
  const links = make(() => {
    const key = {};
    chain.set(key, head);
    return new WeakRef((head = key));
  });
  const cyclic = make(() => {
    const key = {};
    chain.set(key, { key });
    return new WeakRef(key);
  });
  gc();
  assertSame(alive(cyclic), COUNT, 'targets last until the turn ends');
  await nextTurn();
  gc();
  assertSame(alive(links), COUNT);
  assert(alive(cyclic) < STRAGGLERS);

  // Young values under old keys.
  links.forEach((link, i) => chain.set(link.deref(), [i]));
  make(() => new Array(5000).fill(0));
  links.forEach((link, i) => assertEqual(chain.get(link.deref()), [i]));

  const finalized = [];
  const registry = new FinalizationRegistry((held) => finalized.push(held));
  const token = {};
  make((i) => registry.register({}, i, i % 2 ? token : undefined));
  registry.register(registry, 'alive');
  await nextTurn();
  gc();
  await nextTurn();
  const count = finalized.length;
  assert(count > COUNT - STRAGGLERS && new Set(finalized).size === count);
  assert(!finalized.includes('alive'));

  make(() => registry.register({}, 'unregistered', token));
  gc();
  assertEqual([registry.unregister(token), registry.unregister(token)], [true, false]);
  await nextTurn();
  assert(!finalized.includes('unregistered'));
  assertSame(chain.has(head), true);
});
