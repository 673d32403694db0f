// Node and each of vitro's tiers play the same sessions side by side. The tiers must agree exactly
// on every stop and value, and Node but for the differences in support/v8-differences.mjs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';
import { cart } from './clients/programs.mjs';
import { Ensemble } from './support/ensemble.mjs';
import { program as tour } from './support/language-tour.mjs';
import { isSanitized } from './support/target.mjs';

const STEPS = Number(process.env.VITRO_STEPS ?? (isSanitized ? 40 : 120));
const MOVES = ['stepInto', 'stepInto', 'stepInto', 'stepInto', 'stepOver', 'stepOver', 'stepOver', 'stepOut'];

const uses = {
  acorn: (acorn) => acorn.parse('class A { #x = /a+/g; *m({ a, b = 2 }) { for (const c of a) yield `${c}!`; } }', { ecmaVersion: 2022 }).end,
  marked: ({ parse }) => parse('# Title\n\n*Some* **text**, `code` and a [link](to).\n\n- one\n- two\n\n|a|b|\n|-|-|\n|1|2|\n'),
  lodash: (_) => {
    const rows = _.times(4, (id) => ({ id, tags: [_.camelCase(`tag ${id % 2}`)] }));
    const groups = _.groupBy(_.orderBy(_.cloneDeep(rows), 'id', 'desc'), 'tags[0]');
    return _.isEqual(_.merge({}, groups), groups) && _(rows).map('id').filter().sum();
  },
  immutable: ({ fromJS, Range }) => fromJS({ a: [3, 1, 2] }).update('a', (list) => list.sort().concat(Range(0, 3))).hashCode(),
};

/**
 * A program that calls `use` with the library for ever, each time after a debugger statement.
 * It hides what a library would otherwise find only in Node.
 */
function programFor(name, use) {
  return `delete globalThis.Buffer;
const module = { exports: {} };
(function (module, exports, global) {
${readFileSync(createRequire(import.meta.url).resolve(name), 'utf8')}
})(module, module.exports);
const use = ${use};
for (;;) {
  debugger;
  use(module.exports);
}`;
}

/**
 * Steps at random, but inwards from the first `outer` frames, so as not to step over everything.
 * `detours` gives the places to run to from those where no step is to be taken.
 */
async function walk(all, seed, outer, detours = {}) {
  const visited = new Set();
  for (let step = 0; step < STEPS && !all.lead.text.startsWith('console.log'); step++) {
    seed = (seed * 48271) % 2147483647;
    const detour = detours[all.lead.text];
    if (detour) await all.runTo(detour);
    await all.go(all.lead.stack.length <= outer ? 'stepInto' : MOVES[seed % MOVES.length]);
    visited.add(all.lead.frame().functionLocation.lineNumber);
  }
  assert.ok(visited.size > 3, 'the walk went nowhere');
}

describe('sessions', { concurrency: true }, () => {
  for (const seed of (process.env.VITRO_SEEDS ?? '1').split(',').map(Number)) {
    for (const [name, use] of Object.entries(uses))
      test(`a walk through ${name} from seed ${seed}`, async (t) => {
        const all = await Ensemble.start(t, programFor(name, use));
        await all.go('resume');
        await walk(all, seed, 3);
      });

    test(`a walk through classes, generators and awaits from seed ${seed}`, async (t) => {
      const all = await Ensemble.start(t, tour);
      await all.runTo('const next', 'round === 1');
      await walk(all, seed, 1, {
        // V8 has no stop where a function returns through `finally`, and loses the step.
        'limit = 0; }': 'total += classify',
        'n + 0.5;': 'total += [3',
        // V8 leaves out stops in later passes of a for-in loop.
        '{ a: 1, b: 2 }) scale += key.length;': 'return scale',
        // Node 20 crashes on a step out of an async generator.
        'stream(2)) total += item;': 'round++',
      });
    });
  }

  test('conditions, edits, restarts and exceptions', async (t) => {
    const all = await Ensemble.start(t, `'use strict';\n${cart.text}debugger;`);
    await all.runTo('return net', 'item.name === "cup"');
    assert.equal(await all.same((d) => d.value('this.#lines.get("tea") + total', 1)), 30);
    await all.same((d) => d.set('item', null));
    await all.same((d) => d.value('list[1].count = 5', 1));
    await all.go('restartFrame', (d) => ({ callFrameId: d.frame(1).callFrameId, mode: 'StepInto' }));
    await all.go('continueToLocation', (d) => ({ location: d.location('return total') }));
    assert.equal(await all.same((d) => d.value('total')), 127.5);
    await all.same((d) => d.set('total', 60));
    await all.go('stepOver');
    await all.same((d) => d.send('setReturnValue', { newValue: { value: 70 } }));
    await all.same((d) => d.send('setPauseOnExceptions', { state: 'all' }));
    await all.go('resume');
    assert.equal(all.lead.paused.reason, 'exception');
    await all.go('stepOver');
    assert.equal(await all.same((d) => d.value('error.message')), '70 is over the limit');
    await all.go('resume');
  });
});
