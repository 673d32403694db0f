// What an evaluation can reach, and what becomes of a condition that fails.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Debuggee, debugTest, plain } from './support/debuggee.mjs';
import { Target, attach } from './support/target.mjs';

const same = assert.deepEqual;
const once = { tiers: ['default'] };

const failures = (d) =>
  d.client.events
    .filter(({ method }) => method === 'Runtime.exceptionThrown')
    .map(({ params: { exceptionDetails: { text, exception } } }) => `${text} ${String(plain(exception)).split('\n')[0]}`);

debugTest('a condition that throws is reported once, to its own client', `
const order = { id: 0 };
function handle(item) {
  const seen = item;
  return seen;
}
for (let i = 0; i < 3000; i++) { handle(i === 2500 ? null : order); order.id = i; }
debugger;`, async (d) => {
  const other = await (await d.join()).stop();
  await other.send('Runtime.enable');
  await d.breakAt('const seen', 'item.id === -1');
  await d.breakAt('return seen', 'ordr.id == 2');
  await d.breakAt('order.id = i', 'i ==');
  await d.breakAt('i++', 'throw 7');
  await Promise.all([d.go(), other.stop()]);
  same(d.text, 'debugger;');
  same(failures(d), [
    'Uncaught (in a condition) ReferenceError: ordr is not defined',
    'Uncaught (in a condition) SyntaxError: Unexpected end of input',
    'Uncaught (in a condition) 7',
    "Uncaught (in a condition) TypeError: Cannot read properties of null (reading 'id')",
  ]);
  same(failures(other), []);
});

debugTest('one breakpoint in many scripts reports once, and a termination not at all', `
for (let i = 0; i < 3; i++) eval('i;\\n//# sourceURL=part.js');
debugger;
console.log('spins');`, async (d) => {
  await d.send('setBreakpointByUrl', { url: 'part.js', lineNumber: 0, condition: 'missing' });
  await d.go();
  same(failures(d).length, 1);
  await d.breakAt('console.log', 'console.log("begun"); for (;;);');
  await d.send('resume');
  await d.target.output(/begun/);
  await d.send('Runtime.terminateExecution');
  await d.send('Runtime.getIsolateId');
  same(failures(d).length, 1);
}, once);

debugTest('await gives its value during a pause, and runs none of the program', `
const log = [], never = new Promise(() => {});
async function twice(n) { await null; return n * 2; }
function stop(local) { debugger; }
Promise.resolve().then(() => {
  queueMicrotask(() => log.push('job'));
  const rejected = Promise.reject(1);
  stop(20);
  rejected.catch(() => {});
});
setTimeout(() => console.log(log.join()));`, async (d) => {
  await d.go();
  const awaited = (body) => d.value(`(async () => ${body})()`, 0, { awaitPromise: true });
  same(await awaited('await twice(local) + await 2'), 42);
  same(await awaited('{ await 0; throw "no" }'), 'no');
  same(await awaited('await never'), 'Promise');
  same(await awaited('{ Promise.reject("slip"); return 1 }'), 1);
  same(failures(d), ['Uncaught (in promise) slip']);
  same(plain((await d.send('Runtime.evaluate', { expression: 'await twice(4)', replMode: true })).result), 8);
  await assert.rejects(d.remote('(async () => { for (;;) await 0 })()', 0, { awaitPromise: true, timeout: 50 }), /terminated/);
  same(await d.value('log.length'), 0);
  same(await d.finish(), 'job');
});

debugTest('scopeNumber evaluates past the inner scopes', `
let name = 'script';
function outer() {
  let name = 'closure';
  return function inner() {
    let name = 'local';
    { let name = 'block'; debugger; }
    console.log(name);
  };
}
outer()();`, async (d) => {
  await d.go();
  for (const [scopeNumber, { type }] of d.frame().scopeChain.slice(0, -1).entries())
    same(await d.value('name', 0, { scopeNumber }), type);
  await d.value('name = "set"', 0, { scopeNumber: 1 });
  for (const scopeNumber of [-1, 5]) await assert.rejects(d.value('name', 0, { scopeNumber }), /Could not find scope/);
  same(await d.finish(), 'set');
});

