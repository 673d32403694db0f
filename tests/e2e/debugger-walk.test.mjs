// A seeded walk of steps through most of the language gives the same stops and values in every
// tier, lists for each variable what evaluating it gives, and leaves the program's result alone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { Debuggee, plain, tiers } from './support/debuggee.mjs';
import { program } from './support/language-tour.mjs';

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
