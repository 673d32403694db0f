// CPU profiles, heap snapshots, allocation sampling and coverage: as files, and over the protocol.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Process, debug, ex, vitroDbg } from './cli/support.mjs';
import { Target, attach, makeFolder } from './support/target.mjs';

const same = assert.deepEqual;
const tiers = ['interpreter', 'baseline', 'optimized'];

/** Runs a program to its end, and reads the file that `flag` makes. */
async function record(t, flag, source, flags = [], status = 0) {
  const target = new Target(t, source, { inspect: null, flags: [`${flag}=out.json`, ...flags] });
  same(await target.exit(), status, target.stderr);
  same(readdirSync(target.folder).sort(), ['main.js', 'out.json']);
  return JSON.parse(readFileSync(join(target.folder, 'out.json'), 'utf8'));
}

/** Each node with its `path` of names from the root. */
function stacksOf({ nodes, samples, timeDeltas }) {
  same(samples.length, timeDeltas.length);
  same(nodes.reduce((sum, node) => sum + node.hitCount, 0), samples.length);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const walk = (node, path) => [{ ...node, path }, ...node.children.flatMap((id) =>
    walk(byId.get(id), `${path}/${byId.get(id).callFrame.functionName}`))];
  const stacks = walk(nodes[0], '');
  same(stacks.length, nodes.length);
  return stacks;
}

/** Profiles `expression` again and again, until a sample falls in a stack that matches. */
async function sampleUntil(client, expression, pattern) {
  await client.send('Profiler.enable');
  await client.send('Profiler.setSamplingInterval', { interval: 100 });
  for (let tries = 0; tries < 200; tries++) {
    await client.send('Profiler.start');
    await client.evaluate(expression);
    const { profile } = await client.send('Profiler.stop');
    const found = stacksOf(profile).find(({ path, hitCount }) => hitCount && pattern.test(path));
    if (found) return found;
  }
  assert.fail(`no sample in ${pattern}`);
}

const busy = `function leaf(x) {
  return Math.sqrt(x * x + 1) / (x + 2) / (x + 3);
}
function hot(n) { let sum = 0; for (let i = 0; i < n; i++) sum += leaf(i); return sum; }
function parse(text) { return JSON.parse(text); }
function wave(x) { return Math.sin(x); }
function waves(n) { let sum = 0; for (let i = 0; i < n; i++) sum += wave(i); return sum; }`;

for (const tier of tiers)
  test(`samples find a leaf, a builtin and the collector: ${tier}`, async (t) => {
    const { client, target } = await attach(t, busy, { flags: [`--tier=${tier}`, '--expose-gc'] });
    const { callFrame, positionTicks, hitCount } = await sampleUntil(client, 'hot(2e5)', /\/hot\/leaf$/);
    same([callFrame.url, callFrame.lineNumber], [target.scriptUrl, 0]);
    same(positionTicks.reduce((sum, { ticks }) => sum + ticks, 0), hitCount);
    assert.ok(positionTicks.every(({ line }) => line >= 1 && line <= 3));
    await sampleUntil(client, 'parse(`[${"{},".repeat(2e4)}0]`).length', /\/parse\/parse$/);
    await sampleUntil(client, 'for (let i = 0; i < 50; i++) gc()', /^\/\(garbage collector\)$/);
    await sampleUntil(client, 'waves(2e5)', /\/waves\/wave(\/sin)?$/);
  });

