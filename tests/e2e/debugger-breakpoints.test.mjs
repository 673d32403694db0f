// Breakpoints of every kind, scripts, watchpoints, and several clients.
import assert from 'node:assert/strict';
import { debugTest, plain } from './support/debuggee.mjs';

const same = assert.deepEqual;
const once = { tiers: ['baseline'] };

debugTest('a return stops only when its arm runs', `
function sign(x) {
  if (x < 0) {
    return 'negative';
  } else {
    return 'positive';
  }
}
sign(1); sign(-1); sign(2);`, async (d) => {
  const { breakpointId } = await d.breakAt("return 'negative'");
  await d.go();
  same([await d.value('x'), d.paused.hitBreakpoints], [-1, [breakpointId]]);
  await d.finish();
});

debugTest('columns count UTF-16 units', `const a = '😀😀'; console.log(a);`, async (d) => {
  const { locations } = await d.breakAt('console');
  same(locations[0].columnNumber, 18);
  same((await d.go()).text, 'console.log(a);');
});

debugTest('a path with a space and an emoji, loaded later', `
import('./my lib 😀.mjs').then(({ run }) => run());`, async (d) => {
  const url = new URL('my lib 😀.mjs', d.target.scriptUrl).href;
  const urlRegex = 'my(?: |%20)lib(?: |%20)(?:😀|%F0%9F%98%80)\\.mjs($|\\?)';
  const ids = [];
  for (const params of [{ url, lineNumber: 1 }, { urlRegex, lineNumber: 2 }]) {
    const { breakpointId, locations } = await d.send('setBreakpointByUrl', params);
    same(locations, []);
    ids.push(breakpointId);
  }
  for (const id of ids) same((await d.go()).paused.hitBreakpoints, [id]);
  same(d.client.take('Debugger.breakpointResolved').map((event) => event.breakpointId), ids);
}, { name: 'main.mjs', files: { 'my lib 😀.mjs': 'export function run() {\n  let a = 1;\n  a++;\n}' } });

debugTest('a long script, and a long function in it', `
(function () {
  let total = 0;
  ${'total += 1; '.repeat(25000)}
  total *= 2;
})();
globalThis.done = true;`, async (d) => {
  await d.breakAt('total *= 2');
  await d.breakAt('globalThis.done');
  same(await (await d.go()).value('total'), 25000);
  same((await d.go()).text, 'globalThis.done = true;');
  const { scriptId } = d.frame().location;
  assert.ok((await d.send('getScriptSource', { scriptId })).scriptSource === d.lines.join('\n'));
}, once);

const URLS = ['/src/app.js', '/src/App.js', '/src/myapp.js', '/src/app.json', '/lib/app/app.js', '/src/ap.js', '/é/a-b.js', 'app'];

