#!/usr/bin/env node
// Makes each call of calls.mjs in vitro and in the Node that runs this, and lists those that differ.
//   compare.mjs [--vitro PROGRAM] [--installed FOLDER] [PACKAGE]...
// FOLDER is where package.json was installed; by default, here.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { calls } from './calls.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    vitro: { type: 'string', default: fileURLToPath(new URL('../../build/bin/vitro', import.meta.url)) },
    installed: { type: 'string', default: fileURLToPath(new URL('.', import.meta.url)) },
  },
});

/**
 * @param {string} program
 * @param {string} flag the one that makes the code a module
 * @param {() => Promise<unknown>} call
 * @returns {{result?: string, problem?: string}}
 */
function run(program, flag, call) {
  const code = `console.log(JSON.stringify(await (${call})()))`;
  const { status, stdout, stderr, error } = spawnSync(program, [flag, '-e', code], { cwd: values.installed, encoding: 'utf8', timeout: 60_000 });
  if (status === 0) return { result: stdout };
  return { problem: error?.message ?? /^\w*Error.*(\n.*){0,3}/m.exec(stderr)?.[0] ?? stderr };
}

const names = positionals.length ? positionals : Object.keys(calls);
const differing = names.filter((name) => {
  const node = run(process.execPath, '--input-type=module', calls[name]);
  const vitro = run(values.vitro, '--module', calls[name]);
  if (node.problem) console.log(`${name}: fails in Node: ${node.problem}`);
  else if (vitro.problem) console.log(`${name}: ${vitro.problem}`);
  else if (vitro.result !== node.result) console.log(`${name}:\n  Node:  ${node.result}  vitro: ${vitro.result}`);
  return !node.result || vitro.result !== node.result;
});
console.log(`${names.length - differing.length} of ${names.length} give the result of Node ${process.versions.node}`);
process.exitCode = differing.length ? 1 : 0;