debugTest('private members evaluate outside their class', `
class Box {
  #size = 4;
  static #made = 1;
  #grow(by) { return this.#size += by; }
  get #area() { return this.#size ** 2; }
  set #side(n) { this.#size = n; }
  get size() { return this.#size; }
}
class Crate extends Box { #size = 9; #lid = 'on'; peek() { debugger; } }
const box = new Box(), crate = new Crate();
debugger;
crate.peek();
console.log(box.size);`, async (d) => {
  await d.go();
  for (const [expression, expected] of [
    ['box.#size', 4], ['box?.#size', 4], ['Box.#made', 1], ['crate.#lid', 'on'], ['box.#area', 16], ['box.#grow(1)', 5],
    ['box.#size++', 5], ['box.#side = 7', 7], ['[box.#size] = [box.#size + 1]; box.#size', 8],
    ['[box].map((each) => each.#size)[0]', 8], ['#size in box', true], ['#lid in box', false], ['#grow in crate', true],
  ])
    same(await d.value(expression), expected, expression);
  for (const [expression, message] of [
    ['crate.#size', /^TypeError: #size is ambiguous/], ['box.#lid', /^TypeError: #<Box> has no private member #lid/],
    ['null.#size', /^TypeError: null has no/], ['#size in 1', /^TypeError: Cannot use 'in'/], ['box.#grow = 1', /not writable/],
    ['box.#area = 1', /without a setter/], ['box.#side', /without a getter/], ['eval("box.#size")', /^SyntaxError/],
  ])
    assert.match(await d.value(expression), message);
  same(await d.value('box.#area', 0, { throwOnSideEffect: true }), 64);
  for (const write of ['box.#size = 0', 'box.#side = 0', 'box.#grow(1)'])
    assert.match(await d.value(write, 0, { throwOnSideEffect: true }), /^EvalError/);
  same(plain((await d.send('Runtime.evaluate', { expression: 'box.#size' })).result), 8);
  same(await (await d.go()).value('this.#size'), 9);
  await d.runTo('console.log', 'box.#size === 8');
  same(await d.finish(), '8');
});

debugTest('a constant can be set, and the program sees it', `
const top = 1;
function run(stops) {
  const local = 1, captured = 1;
  if (stops) debugger;
  return [top, local, (() => captured)()].join();
}
for (let i = 0; i < 2000; i++) run(false);
console.log(run(true));`, async (d) => {
  await d.go();
  await d.set('local', 2);
  await d.set('captured', 3);
  await d.set('top', 4, 1);
  same(await d.finish(), '4,2,3');
});

for (const [state, ending] of Object.entries({ ended: '', awaits: 'await new Promise(() => {}); let later = 1;' }))
  test(`a late debugger finds the variables of a module that ${state}`, async (t) => {
    const source = `const config = 'kept'; let count = 1; count++;
      setInterval(() => { debugger; }, 5);
      setTimeout(() => console.log('up'));
      ${ending}`;
    const target = new Target(t, source, { name: 'main.mjs', inspect: '--inspect-port=0' });
    await target.output(/up/);
    target.process.kill('SIGUSR1');
    await target.listening();
    for (const count of [2, 3]) {
      const d = new Debuggee(target, await target.connect(), source);
      await d.go('enable');
      same((await d.scopes()).at(-1), ['module', { config: 'kept', count, ...(ending && { later: '<unavailable>' }) }]);
      same(await d.value('++count'), count + 1);
      await d.send('disable');
    }
  });

test('parameters that the protocol does not define are ignored', async (t) => {
  const { client } = await attach(t);
  same(plain((await client.send('Runtime.evaluate', { expression: '1', fromNextYear: { a: 1 } })).result), 1);
  await client.send('Debugger.enable', { other: true });
});

test('a debugId comment is the buildId', async (t) => {
  const { target, client } = await attach(t, '//# debugId=85314830-023f-4cf1-a267-535f4e37bb17\n');
  await client.send('Debugger.enable');
  const { buildId } = await client.event('Debugger.scriptParsed', ({ url }) => url === target.scriptUrl);
  same(buildId, '85314830-023f-4cf1-a267-535f4e37bb17');
});

test('inspected heap objects become $0 to $4', async (t) => {
  const { client } = await attach(t, 'var items = [0, 1, 2, 3, 4, 5].map((id) => ({ id }));');
  const evaluate = async (expression) => (await client.send('Runtime.evaluate', { expression, includeCommandLineAPI: true })).result;
  same(plain(await evaluate('$0')), undefined);
  await client.send('HeapProfiler.takeHeapSnapshot');
  for (let i = 0; i < 6; i++) {
    const { heapSnapshotObjectId } = await client.send('HeapProfiler.getHeapObjectId', { objectId: (await evaluate(`items[${i}]`)).objectId });
    await client.send('HeapProfiler.addInspectedHeapObject', { heapObjectId: heapSnapshotObjectId });
  }
  same(plain(await evaluate('[$0, $1, $4].map(({ id }) => id).join()')), '5,4,1');
  await assert.rejects(client.send('HeapProfiler.addInspectedHeapObject', { heapObjectId: '2' }), /not available/);
});
