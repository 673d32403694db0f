// What a program can make arbitrarily deep or long neither overflows nor stalls the compiler.
// Skip: gc-stress

const { call, apply } = Function.prototype;
for (const wrap of [(inner) => call.bind(inner, undefined), (inner) => Reflect.apply.bind(null, call, inner, [0]),
  (inner) => apply.bind(call, inner)]) {
  let chain = () => 1;
  for (let i = 0; i < 100_000; i++) chain = wrap(chain);
  const getters = Object.defineProperty({}, 'deep', { get: chain });
  for (const use of ['chain()', 'getters.deep']) {
    const hot = Function('chain', 'getters', `return (isTaken) => isTaken ? ${use} : 0`)(chain, getters);
    try {
      hot(true);
    } catch (error) {
      assert(error instanceof RangeError);
    }
    warm(hot, () => assertSame(hot(false), 0));
  }
}

{
  // Objects that need not be made, in a long chain and with many stores.
  const chain = Function('n', `let o = null; ${'o = { o }; n = (n + 1) | n;'.repeat(1500)} return n;`);
  warm(chain, () => assertSame(chain(-1), -1));
  const stores = Function('n', `const o = { n }; ${'o.n = n; n = n + 1;'.repeat(3000)} return o.n;`);
  warm(stores, () => assertSame(stores(1), 3000));
}

{
  // Nested loops, compiled when the native stack is nearly used up.
  const depth = 400;
  const nested = Function('n', `${'do { '.repeat(depth)} n++; ${'} while (n < 0);'.repeat(depth)} return n;`);
  nested(0);
  let successes = 0;
  function dive() {
    try {
      JSON.stringify({ toJSON: dive });
    } catch (error) {
      assert(error instanceof RangeError);
    }
    if (successes < 8) successes += nested(0);
  }
  dive();
  warm(nested, () => assertSame(nested(1), 2));
}

{
  // Every frame of a deep stack leaves code that has become invalid.
  class Base {}
  Base.prototype.step = 1;
  const instance = new Base();
  const down = (n, last) => (n ? down(n - 1, last) + instance.step : last());
  const lasts = Array.from({ length: 8 }, (_, i) => Function(`return ${i} & 0`));
  warm(down, (i) => down(20, lasts[i & 7]));
  assertSame(down(12_000, () => ((Base.prototype.step = 2), 0)), 24_000);
}
