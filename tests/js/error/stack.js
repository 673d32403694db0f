const names = (error) => error.stack.split('\n').slice(1).map((line) => /^    at (.*?)(?: \(.*\))?$/.exec(line)[1]);

function thrower() { return new TypeError('first\u00e9'); }
class Widget {
  constructor() { this.error = [1].map(function each() { return thrower.call(undefined); })[0]; }
  static build() { return new Widget().error; }
  run() { return Widget.build(); }
}
const error = new Widget().run();
error.message = 'changed';
assert(error.stack.startsWith('TypeError: firsté\n    at thrower ('), error.stack);
assert(/stack\.js:3:29\)$/.test(error.stack.split('\n')[1]), error.stack);
assertEqual(names(error).slice(0, 6), ['thrower', 'each', 'Array.map', 'new Widget', 'Widget.build', 'Widget.run']);

class Custom extends Error { constructor() { super('custom'); } }
assertSame(names((function maker() { return new Custom(); })())[0], 'maker');

function Legacy(message) { this.message = message; Error.captureStackTrace(this, Legacy); }
const legacy = (function outer() { return new Legacy('old'); })();
assert(legacy.stack.startsWith('Error: old\n    at outer'), legacy.stack);
assertEqual(Object.keys(legacy), ['message']);

const descend = (depth) => (depth ? descend(depth - 1) : new Error());
assertSame(names(descend(20)).length, 10);
Error.stackTraceLimit = 2;
assertSame(names(descend(20)).length, 2);
Error.stackTraceLimit = 0;
assertSame(descend(1).stack, 'Error');

error.stack = 'replaced';
assertSame(error.stack, 'replaced');
