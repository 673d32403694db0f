asyncTest(async () => {
  assertSame(await new Promise((resolve, reject) => { resolve(1); reject(2); throw 3; }), 1);
  await assertRejects(new Promise(() => { throw new RangeError('early'); }), RangeError, 'early');
  await assertRejects(Promise.resolve({ get then() { throw new URIError(); } }), URIError);
  const cycle = Promise.resolve().then(() => cycle);
  await assertRejects(cycle, TypeError, 'cycle');
  assertThrows(() => new Promise(1), TypeError, 'not a function');
  assertThrows(() => Promise(() => {}), TypeError);

  assertSame(await Promise.try((a, b) => a + b, 1, 2), 3);
  await assertRejects(Promise.try(() => null.x), TypeError);
  assertSame(await Promise.resolve(1).finally(() => 2), 1);
  await assertRejects(Promise.resolve(1).finally(() => Promise.reject(new EvalError())), EvalError);

  class Derived extends Promise {}
  assert(Derived.resolve().then() instanceof Derived);
  assertSame(await Derived.reject(4).catch((n) => n + 1), 5);

  // Fast paths must notice a change that comes after they have been used.
  const { then } = Promise.prototype;
  let calls = 0;
  Promise.prototype.then = function (...handlers) {
    calls++;
    return then.apply(this, handlers);
  };
  await Promise.all([1, 2]);
  await Promise.resolve().catch();
  Promise.prototype.then = then;
  assertSame(calls, 3);

  const species = Object.getOwnPropertyDescriptor(Promise, Symbol.species);
  Object.defineProperty(Promise, Symbol.species, { value: Derived });
  assert(Promise.resolve().then() instanceof Derived);
  Object.defineProperty(Promise, Symbol.species, species);

  const own = Promise.resolve();
  own.constructor = Derived;
  assert(own.then() instanceof Derived);
  assert(Promise.resolve(own) !== own);
});
