// The small `process`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MODES } from './support/project.mjs';
import { failure, output, run } from './support/run.mjs';

test('it has the arguments, the environment and the working directory', (t) => {
  const files = { 'é b.js': 'console.log(JSON.stringify([process.argv.slice(1), process.env.WORD, process.cwd(), process.platform]))' };
  const { stdout, cwd } = run(t, ['é b.js', '--flag', 'ü'], { files, env: { WORD: 'a=é' } });
  assert.deepEqual(JSON.parse(stdout), [[`${cwd}/é b.js`, '--flag', 'ü'], 'a=é', cwd, process.platform]);
  assert.equal(output(t, ['-e', 'console.log(process.argv.slice(1))', 'a']), "[ 'a' ]\n");
});

test('it does not pass for Node', (t) => {
  const code = 'console.log(process.pid, process.version, Object.keys(process.versions), process.browser, String(process))';
  assert.equal(output(t, ['-e', code]), "undefined undefined [ 'vitro' ] true [object Object]\n");
});

test('exit and exitCode give the status', (t) => {
  const cases = [
    ['process.exitCode = 3; setTimeout(() => console.log(process.exitCode))', 3, '3\n'],
    ['process.exitCode = 3; process.exitCode = undefined; console.log(process.exitCode)', 0, 'undefined\n'],
    ['process.exitCode = "4"; try { process.exit() } finally { console.log("finally") }', 4, ''],
    ['process.nextTick(process.exit, -1); process.nextTick(console.log)', 255, ''],
    ['require("./exits.cjs"); console.log("after")', 5, ''],
    ['import "./exits.cjs"; console.log("after")', 5, ''],
    ['process.exitCode = 0; throw 0', 1, ''],
    ['for (const bad of [1.5, "a", {}]) try { process.exit(bad) } catch (error) { console.log(error.name) }', 0, 'TypeError\n'.repeat(3)],
  ];
  for (const [code, status, stdout] of cases) {
    const result = run(t, ['-e', code], { files: { 'exits.cjs': 'process.exit(5)' } });
    assert.deepEqual([result.status, result.stdout, status === 1 || result.stderr], [status, stdout, status === 1 || ''], code);
  }
});

test('an error at the prompt is not the status of a later exit', (t) => {
  assert.equal(run(t, ['-i'], { input: 'null.x\nprocess.exit()\n' }).status, 0);
});

test('exit listeners run once, however the program ends, and may change the status', (t) => {
  const listen = `const never = () => console.log('removed');
    process.on('exit', never).once('exit', (code) => { console.log(code); process.exitCode = 9 }).off('exit', never).on('other', never);`;
  const cases = [['', 9, '0\n'], ['process.exit(2)', 9, '2\n'], ['throw 0', 9, '1\n'],
    ['process.on("exit", () => process.exit(3))', 3, '0\n'], ['process.on("exit", () => null.x)', 1, '0\n']];
  for (const [code, status, stdout] of cases) {
    const result = run(t, ['--gc-stress=5', '-e', listen + code]);
    assert.deepEqual([result.status, result.stdout], [status, stdout], code);
  }
});

test('ticks come before jobs and timers, but after the job that queued them', (t) => {
  const code = `const { nextTick } = process, log = (...words) => process.stdout.write(words.join('') + ' ');
    setTimeout(() => (queueMicrotask(() => log('timer-job')), nextTick(log, 'timer-tick')));
    queueMicrotask(() => {
      const rejected = Promise.reject();
      nextTick(() => rejected.catch(() => log('handled')));
      queueMicrotask(() => log('job'));
    });
    nextTick(() => nextTick(log, 'inner'));
    nextTick(log, 'ti', 'ck')`;
  for (const flags of MODES) {
    assert.equal(output(t, [...flags, '-e', code]), 'tick inner job handled timer-tick timer-job ');
    assert.equal(output(t, [...flags, '--module', '-e', code]), 'job tick inner handled timer-tick timer-job ');
  }
  assert.match(failure(t, ['-e', 'process.nextTick(() => null.x)']), /TypeError/);
  assert.match(failure(t, ['-e', 'process.nextTick()']), /must be a function/);
  assert.equal(output(t, ['--module', '-e', 'await new Promise(process.nextTick); console.log("done")']), 'done\n');
});

test('the streams take text and bytes, and call back', (t) => {
  const code = `process.stdout.write('é', 'utf8', () => process.stdout.write(Uint8Array.of(33)));
    process.stderr.write(String([process.stdout.write('a'), process.stdout.isTTY]))`;
  const { stdout, stderr } = run(t, ['-e', code]);
  assert.deepEqual([stdout, stderr], ['éa!', 'true,']);
  assert.match(failure(t, ['-e', 'process.stdout.write("00", "hex")']), /UTF-8/);
  assert.match(failure(t, ['-e', 'process.stdout.write()']), /TypeError/);
});

test('a warning is printed with its type', (t) => {
  const code = 'process.emitWarning("a"); process.emitWarning("%d", { type: "Old" }); process.emitWarning(new RangeError("c"))';
  assert.equal(run(t, ['-e', code]).stderr, 'Warning: a\nOld: %d\nRangeError: c\n');
});

test('hrtime goes forward, in both of its forms', (t) => {
  const code = `const start = process.hrtime(), big = process.hrtime.bigint();
    const [seconds, nanoseconds] = process.hrtime([start[0] - 7, start[1]]);
    console.log(seconds >= 7, Number.isInteger(nanoseconds) && nanoseconds < 1e9, big >= BigInt(start[0]) * 1000000000n + BigInt(start[1]))`;
  assert.equal(output(t, ['-e', code]), 'true true true\n');
});
