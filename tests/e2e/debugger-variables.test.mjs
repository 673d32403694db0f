// Scopes, evaluation on a frame, and editing.
import assert from 'node:assert/strict';
import { debugTest, plain } from './support/debuggee.mjs';

const same = assert.deepEqual;

debugTest('a loop counter is listed once', `
function count() {
  const getters = [];
  for (let i = 0; i < 5; i++) {
    getters.push(() => i);
  }
}
count();`, async (d) => {
  await d.breakAt('getters.push');
  await d.trail('resume', 3);
  same(await d.scopes(), [['block', { i: 2 }], ['local', { getters: 'Array(2)' }]]);
});

debugTest('a let below the pause is uninitialized, in every pass', `
for (let pass = 0; pass < 2; pass++) {
  debugger;
  let later = 1, captured = 2;
  (() => captured)();
}`, async (d) => {
  for (let pass = 0; pass < 2; pass++) {
    await d.go();
    same((await d.scopes())[0], ['block', { later: '<unavailable>', captured: '<unavailable>' }]);
    for (const name of ['later', 'captured', 'later = 3'])
      assert.match(await d.value(name), /^ReferenceError: Cannot access '\w+' before init/);
    await assert.rejects(d.set('later', 1), /not initialized/);
  }
});

debugTest('a closure sees what it never mentions', `
var secret = 'global';
function returned(n) {
  function inner() { debugger; }
  const secret = n * 2;
  let changed = 1;
  changed++;
  return inner;
}
const first = returned(1), second = returned(2);
first();
second();
const each = [];
for (let i = 0; i < 3; i++) { const square = i * i; each.push(() => { debugger; }); if (i) continue; }
each[2]();
each[0]();
function thrower() { const why = 'thrown'; throw () => { debugger; }; }
try { thrower(); } catch (f) { f(); }
(async function waiting() { const held = 'suspended'; each.push(() => { debugger; }); await 0; })();
each[3]();
({ name: 'owner', make() { return () => { debugger; }; } }).make()();`, async (d) => {
  await d.go();
  same((await d.scopes())[1], ['closure', { n: 1, inner: 'function inner() { debugger; }', secret: 2, changed: 2 }]);
  same(await d.value('secret'), 2);
  same(await (await d.go()).value('secret'), 4);
  same(await (await d.go()).value('`${i} ${square}`'), '2 4');
  same(await (await d.go()).value('`${i} ${square}`'), '0 0');
  same(await (await d.go()).value('why'), 'thrown');
  same(await (await d.go()).value('held'), 'suspended');
  same(await (await d.go()).value('this.name'), 'owner');
});

debugTest('an outer variable is that of the right live frame', `
function level(depth, callback) {
  let label = 'depth ' + depth;
  if (depth < 2) level(depth + 1, callback ?? (() => { debugger; }));
  else callback();
  console.log(label);
}
level(0);`, async (d) => {
  await d.go();
  same(await d.value('label'), 'depth 0');
  await d.value('label = "edited"');
  same(await d.finish(), 'depth 2\ndepth 1\nedited');
});

debugTest('copies go with the last client, and the name does not fall through', `
var secret = 'global';
const inner = (() => { const secret = 1; return () => { debugger; }; })();
debugger;
setInterval(inner, 5);`, async (d) => {
  await d.go();
  await d.send('disable');
  await d.go('enable');
  same((await d.scopes())[1], ['closure', { secret: '<unavailable>' }]);
  assert.match(await d.value('secret'), /^ReferenceError: secret was not retained/);
});

debugTest('a private field is read in its initializer', `
class Counter {
  #a = this.start();
  #b = this.#a + 1;
  start() { return 7; }
}
new Counter();`, async (d) => {
  same(d.text, 'new Counter();');
  await d.go('stepInto');
  same(d.text, 'start();');
  await d.go('stepOver');
  same(await d.value('this.#a'), 7);
});

