// Watchpoints on every kind of place, in every tier.
import assert from 'node:assert/strict';
import { debugTest, plain } from './support/debuggee.mjs';

const same = assert.deepEqual;
const NONE = Symbol('no value');

const watch = (d, expression, options, index = 0) =>
  d.send('Machine.setWatchpoint', { expression, callFrameId: d.frame(index).callFrameId, ...options });

/** Each hit until the next other stop, as the remark that ends its line and the two values. */
async function hits(d) {
  const seen = [];
  for (let data; (data = (await d.go()).paused.data); ) {
    seen.push([d.text.split('// ')[1], data.hasOldValue ? plain(data.oldValue) : NONE, data.hasNewValue ? plain(data.newValue) : NONE]);
    if (data.hasOldValue) same(await d.value(data.name), plain(data.oldValue), 'the write is yet to come');
  }
  return seen;
}

const ended = (d) => d.client.events.filter(({ method }) => method === 'Machine.watchpointEnded').map(({ params }) => params.watchpointId);

debugTest('a local variable, in its own call only', `
function five(stops) { if (stops) debugger; return 5; }
function run(stops, depth) {
  let total = 1;
  total = five(stops); // call
  total++; // increment
  total = total;
  if (depth) run(false, depth - 1);
  [total] = [7]; // pattern
  try { total = null.x; } catch { total += 1; } // handler
  return total;
}
for (let i = 0; i < 2000; i++) run(false, 0);
console.log(run(true, 1), run(false, 0));
debugger;`, async (d) => {
  await d.go();
  const { watchpointId, name, kind } = await watch(d, 'total', {}, 1);
  same([name, kind], ['total', 'variable']);
  same(await hits(d), [['call', 1, 5], ['increment', 5, 6], ['pattern', 6, 7], ['handler', 7, 8]]);
  same(ended(d), [watchpointId]);
  same(await d.finish(), '8 8');
});

for (const [site, stop] of Object.entries({ statement: 'x = 2', call: 'two()', return: 'return x' }))
  debugTest(`a watchpoint that is set at a ${site} of its own frame`, `
const two = () => 3;
function run() {
  let x = 1;
  x = 2; // statement
  x = 0 + two(); // call
  return x;
}
console.log(run());
debugger;`, async (d) => {
    await d.runTo(stop === 'two()' ? 'two();' : stop);
    await watch(d, 'x');
    same(await hits(d), [['statement', 1, 2], ['call', 2, 3]].slice(['statement', 'call', 'return'].indexOf(site)));
    same([ended(d).length, await d.finish()], [1, '3']);
  });

debugTest('a watchpoint ends with a call that throws, and lasts through await and yield', `
function fails(stops) { let x = 1; if (stops) debugger; x = 2; // thrower
  throw x; }
for (const stops of [true, false]) try { fails(stops); } catch {}
debugger;
async function waits(stops) { let x = 1; if (stops) debugger; await 0; x = await 3; // async
}
function* yields(stops) { let y = 1; if (stops) debugger; y = yield; // generator
}
const pair = [yields(false), yields(true)];
Promise.all([waits(false), waits(true)]).then(() => { pair.forEach((each) => each.next(4)); debugger; });
pair.forEach((each) => each.next());`, async (d) => {
  await watch(await d.go(), 'x');
  same([await hits(d), ended(d).length], [[['thrower', 1, 2]], 1]);
  await watch(await d.go(), 'x');
  await watch(await d.go(), 'y');
  same([await hits(d), ended(d).length], [[['async', 1, 3], ['generator', 1, 4]], 3]);
});

debugTest('a captured variable, in its own closures only', `
function counter() {
  let count = 0;
  return { peek() { debugger; }, add(n) { count += n; }, // add
           reset() { count = 0; } }; // first call
}
const mine = counter(), other = counter();
function both(n) { mine.add(n); other.add(n); }
for (let i = 0; i < 3000; i++) both(0);
mine.peek();
for (let i = 0; i < 3000; i++) both(i === 2900 ? 5 : 0);
other.reset();
mine.reset();
debugger;
const getters = [];
for (let i = 0; i < 2; i++) { // loop
  getters.push(() => i);
  if (!i) debugger;
}
debugger;`, async (d) => {
  await watch(await d.go(), 'count');
  same(await hits(d), [['add', 0, 5], ['first call', 5, 0]]);
  await watch(await d.go(), 'i');
  same(await hits(d), [['loop', 0, 1], ['loop', 1, 2]]);
});

