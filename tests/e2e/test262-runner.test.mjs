// The Test262 runner's verdicts, on a small checkout in which each kind of failure occurs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeFolder } from './support/target.mjs';

const negative = (phase, type) => `negative:\n  phase: ${phase}\n  type: ${type}`;

/** By name: the metadata and the code. A name that starts with "bad" must fail. */
const cases = {
  'ok-includes': ['includes:\n  - extra.js', 'extra();'],
  'ok-parse': [negative('parse', 'SyntaxError'), '1 +;'],
  'ok-sloppy': ['flags: [noStrict]', 'undeclared = 1;'],
  'ok-async': ['flags: [async, module]', 'await 0; $DONE();'],
  'skipped': ['features: [class, Temporal]', 'throw 1;'],
  'bad-strict': ['', 'undeclared = 1;'],
  'bad-phase': [negative('parse', 'SyntaxError'), 'eval("1 +;");'],
  'bad-type': [negative('runtime', 'RangeError'), 'null.x;'],
  'bad-no-throw': [negative('runtime', 'TypeError'), ''],
  'bad-async': ['flags: [async]', ''],
  'bad-module': ['flags: [module]', 'await 0; throw 1;'],
  'bad-hang': ['', 'for (;;);'],
};

test('each kind of failure is reported, and the known list only shrinks', (t) => {
  const folder = makeFolder(t, {
    'harness/assert.js': '',
    'harness/sta.js': '',
    'harness/extra.js': 'function extra() {}',
    'harness/doneprintHandle.js': 'function $DONE() { print("Test262:AsyncTestComplete"); }',
    known: 'a/bad-type.js\na/ok-parse.js\n',
    ...Object.fromEntries(Object.entries(cases).map(([name, [metadata, code]]) =>
      [`test/a/${name}.js`, `/*---\ndescription: d\n${metadata}\n---*/\n${code}`])),
  });
  const known = join(folder, 'known');
  const { status, stdout } = spawnSync(join(process.env.VITRO_BIN, 'test262'),
    ['--timeout=3', '--prune', `--known=${known}`, folder, 'a'], { encoding: 'utf8' });
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/(?<=^FAIL a\/)[\w-]+/gm),
    Object.keys(cases).filter((name) => name.startsWith('bad') && name !== 'bad-type').sort());
  assert.match(stdout, /bad-hang.js: TIMEOUT\n[^]*FIXED a\/ok-parse.js\nSkipped: Temporal 1\n4 of 11 passed/);
  assert.equal(readFileSync(known, 'utf8'), 'a/bad-type.js\n');
});
