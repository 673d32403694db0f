// Which failures the runner forgives once.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { makeFolder } from './support/target.mjs';

const support = (name) => new URL(`support/${name}.mjs`, import.meta.url);

/** Runs a file of `tests`, and gives the status and the number of runs. */
function runFile(t, tests) {
  const source = `import assert from 'node:assert';
import { appendFileSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { IDLE, launch } from '${support('target')}';
appendFileSync('runs', '.');
const isFirst = readFileSync('runs').length === 1;
async function crash(t, command) {
  const target = await launch(t, IDLE, { command });
  target.process.kill('SIGTRAP');
  assert.equal(await target.exit(), 0);
}
const crashNode = (t) => crash(t, [process.execPath]);
${tests}`;
  const cwd = makeFolder(t, { 'file.mjs': source });
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const { status } = spawnSync(process.execPath, [fileURLToPath(support('runner')), 'file.mjs'], { cwd, env });
  return [status, readFileSync(join(cwd, 'runs')).length];
}

for (const [name, tests, expected] of [
  ['a pass', `test('a', () => {});`, [0, 1]],
  ['a wrong answer', `test('a', () => assert.ok(!isFirst));`, [1, 1]],
  ['a file that throws', `throw 1;`, [1, 1]],
  ["vitro's death", `test('a', (t) => isFirst && crash(t));`, [1, 1]],
  ["Node's death", `describe('all', () => { test('a', (t) => isFirst && crashNode(t)); });`, [0, 2]],
  ["Node's second death", `test('a', crashNode);`, [1, 2]],
  ["a wrong answer beside Node's death", `test('a', (t) => isFirst && crashNode(t)); test('b', () => assert.ok(!isFirst));`, [1, 1]],
])
  test(name, (t) => assert.deepEqual(runFile(t, tests), expected));
