// Exceptions that optimized code catches itself.

const ROUNDS = 40;
const fail = (value) => { throw value; };
const failIf = (condition, value) => (condition ? fail(value) : value);

{
  // A handler sees variables as they were at the throw, in every representation.
  function run(n) {
    let whole = n, fraction = n + 0.5, record = { n };
    try {
      whole += 1;
      fraction *= 2;
      failIf(n % 2, 'first');
      whole += 10;
      record.n = -1;
      failIf(n % 3, 'second');
      return ['none', whole, fraction, record.n];
    } catch (error) {
      return [error, whole, fraction, record.n];
    }
  }
  for (let n = 0; n < ROUNDS; n++)
    assertEqual(run(n), n % 2 ? ['first', n + 1, 2 * n + 1, n]
      : [n % 3 ? 'second' : 'none', n + 11, 2 * n + 1, -1]);
  assertOptimized(run);
}

{
  // Each kind of thrower.
  const hostile = { get value() { throw new RangeError(); }, valueOf() { throw new URIError(); } };
  class Refusing { constructor() { throw new EvalError(); } }
  function forward() { return fail.apply(null, arguments); }
  const cases = [
    ['hostile.value', RangeError], ['hostile + 1', URIError], ['if (hostile < 1) return 0', URIError],
    ['new Refusing()', EvalError], ['JSON.parse("{")', SyntaxError], ['absent', ReferenceError],
    ['hostile()', TypeError], ['new hostile()', TypeError], ['hostile.none.deeper', TypeError],
    ['forward(new URIError())', URIError], ['[1].forEach(() => fail(new EvalError()))', EvalError],
    ['[2, 1].sort(() => fail(new RangeError()))', RangeError],
  ];
  for (const [source, Type] of cases) {
    const run = eval(`((n) => { try { ${source}; } catch (error) { return [n, error]; } })`);
    for (let n = 0; n < ROUNDS; n++) {
      const [kept, error] = run(n);
      assert(kept === n && error instanceof Type, source);
    }
    assertOptimized(run);
  }
}

{
  // Cleanups run inside out, across inlined functions and loops.
  const log = [];
  const counter = () => ({
    [Symbol.iterator]() { return this; },
    next: () => ({ value: 1, done: false }),
    return: () => (log.push('closed'), {}),
  });
  function inner(n) {
    try {
      for (const step of counter()) fail(n + step);
    } finally {
      log.push('finally');
    }
  }
  function outer(limit) {
    let sum = 0;
    for (let n = 0; n < limit; n++) {
      try {
        inner(n);
      } catch (error) {
        if (error % 2) continue;
        sum += error;
      }
    }
    return sum;
  }
  for (let round = 0; round < ROUNDS; round++) {
    log.length = 0;
    assertSame(outer(6), 12);
    assertSame(log.join(), Array(6).fill('closed,finally').join());
  }
  assertOptimized(inner, outer);
}

{
  // The thrower changes what the catching code relies on.
  class Base { answer() { return 1; } }
  const instance = new Base();
  function run(action) {
    const before = instance.answer();
    try {
      action();
    } catch {
      return [before, instance.answer()];
    }
  }
  const actions = Array.from({ length: 8 }, (_, i) => Function(`throw ${i}`));
  for (let n = 0; n < ROUNDS; n++) assertEqual(run(actions[n % 8]), [1, 1]);
  assertOptimized(run);
  assertEqual(run(() => fail((Base.prototype.answer = () => 2))), [1, 2]);
}

{
  // Running out of stack.
  function dive(depth) {
    try {
      return dive(depth + 1);
    } catch (error) {
      return error instanceof RangeError && depth > 100;
    }
  }
  for (let round = 0; round < 3; round++) assert(dive(0));
  assertOptimized(dive);
}
