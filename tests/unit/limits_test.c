/* Long or large work in C, against the time limit and the heap limit. No clock is involved: the
 * limit is asked at every chance, and is up at the nth. */
#include "tests/unit/support.h"
#include "vm/core/runtime/errors.h"

enum { CHECKS_ALLOWED = 20, HEAP_LIMIT = 8 << 20 };

static unsigned checks;

static void check_time(Vm *vm)
{
    if (++checks == CHECKS_ALLOWED)
        vm_terminate(vm);
    else
        vm_request_interrupt(vm, INTERRUPT_TIME_LIMIT);
}

/* `work` is a function without loops of its own, so only C can reach the limit. */
static void assert_stops(const char *work)
{
    Vm *vm = vm_new(&(VmOptions){ 0 });
    Value function = run(vm, work);
    checks = 0;
    vm->time_limit_handler = check_time;
    vm_request_interrupt(vm, INTERRUPT_TIME_LIMIT);
    if (CALL(vm, function, VALUE_UNDEFINED) != VALUE_EXCEPTION ||
        vm->unwinding != UNWIND_TERMINATION)
        fail_msg("only %u checks in %s", checks, work);
    vm_cancel_termination(vm);
    assert_true(run(vm, "eval('3n ** 999n % 7n') == 6") == VALUE_TRUE);
    vm_free(vm);
}

static void long_work_obeys_the_time_limit(void **state)
{
    const char *const works[] = {
        "var s = '1;'.repeat(1e5); () => eval(s)",
        "var s = 'function f() { a; }'.repeat(1e5); () => Function(s)",
        "var s = 'function lazy() {' + 'x = 1;'.repeat(1e5) + '}'; var x; eval(s); () => lazy()",
        "var s = '/' + '(?:a|bc)'.repeat(1e4) + '/'; () => eval(s)",
        "var s = '7'.repeat(1e6) + 'n'; () => eval(s)",
        "var s = '(?:a|bc)'.repeat(1e4); () => RegExp(s)",
        "var r = RegExp('(?:a|bc)'.repeat(1e4)); () => r.test('')",
        "var s = `[${'{},'.repeat(1e5)}0]`; () => JSON.parse(s)",
        "var s = 'a'.repeat(1e4); () => s.replaceAll('', '$&$&')",
        "var s = '\\ufdfa'.repeat(1e5); () => s.normalize('NFKD')",
        "var a = Array(1e3).fill('1'.repeat(1e4)); () => Math.max(...a)",
        "var a = Array(1e4).fill(''); () => a.join('')",
        "var a = Array(1e4).fill(1); () => a.sort(Math.max)",
        "var p = {}; for (let i = 0; i < 15; i++) p = new Proxy(p, p); () => p.x",
        "() => 3n ** 20000000n",
        "var x = 1n << 4000000n, y = x - 1n; () => x * y",
        "var x = 1n << 4000000n, y = (1n << 2000000n) - 1n; () => x / y",
        "var x = 1n << 4000000n; () => `${x}`",
        "var s = '7'.repeat(1e6); () => BigInt(s)",
        "var s = 'a'.repeat(1e5), a = Array(1e3).fill(s + 'b'); () => a.indexOf(s + 'c')",
    };
    for (size_t i = 0; i < COUNT_OF(works); i++)
        assert_stops(works[i]);
}

static void large_work_obeys_the_heap_limit(void **state)
{
    const char *const works[] = {
        "() => eval('1;'.repeat(1e6))",
        "() => Function('1;'.repeat(1e6))",
        "() => RegExp('(?:a|bc)'.repeat(1e5))",
        "() => /^(?:(a)|b)*$/.test('ab'.repeat(1e6))",
        "() => JSON.parse(`[${'{},'.repeat(1e6)}0]`)",
        "() => 3n ** 20000000n",
        "() => RegExp(`[${'a-b'.repeat(1e6)}]`)",
        "() => '\\u0100'.repeat(4e5).split('')",
        "var i=0; () => Function('x=>'.repeat(200) + `[${[...Array(2e4)].map(_=>'a'+i++)}]`)",
        "() => 1n << 1000000000n",
        "() => BigInt.asUintN(1e9, -1n)",
        "() => { let s = 'ab'; for (let i = 0; i < 27; i++) s += s; }",
        "var x, s = 'x=x;'.repeat(2000); () => Array(400).fill(`(function () {${s}})`).map(eval)",
    };
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        Vm *vm = vm_new(&(VmOptions){ .heap.limit = HEAP_LIMIT });
        Value error = VALUE_UNDEFINED;
        if (CALL(vm, run(vm, works[i]), VALUE_UNDEFINED) != VALUE_EXCEPTION ||
            !vm_catch(vm, &error))
            fail_msg("no error from %s", works[i]);
        assert_true(string_equals_text(vm, error_to_string(vm, AS(Object, error)),
                                       "RangeError: Out of memory: the heap limit is 8 MB"));
        vm_free(vm);
    }
}

static void garbage_does_not_stop_a_compilation(void **state)
{
    Vm *vm = vm_new(&(VmOptions){ .heap.limit = HEAP_LIMIT });
    run(vm, "const live = new Uint8Array(5 << 20), source = 'x=x;'.repeat(1000), recent = [];"
            "for (var x, i = 0; i < 600; i++) recent[i % 12] = eval(`(function () {${source}})`);");
    vm_free(vm);
}

static void compute_inside(Vm *vm, void *data)
{
    if (++checks < CHECKS_ALLOWED) {
        assert_true(run(vm, "7n ** 500n % 1000n == 1n") == VALUE_TRUE);
        vm_request_interrupt(vm, INTERRUPT_HOST);
    }
}

static void an_interrupt_may_compute_inside_long_arithmetic(void **state)
{
    Vm *vm = vm_new(&(VmOptions){ 0 });
    Value function = run(vm, "var x = 3n ** 400000n; () => x * x / x == x");
    checks = 0;
    vm->interrupt_handler = compute_inside;
    vm_request_interrupt(vm, INTERRUPT_HOST);
    assert_true(CALL(vm, function, VALUE_UNDEFINED) == VALUE_TRUE);
    assert_int_equal(checks, CHECKS_ALLOWED);
    vm_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_work_obeys_the_time_limit),
        cmocka_unit_test(large_work_obeys_the_heap_limit),
        cmocka_unit_test(garbage_does_not_stop_a_compilation),
        cmocka_unit_test(an_interrupt_may_compute_inside_long_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
