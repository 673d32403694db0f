// A seeded walk of steps through most of the language gives the same stops and values in every
// tier, lists for each variable what evaluating it gives, and leaves the program's result alone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { Debuggee, plain, tiers } from './support/debuggee.mjs';

const program = `
class Shape {
  static count = 0;
  static { this.count = 1; }
  #sides = this.initial();
  constructor(name = 'shape', ...rest) { this.name = name + rest.length; Shape.count++; }
  initial() { return 3; }
  get sides() { return this.#sides; }
  describe() { return [1, 2].map((n) => this.name + n).join(); }
}
class Square extends Shape {
  constructor(size) { const label = 'sq' + size; super(label, size); this.size = size; }
  describe() { const inner = () => super.describe(); return inner() + this.sides; }
}
function* take(limit) {
  try { for (let i = 0; i < limit; i++) { const got = yield i; if (got) return got; } }
  finally { limit = 0; }
}
function classify({ kind, parts: [first, second = 5] }, scale) {
  outer: for (const part of [first, second]) {
    switch (kind) {
      case 0: { let doubled = part * 2; if (doubled > 8) break outer; scale += doubled; continue; }
      case 1: const tripled = part * 3; scale += (() => 1)() + tripled; break;
      default: for (const key in { a: 1, b: 2 }) scale += key.length;
    }
  }
  return scale;
}
function risky(n) {
  const unseen = n + 0.5;
  function check() { if (n % 3 === 0) throw new RangeError('n'); return arguments.length; }
  try { return check(n); } catch ({ message }) { with ({ message }) return message.length; }
  finally { n = eval('unseen + 1'); }
}
function counter(start) {
  const step = 2, ignored = { start };
  return function next() { return (start += step); };
}
async function slow(n) { const before = n; await null; if (n % 2) throw before; return before; }
async function* stream(n) { while (n--) yield await slow(2 * n); }
async function main() {
  let total = 0;
  for (let round = 0; round < 6; round++) {
    const next = counter(round);
    total += new Square(round).describe().length + next() + next();
    for (const i of take(3)) if (i > 1) break; else total += i;
    total += classify({ kind: round % 3, parts: [round] }, 1.5) + risky(round);
    total += [3, 1, 2].sort((a, b) => a - b).reduce((sum, x) => sum + x, 0);
    total += await slow(round).catch((reason) => reason);
    for await (const item of stream(2)) total += item;
  }
  console.log(total);
  debugger;
}
main();`;

const expected = await new Promise((log) => runInNewContext(program, { console: { log } }));
const moves = ['stepInto', 'stepInto', 'stepInto', 'stepInto', 'stepOver', 'stepOver', 'stepOut'];

async function observe(d) {
  const index = d.paused.callFrames.length > 1 ? 1 : 0;
  const scopes = await d.scopes();
  const visible = Object.assign({}, ...scopes.map(([, variables]) => variables).reverse());
  for (const [name, listed] of Object.entries(visible).slice(-5)) {
    const value = await d.value(name);
    if (listed === '<unavailable>') assert.match(value, /^ReferenceError: Cannot access/, d.text);
    else assert.equal(value, listed, `${name} at ${d.text}`);
  }
  return [d.text, d.stack, plain(d.frame().this), plain(d.frame().returnValue), scopes, await d.scopes(index)];
}

async function walk(t, seed, flags) {
  const d = await Debuggee.start(t, program, { flags });
  await d.send('setPauseOnExceptions', { state: 'all' });
  await d.breakAt('const next');
  await d.go();
  const stops = [];
  while (d.text !== 'debugger;') {
    stops.push(await observe(d));
    seed = (seed * 48271) % 2147483647;
    await d.go(seed % 97 ? moves[seed % moves.length] : 'resume');
  }
  assert.equal(await d.finish(), String(expected));
  return stops.map((stop) => JSON.stringify(stop).replaceAll(d.target.folder, ''));
}

for (const seed of (process.env.VITRO_SEEDS ?? '1').split(',').map(Number))
  test(`a walk from seed ${seed}`, async (t) => {
    const reference = await walk(t, seed, tiers.interpreter);
    assert.ok(reference.length > 30);
    for (const flags of [tiers.baseline, [...tiers.optimized, '--gc-stress=200']])
      assert.deepEqual(await walk(t, seed, flags), reference);
  });
