// Stopping and stepping where TypeScript, modules and CommonJS meet.
import assert from 'node:assert/strict';
import { debugTest } from './support/debuggee.mjs';

const library = 'const two = 2; exports.twice = (n) => n * two;\nexports.fail = () => require("./fails");';
const files = { 'node_modules/lib/index.js': library, 'node_modules/lib/fails.js': 'null.x' };
const place = ({ location: { lineNumber, columnNumber } }) => `${lineNumber}:${columnNumber}`;

debugTest('a step enters require, and CommonJS has its own columns and variables', 'const lib = require("lib");\nconsole.log(lib.twice(4));', async (d) => {
  assert.equal(place(d.frame()), '0:12');
  await d.go('stepInto');
  assert.deepEqual(d.paused.callFrames.map(place), ['0:12', '0:12']);
  const { scriptSource } = await d.send('getScriptSource', { scriptId: d.frame().location.scriptId });
  assert.equal(scriptSource, library);
  assert.equal(await d.value('__filename'), `${d.target.folder}/node_modules/lib/index.js`);
  await d.send('setBreakpointByUrl', { urlRegex: 'lib/index.js$', lineNumber: 0, columnNumber: library.indexOf('n * two') });
  await d.go();
  assert.deepEqual([await d.value('n * two'), await d.value('typeof lib', 1)], [8, 'object']);
  assert.equal(await d.finish(), '8');
}, { name: 'main.cjs', files });

debugTest('an imported name of CommonJS can be evaluated', 'import { twice } from "lib";\nconst n: number = twice(2);\ndebugger;', async (d) => {
  await d.go();
  assert.deepEqual([d.text, await d.value('twice(n as number)')], ['debugger;', 8]);
  await d.finish();
}, { name: 'main.ts', files });

debugTest('a file that is both imported and required is one script', 'import "./first.cjs"; import "lib"; import "./typed.ts";\ndebugger;', async (d) => {
  await d.go();
  assert.equal(d.client.take('Debugger.scriptParsed').filter(({ url }) => url.includes('lib/index.js')).length, 1);
  await d.finish();
}, { name: 'main.mjs', files: { ...files, 'first.cjs': 'require("lib")', 'typed.ts': 'import "lib"' }, tiers: ['default'] });

debugTest('an exception pauses once, where it is thrown, however many requires it passes', `const { fail } = require('lib');
try { fail() } catch {}
try { require('absent') } catch {}
fail();`, async (d) => {
  await d.send('setPauseOnExceptions', { state: 'uncaught' });
  await d.go();
  assert.deepEqual([d.paused.reason, ...d.paused.callFrames.map(place)], ['exception', '0:5', '1:21', '3:0']);
  await d.finish(1);
}, { name: 'main.cjs', files });

debugTest('a tick shows where it was queued', 'function queue() { process.nextTick(() => { debugger }) }\nqueue();', async (d) => {
  await d.send('setAsyncCallStackDepth', { maxDepth: 8 });
  await d.go();
  const { description, callFrames } = d.paused.asyncStackTrace;
  assert.deepEqual([description, callFrames[0].functionName], ['process.nextTick', 'queue']);
  await d.finish();
});
