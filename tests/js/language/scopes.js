const unset = action => assertThrows(action, ReferenceError, "before initialization");
unset(() => { x; let x; });
unset(() => { let x = x; });
unset(() => { x = 1; const x = 2; });
unset(() => { typeof x; let x; });
unset(() => { f()(); const x = 1; function f() { return () => x; } });
unset(() => { for (let i = 0; i < 2; i++) { if (i) x; let x = 1; } });
unset(() => { for (const i of [0, 1]) switch (i) { case 0: let x = 1; break; case 1: x; } });
unset(() => { for (const x of [x]); });
unset(() => ((a = b, b) => {})());
unset(() => { class A extends A {} });
assertThrows(() => { const c = 1; c++; }, TypeError, "Assignment to constant variable.");

function closuresInLoops() {
    const made = [];
    for (let i = 0, first = () => i; i < 2; i++) made.push(() => i, first);
    for (const key in { a: 1, b: 2 }) made.push(() => key);
    for (var shared of [1, 2]) { let fresh; made.push(() => [shared, fresh]); fresh ??= shared; }
    return made.map(f => f());
}
assertEqual(closuresInLoops(), [0, 0, 1, 0, "a", "b", [2, 1], [2, 2]]);

// Each level is compiled on its own first call, from the tables of the ones around it.
function outer(a) {
    let count = 0;
    { const b = a + 1; return function (c) { return d => ({ e: () => [a, b, c, d, ++count] }); }; }
}
const innermost = outer(1)(3)(4);
innermost.e();
assertEqual(innermost.e(), [1, 2, 3, 4, 2]);

assertEqual((function (a, read = () => a) { var a; const before = a; a = 2; return [before, a, read()]; })(1), [1, 2, 1]);
assertSame((function (a, a) { return a; })(1, 2), 2);
assertSame((function (a) { return typeof a; function a() {} })(1), "function");
assertSame(typeof (function self() { self = 1; return self; })(), "function");
assertThrows(function self() { "use strict"; self = 1; }, TypeError);
assertSame((function self() { var self; return self; })(), undefined);

// Functions in sloppy blocks.
assertEqual((function () { const before = f; { function f() {} } return [before, typeof f]; })(), [undefined, "function"]);
assertSame((function () { let f = 1; { function f() {} } return f; })(), 1);
assertSame((function (f) { if (1) function f() {} return f; })(1), 1);
assertSame((function () { "use strict"; { function f() {} } return typeof f; })(), "undefined");

var globalVariable = 1;
let globalLexical = 2;
assertEqual([globalThis.globalVariable, globalThis.globalLexical], [1, undefined]);
assertEqual([delete globalVariable, delete globalLexical], [false, false]);
assertThrows(() => (0, eval)("var neverDeclared, globalLexical"), SyntaxError, "already been declared");
assert(!("neverDeclared" in globalThis));
assertThrows(() => { "use strict"; madeTooLate = globalThis.madeTooLate = 1; }, ReferenceError);
assertThrows(() => class { [neverAssigned = 1]() {} }, ReferenceError);
