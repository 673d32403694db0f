// Options: --expose-gc
const turn = () => new Promise(setImmediate);

const controller = new AbortController();
const { signal } = controller;
const both = AbortSignal.any([AbortSignal.any([signal]), new AbortController().signal]);
const target = new EventTarget();
const log = [];
target.addEventListener('x', () => log.push('removed listener'), { signal: both });
both.onabort = () => log.push('replaced');
both.addEventListener('abort', () => log.push('listener of both'));
both.onabort = (event) => log.push(`handler of both ${event.isTrusted}`);
signal.onabort = () => log.push(`source ${both.aborted}`);
signal.throwIfAborted();
controller.abort();
controller.abort('again');
target.dispatchEvent(new Event('x'));
assertEqual(log, ['source true', 'handler of both true', 'listener of both']);
assertSame(both.reason, signal.reason);
assertSame(assertThrows(() => signal.throwIfAborted(), DOMException).name, 'AbortError');
assertSame(AbortSignal.any([AbortSignal.abort(null), signal]).reason, null);

assertThrows(() => new AbortSignal(), TypeError, 'Illegal constructor');
assertThrows(() => AbortSignal.any([{}]), TypeError, 'not an AbortSignal');
assertThrows(() => AbortSignal.timeout(-1), TypeError, 'milliseconds');

// The program does not wait for this one, and no script can clear the next.
AbortSignal.timeout(2 ** 40).onabort = () => assert(false);

asyncTest(async () => {
  const soon = AbortSignal.timeout(1);
  clearTimeout(setTimeout(() => {}) - 1);
  await new Promise((resolve) => (soon.onabort = resolve));
  assertSame(soon.reason.name, 'TimeoutError');

  // A source keeps only the dependents that something waits for.
  const source = new AbortController();
  let aborts = 0;
  const count = () => aborts++;
  const follow = (isHeard) => {
    const dependent = AbortSignal.any([source.signal]);
    dependent.addEventListener('abort', count);
    if (!isHeard) dependent.removeEventListener('abort', count);
    return new WeakRef(dependent);
  };
  const unheard = Array.from({ length: 20 }, () => follow(false));
  Array.from({ length: 20 }, () => follow(true));
  await turn();
  gc();
  assert(unheard.filter((reference) => reference.deref()).length < 10);
  source.abort();
  assertSame(aborts, 20);
});
