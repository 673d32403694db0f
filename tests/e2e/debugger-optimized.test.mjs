// Pauses that find optimized and inlined frames on the stack.
import assert from 'node:assert/strict';
import { debugTest } from './support/debuggee.mjs';

const same = assert.deepEqual;

// `probe` is called through a builtin, so it can change without disturbing its callers' code.
const hot = `
const gate = { probe() {} }, state = { calls: 0 };
const trigger = { toJSON: () => gate.probe() };
function inner(x) {
  const half = x / 2, unread = x + 1, pair = { x, half };
  JSON.stringify(trigger);
  state.calls++;
  return half + pair.x;
}
function middle(x) {
  const scaled = x * 3;
  const result = inner(scaled);
  return result + scaled;
}
function outer(n) {
  let total = 0;
  for (let i = 0; i < n; i++) total += middle(i + 1);
  return total;
}
for (let i = 0; i < 300; i++) outer(300);
gate.probe = function () { debugger; };
console.log(outer(1));`;

const options = { tiers: ['default'] };
const INNER = 2, MIDDLE = 3, OUTER = 4;

async function reachProbe(d) {
  await d.go();
  same(d.stack.slice(INNER), ['inner', 'middle', 'outer', '']);
  const { frames } = await d.send('Machine.getFrames');
  const { type, inlined } = frames.find(({ functionName }) => functionName === 'inner');
  same([type, inlined], ['OPTIMIZED', true]);
  return d;
}

debugTest('every variable is read, and reading disturbs nothing', hot, async (d) => {
  await reachProbe(d);
  await d.send('HeapProfiler.collectGarbage');
  same((await d.scopes(INNER))[0], ['local', { x: 3, half: 1.5, unread: 4, pair: 'Object' }]);
  same((await d.scopes(MIDDLE))[0], ['local', { x: 1, scaled: 3, result: '<unavailable>' }]);
  same((await d.scopes(OUTER)).slice(0, 2), [['block', { i: 0 }], ['local', { n: 1, total: 0 }]]);
  same(await d.value('pair === pair && pair.half + arguments[0]', INNER), 4.5);
  const { kind, instructions } = await d.send('Machine.disassemble', { callFrameId: d.frame(INNER).callFrameId });
  same(kind, 'optimized');
  assert.ok(instructions.some(({ location }) => location));
  same(await d.finish(), '7.5');
}, options);

debugTest('variables and objects are written', hot, async (d) => {
  await reachProbe(d);
  await d.set('half', 0.25, 0, INNER);
  await d.value('pair.x = 100', INNER);
  await d.set('scaled', '!', 0, MIDDLE);
  await d.send('HeapProfiler.collectGarbage');
  same([await d.value('half + pair.x', INNER), await d.value('scaled', MIDDLE)], [100.25, '!']);
  same(await d.finish(), '0100.25!');
}, options);

debugTest('steps go out through each frame', hot, async (d) => {
  await reachProbe(d);
  same((await d.trail('stepOut', 3)).slice(1), ['state.calls++;', 'return result + scaled;']);
  same(await d.value('result'), 4.5);
  await d.go('stepOut');
  same([d.stack[0], await d.value('total')], ['outer', 7.5]);
}, options);

debugTest('a breakpoint is hit in a frame that is already running', hot, async (d) => {
  await (await reachProbe(d)).runTo('return result');
  same(await d.value('result'), 4.5);
}, options);

debugTest('an inlined frame restarts', hot, async (d) => {
  await reachProbe(d);
  await d.go('restartFrame', { callFrameId: d.frame(MIDDLE).callFrameId, mode: 'StepInto' });
  same([d.text, d.stack], ['x * 3;', ['middle', 'outer', '']]);
  await d.set('x', 2);
  await d.go();
  same(await d.finish(), '15');
}, options);

debugTest('a watchpoint is hit by code that is already running', hot, async (d) => {
  await (await reachProbe(d)).value('watch(state, "calls")', 0, { includeCommandLineAPI: true });
  same((await d.go()).stack[0], 'inner');
  same(await d.value('half'), 1.5);
  same(await d.finish(), '7.5');
}, options);

debugTest('a step enters functions that were inlined', hot, async (d) => {
  await d.runTo('console.log');
  const entered = new Set();
  while (!entered.has('inner')) entered.add((await d.go('stepInto')).stack[0]);
  same([...entered], ['outer', 'middle', 'inner']);
}, options);

debugTest('a hot closure keeps what it never mentions', `
function make(n) { const square = n * n; return () => { if (stops) debugger; }; }
var stops = false, last;
for (let i = 0; i < 1e5; i++) (last = make(i % 100))();
stops = true;
last();`, async (d) => {
  same(await (await d.go()).value('`${n} ${square}`'), '99 9801');
}, options);