for (const tier of tiers)
  test(`time in a stub or in C goes to the line that called it: ${tier}`, async (t) => {
    const source = `const shapes = Array.from({ length: 20 }, (_, i) => ({ ['k' + i]: 0, x: i }));
      function read(o) {
        return o.x + o.x + Math.sin(o.x) + o.x + o.x;
      }
      function run() { let sum = 0; for (let i = 0; i < 2e5; i++) sum += read(shapes[i % 20]); return sum; }
      run();`;
    const { client } = await attach(t, source, { flags: [`--tier=${tier}`] });
    await client.send('Profiler.enable');
    await client.send('Profiler.setSamplingInterval', { interval: 100 });
    let inside = 0, onLine = 0, all = 0;
    while (all < 400) {
      await client.send('Profiler.start');
      await client.evaluate('run(); run()');
      for (const { path, hitCount, positionTicks = [] } of stacksOf((await client.send('Profiler.stop')).profile)) {
        // The builtin's own share differs widely between CPUs.
        if (!path.includes('/run') || path.endsWith('/sin')) continue;
        all += hitCount;
        if (!path.endsWith('/read')) continue;
        inside += hitCount;
        onLine += positionTicks.find(({ line }) => line === 3)?.ticks ?? 0;
      }
    }
    assert.ok(inside > all / 3 && onLine > inside * 0.7, `${onLine} of ${inside} of ${all}`);
  });

test('sampling survives collections and deoptimizations', async (t) => {
  const source = `${busy}
    function* items(n) { while (n--) yield { n, text: parse('"a"') + n }; }
    const down = (n) => (n ? down(n - 1) + 1 : hot(20));
    for (let i = 0; i < 30; i++) try { [...items(20)].sort((a, b) => down(a.n) - b.n); down(400); null.x; } catch {}`;
  const flags = ['--cpu-prof-interval=100', '--jit-eager', '--gc-stress=50', '--deopt-stress=7'];
  same(stacksOf(await record(t, '--cpu-prof', source, flags))[0].callFrame.functionName, '(root)');
});

test('console.profile nests, by title', async (t) => {
  const { client } = await attach(t);
  await client.send('Profiler.enable');
  await client.evaluate('console.profile("a"); console.profile("é"); console.profileEnd("a"); console.profileEnd()');
  same(client.take('Profiler.consoleProfileStarted').length, 2);
  const finished = client.take('Profiler.consoleProfileFinished');
  same(finished.map(({ title, profile }) => [title, stacksOf(profile)[0].id]), [['a', 1], ['é', 1]]);
});

test('what has not started cannot stop', async (t) => {
  const { client } = await attach(t);
  for (const method of ['Profiler.stop', 'Profiler.takePreciseCoverage', 'HeapProfiler.stopSampling', 'HeapProfiler.stopTrackingHeapObjects'])
    await assert.rejects(client.send(method), /being|started/);
});

/** The nodes of a snapshot, each with its `edges` and `retainers`. */
function graphOf({ snapshot: { meta, node_count, edge_count }, nodes, edges, strings }) {
  const width = meta.node_fields.length;
  same([nodes.length, edges.length], [node_count * width, edge_count * 3]);
  const graph = Array.from({ length: node_count }, (_, i) => {
    const [type, name, id, size, count, stack] = nodes.slice(i * width, (i + 1) * width);
    return { type: meta.node_types[0][type], name: strings[name], id, size, count, stack, retainers: [] };
  });
  let at = 0;
  for (const from of graph)
    for (let i = 0; i < from.count; i++, at += 3) {
      const type = meta.edge_types[0][edges[at]];
      const name = type === 'element' || type === 'hidden' ? edges[at + 1] : strings[edges[at + 1]];
      graph[edges[at + 2] / width].retainers.push({ from, label: `${type} ${name}` });
    }
  same(at, edges.length);
  same(new Set(graph.map(({ id }) => id)).size, node_count);
  return graph;
}

const leaky = `class Leak { #secret = 'a "quoted" é\\u{1F600}'; }
var remember = (() => { const hoard = []; return function remember() { hoard.push(new Leak()); }; })();
remember();`;
const leaksIn = (graph) => graph.filter(({ type, name }) => type === 'object' && name === 'Leak');
const retainer = (node, label) => node.retainers.find((edge) => edge.label === label).from;

test('a snapshot names the retainers of a leak, also after an uncaught error', async (t) => {
  const graph = graphOf(await record(t, '--heap-snapshot', `${leaky} throw 1;`, [], 1));
  const leak = retainer(graph.find(({ name }) => name === 'a "quoted" é\u{1F600}' ), 'property #secret');
  same(leaksIn(graph).map(({ id }) => id), [leak.id]);
  const closure = retainer(retainer(retainer(leak, 'element 0'), 'context hoard'), 'internal context');
  same([closure.type, closure.name], ['closure', 'remember']);
  same(retainer(closure, 'property remember').name, 'global');
});

