#include "tests/unit/support.h"
#include "vm/core/runtime/promise.h"

/* The prediction for `p` must be `expected`, and must come true when `p` is rejected. */
static void check(const char *source, bool expected)
{
    Vm *vm = vm_new(&(VmOptions){ 0 });
    Promise *promise = AS(Promise, run(vm, "var p = new Promise(() => {}), f = () => {}; p"));
    run(vm, source);
    if (promise_rejection_is_caught(vm, promise) != expected)
        fail_msg("wrong prediction for %s", source);
    assert_true(promise_reject(vm, promise, VALUE_NULL) && jobs_run(vm));
    if (!jobs_take_unhandled_rejection(vm) != expected)
        fail_msg("wrong outcome for %s", source);
    vm_free(vm);
}

/* Each passes a rejection on to the promise that it gives. */
static const char *const relays[] = {
    "p",
    "p.then(f)",
    "p.finally(f)",
    "p.then(f).finally(f).then(f)",
    "Promise.all([p])",
    "Promise.race([p])",
    "Promise.resolve().then(() => p)",
    "new Promise((resolve, reject) => p.then(resolve, reject))",
    "(class extends Promise {}).resolve(p).then(f)",
    "(async () => p)()",
    "(async () => { await p; })()",
    "(async () => { try { await p; } finally {} })()",
    "(async () => { try {} catch {} await p; try {} catch {} })()",
    "(async () => { for await (const each of [p]); })()",
    "(async function* () { await p; })().next()",
    "(async function* () {})().return(p)",
};

static void test_relays(void **state)
{
    for (size_t i = 0; i < COUNT_OF(relays); i++) {
        Buffer caught = { 0 };
        buffer_printf(&caught, "%s.catch(f)", relays[i]);
        check(relays[i], false);
        check(buffer_text(&caught), true);
        buffer_free(&caught);
    }
}

static void test_handlers(void **state)
{
    check("p.then(f, f)", true);
    check("Promise.allSettled([p])", true);
    check("Promise.race([1, p])", true);
    check("(async () => { try { await p; } catch {} })()", true);
    check("(async () => { try { await (async () => await p)(); } catch {} })()", true);
    check("var g = (async function* () { try { yield; } catch {} })(); g.next(); g.return(p)",
          true);
}

static void test_cycle(void **state)
{
    check("var a = Promise.all([p, Promise.resolve().then(() => a)]); p.then(f)", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_relays),
        cmocka_unit_test(test_handlers),
        cmocka_unit_test(test_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
