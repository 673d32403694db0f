const sum = function () { let total = 0; for (let i = 0; i < arguments.length; i++) total += arguments[i]; return total; };
assertSame(sum(1, 2, 3), 6);
assertEqual((function () { return [arguments[5], arguments[-1], arguments["length"], typeof arguments["callee"]]; })(1), [undefined, undefined, 1, "function"]);
assertSame((function () { return sum.apply(null, arguments); })(4, 5), 9);
assertSame((function () { return ({ apply: (_, list) => String(list) }).apply(null, arguments); })(), "[object Arguments]");
assertSame((function () { return typeof arguments[0](); })(function () { return this; }), "object");

assertEqual((function (a, b) { a = 3; b = 4; return [arguments[0], arguments[1]]; })(1), [3, undefined]);
assertSame((function (a) { arguments[0] = 2; return a; })(1), 2);
assertSame((function (a) { Array.prototype.fill.call(arguments, 2); return a; })(1), 2);
assertSame((function (a) { (() => a++)(); return arguments[0]; })(1), 2);
assertSame((function (a) { delete arguments[0]; arguments[0] = 2; return a; })(1), 1);
assertSame((function (a) { Object.freeze(arguments); a = 2; return arguments[0]; })(1), 1);
assertEqual((function (a, a) { a = 3; return [...arguments]; })(1, 2), [1, 3]);
assertSame((function (a) { "use strict"; a = 2; return arguments[0]; })(1), 1);
assertSame((function (a = 0) { a = 2; return arguments[0]; })(1), 1);
assertThrows(function (a = 0) { arguments.callee; }, TypeError);
assertSame((function () { var arguments; return arguments.length; })(1), 1);
assertSame((function (a = 0) { var arguments; return arguments.length; })(1), 1);
assertSame((function* () { yield arguments[0]; })(1).next().value, 1);
assertEqual([(a, b = 1, c) => {}, (a, ...b) => {}, ({ a }, [b]) => {}].map(f => f.length), [1, 1, 2]);

const reassigned = function (a, b, c) { a = "a"; (() => c = "c")(); return [arguments[0], arguments["2"], arguments[b], arguments[b / 2 * 2], arguments[2]]; };
assertEqual(reassigned(1, 2, 3), ["a", "c", "c", "c", "c"]);
assertEqual(reassigned(1, 1), ["a", undefined, 1, 1, undefined]);
assertEqual((function (a) { a = 2; return Array.of.apply(null, arguments); })(1), [2]);
const many = Array.from({ length: 40 }, (_, i) => i);
assertEqual((function (a) { a = -1; return Object.values(arguments); })(...many), [-1, ...many.slice(1)]);
