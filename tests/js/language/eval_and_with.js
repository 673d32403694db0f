function addsVariables() {
    const read = () => typeof added;
    const before = read();
    eval("var added = 1; function made() { return this; }");
    return [before, read(), made() === globalThis, delete added, read()];
}
assertEqual(addsVariables(), ["undefined", "number", true, true, "undefined"]);
assertSame((function (a) { eval("eval('var a = 2')"); return a; })(1), 2);
assertSame((function () { "use strict"; eval("var own"); return typeof own; })(), "undefined");
assertEqual((function () { return (() => eval("[this, arguments[0], new.target]"))(); }).call(Math, 1), [Math, 1, undefined]);
assertSame((function () { const x = 1; return eval(...["() => x"])(); })(), 1);
assertSame((function () { const x = 1; return (0, eval)("typeof x") + eval?.("typeof x"); })(), "undefinedundefined");
assertSame((function (eval) { return eval("text"); })(String), "text");
assertThrows(() => { let x; { eval("var x"); } }, SyntaxError);
assertThrows(function (a = eval("var a")) {}, SyntaxError);
assertThrows(() => (0, eval)("new.target"), SyntaxError);
assertSame(eval(Math), Math);

for (const [source, value] of [
    ["1; var a = 2", 1], ["1; if (0);", undefined], ["do { 2; break } while (0)", 2],
    ["try { 1 } finally { 2 }", 1], ["try { 1; throw 0 } catch {}", undefined],
    ["1; for (2; 0; );", undefined], ["switch (1) { case 1: 3; default: }", 3],
])
    assertSame(eval(source), value, source);

function withStatements() {
    let a = "variable", b = "variable";
    const object = { a: "property", b: "hidden", [Symbol.unscopables]: { b: true }, self() { return this; } };
    with (object) {
        assertEqual([a, b, self()], ["property", "variable", object]);
        with ({ c: 1 }) var later = () => a;
        var a2 = a = "written";
    }
    assertEqual([later(), a, a2], ["written", "variable", "written"]);
    delete object.a;
    assertSame(later(), "variable");
}
withStatements();
assertThrows(() => { with (null); }, TypeError);
