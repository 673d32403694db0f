const names = (error) => error.stack.split('\n').slice(1).map((line) => /^    at (.*?)(?: \(.*\))?$/.exec(line)[1]);

function thrower() { return new TypeError('first\u00e9'); }
class Widget {
  constructor() { this.error = [1].map(function each() { return thrower.call(undefined); })[0]; }
  static build() { return new Widget().error; }
  run() { return Widget.build(); }
}
const error = new Widget().run();
assert(error.stack.startsWith('TypeError: firsté\n    at thrower ('), error.stack);
assert(/stack\.js:3:29\)$/.test(error.stack.split('\n')[1]), error.stack);
assertEqual(names(error).slice(0, 6), ['thrower', 'each', 'Array.map', 'new Widget', 'Widget.build', 'Widget.run']);

class Custom extends Error { constructor() { super('custom'); } }
assertSame(names((function maker() { return new Custom(); })())[0], 'maker');

function Legacy(message) { Error.captureStackTrace(this, Legacy); this.message = message; }
const legacy = (function outer() { return new Legacy('old'); })();
assert(legacy.stack.startsWith('Error: old\n    at outer'), legacy.stack);
assertEqual(Object.keys(legacy), ['message']);

// The text is made when it is first read, and then kept.
const renamed = new Error('a');
renamed.name = 'Renamed';
assert(renamed.stack.startsWith('Renamed: a'));
renamed.message = 'b';
assert(renamed.stack.startsWith('Renamed: a'));

Error.prepareStackTrace = (_, sites) => sites;
const [site, , builtin, constructor] = new Widget().error.stack;
delete Error.prepareStackTrace;
assertEqual([site.getFunctionName(), site.getLineNumber(), site.getColumnNumber(), site.getFunction()], ['thrower', 3, 29, thrower]);
assertEqual([String(builtin), constructor.isConstructor(), constructor.getThis()], ['Array.map (<anonymous>)', true, undefined]);

const descend = (depth) => (depth ? descend(depth - 1) : new Error());
assertSame(names(descend(20)).length, 10);
Error.stackTraceLimit = 2;
assertSame(names(descend(20)).length, 2);
Error.stackTraceLimit = 0;
assertSame(descend(1).stack, 'Error');

error.stack = 'replaced';
assertSame(error.stack, 'replaced');