debugTest('global variables, and reads', `
let lexical = 0; var property = 0; const fixed = 1;
function set(n) { lexical = n; // lexical
  property = n; } // property
function get() { let local = lexical; // read
  debugger; return local + fixed; } // local
for (let i = 0; i < 3000; i++) set(i & 1);
debugger;
set(2);
Object.assign(globalThis, { property: 3 }); // builtin
eval('lexical = 4');
debugger;
get();
debugger;`, async (d) => {
  await d.go();
  const { watchpointId } = await d.send('Machine.setWatchpoint', { expression: 'lexical', condition: 'newValue !== 4' });
  await watch(d, 'property');
  await assert.rejects(watch(d, 'fixed'), /constant/);
  same(await hits(d), [['lexical', 1, 2], ['property', 1, 2], ['builtin', 2, 3]]);
  await d.send('Machine.removeWatchpoint', { watchpointId });
  await watch(d, 'lexical', { access: 'read' });
  same(await hits(d), [['read', 4, 4]]);
  await watch(d, 'local', { access: 'any' });
  same(await hits(d), [['local', 4, 4]]);
});

debugTest('the variables of modules', `
import { shared, bump } from './other.mjs';
let own = 0, captured = 0;
export let exported = 0;
const touch = () => { captured++; exported++; }; // closure
for (let i = 0; i < 3000; i++) bump(0);
debugger;
own = await 1; // own
touch();
bump(2);
debugger;`, async (d) => {
  await d.go();
  for (const name of ['own', 'captured', 'exported', 'shared']) await watch(d, name);
  const names = [];
  while ((await d.go()).paused.data) names.push(`${d.paused.data.name} ${d.stack[0]}`);
  same(names, ['own ', 'captured touch', 'exported touch', 'shared bump']);
}, { name: 'main.mjs', files: { 'other.mjs': 'export let shared = 0; export function bump(n) { shared += n; }' } });

debugTest('private fields and accessors', `
class Account {
  #n = 0; stored = 0; reads = 0;
  get total() { return this.stored; } set total(x) { this.stored = x; }
  get noisy() { return ++this.reads; } set noisy(x) {}
  get only() { return 1; } #method() {}
  bump(n) { this.#n += n; // field
    this.total = n; // setter
    this.noisy = n; } // noisy
}
const mine = new Account(), other = new Account();
for (let i = 0; i < 3000; i++) mine.bump(0);
debugger;
other.bump(9);
mine.bump(2);
Object.assign(mine, { total: 3 }); // builtin
debugger;
mine.total; // getter
debugger;
console.log(mine.reads);`, async (d) => {
  await d.go();
  for (const place of ['mine.#n', 'mine.total', 'mine["noisy"]']) await watch(d, place);
  await assert.rejects(watch(d, 'mine.only'), /only a getter/);
  await assert.rejects(watch(d, 'mine.#method'), /no field/);
  same(await hits(d), [['field', 0, 2], ['setter', 0, 2], ['noisy', NONE, 2], ['builtin', 2, 3]]);
  await watch(d, 'mine.total', { access: 'read' });
  same(await hits(d), [['getter', 3, 3]]);
  same(await d.finish(), '0');
});

debugTest('an element of a typed array, through any view or builtin', `
const words = new Int32Array(4), bytes = new Uint8Array(words.buffer), view = new DataView(words.buffer), other = new Int32Array(4);
function store(array, n) { array[1] = n; } // store
function poke(n) { view.setInt32(4, n, true); } // view
for (let i = 0; i < 3000; i++) { store(words, 0); poke(0); }
debugger;
for (let i = 0; i < 3000; i++) { store(other, i); store(words, i < 2900 ? 0 : 1); }
for (let i = 0; i < 3000; i++) poke(i < 2900 ? 1 : 2);
bytes[5] = 1; // alias
words.fill(3); // fill
words.set([5, 4]); // set
words.sort(); // sort
Atomics.add(words, 1, 3); // atomic
Array.prototype.fill.call(words, 8); // generic
words[0] = words[2] = 0;
debugger;
store(words, 9);
console.log(words.join());`, async (d) => {
  await d.go();
  const { watchpointId, kind } = await watch(d, 'words[0 + 1]');
  same(kind, 'element');
  await assert.rejects(watch(d, 'words[4]'), /no element 4/);
  await assert.rejects(watch(d, 'words[0]', { access: 'read' }), /Only writes/);
  same(await hits(d), [
    ['store', 0, 1], ['view', 1, 2], ['alias', 2, 258], ['fill', 258, 3], ['set', 3, 4], ['sort', 4, 3], ['atomic', 3, 6], ['generic', 6, 8],
  ]);
  await d.send('Machine.removeWatchpoint', { watchpointId });
  same(await d.finish(), '0,9,0,8');
});