test('ids last from one snapshot to the next, and lead to objects', async (t) => {
  const { client } = await attach(t, leaky);
  const leakIds = async () => {
    await client.send('HeapProfiler.takeHeapSnapshot', { reportProgress: true });
    assert.ok(client.take('HeapProfiler.reportHeapSnapshotProgress').at(-1).finished);
    const text = client.take('HeapProfiler.addHeapSnapshotChunk').map(({ chunk }) => chunk).join('');
    return leaksIn(graphOf(JSON.parse(text))).map(({ id }) => id).sort((a, b) => a - b);
  };
  const [first] = await leakIds();
  await client.evaluate('remember()');
  const ids = await leakIds();
  same([ids.length, ids[0]], [2, first]);
  const { result } = await client.send('HeapProfiler.getObjectByHeapObjectId', { objectId: `${first}` });
  same(result.className, 'Leak');
  same(await client.send('HeapProfiler.getHeapObjectId', { objectId: result.objectId }), { heapSnapshotObjectId: `${first}` });
  await assert.rejects(client.send('HeapProfiler.getObjectByHeapObjectId', { objectId: '2' }), /not available/);
});

test('allocation sampling tells what stays from what is collected', async (t) => {
  const source = `var kept = [], last;
    function keep() { for (let i = 0; i < 4e4; i++) kept.push({ i }); }
    function waste() { for (let i = 0; i < 4e4; i++) last = [i, i, i, i, i, i, i, i, i]; }`;
  const { client } = await attach(t, source);
  const bytes = (node, name) => node.children.reduce((sum, child) => sum + bytes(child, name),
    node.callFrame.functionName === name ? node.selfSize : 0);
  for (const all of [false, true]) {
    await client.send('HeapProfiler.startSampling', { includeObjectsCollectedByMajorGC: all, includeObjectsCollectedByMinorGC: all });
    await client.evaluate('keep(); waste()');
    const { head } = (await client.send('HeapProfiler.stopSampling')).profile;
    assert.ok(bytes(head, 'keep') > 4e5);
    same(bytes(head, 'waste') > 4e5, all);
  }
});

/** By the id of each allocation stack of a snapshot: its `path` of names, and what it has allocated. */
function allocationStacksOf({ trace_tree, trace_function_infos: functions, strings }) {
  const stacks = new Map();
  (function walk(list, outer) {
    for (let at = 0; at < list.length; at += 5) {
      const [id, index, count, size, children] = list.slice(at, at + 5);
      const path = `${outer}/${strings[functions[index * 6 + 1]]}`;
      stacks.set(id, { path, count, size, line: functions[index * 6 + 4] });
      walk(children, path);
    }
  })(trace_tree, '');
  return stacks;
}

