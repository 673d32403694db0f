/* Lazy properties, and a host's own JavaScript. */
#include "tests/embedding/fixture.h"

enum { PLAIN = VITRO_WRITABLE | VITRO_ENUMERABLE | VITRO_CONFIGURABLE };

static VitroValue count_and_name(VitroVm *vm, const VitroCall *call)
{
    ++*(int *)call->data;
    return vitro_run_builtin(vm, "return `made ${host}`", vitro_arg(call, 0));
}

static void a_lazy_property_looks_plain(void **state)
{
    static const char *const cases[][2] = {
        { "o.x", "'made x'" },
        { "JSON.stringify(o)", "'{\"x\":\"made x\"}'" },
        { "({ ...o })", "{ x: 'made x' }" },
        { "o", "{ x: 'made x' }" },
        { "Object.create(o).x", "'made x'" },
        { "Object.values(Object.freeze(o))", "[ 'made x' ]" },
        { "Object.values(Object.getOwnPropertyDescriptor(o, 'x'))",
          "[ 'made x', true, true, true ]" },
        { "o.x = 1, o.x", "1" },
        { "delete o.x, 'x' in o", "false" },
    };
    VitroVm *vm = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int calls = 0;
        VitroValue object = vitro_object(vm);
        assert_true(vitro_define_lazy(vm, object, "x", count_and_name, &calls, PLAIN));
        set_global(vm, "o", object);
        assert_int_equal(calls, 0);
        assert_gives(vm, cases[i][0], cases[i][1]);
        assert_gives(vm, cases[i][0], cases[i][1]);
        assert_int_equal(calls, 1);
    }
    assert_throws(vm, vitro_define_lazy(vm, vitro_object(vm), "0", count_and_name, NULL, PLAIN),
                  "cannot be lazy");
}

static void a_lazy_global_waits_for_hot_code_to_reach_it(void **state)
{
    int calls = 0;
    VitroVm *vm = vitro_new(&(VitroOptions){ .jit_eager = true });
    vitro_define_lazy(vm, vitro_global(vm), "late", count_and_name, &calls, PLAIN);
    assert_gives(vm, "const f = (i) => i < 0 ? late : i; for (let i = 0; i < 5000; i++) f(i)",
                 "4999");
    assert_int_equal(calls, 0);
    assert_gives(vm, "f(-1)", "'made late'");
    vitro_free(vm);
}

static VitroValue fail_while_set(VitroVm *vm, const VitroCall *call)
{
    return *(bool *)call->data ? vitro_throw_error(vm, VITRO_ERROR, "not yet") : VITRO_TRUE;
}

static void a_failed_maker_is_tried_again(void **state)
{
    VitroVm *vm = *state;
    bool fails = true;
    vitro_define_lazy(vm, vitro_global(vm), "x", fail_while_set, &fails, PLAIN);
    assert_throws(vm, vitro_eval(vm, "x", NULL), "not yet");
    fails = false;
    assert_gives(vm, "x, Object.values(Object.getOwnPropertyDescriptor(this, 'x'))",
                 "[ true, true, true, true ]");
}

static void host_code_shows_as_native(void **state)
{
    VitroVm *vm = *state;
    const char *body =
        "const inner = (f) => f();\n"
        "return class Box { run(f) { return inner(f); }\n"
        "                   fail() { inner(() => { throw new RangeError(host); }); } }";
    set_global(vm, "Box", vitro_run_builtin(vm, body, vitro_string(vm, "no")));
    assert_gives(vm, "String(Box.prototype.run)", "'function run() { [native code] }'");
    VitroValue stack = vitro_eval(vm, "new Box().run(() => new Error().stack)", "a.js");
    assert_string_equal(vitro_to_text(vm, stack, NULL), "Error\n    at a.js:1:21\n"
                                                        "    at Box.run (<anonymous>)\n"
                                                        "    at a.js:1:11");
    stack = vitro_eval(vm, "try { new Box().fail() } catch (e) { e.stack }", "b.js");
    assert_string_equal(vitro_to_text(vm, stack, NULL),
                        "RangeError: no\n    at Box.fail (<anonymous>)\n    at b.js:1:17");
    assert_throws(vm, vitro_run_builtin(vm, "return $No_such", NULL), "$No_such is not defined");
    assert_throws(vm, vitro_run_builtin(vm, "return +*", NULL), "SyntaxError");
}

static void host_code_ignores_patches(void **state)
{
    VitroVm *vm = *state;
    vitro_eval(vm, "Map.prototype.set = Object.keys = null; delete Map.prototype.size", NULL);
    vitro_eval(vm, "let Map = 1, globalThis = 2", NULL);
    const char *body = "const map = new Map();\n"
                       "$call($Map_prototype_set, map, 1, 2);\n"
                       "const keys = $Object_keys({ a: 1 });\n"
                       "return [$call($Map_prototype_size, map), keys, keys instanceof Array,\n"
                       "        typeof globalThis]";
    assert_shows(vm, vitro_run_builtin(vm, body, NULL), "[ 1, [ 'a' ], true, 'object' ]");
}

static void private_fields_are_internal_slots(void **state)
{
    VitroVm *vm = *state;
    const char *body = "return new (class OddError extends Error { #message = 'kept';\n"
                       "                                  get message() { throw 1; } })";
    VitroValue error = vitro_run_builtin(vm, body, NULL), pair[] = { error, error };
    assert_contains(vitro_report(vm, error), "Error: kept");
    assert_throws(vm, vitro_clone(vm, error, VITRO_UNDEFINED), "could not be cloned");

    VitroValue substitute = vitro_eval(vm, "var calls = 0; () => ++calls", NULL);
    assert_shows(vm, vitro_clone_with(vm, vitro_array(vm, 2, pair), VITRO_UNDEFINED, substitute),
                 "[ 1, 1 ]");
    VitroValue view = vitro_eval(vm, "var v = new Int8Array(1); v.buffer.transfer(); v", NULL);
    assert_throws(vm, vitro_clone_with(vm, view, VITRO_UNDEFINED, substitute), "detached");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(a_lazy_property_looks_plain),
        cmocka_unit_test(a_lazy_global_waits_for_hot_code_to_reach_it),
        VM_TEST(a_failed_maker_is_tried_again),
        VM_TEST(host_code_shows_as_native),
        VM_TEST(host_code_ignores_patches),
        VM_TEST(private_fields_are_internal_slots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
