/* The ways in which vitro.h compiles a text. */
#include "tests/embedding/fixture.h"

static const char *const parameters[] = { "exports", "require", "module", NULL };

static VitroValue call_body(VitroVm *vm, VitroValue source)
{
    VitroValue arguments[] = { vitro_object(vm), vitro_number(vm, 2), vitro_number(vm, 3) };
    VitroValue body = vitro_compile_function(vm, source, "body.js", parameters, NULL);
    return vitro_call(vm, body, arguments[0], 3, arguments);
}

static void a_text_is_the_body_of_a_function(void **state)
{
    VitroVm *vm = *state;
    static const char *const cases[][2] = {
        { "#!/bin/sh\nif (require) return require * module; throw 0", "6" },
        { "var local = 1; function f() {} return [globalThis.local, globalThis.f]",
          "[ undefined, undefined ]" },
        { "return (() => [this === exports, arguments.length, new.target])()",
          "[ true, 3, undefined ]" },
        { "arguments[1] = 5; var module; return eval('require + module')", "8" },
        { "'use strict'; arguments[1] = 5; return require", "2" },
        { "7", "undefined" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_shows(vm, call_body(vm, vitro_string(vm, cases[i][0])), cases[i][1]);
    assert_throws(vm, call_body(vm, vitro_string(vm, "throw Error()")), "at body.js:1:7");
    assert_throws(vm, call_body(vm, vitro_string(vm, "}); (function () {")), "Unexpected token");
    assert_throws(vm, call_body(vm, vitro_string(vm, "export {}")), "Unexpected token 'export'");
}

static bool is_module_body(VitroVm *vm, const char *text)
{
    bool is_module;
    VitroValue body =
        vitro_compile_function(vm, vitro_string(vm, text), "a.js", parameters, &is_module);
    assert_int_equal(body == VITRO_UNDEFINED, is_module);
    return is_module;
}

static void module_syntax_is_noticed(void **state)
{
    VitroVm *vm = *state;
    static const char *const modules[] = {
        "import 'a'",   "f(); export {}",    "() => import.meta",
        "await 1",      "f(await g())",      "for await (const a of b);",
        "`${await a}`", "const require = 1", "await a; let b = ;",
    };
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++)
        assert_true(is_module_body(vm, modules[i]));
    assert_false(is_module_body(vm, "import('a'); await(1); var require; a.export = 'import'"));
    assert_false(vitro_failed(vm));
    assert_throws(vm, is_module_body(vm, "function f() { await 1 }"), "await is only valid");
    assert_throws(vm, is_module_body(vm, "with (a) b c"), "Unexpected identifier 'c'");

    bool is_module;
    vitro_compile_script(vm, vitro_string(vm, "await 1"), NULL, &is_module);
    assert_true(is_module);
    VitroValue script = vitro_compile_script(vm, vitro_string(vm, "let module"), NULL, &is_module);
    assert_false(is_module);
    assert_shows(vm, vitro_run(vm, script), "undefined");
}

static VitroValue run_typescript(VitroVm *vm, const char *text, unsigned flags)
{
    VitroValue source = vitro_typescript(vm, vitro_string(vm, text), flags);
    return vitro_run(vm, vitro_compile(vm, source, "a.ts"));
}

static void typescript_is_asked_for(void **state)
{
    VitroVm *vm = *state;
    static const char ambiguous[] = "var f = x => x, T = 1; f<T>(2)";
    assert_shows(vm, run_typescript(vm, ambiguous, 0), "2");
    assert_gives(vm, ambiguous, "false");
    assert_shows(vm, run_typescript(vm, "eval('f<T>(2)')", 0), "false");
    assert_shows(vm, run_typescript(vm, "String(function <T>(a: T) { a! })", 0),
                 "'function <T>(a: T) { a! }'");
    assert_shows(vm, run_typescript(vm, "enum E { A } namespace N { export let a = 1 }", 0),
                 "undefined");
    assert_shows(
        vm, run_typescript(vm, "enum E { B = 1 } namespace N { export let b } [E.A, E.B, N.a]", 0),
        "[ 0, 1, 1 ]");
    assert_throws(vm, run_typescript(vm, "const o: any = {};\n(o as any).f!<1>(2)", 0),
                  "o.f is not a function\n    at a.ts:2:17");
    assert_throws(vm, vitro_typescript(vm, VITRO_NULL, 0), "a string");
}

static void fields_may_be_assignments(void **state)
{
    VitroVm *vm = *state;
    static const char text[] = "{ class A { kept = 1; set seen(v: 1) { this.bySetter = v } }"
                               "  class B extends A { kept: 1; seen = 2; early = this.given; "
                               "constructor(public given = 3) { super() } }"
                               "  class C { early = this.given; constructor(public given = 4) {} }"
                               "  JSON.stringify([new B, new C]) }";
    assert_string_equal(
        vitro_to_text(vm, run_typescript(vm, text, VITRO_ASSIGN_FIELDS), NULL),
        "[{\"kept\":1,\"given\":3,\"bySetter\":2,\"early\":3},{\"given\":4,\"early\":4}]");
    assert_string_equal(vitro_to_text(vm, run_typescript(vm, text, 0), NULL),
                        "[{\"given\":3,\"seen\":2},{\"given\":4}]");
}

static VitroValue load_typescript(VitroVm *vm, const char *url, bool is_json, void *data)
{
    static const char declarations[] =
        "import 'absent'; export const a: 1; export function f(): void;"
        "export declare const enum E { A = 5 } export * from 'absent'";
    return strcmp(url, "types") == 0
               ? vitro_typescript(vm, vitro_string(vm, declarations), VITRO_DECLARATIONS)
               : VITRO_UNDEFINED;
}

static VitroValue run_module(VitroVm *vm, const char *text, unsigned flags)
{
    VitroValue result, source = vitro_typescript(vm, vitro_string(vm, text), flags);
    VitroValue promise = vitro_eval_module(vm, source, NULL);
    vitro_mark_handled(vm, promise);
    vitro_run_jobs(vm, NULL);
    return vitro_promise_state(promise, &result) == VITRO_REJECTED
               ? vitro_throw(vm, result)
               : vitro_get(vm, result, "default");
}

static void a_loader_may_give_typescript(void **state)
{
    VitroVm *vm = *state;
    vitro_set_loader(vm, &(VitroLoader){ .load = load_typescript });
    assert_shows(
        vm,
        run_module(vm, "import * as all from 'types'; export default [Object.keys(all), all.E.A]",
                   0),
        "[ [ 'E' ], 5 ]");
    static const char unused[] = "import { type T } from 'absent'; export default 1";
    assert_shows(vm, run_module(vm, unused, 0), "1");
    assert_throws(vm, run_module(vm, unused, VITRO_KEEP_IMPORTS), "Cannot find module 'absent'");
    assert_throws(vm, run_module(vm, "import { T } from 'types'; new T", 0), "an export named 'T'");
    assert_throws(vm, run_module(vm, "export { typo }", 0), "Export 'typo' is not defined");
}

static void typescript_errors_name_their_cause(void **state)
{
    VitroVm *vm = *state;
    static const char *const cases[][3] = {
        { "@sealed class A {}", "1:1", "Decorators are not supported" },
        { "class A { m(@inject() a) {} }", "1:13", "Decorators are not supported" },
        { "class A { accessor a = 1 }", "1:11", "Auto-accessors" },
        { "f(<p>Hello, you</p>)", "1:3", "JSX is not supported" },
        { "a = <A b='c' />", "1:5", "JSX is not supported" },
        { "a = <br/>", "1:5", "JSX is not supported" },
        { "a = <>b</>", "1:5", "JSX is not supported" },
        { "a = <any>b; c d", "1:15", "Unexpected identifier 'd'" },
        { "let a: { b: 1 c: 2 }", "1:15", "Unexpected identifier 'c'" },
        { "function f() { let a: Array<1 = 2 }", "1:31", "Unexpected token '='" },
        { "f((a: 1))", "1:5", "Unexpected token ':'" },
        { "a ? 1 + (b: 1) : c => d", "1:11", "Unexpected token ':'" },
        { "<T extends 1>(a)", "1:1", "Unexpected token '<'" },
        { "enum E { A = 'a', B }", "1:19", "must have an initializer" },
        { "function f() { namespace N {} }", "1:16", "A namespace is only allowed" },
        { "namespace N { import a from 'b' }", "1:15", "not allowed in a namespace" },
        { "function f(private a) {}", "1:12", "only allowed in a constructor" },
        { "class A extends B { constructor(public a) { a && super() } }", "1:32",
          "super() must be" },
        { "import a = require('a')", "1:1", "outside a module" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(run_typescript(vm, cases[i][0], 0) == VITRO_EXCEPTION);
        const char *report = vitro_report(vm, vitro_catch(vm));
        assert_contains(report, cases[i][1]);
        assert_contains(report, cases[i][2]);
    }
    assert_throws(vm, vitro_eval(vm, "a = <p>b</p>", NULL), "JSX is not supported");
    assert_throws(vm, vitro_eval(vm, "let a: 1", NULL), "Unexpected token ':'");
    assert_throws(vm, vitro_eval(vm, "a as b", NULL), "Unexpected identifier 'as'");
}

/* Each would take 2^DEPTH steps if a wrong guess were ever made twice. */
static void nested_guesses_do_not_multiply(void **state)
{
    enum { DEPTH = 60 };
    static const char *const shapes[][3] = {
        { "a ? (b) : c => ", "0", "" },
        { "a ? (b) : c => ", "0", " : d" },
        { "a ? (b = ", "0", ") : c => d" },
        { "<T>(a = ", "0", "): T => 0" },
        { "async <T>(a: T = ", "0", ") => 0" },
        { "f<g<h>>(", "0", ")" },
        { "a < (b < ", "0", ")" },
        { "a as ({ [`${", "b", "}`]: 1 })" },
        { "function f({ [", "0", "]: a }) {}" },
        { "class { constructor(public a = ", "0", ") {} }" },
    };
    VitroVm *vm = *state;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        char text[4096] = "x = ", *end = text + strlen(text);
        for (int part = 0; part <= 2 * DEPTH; part++)
            end = stpcpy(end, shapes[i][(part >= DEPTH) + (part > DEPTH)]);
        VitroValue script =
            vitro_compile(vm, vitro_typescript(vm, vitro_string(vm, text), 0), NULL);
        assert_shows(vm, script, "[Function (anonymous)]");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(a_text_is_the_body_of_a_function), VM_TEST(module_syntax_is_noticed),
        VM_TEST(typescript_is_asked_for),          VM_TEST(fields_may_be_assignments),
        VM_TEST(a_loader_may_give_typescript),     VM_TEST(typescript_errors_name_their_cause),
        VM_TEST(nested_guesses_do_not_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
