#!/usr/bin/env node
// Wall time of a whole process that runs TypeScript, or imports all of a package of many files.
import { symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as bench from './common.mjs';

const { engines, runs, operands, usage } = bench.readCommandLine('FOLDER');
if (operands.length !== 1) bench.failUsage(`${usage}\nFOLDER is where tests/packages/package.json was installed.`);

/** @type {[name: string, source: string, count: number][]} */
const programs = [
  ['one-line.js', 'const n = 6 * 7; console.log(n);', 200],
  ['one-line.ts', 'const n: number = 6 * 7; console.log(n);', 200],
  ['date-fns.mjs', 'import * as all from "date-fns"; console.log(Object.keys(all).length);', 10],
  ['lodash-es.mjs', 'import * as all from "lodash-es"; console.log(Object.keys(all).length);', 10],
  ['rxjs.cjs', 'console.log(Object.keys(require("rxjs")).length);', 10],
];

symlinkSync(resolve(operands[0], 'node_modules'), join(dirname(bench.temporaryFile('package.json', '{}')), 'node_modules'));
bench.printRow('Milliseconds', [...engines.map(({ name }) => name), ...bench.speedupHeadings(engines)]);
for (const [name, source, count] of programs) {
  const script = bench.temporaryFile(name, `${source}\n`);
  const times = engines.map(({ command }) => bench.wallTime(`${command} ${bench.quote(script)}`, count * runs));
  bench.printRow(name, [...times.map((time) => time.toFixed(2)), ...bench.speedups(times.map((time) => 1 / time))]);
}
