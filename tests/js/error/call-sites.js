function here() {
  const holder = {}, saved = Error.prepareStackTrace;
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, here);
  const sites = holder.stack;
  Error.prepareStackTrace = saved;
  return sites;
}
function plain() { return here(); }
const line = ([site]) => String(site).replace(/[^( ]*call-sites\.js:\d+:\d+/, 'FILE');
const names = ([site]) => [site.getTypeName(), site.getFunctionName(), site.getMethodName(), site.isToplevel()];

const object = { alias: plain, get getter() { return here(); }, arrow: () => here() };
object.assigned = function () { return here(); };
class Widget { static make() { return here(); } #hidden() { return here(); } run() { return this.#hidden(); } }
function Old() { this.sites = here(); }
Old.helper = function helper() { return here(); };

for (const [sites, text, expected] of [
  [plain(), 'plain (FILE)', [null, 'plain', null, true]],
  [(() => here())(), 'FILE', [null, null, null, true]],
  [object.alias(), 'Object.plain [as alias] (FILE)', ['Object', 'plain', 'alias', false]],
  [object.getter, 'get getter (FILE)', ['Object', 'get getter', 'getter', false]],
  [object.arrow(), 'Object.arrow (FILE)', ['Object', 'arrow', 'arrow', false]],
  [object.assigned(), 'object.assigned (FILE)', ['Object', 'object.assigned', 'assigned', false]],
  [Widget.make(), 'Widget.make (FILE)', ['Widget', 'make', 'make', false]],
  [new Widget().run(), '#hidden (FILE)', ['Widget', '#hidden', null, false]],
  [new Old().sites, 'new Old (FILE)', [null, 'Old', null, false]],
  [Old.helper(), 'Old.helper (FILE)', ['Old', 'helper', 'helper', false]],
  [plain.call(5), 'Number.plain (FILE)', ['Number', 'plain', null, false]],
  [[1].map(plain)[0].slice(1), 'Array.map (<anonymous>)', ['Array', 'map', 'map', false]],
]) {
  assertSame(line(sites), text);
  assertEqual(names(sites), expected, text);
}

const [site] = plain();
assertEqual([site.getLineNumber(), site.getColumnNumber(), site.getEnclosingLineNumber(), site.getEnclosingColumnNumber()], [9, 27, 9, 1]);
assertEqual([site.getThis() === globalThis, site.getFunction(), site.getPromiseIndex(), site.getEvalOrigin()], [true, plain, null, undefined]);
assertEqual([site.isNative(), site.isEval(), site.isAsync(), site.isPromiseAll()], [false, false, false, false]);
assertSame(site.constructor.name, 'CallSite');
assert(/^[0-9a-f]{64}$/.test(site.getScriptHash()));

function evaluate(source) { return eval(source); }
const [inEval] = evaluate('0, here()');
assertSame(line([inEval]), 'eval (eval at evaluate (FILE), <anonymous>:1:4)');
assertEqual([inEval.isEval(), inEval.getFileName(), inEval.getPosition()], [true, undefined, 3]);
assert(inEval.getScriptHash() !== site.getScriptHash());
assertSame(line(evaluate('(function inner() { return eval("here()") })()')), 'eval (eval at inner (eval at evaluate (FILE)), <anonymous>:1:1)');
assertSame(line(evaluate('here() //# sourceURL=named.js')), 'eval (named.js:1:1)');
assertSame(line(Function('here', 'return here()')(here)), 'eval (eval at <anonymous> (FILE), <anonymous>:3:8)');

asyncTest(async () => {
  const later = async () => (await 0, here().filter((each) => each.isAsync()));
  const [, [all]] = await Promise.all([0, later()]);
  assertEqual([String(all), all.isPromiseAll(), all.getPromiseIndex(), all.getFileName()], ['async Promise.all (index 1)', true, 1, null]);
  assertSame(line(await Promise.any([later()])), 'async Promise.any (index 0)');
  assertSame(line(await Promise.race([later()])), 'async FILE');
});
