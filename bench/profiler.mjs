#!/usr/bin/env node
// What profiling costs and how true it is, on engines that take --inspect-brk, beside Node.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import * as bench from './common.mjs';
import { withDebugger } from './debugger/session.mjs';

/** @import { Protocol } from 'devtools-protocol' */
/** @typedef {import('./debugger/session.mjs').Session} Session */

const { engines, operands } = bench.readCommandLine('[GROUP]...');
engines.push({ name: 'Node', command: bench.quote(process.execPath) });

/**
 * Lets a program run, and keeps it alive for the length of `use`.
 * @template T
 * @param {bench.Engine} engine
 * @param {string} source
 * @param {(session: Session) => Promise<T>} use
 * @returns {Promise<T>}
 */
const withProgram = (engine, source, use) =>
  withDebugger(engine, bench.temporaryFile('program.js', `setInterval(() => {}, 1e6);\n${source}\ndebugger;`), async (session) => {
    await session.run();
    await session.send('Debugger.disable');
    await session.send('Profiler.enable');
    return use(session);
  });

/**
 * Evaluates in a timer's turn, since Node counts the time of a request as idle.
 * @param {Session} session
 * @param {string} call
 * @returns {Promise<any>}
 */
async function run(session, call) {
  const expression = `new Promise((resolve) => setTimeout(() => resolve(${call})))`;
  return (await session.send('Runtime.evaluate', { expression, awaitPromise: true })).body.result.value;
}

/** Each function computes until the clock says that it has had its share of a round. */
const SPLIT = `function mix(hash) { for (let n = 0; n < 200; n++) hash = (Math.imul(hash, 31) + n) & 0xfffffff; return hash; }
${['seventy', 'twenty', 'ten']
  .map((name) => `function ${name}(ms, hash) { for (const end = performance.now() + ms; performance.now() < end; ) hash = mix(hash); return hash; }`)
  .join('\n')}
globalThis.split = (ms) => {
  let hash = 1;
  for (const end = performance.now() + ms; performance.now() < end; ) {
    const round = 0.5 + Math.random();
    hash = ten(0.1 * round, twenty(0.2 * round, seventy(0.7 * round, hash)));
  }
  return hash;
};`;

/**
 * @param {bench.Engine} engine
 * @returns {Promise<string[]>} the percentage of the samples in or under each function
 */
const measureSplit = (engine) =>
  withProgram(engine, SPLIT, async (session) => {
    await session.send('Profiler.setSamplingInterval', { interval: 100 });
    await session.send('Profiler.start');
    await run(session, 'split(1500)');
    /** @type {Required<Protocol.Profiler.Profile>} */
    const { nodes, samples } = (await session.send('Profiler.stop')).body.profile;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    /** @type {(node?: Protocol.Profiler.ProfileNode) => number} */
    const total = (node) => (node?.children ?? []).reduce((sum, id) => sum + total(byId.get(id)), node?.hitCount ?? 0);
    return ['seventy', 'twenty', 'ten'].map((name) => {
      const hits = nodes.filter(({ callFrame }) => callFrame.functionName === name).reduce((sum, node) => sum + total(node), 0);
      return `${((100 * hits) / samples.length).toFixed(1)}%`;
    });
  });

/**
 * Two warm processes, one of them sampled, take turns at the same work.
 * @param {bench.Engine} engine
 * @param {string} work the body of a function
 * @returns {Promise<string>} the median of how much longer the sampled one takes
 */
async function measureOverhead(engine, work) {
  const source = `function work() { ${work} }
globalThis.timed = () => { const start = performance.now(); work(); return performance.now() - start; };`;
  /** @type {(plain: Session, sampled: Session) => Promise<number[]>} */
  const compare = async (plain, sampled) => {
    await sampled.send('Profiler.start');
    const ratios = [];
    for (let turn = 0; turn < 30; turn++) ratios.push((await run(sampled, 'timed()')) / (await run(plain, 'timed()')));
    assert.ok((await sampled.send('Profiler.stop')).body.profile.samples.length > 100);
    return ratios.slice(10);
  };
  const pair = () => withProgram(engine, source, (plain) => withProgram(engine, source, (sampled) => compare(plain, sampled)));
  const ratios = [];
  for (let pairs = 0; pairs < 10; pairs++) ratios.push(...(await pair()));
  return `${(100 * (bench.median(ratios) - 1)).toFixed(1)}%`;
}

const WORKS = {
  'a loop': 'let hash = 1; for (let i = 0; i < 2e7; i++) hash = (Math.imul(hash, 31) + i) | 0; return hash;',
  'calls 30 deep': 'const fib = (work.fib ??= (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2))); return fib(31);',
  allocation: 'let list = null; for (let i = 0; i < 3e6; i++) list = { i, next: i % 1000 ? list : null }; return list;',
};

/**
 * @param {bench.Engine} engine
 * @returns {Promise<string[]>}
 */
const measureSnapshot = (engine) =>
  withProgram(engine, 'class Item { constructor(i) { this.i = i; this.next = null; } }\nglobalThis.items = Array.from({ length: 1e6 }, (_, i) => new Item(i));', async (session) => {
    const { pid } = session.child;
    await session.send('HeapProfiler.collectGarbage');
    const heap = (await session.send('Runtime.getHeapUsage')).body.usedSize / 2 ** 20;
    writeFileSync(`/proc/${pid}/clear_refs`, '5'); // forgets the peak so far
    const before = bench.megabytesOf(pid, 'VmRSS');
    const { ms } = await session.time('HeapProfiler.takeHeapSnapshot');
    const extra = bench.megabytesOf(pid, 'VmHWM') - before;
    const text = session.take('HeapProfiler.addHeapSnapshotChunk').map(({ body }) => body.chunk).join('');
    assert.ok(JSON.parse(text).snapshot.node_count > 1e6);
    return [`${ms.toFixed(0)} ms`, `${heap.toFixed(0)} MB`, `${extra.toFixed(0)} MB`];
  });

/** @type {Record<string, {headings: string[], measure: (engine: bench.Engine) => Promise<string[]>}>} */
const GROUPS = {
  split: { headings: ['70%', '20%', '10%'], measure: measureSplit },
  overhead: {
    headings: Object.keys(WORKS),
    async measure(engine) {
      const figures = [];
      for (const work of Object.values(WORKS)) figures.push(await measureOverhead(engine, work));
      return figures;
    },
  },
  snapshot: { headings: ['time', 'heap', 'extra memory'], measure: measureSnapshot },
};

for (const name of bench.select(Object.keys(GROUPS), operands)) {
  bench.printRow(name, GROUPS[name].headings);
  for (const engine of engines) bench.printRow(`  ${engine.name}`, await GROUPS[name].measure(engine));
}
