// Seeded random patterns must give the same results in vitro as in Node.
// VITRO_REGEXP_SEED and VITRO_REGEXP_COUNT choose another or a longer run.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchPaused } from './support/target.mjs';

// Runs in both engines, and returns a line for each pattern.
function exercise(seed, count) {
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const pick = (list) => list[below(list.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make).join('');
  const atoms = String.raw`a a b b c ab abc A k é ſ я 😀 \ud83d \ude00 \x20 \n . . \w \W \d \s \S [ab] [^a]
    [\s\S] [a-c\d] [^\w😀] [^\n] \1 \2 [\q{ab|c|}b]`.split(/\s+/);
  const quantifiers = '* + ? *? +? ?? {2} {0,2} {1,3}? {2,} {5,6} {0} {1}'.split(' ');
  function term(depth) {
    const kind = below(12);
    if (kind === 0) return pick(['^', '$', '\\b', '\\B']);
    if (kind === 1 && depth) return `${pick(['(?=', '(?!', '(?<=', '(?<!'])}${choice(depth - 1)})`;
    const atom = kind < 6 && depth ? `${pick(['(', '(', '(?:'])}${choice(depth - 1)})` : pick(atoms);
    return below(2) ? atom : atom + pick(quantifiers);
  }
  const choice = (depth) => some(3, () => term(depth)) + (below(3) ? '' : `|${choice(depth)}`);
  const narrow = ['a', 'a', 'b', 'c', 'A', ' ', '\n', '1', 'K', 'é'];
  const wide = ['a', 'a', 'b', 'c', ' ', '\n', 'ſ', 'Я', '😀', '\ud83d'];

  function results(regexp, alphabet) {
    // Long subjects reach the vector search, but would make nested repeats take too long.
    const padding = () => (/\)[*+{]/.test(regexp.source) ? '' : '-\n'.repeat(below(3) * below(9)));
    let subject = padding() + some(8, () => pick(alphabet)) + padding();
    // V8 tries empty matches between the halves of a pair, which the standard does not.
    if (/[uv]/.test(regexp.flags) && /\\B|\(\?<?!|\\\d/.test(regexp.source)) subject = subject.replaceAll('😀', 'я');
    regexp.lastIndex = 0;
    return [subject, regexp.exec(subject)?.indices, subject.replace(regexp, '<$&$1>'), subject.split(regexp)];
  }
  return Array.from({ length: count }, () => {
    const source = choice(below(3));
    const flags = [['', '', 'u', 'v'], ['', '', 'i'], ['', 'm'], ['', 's'], ['', 'g'], ['', '', '', 'y']].map(pick);
    let regexp;
    try {
      regexp = new RegExp(source, `d${flags.join('')}`);
    } catch (error) {
      return JSON.stringify([source, flags, error.name]);
    }
    return JSON.stringify([source, flags, results(regexp, narrow), results(regexp, wide)]);
  });
}

const seed = Number(process.env.VITRO_REGEXP_SEED ?? 1);
const count = Number(process.env.VITRO_REGEXP_COUNT ?? 4000);
const expected = exercise(seed, count);

for (const option of ['--tier=interpreter', '--jit-eager']) {
  test(`random patterns with ${option}`, () => {
    const program = `console.log((${exercise})(${seed}, ${count}).join('\\n'))`;
    const run = spawnSync(join(process.env.VITRO_BIN, 'vitro'), [option, '-e', program], { encoding: 'utf8', timeout: 120_000, maxBuffer: 1 << 28 });
    assert.equal(run.status, 0, run.stderr);
    const actual = run.stdout.split('\n');
    expected.forEach((line, i) => assert.equal(actual[i], line));
  });
}

for (const option of ['--tier=interpreter', '--jit-eager']) {
  test(`a debugger can end a catastrophic match with ${option}`, async (context) => {
    const { client } = await launchPaused(context, 'debugger;', { flags: [option] });
    const expression = `/(a*)*b/.test('a'.repeat(64))`;
    await assert.rejects(client.send('Runtime.evaluate', { expression, timeout: 50 }), /terminated/);
    assert.equal(await client.value(`/(a*)*b/.test('aab')`), true);
  });
}
