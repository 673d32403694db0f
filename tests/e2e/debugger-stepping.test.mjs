// Steps, pauses on request, ignored code and restarting frames.
import assert from 'node:assert/strict';
import { debugTest } from './support/debuggee.mjs';

const same = assert.deepEqual;

const calls = `
function inner(x) {
  return x + 1;
}
function outer() {
  const a = inner(1);
  const b = inner(inner(a));
  return b;
}
console.log(outer());`;

debugTest('into, over and out', calls, async (d) => {
  same([d.paused.reason, d.text], ['Break on start', 'console.log(outer());']);
  same(await d.trail('stepInto', 4), ['inner(1);', 'return x + 1;', '', 'inner(inner(a));']);
  same(d.paused.reason, 'step');
  await d.go('stepInto');
  same(await d.trail('stepOut', 1), ['inner(inner(a));']);
  same(await d.trail('stepOver', 3), ['return b;', '', 'log(outer());']);
  same(await d.finish(), '4');
});

debugTest('a step over passes through recursion', `
function down(n) {
  if (n) down(n - 1);
  return n;
}
down(50);`, async (d) => {
  await d.runTo('down(n - 1)');
  await d.go('stepOver');
  same([d.text, await d.value('n')], ['return n;', 50]);
});

debugTest('for-in stops in every pass', `
for (const key in { a: 1, b: 2, c: 3 })
  console.log(key);`, async (d) => {
  const keys = [];
  while (keys.length < 3) if ((await d.go('stepOver')).text === 'console.log(key);') keys.push(await d.value('key'));
  same(keys, ['a', 'b', 'c']);
});

debugTest('callbacks of a builtin', `
[1, 2, 3].forEach((x) => {
  console.log(x);
});
done = true;`, async (d) => {
  await d.go('stepInto');
  same([d.stack, await d.value('x')], [['', ''], 1]);
  await d.trail('stepOver', 2);
  same(await d.value('x'), 2);
  same((await d.go('stepOut')).text, 'done = true;');
});

debugTest('a step over an await stays in the same call', `
async function task(name, delay) {
  await new Promise((resolve) => setTimeout(resolve, delay));
  console.log(name);
  return name;
}
async function main() {
  const name = await task('slow', 30);
  console.log('after', name);
}
main();
task('fast', 1);`, async (d) => {
  await d.runTo('await new');
  await d.go('stepOver');
  same([d.text, await d.value('name')], ['console.log(name);', 'slow']);
  await d.go('stepOut');
  same([d.text, d.stack], ["console.log('after', name);", ['main']]);
});

debugTest('a step over a yield waits for the generator', `
function* pair() {
  yield 1;
  yield 2;
}
const it = pair();
it.next();
it.next();`, async (d) => {
  await d.runTo('yield 1');
  same((await d.go('stepOver')).text, 'yield 2;');
  same(d.textAt(d.frame(1).location), 'next();');
  same(d.frame(1).location.lineNumber, 7);
});

debugTest('a step follows an exception', `
function fail() { throw new Error(); }
function tidy() {
  try { fail(); } finally { tidied = true; }
}
try { tidy(); } catch { caught = true; }`, async (d) => {
  await d.runTo('fail(); }');
  assert.match((await d.go('stepOver')).text, /^tidied/);
  assert.match((await d.go('stepOver')).text, /^caught/);
});

debugTest('stepping into a scheduled callback', `
setTimeout(() => { other = 1; }, 1);
setTimeout(() => { timer = 1; Promise.resolve().then(() => { job = 1; }); }, 5);`, async (d) => {
  await d.go('stepOver');
  assert.match((await d.go('stepInto', { breakOnAsyncCall: true })).text, /^timer/);
  await d.go('stepOver');
  assert.match((await d.go('stepInto', { breakOnAsyncCall: true })).text, /^job/);
});

debugTest('async stacks', `
async function leaf() { await 0; debugger; }
function viaThen() { Promise.resolve().then(function reaction() { leaf(); }); }
function viaTimer() { setTimeout(viaThen); }
viaTimer();`, async (d) => {
  await d.send('setAsyncCallStackDepth', { maxDepth: 32 });
  const chain = [];
  for (let trace = (await d.go()).paused.asyncStackTrace; trace; trace = trace.parent)
    chain.push([trace.description, ...trace.callFrames.map((frame) => frame.functionName)]);
  same(chain, [['await', 'reaction'], ['Promise.then', 'viaThen'], ['setTimeout', 'viaTimer', '']]);
});

debugTest('an endless chain of jobs shows the depth that was asked for', `
(function again(n) { if (n) Promise.resolve(n - 1).then(again); else debugger; })(1000);`, async (d) => {
  await d.send('setAsyncCallStackDepth', { maxDepth: 3 });
  const { parent } = (await d.go()).paused.asyncStackTrace.parent;
  same([parent.description, parent.parent], ['Promise.then', undefined]);
});

debugTest('a busy loop is paused and edited', `
function spin() { let stop = false, turns = 0; console.log('spinning'); while (!stop) turns++; }
spin();
console.log('done');`, async (d) => {
  await d.send('resume');
  await d.target.output(/spinning/);
  await d.go('pause');
  same([d.paused.reason, d.stack], ['other', ['spin', '']]);
  await d.set('stop', true);
  same(await d.finish(), 'spinning\ndone');
});

