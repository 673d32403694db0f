// The `heap` command: retained sizes, growth, instances and paths.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { debug, engines, ex, recordsOf } from './cli/support.mjs';
import { makeFolder } from './support/target.mjs';

const leak = `class Session { buffer = new Array(200).fill(0); }
globalThis.bus = { listeners: new Map() };
function subscribe(id) {
  const session = new Session();
  bus.listeners.set(id, function onTick() { return session; });
}
debugger;
for (let id = 0; id < 3000; id++) subscribe(id);
debugger;`;

async function play(t, source, commands, engine = 'vitro') {
  const cwd = makeFolder(t, { 'main.js': source });
  const run = await debug(t, ['run', 'main.js', ...engines[engine].flags, '--batch', '--json', ...ex(...commands)], { cwd });
  const records = recordsOf(run.stdout);
  return { ...run, cwd, records, results: records.filter(({ type, command }) => type === 'result' && command === 'heap') };
}

for (const engine of Object.keys(engines))
  test(`a leak is found, on ${engine}`, async (t) => {
    const { results: [, growth, instances, { path }] } =
      await play(t, leak, ['continue', 'heap', 'continue', 'heap diff', 'heap instances Session', 'heap path Session'], engine);
    const sessions = growth.top.find((row) => row.class === 'Session');
    assert.equal(sessions.count, 3000);
    assert.ok(sessions.retained > 10 * sessions.bytes && sessions.retained > growth.growth / 2);
    assert.deepEqual([instances.count, instances.instances.length], [3000, 10]);
    assert.deepEqual(path.slice(-4).map(({ link, description, line }) => [link, description, line]), [
      ['.bus', 'Object', undefined],
      ['.listeners', 'Map', undefined],
      ['entry', 'function onTick', 5],
      ['variable session', 'Session', 1],
    ]);
  });

// What removing a set of nodes frees, by a plain search. It follows the same links as DevTools.
function oracle({ snapshot: { meta }, nodes, edges, strings }) {
  const graph = [];
  for (let at = 0, edge = 0; at < nodes.length; at += meta.node_fields.length) {
    const [type, name, id, size, count] = nodes.slice(at, at + 5);
    const links = [];
    for (let left = count; left > 0; left--, edge += 3)
      if (meta.edge_types[0][edges[edge]] !== 'weak') links.push(edges[edge + 2] / meta.node_fields.length);
    graph.push({ type: meta.node_types[0][type], name: strings[name], id, size, links });
  }
  function reach(starts, follows) {
    const seen = new Set(starts);
    for (const from of seen) for (const to of graph[from].links) if (follows(from, to)) seen.add(to);
    return seen;
  }
  const programs = reach(graph[0].links.filter((to) => graph[to].type !== 'synthetic'), () => true);
  const weigh = (id) => [...reach([0], (from, to) => graph[to].id !== id && (!from || programs.has(from) || !programs.has(to)))]
    .reduce((sum, node) => sum + graph[node].size, 0);
  return (id) => weigh(-1) - weigh(id);
}

test('retained sizes are what a removal would free, in seeded tangles', async (t) => {
  const names = Array.from({ length: 12 }, (_, i) => `Knot${i}`);
  const { cwd, results } = await play(t, `
    let seed = 7;
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    globalThis.tangles = [${names.map((name) => `class ${name} {}`)}].map((Knot, density) => {
      const knots = Array.from({ length: 60 }, () => new Knot());
      knots.forEach((knot, i) => i && (knots[Math.max(0, i - 1 - random(3))]['child' + i] = knot));
      for (let i = 0; i < density * 5; i++) knots[random(60)]['extra' + i] = knots[random(60)];
      return knots[0];
    });
    debugger;`, ['continue', 'heap saved.heapsnapshot', ...names.map((name) => `heap instances ${name}`)]);
  const freedBy = oracle(JSON.parse(readFileSync(join(cwd, 'saved.heapsnapshot'), 'utf8')));
  const instances = results.slice(1).flatMap((result) => result.instances);
  assert.equal(instances.length, 120);
  for (const { id, retained } of instances) assert.equal(retained, freedBy(id));
});

test('a long list counts once, and its path is shown by its ends', async (t) => {
  const { results: [{ top }, { instances }] } = await play(t, `
    class Link { constructor(next) { this.next = next; } }
    class Tail {}
    globalThis.list = new Tail();
    for (let i = 0; i < 100000; i++) list = new Link(list);
    debugger;`, ['continue', 'heap', 'heap instances Link']);
  assert.equal(top.find((row) => row.class === 'Link').retained, instances[0].retained);
  const { results: [{ path, steps }] } = await play(t, `
    class Tail {}
    globalThis.list = new Tail();
    for (let i = 0; i < 1000; i++) list = { next: list };
    debugger;`, ['continue', 'heap path Tail']);
  assert.deepEqual([path.length, steps, path.at(-1).description], [40, 1002, 'Tail']);
});

test('mistakes are named', async (t) => {
  for (const [commands, message] of [
    [['heap diff'], /no snapshot to compare with/],
    [['continue', 'heap', 'run', 'heap diff'], /no snapshot to compare with/],
    [['heap instances Missing'], /no instance of Missing/],
    [['heap path @2'], /no object @2/],
    [['heap path'], /Usage/],
  ])
    assert.match((await play(t, leak, commands)).records.find(({ type }) => type === 'error').message, message);
});
