#!/usr/bin/env node
// Wall time and peak memory of a whole process that runs a one-line script.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as bench from './common.mjs';

const { engines, runs } = bench.readCommandLine('');
const script = bench.temporaryFile('one-line.js', 'console.log(6 * 7);\n');
const report = bench.temporaryFile('report', '');

/**
 * @param {string} command
 * @returns {number} the peak resident size, in megabytes
 */
function peakMemory(command) {
  execSync(`env time -f %M -o ${bench.quote(report)} ${command}`);
  return Number(readFileSync(report, 'utf8')) / 1024;
}

bench.printRow('Engine', ['ms', 'MB']);
for (const engine of engines) {
  const command = `${engine.command} ${bench.quote(script)}`;
  bench.printRow(engine.name, [bench.wallTime(command, 100 * runs).toFixed(2), peakMemory(command).toFixed(1)]);
}
