// vitro --watch.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { run } from './support/run.mjs';
import { IDLE, Target } from './support/target.mjs';

function watch(t, source, files) {
  const target = new Target(t, source, { name: 'main.ts', files, inspect: null, flags: ['--watch'] });
  /** As editors do, which also keeps a run from seeing half of a file. */
  const save = (name, text) => {
    writeFileSync(join(target.folder, 'draft'), text);
    renameSync(join(target.folder, 'draft'), join(target.folder, name));
  };
  return { target, save };
}

test('a program that has ended runs again when a file that it loaded changes, and only then', async (t) => {
  const { target, save } = watch(t, 'import { word } from "./é b/lib"; console.log(word)', { 'é b/lib.ts': 'export const word = "one"' });
  await target.output(/main.ts ended with status 0/, 'stderr');
  save('unrelated.ts', '');
  save('é b/lib.ts', 'export const word = "two"');
  await target.output(/status 0.*status 0/s, 'stderr');
  writeFileSync(target.path, 'console.log("three")');
  await target.output(/three/);
  assert.equal(target.stdout, 'one\ntwo\nthree\n');
});

test('a busy program is stopped first, and none outlives the watcher', async (t) => {
  const { target, save } = watch(t, 'console.log("busy"); for (;;);');
  await target.output(/busy/);
  save('main.ts', `console.log("idle"); ${IDLE}`);
  await target.output(/idle/);
  target.process.kill('SIGKILL');
  assert.equal(await target.exit(), 'SIGKILL'); // which waits until nothing holds the pipes
});

test('a failure is mended by a change, or by the arrival of what was missing', async (t) => {
  const { target, save } = watch(t, 'import "./lib"; import "p"', { 'lib.ts': 'let let' });
  await target.output(/SyntaxError.*status 1/s, 'stderr');
  save('lib.ts', '');
  await target.output(/the package 'p'.*status 1/s, 'stderr');
  mkdirSync(join(target.folder, 'node_modules/p'), { recursive: true });
  save('node_modules/p/index.js', 'console.log("installed")');
  await target.output(/installed/);
});

test('ending the watcher lets the run write its profile', async (t) => {
  const target = new Target(t, `console.log("idle"); ${IDLE}`, { inspect: null, flags: ['--watch', '--cpu-prof=profile.json'] });
  target.isVitro = false; // it is meant to end by a signal
  await target.output(/idle/);
  target.process.kill('SIGTERM');
  assert.equal(await target.exit(), 'SIGTERM');
  assert.ok(JSON.parse(readFileSync(join(target.folder, 'profile.json'), 'utf8')).nodes.length);
});

test('there must be a program to run again', (t) => {
  for (const args of [[], ['-'], ['-i', 'a.js']]) assert.equal(run(t, ['--watch', ...args]).status, 2);
});
