#!/usr/bin/env node
// Times vitro-dbg on vitro and on Node: a file of 10,000 steps, and a whole short session.
// Usage: bench/vitro-dbg.mjs [FOLDER with vitro and vitro-dbg, default build/bin]
// Node gets the same client, which acknowledges at once, so Nagle's algorithm costs it nothing.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { temporaryFile } from './common.mjs';

const bin = resolve(process.argv[2] ?? 'build/bin');
const program = temporaryFile('loop.js', 'let x = 0;\nfor (let i = 0; i < 1e9; i++) {\n  x += i;\n}\n');

/**
 * The median milliseconds of a session.
 * @param {string} engine @param {string} commands @param {number} runs @returns {number}
 */
function time(engine, commands, runs) {
  const args = ['run', program, '--engine', engine, '--batch', '-x', temporaryFile('commands', commands)];
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    execFileSync(join(bin, 'vitro-dbg'), args, { stdio: ['ignore', 'ignore', 'inherit'] });
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[runs >> 1];
}

/** @param {string} name @param {number} vitro @param {number} node */
function report(name, vitro, node) {
  console.log(`${name}: vitro ${vitro.toFixed(1)} ms, Node ${node.toFixed(1)} ms, ${(node / vitro).toFixed(1)}x`);
}

const [vitro, node] = [join(bin, 'vitro'), process.execPath];
const steps = 'next\n'.repeat(10_000);
const session = 'break loop.js:3\ncontinue\nprint x\n';
report('10,000 steps', time(vitro, steps, 3), time(node, steps, 3));
report("Launch, break, print and exit, against Node's first pause", time(vitro, session, 21), time(node, '', 21));
