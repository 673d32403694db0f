/* What a host builds CommonJS and source-mapped stacks from. */
#include "tests/embedding/fixture.h"

/* The URL is the source itself, unless it is "deferred": then the global of that name exports. */
static VitroValue load(VitroVm *vm, const char *url, bool is_json, void *data)
{
    if (strcmp(url, "deferred") == 0)
        return vitro_defer_exports(vm, vitro_get(vm, vitro_global(vm), url));
    return vitro_string(vm, url);
}

static void deferred_exports_are_made_in_their_turn(void **state)
{
    VitroVm *vm = *state;
    vitro_set_loader(vm, &(VitroLoader){ .load = load });
    vitro_eval(vm, "var runs = 0, deferred = () => ({ a: ++runs + first })", "test.js");
    assert_shows(vm,
                 vitro_get(vm,
                           vitro_require(vm, "import 'globalThis.first = 10';"
                                             "import { a } from 'deferred'; export const b = a"),
                           "b"),
                 "11");
    assert_shows(vm, vitro_get(vm, vitro_require(vm, "deferred"), "a"), "11");
    assert_throws(vm, vitro_require(vm, "import { c } from 'deferred'"), "export named 'c'");
    assert_throws(vm, vitro_defer_exports(vm, VITRO_NULL), "not a function");
}

static void require_refuses_what_it_cannot_finish(void **state)
{
    VitroVm *vm = *state;
    assert_throws(vm, vitro_require(vm, "any"), "no module loader");
    vitro_set_loader(vm, &(VitroLoader){ .load = load });
    assert_throws(vm, vitro_require(vm, "globalThis.ran = await 1"), "top-level await");
    assert_gives(vm, "typeof ran", "'undefined'");
    vitro_eval(vm, "var deferred = () => 1", "test.js");
    assert_throws(vm, vitro_require(vm, "deferred"), "must be an object");
}

static void microtasks_leave_rejections_for_later(void **state)
{
    VitroVm *vm = *state;
    vitro_eval(vm, "var done; Promise.resolve().then(() => { done = true; throw 1 })", "test.js");
    assert_true(vitro_run_microtasks(vm));
    assert_gives(vm, "done", "true");
    assert_throws(vm, vitro_run_jobs(vm, NULL), "1");
}

static VitroValue call_and_rethrow(VitroVm *vm, const VitroCall *call)
{
    vitro_call(vm, vitro_arg(call, 0), VITRO_UNDEFINED, 0, NULL);
    return vitro_rethrow(vm, vitro_catch(vm));
}

static void a_hidden_function_that_rethrows_leaves_no_trace(void **state)
{
    VitroVm *vm = *state;
    const VitroMethod method = { "through", call_and_rethrow, 1, VITRO_HIDDEN, 0 };
    set_global(vm, "through", vitro_closure(vm, &method, NULL, VITRO_UNDEFINED));
    assert_throws(vm, vitro_eval(vm, "through(() => {\n  throw 1 })", "test.js"), "test.js:2:3\n");
    assert_gives(vm, "try { through(() => null.x) } catch (e) { e.stack.includes('through') }",
                 "false");
}

/* A map is the count of those that are open. It moves every place ten lines down. */
static void *open_map(const char *url, const char *map_url, void *data)
{
    assert_string_equal(url, "out.js");
    *(int *)data += strcmp(map_url, "good.map") == 0;
    return strcmp(map_url, "good.map") == 0 ? data : NULL;
}

static bool find_place(void *map, VitroPlace *place, bool wants_text)
{
    *place = (VitroPlace){ place->line + 10, 2, "in.ts", NULL, wants_text ? "a b c" : NULL, 3 };
    return true;
}

static void close_map(void *map)
{
    --*(int *)map;
}

static void a_map_is_opened_once_and_only_for_a_stack(void **state)
{
    int open_count = 0;
    VitroVm *vm = vitro_new(&(VitroOptions){ .gc_stress = 1 });
    vitro_set_source_maps(vm, &(VitroSourceMaps){ open_map, find_place, close_map, &open_count });
    vitro_eval(vm, "function f() { null.x }\nf() //# sourceMappingURL=good.map", "out.js");
    VitroValue error = vitro_catch(vm);
    assert_int_equal(open_count, 0);
    assert_contains(vitro_report(vm, error), "in.ts:11:3\na b\n  ^\n");
    assert_contains(vitro_report(vm, error), "at f (in.ts:11:3)\n    at in.ts:12:3");
    assert_int_equal(open_count, 1);
    assert_throws(vm, vitro_eval(vm, "null.x //# sourceMappingURL=bad.map", "out.js"),
                  "at out.js:1:6");
    vitro_free(vm);
    assert_int_equal(open_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(deferred_exports_are_made_in_their_turn),
        VM_TEST(require_refuses_what_it_cannot_finish),
        VM_TEST(microtasks_leave_rejections_for_later),
        VM_TEST(a_hidden_function_that_rethrows_leaves_no_trace),
        cmocka_unit_test(a_map_is_opened_once_and_only_for_a_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
