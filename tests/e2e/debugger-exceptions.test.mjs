// Pauses on exceptions and rejections, and the prediction of whether they will be caught.
import assert from 'node:assert/strict';
import { debugTest } from './support/debuggee.mjs';

const same = assert.deepEqual;
const helpers = `
const e = new Error('boom'), ignore = () => {};
function fail() { throw e; }
async function failSoon() { throw e; }
async function failLater() { await 0; throw e; }
`;

const uncaught = {
  'a callee of a for-of body': ['for (const x of new Set([1])) fail();', 'fail', 'exception'],
  'under finally': ['try { fail(); } finally { ignore(); }', 'fail', 'exception'],
  'a callback of a builtin': ['[1].map(fail);', 'fail', 'exception'],
  'a timer': ['setTimeout(fail);', 'fail', 'exception'],
  'after await, with only finally': ['failLater().finally(ignore);', 'failLater', 'promiseRejection'],
  'an async call inside try, not awaited': ['try { failSoon(); } catch {}', 'failSoon', 'promiseRejection'],
  'a reaction': ['Promise.resolve().then(fail).then(ignore);', 'fail', 'promiseRejection'],
  'Promise.reject': ['Promise.reject(e).then(ignore);', '', 'promiseRejection'],
  'after an unrelated allSettled': ['Promise.allSettled([]); Promise.all([failSoon()]);', 'failSoon', 'promiseRejection'],
  'an executor': ['new Promise(fail);', 'fail', 'promiseRejection'],
};

for (const [name, [code, thrower, reason]] of Object.entries(uncaught))
  debugTest(`uncaught: ${name}`, helpers + code, async (d) => {
    await d.send('setPauseOnExceptions', { state: 'uncaught' });
    const { data, ...paused } = (await d.go()).paused;
    same([d.stack[0], paused.reason, data.uncaught, data.className], [thrower, reason, true, 'Error']);
    if (thrower) assert.match(d.text, /^throw e/);
    await d.finish(1);
  });

const caught = `
try { for (const x of [1]) fail(); } catch {}
Promise.reject(e).catch(ignore);
Promise.reject(e).then(ignore).then(ignore, ignore);
const kept = Promise.reject(e);
kept.catch(ignore);
failSoon().catch(ignore);
failLater().finally(ignore).catch(ignore);
new Promise(fail).catch(ignore);
new Promise((_, reject) => reject(e)).catch(ignore);
new Promise((_, reject) => setTimeout(() => reject(e))).catch(ignore);
Promise.all([failSoon(), 1]).catch(ignore);
Promise.allSettled([failSoon()]);
(async () => { try { await failSoon(); } catch {} })();
(async () => { try { await failLater(); } catch {} })();
(async () => { await failSoon(); })().catch(ignore);
Promise.resolve().then(fail).catch(ignore);`;

debugTest('what will be caught does not pause as uncaught', helpers + caught, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'uncaught' });
  await d.finish();
});

debugTest('each caught exception pauses once', helpers + caught, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'caught' });
  for (let left = 15; left; left--) same((await d.go()).paused.data.uncaught, false);
  await d.finish();
});

debugTest('never pause here, and silent evaluations', `
try { throw 1; } catch {}
try { null.x; } catch {}`, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'all' });
  await d.breakAt('throw 1', 'false\n\n//# sourceURL=debugger://breakpoint');
  await d.send('Runtime.evaluate', { expression: 'throw 2', silent: true });
  same((await d.go()).paused.data.className, 'TypeError');
});

debugTest('endless recursion pauses at the overflow and can be inspected', `
function dive(depth) { return dive(depth + 1) + 1; }
try { dive(0); } catch (error) { console.log(error.name); }`, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'all' });
  same((await d.go()).paused.data.className, 'RangeError');
  const { omittedCount } = await d.send('Machine.getFrames');
  same([d.paused.callFrames.length, d.paused.omittedCount], [1000, omittedCount]);
  const depth = 1000 + omittedCount - 3;
  same(await d.value('[depth].map((x) => JSON.stringify({ x }))[0]', 1), `{"x":${depth}}`);
  same(await d.scopes(1), [['local', { depth }]]);
  same(await d.finish(), 'RangeError');
});
