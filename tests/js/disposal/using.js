const log = [];
const resource = (name, error) => ({
  [Symbol.dispose]() {
    log.push(name);
    if (error) throw error;
  },
});

{
  using a = resource('a'), nothing = null, b = resource('b');
  log.push('body');
}
assertEqual(log.splice(0), ['body', 'b', 'a']);

const error = assertThrows(() => {
  using a = resource('a', 'first'), b = resource('b', 'second');
  throw 'body';
}, SuppressedError);
assertEqual([error.error, error.suppressed.error, error.suppressed.suppressed], ['first', 'second', 'body']);
assertThrows(() => { using a = resource('c'), b = {}; }, TypeError, 'not disposable');
assertEqual(log.splice(0), ['b', 'a', 'c']);

const stack = new DisposableStack();
stack.use(resource('used'));
assertSame(stack.adopt('adopted', (value) => log.push(value)), 'adopted');
stack.defer((...values) => log.push(values.length));
const moved = stack.move();
assert(stack.disposed && !moved.disposed);
assertThrows(() => stack.use(null), ReferenceError);
moved.dispose();
moved.dispose();
assertEqual(log.splice(0), [0, 'adopted', 'used']);

asyncTest(async () => {
  const slow = (name) => ({ async [Symbol.asyncDispose]() { log.push(await name); } });
  {
    await using a = slow('a'), b = resource('b');
    using c = resource('c');
    await using d = slow('d');
  }
  assertEqual(log.splice(0), ['d', 'c', 'b', 'a']);

  {
    await using nothing = null;
    queueMicrotask(() => log.push('awaited'));
  }
  assertEqual(log.splice(0), ['awaited']);

  const stack = new AsyncDisposableStack();
  stack.use(slow('last'));
  stack.defer(() => Promise.reject(1));
  stack.use(resource('first', 2));
  const { error, suppressed } = await assertRejects(stack.disposeAsync(), SuppressedError);
  assertEqual([error, suppressed, log], [1, 2, ['first', 'last']]);
});
