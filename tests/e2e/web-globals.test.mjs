// The web's globals where they meet printing, uncaught errors and the debugger.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { debugTest } from './support/debuggee.mjs';
import { vitro } from './support/target.mjs';

const same = assert.deepEqual;
const run = (program, code) => spawnSync(program, ['-e', code], { encoding: 'utf8', timeout: 120_000 });

test('they print as in Node', () => {
  const code = `
    const params = new URLSearchParams('a=1&b=it%27s'), cycle = {};
    cycle.self = cycle;
    console.log(new URL('https://u:p@example.com:8/x?y=1#z'), [{ url: new URL('x:y') }]);
    console.log(params, params.entries(), new URLSearchParams(), { deep: { er: { params } } });
    console.log(new AbortController(), AbortSignal.abort(), new EventTarget());
    console.log('%j %j', cycle, [new URL('x:y')]);`;
  same(run(vitro, code).stdout, run(process.execPath, code).stdout);
});

test('%j passes on any error but a cycle', () => {
  assert.match(run(vitro, 'console.log("%j", 1n)').stderr, /TypeError: .*BigInt/);
});

test('an uncaught DOMException shows its place, name and message', () => {
  const { status, stderr } = run(vitro, 'AbortSignal.abort().throwIfAborted()');
  same(status, 1);
  assert.match(stderr, /\^\n\nDOMException \[AbortError\]: This operation was aborted\n {4}at AbortSignal.abort \(<anonymous>\)\n {4}at \[eval\]:1:13\n$/);
});

for (const report of ['reportError(error)', 'target.dispatchEvent(new Event("x"))'])
  test(`${report} goes on, and then ends the program`, () => {
    const { status, stdout, stderr } = run(vitro, `
      const error = new RangeError('reported'), target = new EventTarget();
      target.addEventListener('x', () => { throw error; });
      setTimeout(() => console.log('never'));
      ${report};
      console.log('goes on');`);
    same([status, stdout], [1, 'goes on\n']);
    assert.match(stderr, /RangeError: reported/);
  });

test('neither a timeout signal nor an open port keeps the program waiting', () => {
  const { status, signal } = run(vitro, 'AbortSignal.timeout(1e9); new MessageChannel().port1.onmessage = () => {}');
  same([status, signal], [0, null]);
});

debugTest('stepping passes through them, into their callbacks', `
const controller = new AbortController();
controller.signal.onabort = function heard() { new URL('x:y'); };
controller.abort();
console.log('end');`, async (d) => {
  d.client.take('Debugger.scriptParsed');
  await d.runTo('controller.abort');
  same(await d.trail('stepInto', 1), ["new URL('x:y'); };"]);
  same(d.stack, ['heard', '']);
  same(await d.trail('stepInto', 2), ['};', "console.log('end');"]);
  same(d.client.take('Debugger.scriptParsed'), []);
});

debugTest('async stacks pass through their callbacks', `
const { port1, port2 } = new MessageChannel(), keepAlive = setInterval(() => {}, 1000);
port2.onmessage = function received() { AbortSignal.timeout(1).onabort = () => { debugger; }; };
setImmediate(function sender() { port1.postMessage(1); });`, async (d) => {
  await d.send('setAsyncCallStackDepth', { maxDepth: 8 });
  const chain = [];
  for (let trace = (await d.go()).paused.asyncStackTrace; trace; trace = trace.parent)
    chain.push([trace.description, ...trace.callFrames.map((frame) => frame.functionName)]);
  same(chain, [['AbortSignal.timeout', 'received'], ['postMessage', 'sender'], ['setImmediate', '']]);
});

debugTest('an error in a listener pauses once, as uncaught, whoever dispatched', `
const target = new EventTarget();
target.addEventListener('x', function listener() { throw new Error('boom'); });
try { target.dispatchEvent(new Event('x')); } catch {}`, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'uncaught' });
  await d.go();
  same([d.stack[0], d.paused.data.uncaught], ['listener', true]);
  await d.finish(1);
});

debugTest('their first use may be an evaluation without side effects, which cannot change them', '0;', async (d) => {
  const pure = (expression) => d.value(expression, 0, { throwOnSideEffect: true });
  same(await pure("[1].map((n) => new URL(`http://h/?a=${n}`).searchParams.get('a')).join()"), '1');
  for (const change of ["performance.mark('m')", 'crypto.extra = 1', 'AbortSignal.prototype.extra = 1'])
    assert.match(await pure(change), /Possible side-effect/, change);
  same(await d.value('performance.getEntries().length'), 0);
});

debugTest('previews show what their getters would, and none of their bookkeeping', '0;', async (d) => {
  const preview = async (expression) =>
    (await d.remote(expression, 0, { generatePreview: true })).preview.properties.map((p) => `${p.name}: ${p.value}`);
  same(await preview("new URL('x:y')"), ['href: x:y']);
  same(await preview('AbortSignal.abort(1)'), ['aborted: true', 'reason: 1']);
  assert.match(await d.value("new DOMException('slow', 'TimeoutError')"), /^TimeoutError: slow\n/);
});
