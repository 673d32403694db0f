#!/usr/bin/env node
// Octane's throughput scores, each benchmark in a fresh process.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as bench from './common.mjs';

/** @type {Record<string, string[]>} */
const FILES = {
  Richards: ['richards'],
  DeltaBlue: ['deltablue'],
  Crypto: ['crypto'],
  RayTrace: ['raytrace'],
  EarleyBoyer: ['earley-boyer'],
  RegExp: ['regexp'],
  Splay: ['splay'],
  NavierStokes: ['navier-stokes'],
  PdfJS: ['pdfjs'],
  Gameboy: ['gbemu-part1', 'gbemu-part2'],
  CodeLoad: ['code-load'],
  Box2D: ['box2d'],
  Typescript: ['typescript', 'typescript-input', 'typescript-compiler'],
};

// A suite reports its throughput first; a second result is a latency.
const DRIVER = `
(function () {
  var scores = [];
  BenchmarkSuite.RunSuites({
    NotifyResult: function (name, score) { scores.push(score); },
    NotifyError: function (name, error) { throw error; },
  });
  console.log(scores[0]);
})();
`;

const { engines, runs, operands, usage } = bench.readCommandLine('CHECKOUT [BENCHMARK]...');
const [checkout, ...asked] = operands;
if (checkout === undefined) bench.failUsage(usage);
if (!existsSync(join(checkout, 'base.js')))
  bench.failUsage(`${checkout} is not an Octane checkout: it has no base.js`);

/**
 * @param {string} name
 * @returns {number[]} each engine's best score
 */
function measure(name) {
  const sources = ['base', ...FILES[name]].map((file) => readFileSync(join(checkout, `${file}.js`), 'utf8'));
  const script = bench.temporaryFile(`${name}.js`, [...sources, DRIVER].join('\n'));
  const rounds = Array.from({ length: runs }, () => engines.map((engine) => bench.runScript(engine, script)));
  return engines.map((_, index) => Math.max(...rounds.map((round) => round[index])));
}

/**
 * @param {string} label
 * @param {number[]} scores
 */
function printScores(label, scores) {
  bench.printRow(label, [...scores.map((score) => bench.formatNumber(score, 0)), ...bench.speedups(scores)]);
}

const names = bench.select(Object.keys(FILES), asked);
bench.printRow('Score', [...engines.map((engine) => engine.name), ...bench.speedupHeadings(engines)]);
const table = names.map((name) => {
  const scores = measure(name);
  printScores(name, scores);
  return scores;
});
printScores('Geometric mean', engines.map((_, index) => bench.geometricMean(table.map((row) => row[index]))));
