#!/usr/bin/env node
// Times vitro-dbg on vitro against chrome-remote-interface on Node, and fails if a goal is missed.
// Usage: bench/vitro-dbg.mjs [FOLDER with vitro and vitro-dbg, default build/bin]
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { formatNumber, lastLine, median, noDelayEnvironment, printRow, temporaryFile } from './common.mjs';

const connect = createRequire(new URL('../tests/', import.meta.url))('chrome-remote-interface');
const STEPS = 10_000;
const vitroDbg = join(resolve(process.argv[2] ?? 'build/bin'), 'vitro-dbg');
const program = temporaryFile('loop.js', 'let x = 0;\nfor (let i = 0; i < 1e9; i++) {\n  x += i;\n}\n');
const env = noDelayEnvironment();

/**
 * A whole vitro-dbg process, from its start to its exit.
 * @param {string} commands
 * @returns {{ms: number, last: string}} `last` is its last line of output
 */
function runVitro(commands) {
  const args = ['run', program, '--batch', '-x', temporaryFile('commands', commands)];
  const log = temporaryFile('log', '');
  const output = openSync(log, 'w');
  const start = performance.now();
  execFileSync(vitroDbg, args, { stdio: ['ignore', output, 'inherit'] });
  const ms = performance.now() - start;
  closeSync(output);
  return { ms, last: lastLine(readFileSync(log, 'utf8')) };
}

/**
 * Starts Node, waits for its first pause, and then steps.
 * @param {number} steps
 * @returns {Promise<{firstPause: number, stepping: number, x: number}>} times in milliseconds
 */
async function runNode(steps) {
  const start = performance.now();
  const node = spawn(process.execPath, ['--inspect-brk=127.0.0.1:0', program], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  try {
    const [banner] = await once(createInterface(node.stderr), 'line');
    const client = await connect({ target: /ws:\S+/.exec(banner)?.[0], local: true });
    const { Debugger, Runtime } = client;
    // Node forgets this request if it comes before Node has begun to wait.
    const reminder = setInterval(() => Runtime.runIfWaitingForDebugger(), 10);
    let [pause] = await Promise.all([Debugger.paused(), Debugger.enable(), Runtime.runIfWaitingForDebugger()]);
    const paused = performance.now();
    clearInterval(reminder);
    for (let i = 0; i < steps; i++) [pause] = await Promise.all([Debugger.paused(), Debugger.stepOver()]);
    const stepping = performance.now() - paused;
    const { result } = await Debugger.evaluateOnCallFrame({ callFrameId: pause.callFrames[0].callFrameId, expression: 'x' });
    await client.close();
    return { firstPause: paused - start, stepping, x: result.value };
  } finally {
    node.kill('SIGKILL');
    await once(node, 'close');
  }
}

/**
 * Alternates between the two sides, so that both see the same load, and compares the medians.
 * @param {string} name
 * @param {number} goal how many times faster vitro must be
 * @param {number} runs
 * @param {() => Promise<[number, number]>} measure vitro's milliseconds and Node's
 */
async function compare(name, goal, runs, measure) {
  /** @type {[number, number][]} */
  const pairs = [];
  while (pairs.length < runs) pairs.push(await measure());
  const [vitro, node] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  printRow(name, [vitro, node, node / vitro, goal].map((value) => formatNumber(value, 1)));
  if (node / vitro < goal) process.exitCode = 1;
}

printRow('', ['vitro ms', 'Node ms', 'times faster', 'goal']);
await compare('launch, break, print, exit', 5, 21, async () => {
  const vitro = runVitro('break loop.js:3\ncontinue\nprint x\n');
  assert.equal(vitro.last, '0');
  return [vitro.ms, (await runNode(0)).firstPause];
});
await compare(`${STEPS} steps`, 2, 3, async () => {
  const [vitro, node] = [runVitro(`${'next\n'.repeat(STEPS)}print x\n`), await runNode(STEPS)];
  assert.equal(Number(vitro.last), node.x, 'both must have taken the same steps');
  return [vitro.ms, node.stepping];
});