debugTest('a local that is set is seen by the scope and the program', `
let top = 1;
function show(parameter) {
  let local = 1, captured = 1;
  const read = () => captured;
  debugger;
  console.log(parameter, local, read(), top);
}
function caller() { let outer = 1; show(1); console.log(outer); }
caller();`, async (d) => {
  await d.go();
  await d.set('local', 2);
  await d.set('captured', 3);
  await d.value('parameter = 4');
  await d.set('top', 5, 1);
  await d.set('outer', 6, 0, 1);
  await assert.rejects(d.set('absent', 1), /no variable of that name/);
  await assert.rejects(d.set('local', 1, 9), /Could not find scope/);
  same((await d.scopes())[0], ['local', { parameter: 4, local: 2, captured: 3, read: '() => captured' }]);
  same(await d.finish(), '4 2 3 5\n6');
});

debugTest('a variable that hot code took for constant can be set', `
function make(factor) { return (x) => x * factor; }
const scale = make(2);
function work(stop) { const probe = scale(1); if (stop) debugger; return probe; }
for (let i = 0; i < 20000; i++) work(false);
console.log(work(false), scale(10));`, async (d) => {
  await d.runTo('console.log');
  await d.runTo('x * factor');
  await d.value('factor = 3');
  same(await d.finish(), '3 30');
});

debugTest('every kind of scope', `
let lexical = 1;
(function named(a, { b } = { b: 2 }) {
  var a = 5, body = 3;
  eval('var added = 4');
  with ({ inside: 6 }) try { throw 7; } catch (caught) { let block = 8; debugger; }
})(1);`, async (d) => {
  const scopes = await (await d.go()).scopes();
  same(scopes.map(([type]) => type), ['block', 'catch', 'with', 'local', 'script']);
  same(scopes.slice(0, 3).map(([, variables]) => variables), [{ block: 8 }, { caught: 7 }, { inside: 6 }]);
  const { a, b, body, added } = scopes[3][1];
  same([a, b, body, added], [5, 2, 3, 4]);
  same(await d.value('[named.name, inside, lexical, arguments.length].join()'), 'named,6,1,1');
  await d.set('inside', 9, 2);
  await d.set('added', 10, 3);
  same(await d.value('inside + added'), 19);
});

debugTest('a module and its imports', `
import { imported } from './lib.mjs';
const own = 2;
export let shared = 3;
function look() { debugger; }
setTimeout(look);`, async (d) => {
  await d.go();
  same((await d.scopes())[1], ['module', { imported: 1, own: 2, shared: 3, look: 'function look() { debugger; }' }]);
  same(await d.value('imported + own + shared'), 6);
}, { name: 'main.mjs', files: { 'lib.mjs': 'export const imported = 1;' } });

debugTest('this, arguments and new.target, though the function mentions none', `
function Sloppy(a) { debugger; }
Sloppy.call(5, 1, 2);
new Sloppy();
class Derived extends Object { constructor() { debugger; super(); debugger; } }
new Derived();`, async (d) => {
  await d.go();
  same(d.frame().this.className, 'Number');
  same(await d.value('typeof this + arguments[1] + new.target'), 'object2undefined');
  same(await (await d.go()).value('new.target.name'), 'Sloppy');
  same((await d.go()).frame().this.type, 'undefined');
  same((await d.go()).frame().this.className, 'Derived');
});

debugTest('eval code is a script with frames of its own', `
function host(outer) { eval('let inner = 2;\\ndebugger;\\n//# sourceURL=made.js'); }
host(1);`, async (d) => {
  await d.go();
  const script = await d.client.event('Debugger.scriptParsed', ({ url }) => url === 'made.js');
  same(d.frame().location, { scriptId: script.scriptId, lineNumber: 1, columnNumber: 0 });
  same(await d.value('outer + inner'), 3);
});

debugTest('a return value is shown and replaced', `
function answer() { return 1; }
console.log(answer());`, async (d) => {
  await d.runTo('return 1');
  await assert.rejects(d.send('setReturnValue', { newValue: { value: 2 } }), /non-return position/);
  same(plain((await d.go('stepOver')).frame().returnValue), 1);
  await d.send('setReturnValue', { newValue: { value: 2 } });
  same(await d.finish(), '2');
});

