#!/usr/bin/env node
// Times the workloads of each family in builtins/ at their usual size and at ten times that.
import { readdirSync, readFileSync } from 'node:fs';
import * as bench from './common.mjs';

/** @typedef {{name: string, usual: number, large: number, answer: string}} Timing */

/**
 * Runs inside the engine. A workload takes a scale, prepares its input, and returns the job to time.
 * @param {Record<string, (scale: number) => () => unknown>} workloads
 */
async function driver(workloads) {
  const results = [];
  for (const [name, prepare] of Object.entries(workloads)) {
    /** @type {Timing} */
    const result = { name, usual: Infinity, large: Infinity, answer: '' };
    for (const [size, scale, repeats] of /** @type {const} */ ([['usual', 1, 9], ['large', 10, 3]])) {
      const job = prepare(scale);
      for (let i = 0; i < repeats; i++) {
        const start = performance.now();
        result.answer = String(await job());
        result[size] = Math.min(result[size], performance.now() - start);
      }
    }
    results.push(result);
  }
  console.log(JSON.stringify(results));
}

const folder = new URL('builtins/', import.meta.url);
const { engines, runs, operands } = bench.readCommandLine('[FAMILY]...');

/**
 * @param {string} family
 * @returns {Timing[][][]} by engine, run and workload
 */
function measure(family) {
  const source = readFileSync(new URL(`${family}.js`, folder), 'utf8');
  const script = bench.temporaryFile(`${family}.js`, `${source}\n(${driver})(workloads);`);
  return engines.map((engine) => Array.from({ length: runs }, () => bench.runScript(engine, script) ?? []));
}

/**
 * @param {string} label
 * @param {(Timing | undefined)[][]} timings by engine and run
 */
function printWorkload(label, timings) {
  const best = (/** @type {'usual' | 'large'} */ size) => timings.map((runs) => Math.min(...runs.map((run) => run?.[size] ?? NaN)));
  const [usual, large] = [best('usual'), best('large')];
  bench.printRow(label, [
    ...engines.map((_, i) => `${bench.formatNumber(usual[i], 1)}/${bench.formatNumber(large[i], 0)}`),
    bench.formatNumber(large[0] / usual[0], 1),
    ...[usual, large].flatMap((times) => bench.speedups(times.map((time) => 1 / time))),
  ]);
  const answers = new Set(timings.flat().flatMap((timing) => timing?.answer ?? []));
  if (answers.size > 1) {
    console.error(`The engines disagree on ${label}: ${[...answers].join(' and ')}`);
    process.exitCode = 1;
  }
}

const families = bench.select(readdirSync(folder).map((file) => file.replace(/\.js$/, '')), operands);
const comparisons = bench.speedupHeadings(engines);
bench.printRow('ms, usual/tenfold', [
  ...engines.map((engine) => engine.name),
  'growth',
  ...comparisons,
  ...comparisons.map((heading) => `10x ${heading}`),
]);
for (const family of families) {
  const results = measure(family);
  const names = results.flat().find((run) => run.length > 0)?.map((timing) => timing.name) ?? [];
  names.forEach((name, index) =>
    printWorkload(`${family} ${name}`, results.map((runs) => runs.map((run) => run[index]))),
  );
}
