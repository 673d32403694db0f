// The same seeded debugging session must get the same answers from the interpreter and from
// optimized code. VITRO_SESSION_SEED chooses the first seed, and VITRO_SESSION_COUNT how many.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Debuggee } from './support/debuggee.mjs';
import { PRELUDE, hotProgram } from './support/hot-programs.mjs';
import { Session } from './support/random-session.mjs';
import { scopedProgram } from './support/scoped-programs.mjs';
import { isSanitized } from './support/target.mjs';

const firstSeed = Number(process.env.VITRO_SESSION_SEED ?? 1);
const count = Number(process.env.VITRO_SESSION_COUNT ?? (isSanitized ? 8 : 24));

/** Programs of nested scopes take turns with those whose types and shapes change. */
function subject(seed) {
  if (seed % 3)
    return { source: scopedProgram(seed), firstLine: 3, rounds: 'round', isWritable: (name) => /^(v\d*|shared)$/.test(name),
      objects: [['box', 'p'], ['box', 'q'], ['list', '1'], ['globalThis', 'topLevel']] };
  return { source: PRELUDE + hotProgram(seed), firstLine: PRELUDE.split('\n').length, rounds: '-countdown',
    isWritable: (name) => /^([a-hj-mvwxy]|captured)$/.test(name),
    objects: [['first', 'p'], ['shared', 'q'], ['list', '1'], ['list', 'length']] };
}

async function play(t, seed, flags) {
  const { source, ...options } = subject(seed);
  return new Session(seed, await Debuggee.start(t, `${source}debugger;`, { flags: ['--expose-tiers', ...flags] }), options).play();
}

let pauses = 0, optimizedPauses = 0;
for (let seed = firstSeed; seed < firstSeed + count; seed++)
  test(`VITRO_SESSION_SEED=${seed}`, async (t) => {
    const stress = [[], [], ['--deopt-stress=97'], ['--gc-stress=211']][seed % 4];
    const expected = await play(t, seed, ['--tier=interpreter']), actual = await play(t, seed, ['--jit-eager', ...stress]);
    expected.transcript.forEach((line, i) =>
      assert.equal(actual.transcript[i], line, `after\n${expected.transcript.slice(Math.max(i - 6, 0), i).join('\n')}\nexpected ${line}\nbut got  ${actual.transcript[i]}`));
    assert.equal(actual.transcript.length, expected.transcript.length);
    pauses += actual.pauses;
    optimizedPauses += actual.optimizedPauses;
  });

test('the sessions met optimized code', (t) => {
  t.diagnostic(`${optimizedPauses} of ${pauses} pauses in ${count} sessions`);
  assert.ok(optimizedPauses > pauses / 5);
});