debugTest('an evaluation without side effects changes only what it made', `
let n = 1;
const list = [3, 1, 2], bytes = new Uint8Array(200), object = { get bump() { return ++n; } };
function Lazy() {}
function look(local) { let captured = 0; const change = () => captured++; debugger; }
look(1);`, async (d) => {
  await d.go();
  const pure = (text) => d.value(text, 0, { throwOnSideEffect: true });
  for (const text of ['n++', 'local++', 'change()', 'list.sort()', 'object.bump', 'object.x = 1', 'delete list[0]',
    'new Uint8Array(bytes.buffer)[0] = 1', 'new Proxy(object, {}).x = 1', 'Lazy.prototype.x = 1', 'Atomics.x = 1',
    'try { n = 5 } catch {} finally { 1 }', 'console.log(1)', 'Object.assign(object, { x: 1 })'])
    assert.match(String(await pure(text)), /^EvalError: Possible side-effect in debug-evaluate/, text);
  same(await pure('[...list].sort().map((x) => x + local).join()'), '2,3,4');
  same(await pure('let sum = 0; const o = {}; list.forEach((x) => { o.last = sum += x; }); o.last'), 6);
  same(await d.value('[n, local, captured, list, bytes[0], object.x].join()'), '1,1,0,3,1,2,0,');
});

debugTest('getters are shown as accessors and do not run', `
let count = 0;
const object = { get named() { return ++count; }, get 0() { return ++count; } };
debugger;`, async (d) => {
  const { objectId, preview } = await (await d.go()).remote('object', 0, { generatePreview: true });
  same(preview.properties.map(({ name, type }) => [name, type]), [['0', 'accessor'], ['named', 'accessor']]);
  const { result } = await d.send('Runtime.getProperties', { objectId, ownProperties: true, generatePreview: true });
  same(result.map(({ get }) => get.type), ['function', 'function']);
  same(await d.value('count'), 0);
});

debugTest('ids of an earlier pause are refused', `
function stop() { const self = {}; debugger; }
stop.call({});
stop.call({});`, async (d) => {
  const { callFrameId, scopeChain, this: receiver } = (await d.go()).frame();
  await d.go();
  await assert.rejects(d.send('evaluateOnCallFrame', { callFrameId, expression: '1' }), /call frame/);
  for (const { objectId } of [scopeChain[0].object, scopeChain.at(-1).object, receiver])
    await assert.rejects(d.send('Runtime.getProperties', { objectId }), /Could not find object/);
});

debugTest('a function made in a pause keeps its variables', `
function stop(a) { let b = 2; debugger; return a + b; }
console.log(stop(1), kept());`, async (d) => {
  await d.go();
  await d.value('globalThis.kept = () => a + ++b');
  same(await d.value('kept()'), 4);
  same(await d.finish(), '4 5');
});

debugTest('a variable of a suspended generator can be set from its closure', `
function* make() { let value = 1; yield () => { debugger; }; console.log(value); }
const first = make(), second = make();
second.next();
first.next().value();
first.next();
second.next();`, async (d) => {
  await (await d.go()).set('value', 2, 1);
  same(await d.finish(), '2\n1');
});

debugTest('scopes that have made no closure yet', `
function outer(shared) {
  return function scan(limit) {
    let found;
    for (let i = 0; i < limit; i++) {
      const twice = i * 2;
      if (i === 2) found = () => { debugger; };
    }
    return shared && found;
  };
}
outer('kept')(4)();`, async (d) => {
  await d.breakAt('if (i === 2)', 'shared === "kept" && twice !== 4');
  for (const expected of ['kept 0 4', 'kept 2 4', 'kept 6 4', 'kept 4 4'])
    same(await (await d.go()).value('`${shared} ${twice} ${limit}`'), expected);
  same(await d.value('i'), 2);
});

debugTest("a method lists the `arguments` that it reads, and no scope for its class's unused name", `
class Counter { count() { debugger; return arguments.length; } }
new Counter().count(1, 2);`, async (d) => {
  await d.go();
  same(await d.scopes(), [['local', { arguments: 'Arguments(2)' }], ['script', { Counter: d.lines[1] }]]);
  same(await d.value('Counter.name'), 'Counter');
});