debugTest('a pattern finds the URLs that it matches, loaded before or after it', `
const load = () => ${JSON.stringify(URLS)}.map((url) => eval('(() => 1)\\n//# sourceURL=' + url));
globalThis.before = load();
debugger;`, async (d) => {
  const pieces = String.raw`\/ / app app ap src lib js \. \.js . .* ? * + | | ^ $ [aA] [aA]pp [a-z] [^/] [|(] (app|src) (?:\/|\)) ($|\?)
    (?=app) (?<n>p) \k<n> \1 \x61 \w \b {0} {1,2} é - a p`.split(/\s+/);
  const patterns = new Set(['', '|', '/app?.js', '/app/?app', '/src/|/lib/', '/lib/|/app/', '/x/|', '(?<n>p)\\k<n>\\.', '/[aA]pp\\.js$', '/ap{1,2}\\.']);
  let seed = 1;
  const pick = (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
  while (patterns.size < 400) {
    const pattern = Array.from({ length: 1 + pick(3) }, () => `${['/', '', '\\.'][pick(3)]}${pieces[pick(pieces.length)]}`).join('');
    try {
      patterns.add(new RegExp(pattern) && pattern);
    } catch {}
  }
  const urls = new Map();
  const urlsOf = (locations) => {
    for (const { scriptId, url } of d.client.take('Debugger.scriptParsed')) urls.set(scriptId, url);
    return locations.map(({ scriptId }) => urls.get(scriptId)).filter((url) => URLS.includes(url));
  };
  const expected = (pattern) => URLS.filter((url) => new RegExp(pattern).test(url));
  await d.go();
  await d.send('setBreakpointsActive', { active: false });
  const ids = new Map();
  for (const urlRegex of patterns) {
    const { breakpointId, locations } = await d.send('setBreakpointByUrl', { urlRegex, lineNumber: 0 });
    same(urlsOf(locations), expected(urlRegex), urlRegex);
    ids.set(urlRegex, breakpointId);
  }
  await d.send('evaluateOnCallFrame', { callFrameId: d.frame().callFrameId, expression: 'globalThis.again = load()' });
  const resolved = d.client.take('Debugger.breakpointResolved');
  for (const [urlRegex, breakpointId] of ids) {
    const locations = resolved.filter((event) => event.breakpointId === breakpointId).map((event) => event.location);
    same(urlsOf(locations), expected(urlRegex), urlRegex);
    await d.send('removeBreakpoint', { breakpointId });
  }
}, once);

debugTest('conditions and logpoints, as clients write them', `
function visit(i, unused) {
  const twice = i * 2;
  return twice;
}
for (let i = 0; i < 30000; i++) visit(i, 'x');`, async (d) => {
  await d.breakAt('const twice', 'i < 2 && console.log("saw", i, unused)\n\n//# sourceURL=debugger://logpoint');
  await d.breakAt('twice = i', 'missing.property');
  await d.breakAt('= i * 2', 'syntax error');
  await d.breakAt('return twice', '(()=>{try{return !!(twice === 50000);}catch(e){return false}})()');
  same(await (await d.go()).value('i'), 25000);
  same(await d.finish(), 'saw 0 x\nsaw 1 x');
});

debugTest('a breakpoint is hit in code that is already hot', `
function add(a, b) { return a + b; }
function sum(n) { let total = 0; for (let i = 0; i < n; i++) total = add(total, i); return total; }
for (let i = 0; i < 200; i++) sum(1000);
console.log(sum(10));`, async (d) => {
  await d.runTo('console.log');
  await d.runTo('return a + b', 'b === 5');
  same([await d.value('a'), await d.value('i', 1)], [10, 5]);
  same(await d.finish(), '45');
});

debugTest('switching pauses off', `
debugger; one = 1;
debugger; two = 2;
three = 3;
debugger;`, async (d) => {
  await d.breakAt('debugger; two', 'false');
  await d.breakAt('three');
  same((await d.go()).text, 'three = 3;');
  await d.breakAt('debugger;');
  await d.send('setBreakpointsActive', { active: false });
  await d.finish();
}, once);

debugTest('skipping all pauses', 'a = 1;\ndebugger;\ntry { throw 1; } catch {}', async (d) => {
  await d.send('setPauseOnExceptions', { state: 'all' });
  await d.send('setSkipAllPauses', { skip: true });
  await d.finish();
}, once);

debugTest('possible breakpoints, in functions that never ran', `
function outer(a) {
  const inner = () => new Map(a);
  debugger;
  inner(a.b());
}
class Late { field = make(); method() { return 1; } }`, async (d) => {
  const list = async (params) =>
    (await d.send('getPossibleBreakpoints', params)).locations.map((at) => [d.textAt(at).slice(0, 7), at.type]);
  const start = d.location('const inner');
  same(await list({ start, restrictToFunction: true }), [
    ['() => n', undefined], ['debugge', 'debuggerStatement'], ['inner(a', undefined], ['(a.b())', 'call'],
    ['b());', 'call'], ['}', 'return']]);
  same((await list({ start, end: d.location('debugger') })).length, 4);
  same((await list({ start: d.location('field') })).map(([text]) => text), ['make();', '(); met', 'return ', ' } }', '']);
}, once);

debugTest('bad requests name their fault', 'a = 1;', async (d) => {
  const { scriptId } = d.frame().location;
  const url = d.target.scriptUrl;
  await d.send('setBreakpointByUrl', { url, lineNumber: 0 });
  same((await d.send('setBreakpointByUrl', { url, lineNumber: 5 })).locations, []);
  for (const [method, params, message] of [
    ['setBreakpointByUrl', { url, lineNumber: 0 }, /already exists/],
    ['setBreakpointByUrl', { lineNumber: 0 }, /Either url/],
    ['setBreakpointByUrl', { url, lineNumber: -1 }, /negative/],
    ['setBreakpointByUrl', { urlRegex: '[', lineNumber: 0 }, /Invalid regular/],
    ['setBreakpoint', { location: { scriptId, lineNumber: 9 } }, /Could not resolve/],
    ['getScriptSource', { scriptId: '999' }, /No script/],
    ['setScriptSource', { scriptId, scriptSource: '' }, /wasn't found/],
  ])
    await assert.rejects(d.send(method, params), message);
}, once);

debugTest('sources, search and source maps', 'let a = 1;\r\nlet A = (2);\n//# sourceMappingURL=main.js.map', async (d) => {
  const { scriptId, sourceMapURL, endLine } = await d.client.event('Debugger.scriptParsed', ({ url }) => url === d.target.scriptUrl);
  same([sourceMapURL, endLine], ['main.js.map', 2]);
  same((await d.send('getScriptSource', { scriptId })).scriptSource, d.lines.join('\n'));
  const search = async (params) => (await d.send('searchInContent', { scriptId, ...params })).result;
  same((await search({ query: 'let a' })).map((match) => match.lineContent), ['let a = 1;', 'let A = (2);']);
  same((await search({ query: 'A = (', caseSensitive: true })).map((match) => match.lineNumber), [1]);
  same((await search({ query: '\\d;$', isRegex: true })).length, 1);
}, once);

debugTest('a script with a syntax error is announced and has no locations', 'try { eval("a b"); } catch {}\ndebugger;', async (d) => {
  await d.go();
  const { scriptId } = await d.client.event('Debugger.scriptFailedToParse');
  same(await d.send('getScriptSource', { scriptId }), { scriptSource: 'a b' });
  same(await d.send('getPossibleBreakpoints', { start: { scriptId, lineNumber: 0 } }), { locations: [] });
}, once);

debugTest('an anonymous script is named by its hash', `
for (let i = 0; i < 2; i++) eval('debugger;\\nglobalThis.x = 1;');`, async (d) => {
  const { scriptId } = (await d.go()).frame().location;
  const { hash } = await d.client.event('Debugger.scriptParsed', (script) => script.scriptId === scriptId);
  await d.send('setBreakpointByUrl', { scriptHash: hash, lineNumber: 1 });
  const lines = [];
  while (lines.length < 3) lines.push((await d.go()).frame().location.lineNumber);
  same(lines, [1, 0, 1]);
}, once);

debugTest('a breakpoint set in the pause before a script is hit on its first line', `
eval('1');
eval('globalThis.x = 1;\\n//# sourceMappingURL=x.map');`, async (d) => {
  await d.send('setInstrumentationBreakpoint', { instrumentation: 'beforeScriptWithSourceMapExecution' });
  const { reason, data } = (await d.go()).paused;
  same([reason, data.sourceMapURL], ['instrumentation', 'x.map']);
  const { breakpointId } = await d.send('setBreakpoint', { location: { scriptId: data.scriptId, lineNumber: 0 } });
  same((await d.go()).paused.hitBreakpoints, [breakpointId]);
  await d.finish();
});

debugTest('breakpoints on calls of a function', `
function first(x) { return x; }
function second(x) { return x; }
function third(x) { return x; }
for (let i = 0; i < 3; i++) first(i), second(i), third(i, 'b');`, async (d) => {
  const command = (text) => d.value(text, 0, { includeCommandLineAPI: true });
  const { objectId } = await d.remote('first.bind()');
  await d.send('setBreakpointOnFunctionCall', { objectId, condition: 'x === 1' });
  await command('debug(second); monitor(third)');
  assert.match(await command('debug(Math.max)'), /^TypeError/);
  same([(await d.go()).stack[0], await d.value('x')], ['second', 0]);
  await command('undebug(second)');
  same([(await d.go()).stack[0], await d.value('x')], ['first', 1]);
  await command('unmonitor(third)');
  same(await d.finish(), 'function third called with arguments: 0, b');
});

debugTest('watchpoints', `
const account = { balance: 1, other: 0 }, list = [3, 1, 2];
function deposit(amount) { account.other++; account.balance += amount; }
for (let i = 0; i < 5000; i++) deposit(0);
debugger;
deposit(1);
deposit(100);
Object.assign(account, { balance: 500 });
list.reverse();
deposit(1000);`, async (d) => {
  await d.go();
  const watch = async (name, property, access, condition) =>
    (await d.send('Machine.setWatchpoint', { objectId: (await d.remote(name)).objectId, property, access, condition })).watchpointId;
  const hit = async () => {
    const { watchpointId, oldValue, newValue } = (await d.go()).paused.data;
    return [watchpointId, plain(oldValue), plain(newValue)];
  };
  const balance = await watch('account', 'balance', 'write', 'newValue > 100');
  const element = await watch('list', '0', 'write');
  same(await hit(), [balance, 2, 102]);
  same(d.stack, ['deposit', '']);
  same(await hit(), [balance, 102, 500]);
  await d.send('Machine.removeWatchpoint', { watchpointId: balance });
  same(await hit(), [element, 3, 2]);
  await assert.rejects(watch('new Proxy({}, {})', 'x', 'any'), /proxy/);
  await assert.rejects(d.send('Machine.removeWatchpoint', { watchpointId: balance }), /No watchpoint/);
  await d.finish();
});

debugTest('watch() in the console', `
var total = 0;
const point = { x: 1 };
function move(step) { return point.x + step; }
debugger;
move(1);
move(2);
total = 5;
total = 6;`, async (d) => {
  const command = (text) => d.value(text, 0, { includeCommandLineAPI: true });
  await d.go();
  await command('watch(point, "x", "read", "step === 2"); watch(globalThis, "total")');
  same(await (await d.go()).value('step'), 2);
  same(plain((await d.go()).paused.data.newValue), 5);
  await command('unwatch(globalThis, "total")');
  await d.finish();
});

debugTest('clients share pauses but not breakpoints or ids', `
one = 1;
two = 2;
three = 3;
console.log('done');`, async (d) => {
  const other = await (await d.join()).stop();
  const { breakpointId } = await other.breakAt('two');
  await other.breakAt('three');
  await d.send('removeBreakpoint', { breakpointId });
  await Promise.all([d.go(), other.stop()]);
  same([d.paused.hitBreakpoints, other.paused.hitBreakpoints], [[], [breakpointId]]);
  const { objectId } = other.frame().scopeChain[0].object;
  await assert.rejects(d.send('Runtime.getProperties', { objectId }), /Could not find/);
  await other.client.close();
  same(await d.value('one'), 1);
  same(await d.finish(), 'done');
}, once);

debugTest('the last client to leave takes its breakpoints and resumes the program', `
const o = {};
for (let i = 0; i < 3; i++) o.x = i;
console.log('done');`, async (d) => {
  await d.breakAt('o.x');
  await d.go();
  await d.value('watch(o, "x")', 0, { includeCommandLineAPI: true });
  await d.client.close();
  same([await d.target.exit(), d.target.stdout], [0, 'done\n']);
});

debugTest('enabling again replays the scripts', 'setInterval(() => { tick = 1; }, 1);', async (d) => {
  await d.send('disable');
  d.client.take('Debugger.scriptParsed');
  await d.send('enable');
  await d.client.event('Debugger.scriptParsed', ({ url }) => url === d.target.scriptUrl);
  await d.breakAt('tick');
  assert.match((await d.stop()).text, /^tick/);
}, once);

debugTest('requests are served while conditions take nearly all the time', `
let turns = 0;
for (;;) turns++;`, async (d) => {
  await d.breakAt('turns++', 'for (let i = 0; i < 1e4; i++); false');
  for (let round = 0; round < 10; round++) {
    await d.send('resume');
    await d.client.value('turns');
    same((await d.go('pause')).stack, ['']);
  }
});

debugTest('an endless condition ends when its client leaves', 'a = 1;\nconsole.log("done");', async (d) => {
  await d.breakAt('console', 'console.log("asking"); for (;;);');
  await d.send('resume');
  await d.target.output(/asking/);
  await d.client.close();
  same([await d.target.exit(), d.target.stdout], [0, 'asking\ndone\n']);
});

debugTest("an array's length is watched as it grows and shrinks", `
const list = [1];
debugger;
list.push(2);
list[5] = 3;
list.pop();`, async (d) => {
  await (await d.go()).value('watch(list, "length")', 0, { includeCommandLineAPI: true });
  for (const length of [2, 6, 5]) same(plain((await d.go()).paused.data.newValue), length);
  await d.finish();
});

debugTest("a line's breakpoint comes before every call in its statement", `
let calls = 0;
const count = () => ++calls;
while (Math.abs(count()) < 2);`, async (d) => {
  await d.runTo('while');
  same(await d.value('calls'), 0);
});

debugTest('a breakpoint at the end of a function or a block does not slide into the next function', `
function returns(n) {
  return n + 1;
  // a remark
} // 1
function throws() {
  throw 1;
} // 2
class Pair {
  first = 1;
  left() {
    return this.first;
  } // 3
  // before a method
  right() { return 2; }
} // 4
function between() { return 3; }
if (returns(0)) {
  between();
} // 5
function last() { return 4; }
console.log('end');`, async (d) => {
  const bound = async (text) => {
    const { locations } = await d.send('setBreakpointByUrl', { url: d.target.scriptUrl, lineNumber: d.find(text).lineNumber });
    return d.lines[locations[0].lineNumber].trim();
  };
  for (const [text, line] of [
    ['a remark', 'return n + 1;'], ['// 1', 'return n + 1;'], ['// 2', 'throw 1;'], ['// 3', 'return this.first;'],
    ['before a method', 'right() { return 2; }'], ['// 4', 'if (returns(0)) {'], ['// 5', "console.log('end');"],
  ])
    same(await bound(text), line, text);
}, once);
