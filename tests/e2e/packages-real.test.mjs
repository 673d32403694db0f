// Unmodified packages, straight from node_modules, and the example project.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { MODES, makeProject } from './support/project.mjs';
import { output, run } from './support/run.mjs';
import { vitro } from './support/target.mjs';

const links = { node_modules: resolve('../node_modules') };

test("a sample of the popular packages gives Node's results", () => {
  const names = ['acorn', 'handlebars', 'js-yaml', 'lodash', 'markdown-it', 'moment', 'pako', 'uvu'];
  const { status, stdout } = spawnSync(process.execPath, ['../packages/compare.mjs', '--vitro', vitro, '--installed', '..', ...names], { encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});

test('a uvu suite gives its verdict as the exit status', (t) => {
  const suite = `import { test } from 'uvu'; import * as assert from 'uvu/assert';
    test('sum', async () => assert.is(1 + 1 as number, Number(process.argv[2])));
    test.run()`;
  const cwd = makeProject(t, { 'sum.test.ts': suite }, links);
  assert.match(output(t, ['sum.test.ts', '2'], { cwd }), /Passed: +1/);
  const { status, stdout } = run(t, ['sum.test.ts', '3'], { cwd });
  assert.equal(status, 1);
  assert.match(stdout, /FAIL.*sum.test.ts:2:36/s);
});

test('the example project runs, and tsc accepts it', (t) => {
  const cwd = makeProject(t, {}, links);
  cpSync('../../examples/project', cwd, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  for (const flags of MODES) assert.equal(output(t, [...flags, 'src/main.ts'], { cwd }), 'Total: 40.29\n');
  const { status, stdout } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '--skipLibCheck'], { cwd, encoding: 'utf8' });
  assert.equal(status, 0, stdout);
});
