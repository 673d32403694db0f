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

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(a_text_is_the_body_of_a_function),
        VM_TEST(module_syntax_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
