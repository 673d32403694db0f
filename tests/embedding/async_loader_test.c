/* A loader that answers with promises, which each test settles in its own order. */
#include <stdio.h>

#include "tests/embedding/fixture.h"

/* Scripts find each request in `asked`, and its promise in `answers`. */
static VitroValue load_later(VitroVm *vm, const char *url, bool is_json, void *data)
{
    VitroValue promise = vitro_promise(vm), global = vitro_global(vm);
    VitroValue asked = vitro_get(vm, global, "asked");
    vitro_set_index(vm, asked, vitro_length(vm, asked), vitro_string(vm, url));
    vitro_set(vm, vitro_get(vm, global, "answers"), url, promise);
    return promise;
}

static VitroVm *with_loader(void **state)
{
    VitroVm *vm = *state;
    vitro_set_loader(vm, &(VitroLoader){ .load = load_later });
    vitro_eval(vm, "var asked = [], answers = {};", "setup.js");
    return vm;
}

static void settle(VitroVm *vm, const char *url, bool settler(VitroVm *, VitroValue, VitroValue),
                   VitroValue value)
{
    settler(vm, vitro_get(vm, vitro_get(vm, vitro_global(vm), "answers"), url), value);
    assert_true(vitro_run_jobs(vm, NULL));
}

static void answer(VitroVm *vm, const char *url, const char *source)
{
    settle(vm, url, vitro_resolve, vitro_string(vm, source));
}

static VitroValue start_import(VitroVm *vm, const char *url)
{
    VitroValue promise = vitro_import(vm, url, NULL);
    vitro_mark_handled(vm, promise);
    return promise;
}

static VitroValue outcome(VitroValue promise, VitroPromiseState state)
{
    VitroValue result;
    assert_int_equal(vitro_promise_state(promise, &result), state);
    return result;
}

static void a_graph_arrives_in_any_order(void **state)
{
    VitroVm *vm = with_loader(state);
    VitroValue main = start_import(vm, "main"), again = start_import(vm, "main");
    answer(vm, "main",
           "import { six } from 'a'; import data from 'b' with { type: 'json' };"
           "export const seven = data.seven, answer = six() * seven;");
    assert_gives(vm, "asked", "[ 'main', 'a', 'b' ]");
    answer(vm, "b", "{ \"seven\": 7 }");
    answer(vm, "a", "import 'main'; import { n } from 'c'; export const six = () => n;");
    outcome(main, VITRO_PENDING);
    settle(vm, "c", vitro_resolve, vitro_eval(vm, "({ n: 6 })", "c.js"));
    assert_shows(vm, vitro_get(vm, outcome(main, VITRO_FULFILLED), "answer"), "42");
    assert_ptr_equal(outcome(again, VITRO_FULFILLED), outcome(main, VITRO_FULFILLED));
    assert_gives(vm, "asked.length", "4");
}

static void a_failure_rejects_the_import_and_is_not_remembered(void **state)
{
    VitroVm *vm = with_loader(state);
    VitroValue first = start_import(vm, "main");
    answer(vm, "main", "export { default } from 'far';");
    settle(vm, "far", vitro_reject, vitro_string(vm, "offline"));
    assert_shows(vm, outcome(first, VITRO_REJECTED), "'offline'");

    VitroValue second = start_import(vm, "main");
    answer(vm, "far", "export default (;");
    assert_contains(vitro_report(vm, outcome(second, VITRO_REJECTED)), "SyntaxError");

    VitroValue third = start_import(vm, "far");
    settle(vm, "far", vitro_resolve, VITRO_UNDEFINED);
    assert_contains(shown(vm, outcome(third, VITRO_REJECTED)), "Cannot find module 'far'");

    vitro_eval(vm, "var got; import('main').then((main) => got = main.default)", "later.js");
    assert_true(vitro_run_jobs(vm, NULL));
    answer(vm, "far", "export default await 42;");
    assert_gives(vm, "got", "42");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(a_graph_arrives_in_any_order),
        VM_TEST(a_failure_rejects_the_import_and_is_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
