// Skip: gc-stress
// Long chains need no deep recursion, and deep nesting is an error that can be caught.
const run = source => new Function("a", source)(1);
const LONG = 50000;
assertSame(run(`return a${" + a".repeat(LONG)}`), LONG + 1);
assertSame(run(`return a${" && a".repeat(LONG)}`), 1);
assertSame(run(`if (!a${" || !a".repeat(LONG)}) return 0; return 1`), 1);
assertSame(run(`${"if (!a) return 0; else ".repeat(LONG)} return 2`), 2);
assertSame(run(`return [${"a,".repeat(LONG)}].length`), LONG);
assertSame(run(`return Math.max(${"a,".repeat(5000)} 2)`), 2);
const names = Array.from({ length: 5000 }, (_, i) => `v${i}`);
assertSame(run(`let ${names.map(name => `${name} = a`)}; return (() => ${names.join("+")})()`), 5000);

const DEEP = 200000;
for (const [open, middle, close] of [
    ["(", "a", ")"], ["[", "", "]"], ["{", "", "}"], ["!", "a", ""], ["a =>", "a", ""], ["new ", "a", ""],
    ["function f() {", "", "}"], ["a ** ", "a", ""], ["`${", "a", "}`"], ["", "a", ".a()"], ["(class extends ", "a", "{})"],
])
    assertThrows(() => run(open.repeat(DEEP) + middle + close.repeat(DEEP)), RangeError);
assertThrows(() => run(`var ${"[".repeat(DEEP)}`), RangeError);

// Parameters are read twice, but not twice for each level around them.
assertSame(run(`return (${"(b = ".repeat(60)}a${") => b".repeat(60)})${"()".repeat(60)}`), 1);