debugTest('an empty loop is paused and terminated', 'for (;;) {}', async (d) => {
  await d.send('resume');
  await d.go('pause');
  await d.send('resume', { terminateOnResume: true });
  await d.client.event('Runtime.executionContextDestroyed');
});

debugTest('an idle program pauses in what runs next', 'setInterval(() => {}, 1e6); function later() { return 1; } console.log("idle")', async (d) => {
  await d.send('resume');
  await d.target.output(/idle/);
  await d.client.evaluate('new Promise((resolve) => setTimeout(resolve))', { awaitPromise: true });
  await d.send('pause');
  const result = d.client.value('later()');
  await d.stop();
  await d.send('resume');
  same(await result, 1);
});

debugTest('a skip list', calls, async (d) => {
  const { scriptId } = d.frame().location;
  const skipList = [{ scriptId, start: d.find('function inner'), end: d.find('function outer') }];
  same(await d.trail('stepInto', 2, { skipList }), ['inner(1);', 'inner(inner(a));']);
});

debugTest('ignored code is stepped through', `
import { apply } from './library.mjs';
apply(() => {
  globalThis.inside = true;
});
globalThis.after = true;`, async (d) => {
  await d.send('setBlackboxPatterns', { patterns: ['library\\.mjs$'] });
  await assert.rejects(d.send('setBlackboxPatterns', { patterns: ['main', '('] }), /Invalid regular/);
   await d.runTo('apply(()');
  same((await d.go('stepInto')).text, 'globalThis.inside = true;');
  same((await d.go('stepOut')).text, 'globalThis.after = true;');
}, { name: 'main.mjs', files: { 'library.mjs': 'export function apply(f) { debugger; f(); return 1; }' } });

debugTest('ignored ranges', calls, async (d) => {
  const positions = [d.find('function inner'), d.find('function outer')];
  await d.send('setBlackboxedRanges', { scriptId: d.frame().location.scriptId, positions });
  same(await d.trail('stepInto', 2), ['inner(1);', 'inner(inner(a));']);
});

debugTest('continuing to a location', `
function down(n) {
  if (n) down(n - 1);
  return n;
}
down(2);
down(2);`, async (d) => {
  const location = d.location('return n');
  await d.go('continueToLocation', { location });
  same(await d.value('n'), 0);
  await d.runTo('if (n)');
  await d.go('continueToLocation', { location, targetCallFrames: 'current' });
  same(await d.value('n'), 2);
  await d.finish();
});

debugTest('a frame restarts, through builtins', `
let runs = 0;
function work(list) {
  runs++;
  try { list.map(() => list.toSorted(() => { if (runs < 2) debugger; return 0; })); }
  finally { console.log('finally'); }
}
work([1, 2]);
console.log(runs);`, async (d) => {
  await d.go();
  same(d.paused.callFrames.map((frame) => frame.canBeRestarted), [true, true, true, false]);
  const restart = (index) => d.go('restartFrame', { callFrameId: d.frame(index).callFrameId, mode: 'StepInto' });
  await assert.rejects(restart(3), /top level/);
  await restart(2);
  same([d.text, d.stack], ['runs++;', ['work', '']]);
  same(await d.finish(), 'finally\n2');
});

debugTest('a generator is not dropped', `
function* steps() { debugger; }
function run() { steps().next(); }
run();`, async (d) => {
  const { callFrameId } = (await d.go()).frame(1);
  await assert.rejects(d.send('restartFrame', { callFrameId, mode: 'StepInto' }), /generator/);
});

debugTest("an embedder's frame is not dropped", `
function show() { console.log('%s', { toString() { debugger; return ''; } }); }
show();`, async (d) => {
  same((await d.go()).paused.callFrames.map((frame) => frame.canBeRestarted), [true, false, false]);
  await assert.rejects(d.send('restartFrame', { callFrameId: d.frame(1).callFrameId, mode: 'StepInto' }), /embedder/);
});

debugTest('a step out before the first await goes to the caller', `
async function load() { debugger; await null; console.log('loaded'); }
const pending = load();
console.log('started');`, async (d) => {
  await d.go();
  assert.deepEqual(await d.trail('stepOut', 1), ["console.log('started');"]);
  assert.equal(await d.finish(), 'started\nloaded');
});

debugTest('a step over enters the functions in enterRanges, however they are called', `
function wanted(n) { return n + 1; }
function other(n) { return n * 2; }
function through(n) { return wanted(other(n)); }
for (let i = 0; i < 2000; i++) through(i);
debugger;
other(1);
through(2);
through(3);
console.log('end');`, async (d) => {
  await d.go();
  const { scriptId, lineNumber } = d.location('function wanted');
  const enterRanges = [{ scriptId, start: { lineNumber, columnNumber: 0 }, end: { lineNumber: lineNumber + 1, columnNumber: 0 } }];
  assert.deepEqual(await d.trail('stepOver', 3, { enterRanges }), ['other(1);', 'through(2);', 'return n + 1; }']);
  assert.deepEqual(d.stack, ['wanted', 'through', '']);
  await d.runTo('through(3)');
  assert.deepEqual((await d.go('stepOver')).text, "console.log('end');");
});