debugTest('entries of maps and sets', `
const key = {}, map = new Map([['a', 1]]), set = new Set(), weak = new WeakMap(), sized = new Set([1]);
function put(k, v) { map.set(k, v); } // set
for (let i = 0; i < 3000; i++) put('b', i);
debugger;
put('b', 0); put('a', 2);
map.delete('a'); // delete
map.getOrInsert('a', 3); // insert
map.clear(); // clear
set.add(NaN); set.add(NaN); set.add(1); // add
weak.set(key, 4); // weak
sized.add(1); sized.add(2); // grow
sized.clear(); // empty
debugger;
map.get('z'); map.get('c'); // get
debugger;`, async (d) => {
  await d.go();
  for (const place of ['map.get("a")', 'set.has(NaN)', 'weak.get(key)', 'sized.size']) await watch(d, place);
  same(await hits(d), [
    ['set', 1, 2], ['delete', 2, NONE], ['insert', NONE, 3], ['clear', 3, NONE], ['add', false, true], ['weak', NONE, 4], ['grow', 1, 2], ['empty', 2, 0],
  ]);
  await watch(d, 'map.get("c")', { access: 'read' });
  same(await hits(d), [['get', NONE, NONE]]);
});

debugTest('what names no place is refused', `
function make() { let gone = 1; return () => { debugger; }; }
make()();`, async (d) => {
  await d.go();
  for (const [expression, message] of [
    ['1 + 2', /Only a variable/], ['this', /Only a variable/], ['a; b', /Only a variable/], ['', /Only a variable/], ['a.', /SyntaxError/],
    ['missing', /missing is not defined/], ['missing.x', /missing is not defined/], ['(1).x', /1 is none/], ['make.call(0)', /only calls/],
    ['gone', /not running/], ['new Proxy({}, {}).x', /proxy/], ['make.#x', /no private member/],
  ])
    await assert.rejects(watch(d, expression), message, expression);
  await assert.rejects(d.send('Machine.setWatchpoint', {}), { code: -32602 });
  await d.finish();
}, { tiers: ['default'] });

debugTest('steps, breakpoints and restarts work in a function with a watched variable', `
function run() {
  let x = 0;
  debugger;
  x = 1;
  x = 2;
  x = 3;
  return x;
}
console.log(run());`, async (d) => {
  const { watchpointId } = await watch(await d.go(), 'x', { condition: 'newValue === 2' });
  await d.breakAt('x = 3');
  same(await d.trail('stepOver', 4), ['x = 1;', 'x = 2;', '= 2;', 'x = 3;']);
  same(d.paused.hitBreakpoints.length, 1);
  await d.go('restartFrame', { callFrameId: d.frame().callFrameId, mode: 'StepInto' });
  same(await d.trail('resume', 2), ['debugger;', '= 2;']);
  await d.send('Machine.removeWatchpoint', { watchpointId });
  same((await d.go()).text, 'x = 3;');
  same(await d.finish(), '3');
});

debugTest("the console's watch() says what changed", `
const stock = new Map([['tea', 1]]);
class Box { #size = 1; grow() { this.#size++; } }
const box = new Box();
function run() {
  let total = 1;
  debugger;
  total = 2;
  stock.delete('tea');
  box.grow();
}
run();
debugger;
box.grow(); stock.set('tea', 1);`, async (d) => {
  const command = (text) => d.value(text, 0, { includeCommandLineAPI: true });
  await d.go();
  same(await command('watch("total"); watch("total"); watch(stock, "tea"); watch(box, "#size")'), undefined);
  await d.trail('resume', 4);
  const said = d.client.events.filter(({ method }) => method === 'Runtime.consoleAPICalled').map(({ params }) => params.args.map(plain));
  same(said, [
    ['Watchpoint: %s changes from %o to %o', 'total', 1, 2],
    ['Watchpoint: %s, which is %o, is removed', 'tea', 1],
    ['Watchpoint: %s changes from %o to %o', '#size', 1, 2],
    ['Watchpoint: %s is gone, since its call has ended', 'total'],
  ]);
  await command('unwatch("box.#size"); unwatch(stock)');
  await d.finish();
});

debugTest('a watchpoint on a hidden variable, disabled and given a condition', `
function outer() {
  let n = 0;
  const bump = () => { n++; }; // bump
  { let n = 10; debugger; n++; }
  bump(); debugger;
  bump(); bump(); debugger;
}
outer();`, async (d) => {
  const { watchpointId } = await watch(await d.go(), 'n', { scopeNumber: 1 });
  await d.send('Machine.updateWatchpoint', { watchpointId, enabled: false });
  same(await hits(d), []);
  await d.send('Machine.updateWatchpoint', { watchpointId, enabled: true, condition: 'newValue > 2' });
  same(await hits(d), [['bump', 2, 3]]);
}, { tiers: ['default'] });