for (const tier of tiers)
  test(`the timeline says when and where each object was made: ${tier}`, async (t) => {
    const source = `class Early {} class Late {} var kept = { early: [], late: [] };
      function make(Kind) { return new Kind(); }
      function fill(list, Kind) { for (let i = 0; i < 3000; i++) list.push(make(Kind)); }`;
    const { client } = await attach(t, source, { flags: [`--tier=${tier}`] });
    const counts = [];
    const nextSpan = async () => {
      client.take('HeapProfiler.lastSeenObjectId');
      const { lastSeenObjectId } = await client.event('HeapProfiler.lastSeenObjectId');
      for (const { statsUpdate } of client.take('HeapProfiler.heapStatsUpdate'))
        for (let at = 0; at < statsUpdate.length; at += 3) counts[statsUpdate[at]] = statsUpdate[at + 1];
      return lastSeenObjectId;
    };
    const alive = () => counts.slice(1).reduce((sum, count) => sum + count, 0);
    await client.send('HeapProfiler.startTrackingHeapObjects', { trackAllocations: true });
    await assert.rejects(client.send('HeapProfiler.startSampling'), /already/);
    await client.evaluate('fill(kept.early, Early)');
    const border = await nextSpan();
    await client.evaluate('fill(kept.late, Late)');
    await nextSpan();
    const most = alive();
    await client.evaluate('kept.early.length = 1000');
    await nextSpan();
    assert.ok(most >= 6000 && most - alive() > 1900, `${most}, then ${alive()}`);

    await client.send('HeapProfiler.stopTrackingHeapObjects');
    const snapshot = JSON.parse(client.take('HeapProfiler.addHeapSnapshotChunk').map(({ chunk }) => chunk).join(''));
    const graph = graphOf(snapshot), stacks = allocationStacksOf(snapshot);
    const [early, late] = ['Early', 'Late'].map((kind) => graph.filter(({ name, retainers }) =>
      name === kind && retainers.some(({ label, from }) => from.name === 'Array' && label.startsWith('element'))));
    same([early.length, late.length], [1000, 3000]);
    assert.ok(early.every(({ id }) => id <= border) && late.every(({ id }) => id > border));
    assert.ok(snapshot.samples.includes(border));
    const [stack, ...others] = new Set(late.map((node) => stacks.get(node.stack)));
    same([stack.path, stack.line, others], ['/(root)//fill/make', 2, []]);
    assert.ok(stack.count >= 3000);
  });

const branchy = `function sign(x) { if (x < 0) { return -1; } return x > 1e9 ? 'huge' : x && 1; }
function never() { return () => 0; }
for (let i = -10; i < 990; i++) sign(i);`;

for (const tier of tiers)
  test(`coverage counts calls and blocks: ${tier}`, async (t) => {
    const { result: [{ functions }] } = await record(t, '--coverage', branchy, [`--tier=${tier}`, '--jit-eager']);
    const texts = ({ ranges }) => ranges.map((range) => [branchy.slice(range.startOffset, range.endOffset), range.count]);
    const [sign, never] = branchy.split('\n');
    same(functions.map(texts), [
      [[branchy, 1], ['sign(i);', 1000]],
      [[sign, 1000], ['{ return -1; }', 10], [' return x > 1e9 ', 990], ["? 'huge'", 0], [': x && 1', 990], ['&& 1', 989]],
      [[never, 0]],
    ]);
  });

test('coverage has ranges for optional chains, resumptions and operands behind comments', async (t) => {
  const source = `function chain(o) { return (o)?.b.c?.(1); }
function* pair() { yield 1; yield 2; }
function pick(x) { return (x /* ? */) ? // :
  (1) : /* ( */ (2); }
chain(null); chain({ b: {} }); pair().next(); pick(0);`;
  const { result: [{ functions }] } = await record(t, '--coverage', source);
  same(functions.slice(1).map(({ ranges }) => ranges.slice(1).map((range) => [source.slice(range.startOffset, range.endOffset), range.count])),
    [[['?.b', 1], ['?.(1)', 0]], [[' yield 2; ', 0]], [['? // :\n  (1)', 0]]]);
});

test("a constructor's range is its own, not its class's", async (t) => {
  const source = 'class Used { constructor() {} } class Unused { constructor() {} static make() {} } class Bare {} new Used(); new Bare();';
  const { result: [{ functions }] } = await record(t, '--coverage', source);
  same(functions.slice(1).map(({ ranges: [range] }) => [source.slice(range.startOffset, range.endOffset), range.count]),
    [['constructor() {}', 1], ['constructor() {}', 0], ['make() {}', 0]]);
});

test('a function that was already optimized has its calls counted since the last take', async (t) => {
  const { client } = await attach(t, 'function later() {} for (let i = 0; i < 1e5; i++) later();');
  await client.send('Profiler.enable');
  await client.send('Profiler.startPreciseCoverage', { callCount: true });
  for (const calls of [1e5, 2]) {
    await client.evaluate(`for (let i = 0; i < ${calls}; i++) later();`);
    const { result } = await client.send('Profiler.takePreciseCoverage');
    same(result[0].functions.find(({ functionName }) => functionName === 'later').ranges, [{ startOffset: 0, endOffset: 19, count: calls }]);
  }
});

