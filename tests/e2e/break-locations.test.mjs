// The places where a debugger can stop, against V8's.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import test from 'node:test';
import { launchPaused } from './support/target.mjs';

const FORMS = `function forms(p, q = f(1), {r} = {}, ...s) {
  var x = 1, y, z = f(x);
  let l; let m = o.p; const [c, d = 2] = list, {e, g: h = 3} = o;
  x = y + z; x++; o.p = f(1) + o.m(2).n(3); new K(x);
  f(g(1)); o.m(); (f)(); f\`t\`; x; 1; 'text'; this; [1]; ;
  if (x) y(); else if (z) { z = 1; } else return;
  while (x < 1) { continue; }
  do { f(); } while (x > f());
  for (var i = 0, j = 1; i < 1; i++) x = i;
  for (let i = 0; i < 1; i++) { () => i; }
  for (x = 0; ; ) break;
  for (var k in o) f(k);
  for (const v of list) f(v);
  for (o.p of f()) {}
  switch (x) { case 1: f(); break; case g(): default: y = 1; }
  try { throw f(); } catch (e) { x = 1; } finally { y = 2; }
  with (o) { p; }
  label: { break label; }
  debugger;
  x = y ? f() : g(); x && f(); x = (f(), g()); x, y;
  [x, y] = list; ({ x, y = 1 } = o);
  class C extends f() { a = 1; static b = f(); [g()] = 2; #p; constructor() { super(); } m() { return super.m(); } static { f(); } }
  var fe = function () { return; }, one = x => x + 1, two = () => { }, three = () => f();
  while (true) { if (x) break; }
  o?.m?.(1); f(...list); eval("1");
  return x + f();
}
function* generator(a) { yield 1; var x = yield f(); yield* g(); return 2; }
async function waits(a) { await f(); const x = await y; for await (const z of w) f(); return x; }
function cleans() { try { return f(); } finally { g(); } }
function unreachable() { return 1; f(); }
`;

/** Each location within `source`, run as the body of a function, as "line:column". */
async function listLocations(t, source, command) {
  const text = `globalThis.kept = () => {\n${source}\n};\n`;
  const { client, paused } = await launchPaused(t, text, { command, name: 'main.cjs' });
  const { scriptId } = paused.callFrames[0].location;
  const lines = source.split('\n');
  const found = new Map();
  // V8 answers with at most a thousand at a time.
  for (let lineNumber = 1; lineNumber <= lines.length; lineNumber += 100) {
    const end = { scriptId, lineNumber: Math.min(lineNumber + 100, lines.length + 1) };
    const { locations } = await client.send('Debugger.getPossibleBreakpoints', { start: { scriptId, lineNumber }, end });
    for (const { lineNumber, columnNumber, type } of locations) {
      const line = lines[lineNumber - 1];
      found.set(`${lineNumber}: ${line.slice(0, columnNumber)}¦${line.slice(columnNumber)}`, type);
    }
  }
  return found;
}

// A call that starts a statement has one more location here, at its parenthesis, so that a
// breakpoint can be set on the call itself. Types are not compared: for-of over an array calls nothing.
async function differences(t, source) {
  const [ours, theirs] = await Promise.all([listLocations(t, source), listLocations(t, source, [process.execPath])]);
  const isCallSite = (key) => ours.get(key) === 'call' && /¦\(|n¦ew /.test(key);
  return {
    count: theirs.size,
    extra: [...ours.keys()].filter((key) => !theirs.has(key) && !isCallSite(key)),
    missing: [...theirs.keys()].filter((key) => !ours.has(key)),
  };
}

test('every form of statement', async (t) => {
  const { extra, missing } = await differences(t, FORMS);
  assert.deepEqual({ extra, missing }, { extra: [], missing: [] });
});

// Where V8 stops also depends on what its accumulator holds, which is followed only so far.
for (const name of ['acorn', 'lodash', 'marked']) {
  test(name, async (t) => {
    const { count, extra, missing } = await differences(t, readFileSync(createRequire(import.meta.url).resolve(name), 'utf8'));
    assert.ok(extra.length + missing.length < count / 200, JSON.stringify({ extra, missing }, null, 1));
  });
}
