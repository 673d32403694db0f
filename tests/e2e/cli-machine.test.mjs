// vitro-dbg's Machine commands, which only vitro answers, and the examples that use them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { debug, engines, ex, examples, recordsOf } from './cli/support.mjs';

const run = (t, file, ...args) => debug(t, ['run', file, '--batch', ...args], { cwd: examples });
const atCall = ex('break shapes.js:5:10', 'continue', 'continue');

for (const command of ['info frames', 'info registers', 'info feedback', 'disassemble', 'watch Math.PI'])
  test(`${command} says that node lacks it`, async (t) => {
    const { status, stderr } = await run(t, 'shapes.js', ...engines.node.flags, ...ex(command));
    assert.match(stderr, /^-ex:1: The target lacks Machine\.\w+: this command needs vitro\n$/);
    assert.equal(status, 2);
  });

test('info frames marks the selected frame', async (t) => {
  const { stdout } = await run(t, 'shapes.js', ...atCall, ...ex('info frames'));
  assert.match(stdout, /^(x64|ia32) stack/m);
  assert.match(stdout, /^> JAVA_SCRIPT fp 0x[\da-f]+ {2}pc 0x[\da-f]+ {2}apply {2}argc 2$/m);
  assert.match(stdout, /^ {2}ENTRY /m);
});

test('info registers shows the callee', async (t) => {
  const { stdout } = await run(t, 'shapes.js', ...atCall, ...ex('info registers'));
  assert.match(stdout, /^At a call site$/m);
  assert.match(stdout, /^[er]di +0x[\da-f]+ +function = \[function square\(size\)\]$/m);
});

test('disassemble shows the source, the armed site and the pc', async (t) => {
  const { stdout } = await run(t, 'shapes.js', ...atCall, ...ex('disassemble'));
  assert.match(stdout, /^ {4}5 {4}return formula\(size\);\n.{3} 0x/m);
  assert.match(stdout, /^..\* 0x[\da-f]+ .* call .*armed$/m);
  assert.equal(stdout.match(/^=>/gm).length, 1);
});

test('--json passes on the answer itself', async (t) => {
  const { stdout } = await run(t, 'shapes.js', '--json', ...atCall, ...ex('info feedback'));
  assert.ok(recordsOf(stdout).at(-1).machine.slots.some(({ state }) => state === 'monomorphic'));
});

test('rwatch stops at a read, and a deleted watchpoint does not', async (t) => {
  const commands = ex('tbreak bank.js:25', 'continue', 'rwatch bob["ow" + "ner"]', 'continue', 'delete', 'continue');
  const { status, stdout } = await run(t, 'bank.js', ...commands);
  assert.match(stdout, /^Watchpoint 2 \(.*\), statement at bank.js:19\n.*\n.*alue = "Bob"\n[^]*exited normally/m);
  assert.equal(status, 0);
});

test('example: who-corrupts', async (t) => {
  const { status, stdout } = await run(t, 'bank.js', '-x', 'who-corrupts.dbg');
  assert.match(stdout, /statement at bank.js:18\n.*\nOld value = 75\nNew value = "75.00"\n/);
  assert.equal(status, 0);
});

test('example: megamorphic', async (t) => {
  const { status, stdout } = await run(t, 'shapes.js', '-x', 'megamorphic.dbg');
  const states = [...new Set(stdout.match(/uninitialized|\w+morphic/g))];
  assert.deepEqual(states, ['uninitialized', 'monomorphic', 'polymorphic', 'megamorphic']);
  assert.equal(status, 0);
});