test('a file that cannot be written stops the program from starting', async (t) => {
  const target = new Target(t, 'console.log("ran")', { inspect: null, flags: ['--cpu-prof=no/such/folder'] });
  same([await target.exit(), target.stdout], [1, '']);
  assert.match(target.stderr, /cannot write 'no\/such\/folder': No such file/);
});

for (const [signal, rest] of [['SIGINT', 'for (;;);'], ['SIGTERM', 'setTimeout(() => {}, 1e9);']])
  test(`the files are written before ${signal} ends the program`, async (t) => {
    const cwd = makeFolder(t, { 'main.js': `console.log('ready'); ${rest}` });
    const child = spawn(join(process.env.VITRO_BIN, 'vitro'), ['--cpu-prof', '--coverage', '--heap-snapshot', 'main.js'], { cwd });
    t.after(() => child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    child.kill(signal);
    same(await once(child, 'exit'), [null, signal]);
    const read = (name) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
    stacksOf(read('vitro.cpuprofile'));
    graphOf(read('vitro.heapsnapshot'));
    same(read('vitro-coverage.json').result[0].functions[0].ranges[0].count, 1);
  });

test('vitro-dbg shows tables and saves files', async (t) => {
  const cwd = makeFolder(t, { 'main.js': `function unused() { return 'never'; }
    class Crowd {}
    var crowd = Array.from({ length: 5e4 }, () => new Crowd());
    debugger;` });
  const commands = ex('profile start', 'coverage start', 'continue', 'profile stop flame.svg', 'coverage stop c.json', 'heap "a b.heapsnapshot"');
  const { status, stdout, stderr } = await debug(t, ['run', 'main.js', '--batch', ...commands], { cwd });
  same(status, 0, stderr);
  assert.match(stdout, /microseconds +samples +function\n/);
  assert.match(stdout, / 37 +1 {2}unused in main\.js\n/);
  assert.match(stdout, / 50000 {2}Crowd\n/);
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  assert.match(read('flame.svg'), /^<svg [^]*CPU profile[^]*<\/svg>\n$/);
  assert.match(JSON.parse(read('c.json')).result[0].url, /main\.js$/);
  graphOf(JSON.parse(read('a b.heapsnapshot')));
});

test('vitro-dbg keeps recordings that outlast the program', async (t) => {
  const cwd = makeFolder(t, { 'main.js': 'function unused() {}\nfor (const end = Date.now() + 50; Date.now() < end;);' });
  const commands = ex('profile start', 'coverage start', 'continue', 'profile stop p.cpuprofile', 'coverage stop', 'profile stop');
  const { status, stdout, stderr } = await debug(t, ['run', 'main.js', '--batch', ...commands], { cwd });
  same(status, 2);
  assert.match(stderr, /The program has exited/);
  assert.match(stdout, /exited normally[^]*Saved p.cpuprofile[^]*unused in main\.js/);
  assert.ok(stacksOf(JSON.parse(readFileSync(join(cwd, 'p.cpuprofile'), 'utf8'))).length > 1);
});

test('vitro-dbg draws a bar on a terminal for long work, and erases it', async (t) => {
  const cwd = makeFolder(t, { 'main.js': `${Array.from({ length: 3e4 }, (_, i) => `function f${i}() {}`).join('\n')}\nvar a = 1;\ndebugger;` });
  const line = `'${vitroDbg}' run main.js --batch -ex 'coverage start' -ex continue -ex 'coverage stop' -ex heap`;
  const { status, stdout } = await new Process(t, 'script', ['-qec', line, '/dev/null'], { cwd, env: { SHELL: '/bin/sh' } }).finish();
  same(status, 0, stdout);
  assert.match(stdout, /\r\[#* *\] receiving \d+ MB\x1b\[K\r\x1b\[K[^\n]*unused[^]*\] walking the heap[^]*\r\x1b\[K[^\n]*bytes/);
});
