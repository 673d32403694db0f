// Real TypeScript run from its sources, and what the debugger and the profilers say of it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { orders } from './clients/programs.mjs';
import { Target, launchPaused } from './support/target.mjs';

const url = (path) => new URL(path, import.meta.url).href;

async function run(t, source, options) {
  const target = new Target(t, source, { name: 'main.mts', inspect: null, ...options });
  assert.equal(await target.exit(), 0, target.stderr);
  return target;
}

async function record(t, flag, source, files) {
  const { folder } = await run(t, source, { flags: [`${flag}=out.json`], files });
  return JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8'));
}

const usesRxjs = (entry) => `import * as rx from '${url(`../node_modules/rxjs/${entry}`)}';
const seen: unknown[] = Object.entries(rx).map(([name, value]) => [name, typeof value, value.length]);
const clock = new rx.VirtualTimeScheduler(), latest = new rx.BehaviorSubject<string>('a');
let tries = 0;
rx.timer(10, 5, clock).pipe(
  rx.take(6), rx.groupBy((n: number) => n % 2), rx.mergeMap(rx.toArray()), rx.withLatestFrom(latest),
  rx.tap(() => { if (!tries++) throw new rx.EmptyError(); }), rx.retry(1), rx.materialize(),
).subscribe((event) => seen.push([clock.now(), event.kind, event.value]));
clock.schedule(() => latest.next('b'), 50);
clock.flush();
console.log(JSON.stringify([rx.NotificationKind, seen]));`;

test('rxjs does from its sources what its build does', async (t) => {
  const [source, built] = await Promise.all(['src/index.ts', 'dist/esm/index.js'].map((entry) => run(t, usesRxjs(entry))));
  assert.equal(source.stdout, built.stdout);
  assert.deepEqual(JSON.parse(source.stdout)[1].slice(-3), [[70, 'N', [[0, 2, 4], 'b']], [70, 'N', [[1, 3, 5], 'b']], [70, 'C', null]]);
});

test("a namespace's export is watched as the variable that it is written as", async (t) => {
  const source = 'namespace N {\n  export let count = 1;\n  debugger;\n}\nN.count = 2;\n';
  const { client } = await launchPaused(t, source, { name: 'main.ts' });
  await client.send('Debugger.resume');
  const { callFrames: [{ callFrameId }] } = await client.event('Debugger.paused');
  await client.send('Machine.setWatchpoint', { expression: 'count', callFrameId });
  await client.send('Debugger.resume');
  const { callFrames: [{ location }], data } = await client.event('Debugger.paused');
  assert.deepEqual([location.lineNumber, data.oldValue.value, data.newValue.value], [4, 1, 2]);
});

test('coverage is of the text as written', async (t) => {
  const { result } = await record(t, '--coverage', `import '${url('cli/transcripts/orders/main.ts')}'`);
  const counts = (file) => result.find((script) => basename(script.url) === file).functions.slice(1)
    .flatMap(({ ranges }) => ranges)
    .map(({ startOffset, endOffset, count }) => [orders[file].text.slice(startOffset, endOffset).split('\n')[0], count]);
  assert.deepEqual(counts('basket.ts').filter(([text]) => !text.startsWith('total')), [
    ['constructor(public readonly owner: string) {}', 1],
    ['add(item: T, count: number = 1): void {', 2],
    ['|| 1', 0],
  ]);
  assert.deepEqual(counts('postage.cts'), [['function charge<T extends number>(weight: T): number {', 2]]);
});

test('a profile names the lines as written', async (t) => {
  const busy = `interface Unused {
}
export namespace Work {
  export function spin<T extends number>(count: T): number {
    let sum: number = 0; for (let i = 0; i < count; i++) sum += Math.sqrt(i); return sum;
  }
}`;
  const main = "import { Work } from './busy.js'; Work.spin(5e6)";
  const { nodes } = await record(t, '--cpu-prof', main, { 'busy.ts': busy });
  const { callFrame, positionTicks } = nodes.find(({ callFrame }) => callFrame.functionName === 'spin');
  assert.deepEqual([basename(fileURLToPath(callFrame.url)), callFrame.lineNumber], ['busy.ts', 3]);
  assert.ok(positionTicks.some(({ line }) => line === 5));
});
