// Early errors are found in every function, called or not, and say what is wrong.
const cases = [
    ["(1 +", "Unexpected end of input"],
    ["f())", "Unexpected token ')'"],
    ["f(1 2)", "missing ) after argument list"],
    ["a b", "Unexpected identifier 'b'"],
    ["a 1", "Unexpected number"],
    ["a 'b'", "Unexpected string"],
    ["'abc", "Invalid or unexpected token"],
    ["/* abc", "Invalid or unexpected token"],
    ["1a", "Invalid or unexpected token"],
    ["`a${1}b", "Unterminated template literal"],
    ["`\\01`", "Octal escape sequences are not allowed in template strings"],
    ["'\\xg'", "Invalid hexadecimal escape sequence"],
    ["'\\u{110000}'", "Undefined Unicode code-point"],
    ["1__0", "Only one underscore is allowed as numeric separator"],
    ["1_", "Numeric separators are not allowed at the end of numeric literals"],
    ["/a", "Invalid regular expression: missing /"],
    ["/a/gg", "Invalid regular expression flags"],
    ["/(/", "Invalid regular expression: /(/: Unterminated group"],
    ["v\\u0061r x", "Keyword must not contain escaped characters"],
    ["let a; var a", "Identifier 'a' has already been declared"],
    ["{ { var a } let a }", "Identifier 'a' has already been declared"],
    ["(function (a) { let a })", "Identifier 'a' has already been declared"],
    ["try {} catch ([a]) { var a }", "Identifier 'a' has already been declared"],
    ["const a", "Missing initializer in const declaration"],
    ["var [a]", "Missing initializer in destructuring declaration"],
    ["let let", "let is disallowed as a lexically bound name"],
    ["1 = 2", "Invalid left-hand side in assignment"],
    ["a?.b = 1", "Invalid left-hand side in assignment"],
    ["++1", "Invalid left-hand side expression in prefix operation"],
    ["({ a = 1 })", "Invalid shorthand property initializer"],
    ["[{ a = 1 }.b] = c", "Invalid shorthand property initializer"],
    ["[a + 1] = b", "Invalid destructuring assignment target"],
    ["[...a, b] = c", "Rest element must be last element"],
    ["({ __proto__: 1, '__proto__': 2 })", "Duplicate __proto__ fields"],
    ["a + b => c", "Malformed arrow function parameter list"],
    ["(a, a) => 1", "Duplicate parameter name not allowed in this context"],
    ["(function (a, a) { 'use strict' })", "Duplicate parameter name not allowed in this context"],
    ["(function (a = 1) { 'use strict' })", "Illegal 'use strict' directive"],
    ["(function () { '\\01'; 'use strict' })", "Octal escape sequences are not allowed"],
    ["(function eval() { 'use strict' })", "Unexpected eval or arguments in strict mode"],
    ["(function* (a = yield) {})", "Yield expression not allowed in formal parameter"],
    ["a ?? b || c", "Unexpected token '||'"],
    ["-1 ** 2", "Unary operator used immediately before exponentiation"],
    ["a?.b`c`", "Invalid tagged template on optional chain"],
    ["break", "Illegal break statement"],
    ["a: { continue a }", /^Illegal continue statement/],
    ["a: a: ;", "Label 'a' has already been declared"],
    ["while (1) break b", "Undefined label 'b'"],
    ["throw\n1", "Illegal newline after throw"],
    ["try {} x", "Missing catch or finally after try"],
    ["for (let a = 1 of b);", "for-of loop variable declaration may not have an initializer."],
    ["for (a, b in c);", "Unexpected token 'in'"],
    ["await f()", "await is only valid in async functions"],
    ["const a = await f()", "await is only valid in async functions"],
    ["{ function () {} }", "Function statements require a function name"],
    ["import a from 'a'", "Cannot use import statement outside a module"],
    ["super.a", "'super' keyword unexpected here"],
    ["(class { constructor() { super() } })", "'super' keyword unexpected here"],
    ["(class { constructor() {} constructor() {} })", "A class may only have one constructor"],
    ["(class { m() { this.#a } })", "Private field '#a' must be declared in an enclosing class"],
    ["(class { #a; m() { delete this.#a } })", "Private fields can not be deleted"],
    ["(class { a = () => arguments })", "'arguments' is not allowed in class field initializer"],
    ["(class { m() { with (a); } })", "Strict mode code may not include a with statement"],
];
for (const [source, message] of cases) {
    assertThrows(() => (0, eval)(source), SyntaxError, message);
    assertThrows(() => (0, eval)(`function neverCalled() { () => { ${source}\n} }`), SyntaxError);
}

for (const source of [
    "var let, yield, await, async, of, get, static, using",
    "if (0) let\nx",
    "for (async of => 1; 0; );",
    "({ a = 1 } = {}); ({ a = 1 }) => 1; async ({ a = 1 }) => 1",
    "({ __proto__: a, __proto__: b } = {})",
    "a: function f() {}",
    "try {} catch (e) { var e }",
    "{ function f() {} function f() {} }",
    "x = 1 <!-- a comment\n--> another",
    "x = y\n/z/g",
    "a ?.5 : 1",
    "do ; while (0) x",
    "var \\u{61}b, ℮x, 𠮷".replace("℮x", "x℮"),
])
    new Function(source);

assertThrows(() => new Function("a) { (function (b", "})"), SyntaxError);
assertThrows(() => new Function("/*", "*/) {"), SyntaxError);
assertThrows(() => new Function("}); (function () {"), SyntaxError);
assertSame(String(new Function("a", "b", "return a")), "function anonymous(a,b\n) {\nreturn a\n}");
assertSame(new Function("return typeof anonymous")(), "undefined");
assertSame((0, eval)("#!line\n1"), 1);

// Whatever is cut out of a program, what is left either compiles or is a SyntaxError.
const tokens = `label: for (const [a = 1, { b, ...c }] of d) { function e(f, ...g) { continue_ } if (h?.[i]) break label; }
    class J extends K { static #l = async (m, { n }) => await m; get o() { return super.o; } static { this.#l; } *p() { yield* q; } }
    try { r = \`s\${t}\` + /u/g; } catch ({ v }) { switch (w) { case 1: default: } } finally { new.target; }`.split(/\b| /);
for (let start = 0; start < tokens.length; start++) {
    for (const length of [1, 2, Infinity]) {
        try {
            new Function(tokens.toSpliced(start, length).join(" ").replaceAll("# ", "#"));
        } catch (error) {
            assert(error instanceof SyntaxError);
        }
    }
}
