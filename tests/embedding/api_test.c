/* vitro.h, as an embedder uses it. */
#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/embedding/fixture.h"

static void values_convert_both_ways(void **state)
{
    VitroVm *vm = *state;
    VitroValue items[] = { vitro_number(vm, 1.5), vitro_bigint(vm, INT64_MIN), vitro_bool(true),
                           vitro_string_utf8(vm, "a\0\xff", 3), NULL };
    assert_shows(vm, vitro_array(vm, 5, items),
                 "[ 1.5, -9223372036854775808n, true, 'a\\x00\xef\xbf\xbd', undefined ]");
    assert_int_equal(vitro_type(items[1]), VITRO_IS_BIGINT);
    assert_true(vitro_to_int64(vm, items[1]) == INT64_MIN);
    assert_true(vitro_to_int64(vm, vitro_number(vm, -0x1p64 - 4096)) == -4096);
    assert_true(vitro_to_number(vm, vitro_string(vm, " 0x10 ")) == 16);
    assert_true(vitro_equals(vm, vitro_string(vm, "é"), vitro_string_utf16(vm, u"é", 1)));

    assert_true(vitro_eval(vm, "null", NULL) == VITRO_NULL &&
                vitro_eval(vm, "!1", NULL) == VITRO_FALSE);
    assert_true(vitro_eval(vm, "", NULL) == VITRO_UNDEFINED &&
                vitro_eval(vm, "throw 0", NULL) == VITRO_EXCEPTION);
    assert_string_equal(vitro_report(vm, vitro_catch(vm)),
                        "<anonymous>:1:1\nthrow 0\n^\n\nUncaught 0");

    size_t size;
    const char *text = vitro_to_text(vm, vitro_eval(vm, "'é' + '\\ud800'", NULL), &size);
    vitro_collect(vm);
    assert_string_equal(text, "é\xef\xbf\xbd");
    assert_int_equal(size, 5);
    assert_shows(vm, vitro_to_json(vm, vitro_parse_json(vm, "[1, {}]", 7)), "'[1,{}]'");
}

static void properties_and_calls(void **state)
{
    VitroVm *vm = *state;
    VitroValue object = vitro_object(vm), two = vitro_number(vm, 2);
    vitro_set(vm, object, "a", two);
    vitro_set_index(vm, object, 3, VITRO_NULL);
    vitro_define(vm, object, "fixed", two, 0);
    assert_shows(vm, vitro_keys(vm, object), "[ '3', 'a' ]");
    assert_true(vitro_delete(vm, object, "a") && !vitro_has(vm, object, "a"));
    assert_throws(vm, vitro_set(vm, object, "fixed", two), "TypeError");
    assert_throws(vm, vitro_set(vm, two, "a", two), "2 is not an object");

    VitroValue array = vitro_construct(vm, vitro_get(vm, vitro_global(vm), "Array"), 1, &two);
    vitro_call(vm, vitro_get(vm, array, "push"), array, 2, (VitroValue[]){ two, NULL });
    assert_shows(vm, array, "[ <2 empty items>, 2, undefined ]");
    assert_int_equal(vitro_length(vm, array), 4);
    vitro_eval(vm, "Object.defineProperty(Array.prototype, 4, { set() {} })", NULL);
    assert_true(vitro_append(vm, array, two));
    assert_shows(vm, array, "[ <2 empty items>, 2, undefined, 2 ]");
    assert_throws(vm, vitro_append(vm, object, two), "is not an array");
}

static void a_failure_stops_the_calls_that_follow(void **state)
{
    VitroVm *vm = *state;
    VitroValue missing = vitro_get(vm, vitro_get(vm, vitro_global(vm), "absent"), "first");
    assert_true(vitro_get(vm, missing, "second") == VITRO_EXCEPTION);
    assert_true(vitro_eval(vm, "var ran = true", NULL) == VITRO_EXCEPTION);
    assert_true(isnan(vitro_to_number(vm, missing)));
    assert_throws(vm, vitro_throw_error(vm, VITRO_ERROR, "later"), "'first'");
    assert_true(vitro_catch(vm) == VITRO_UNDEFINED);
    assert_gives(vm, "typeof ran", "'undefined'");
    assert_throws(vm, vitro_eval(vm, "1;\n2 +* 3", "sum.js"), "sum.js:2:4\n2 +* 3\n   ^");
}

static VitroValue apply_captured(VitroVm *vm, const VitroCall *call)
{
    if (!call->count)
        return vitro_throw_error(vm, VITRO_RANGE_ERROR, "%s wants more", (char *)call->data);
    return vitro_call(vm, call->arguments[0], call->receiver, 1, &call->captured);
}

static void natives_call_back_and_show_in_stacks(void **state)
{
    VitroVm *vm = *state;
    char name[] = "give";
    VitroMethod method = { .name = name, .function = apply_captured, .length = 1 };
    set_global(vm, "give", vitro_closure(vm, &method, "it", vitro_eval(vm, "[7]", NULL)));
    name[0] = 'X';
    assert_gives(vm, "[give.name, give.length, give((x) => x)]", "[ 'give', 1, [ 7 ] ]");
    assert_throws(vm, vitro_eval(vm, "give()", NULL), "RangeError: it wants more");
    assert_throws(vm, vitro_eval(vm, "give(() => null.x)", NULL), "at give (");
    assert_throws(vm, vitro_eval(vm, "new give()", NULL), "not a constructor");
}

static const VitroClass counter_class;

static VitroValue construct_counter(VitroVm *vm, const VitroCall *call)
{
    ++*(int *)call->data;
    VitroValue counter = vitro_wrap(vm, &counter_class, call->new_target, call->data);
    vitro_set_hidden(vm, counter, vitro_array(vm, 1, &counter));
    return counter;
}

static VitroValue access_count(VitroVm *vm, const VitroCall *call)
{
    if (call->count)
        *(int *)call->self = (int)vitro_to_int64(vm, call->arguments[0]);
    return vitro_number(vm, *(int *)call->self);
}

static void finalize_counter(void *live)
{
    --*(int *)live;
}

static const VitroMethod counter_methods[] = {
    { "live", access_count, 0, VITRO_GETTER, 0 },
    { "live", access_count, 1, VITRO_SETTER, 0 },
    { 0 },
};

static const VitroClass counter_class = { "Counter", construct_counter, counter_methods,
                                          finalize_counter };

static void instances_are_checked_and_finalized_once(void **state)
{
    int live = 0;
    VitroVm *vm = vitro_new(NULL);
    set_global(vm, "Counter", vitro_class(vm, &counter_class, &live));
    VitroValue kept =
        vitro_eval(vm, "class Sub extends Counter {}; var kept = new Sub; kept", NULL);
    assert_gives(vm, "kept.live += 5; kept.live -= 5; [kept.live, kept]",
                 "[ 1, Sub [Counter] {} ]");
    assert_ptr_equal(vitro_unwrap(vm, &counter_class, kept), &live);
    assert_true(vitro_get_index(vm, vitro_hidden(vm, kept), 0) == kept);
    assert_throws(vm, vitro_eval(vm, "Counter.prototype.live", NULL), "is not a Counter");
    assert_throws(vm, vitro_eval(vm, "Counter()", NULL), "TypeError");
    vitro_eval(vm, "for (let i = 0; i < 1000; i++) new Counter", NULL);
    vitro_collect(vm);
    assert_in_range(live, 1, 20); /* stale words on the C stack may keep a few */
    vitro_free(vm);
    assert_int_equal(live, 0);
}

static void held_values_survive_in_c_memory(void **state)
{
    VitroVm *vm = *state;
    enum { COUNT = 50 };
    VitroRoot **roots = calloc(COUNT, sizeof *roots);
    for (int i = 0; i < COUNT; i++)
        roots[i] = vitro_hold(vm, vitro_array(vm, 1, (VitroValue[]){ vitro_number(vm, i) }));
    vitro_collect(vm);
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(vitro_to_int64(vm, vitro_get_index(vm, vitro_held(roots[i]), 0)), i);
        if (i % 2)
            vitro_release(roots[i]); /* vitro_free sees to the others */
    }
    free(roots);
}

static void count_release(void *bytes, void *count)
{
    ++*(int *)count;
}

static void buffers_share_memory(void **state)
{
    int released = 0;
    uint8_t bytes[4] = { 1, 2, 3, 4 };
    VitroVm *vm = vitro_new(NULL), *other = *state;
    VitroValue buffer = vitro_external_buffer(vm, bytes, sizeof bytes, count_release, &released);
    set_global(vm, "view", vitro_uint8_array(vm, buffer));
    size_t size;
    assert_ptr_equal(vitro_bytes(vm, vitro_eval(vm, "view.fill(9, 3).subarray(1)", NULL), &size),
                     bytes + 1);
    assert_true(size == 3 && bytes[3] == 9);
    assert_gives(vm, "[new Uint8Array(view.buffer.transfer(5)).join(), view.length]",
                 "[ '1,2,3,9,0', 0 ]");

    VitroShared *shared = vitro_share(
        vm, vitro_eval(vm, "new Int8Array(new SharedArrayBuffer(2)).fill(5).buffer", NULL));
    vitro_free(vm);
    assert_int_equal(released, 1);
    assert_shows(other, vitro_uint8_array(other, vitro_shared_buffer(other, shared)),
                 "Uint8Array(2) [ 5, 5 ]");
    vitro_unshare(shared);
}

static void promises_settle_once(void **state)
{
    VitroVm *vm = *state;
    VitroValue promise = vitro_promise(vm), result;
    set_global(vm, "promise", promise);
    VitroValue doubled = vitro_eval(vm, "promise.then((x) => 2 * x)", NULL);
    vitro_resolve(vm, promise, vitro_eval(vm, "Promise.resolve(21)", NULL));
    vitro_reject(vm, promise, VITRO_NULL);
    assert_int_equal(vitro_promise_state(doubled, NULL), VITRO_PENDING);
    assert_true(vitro_next_job(vm) == 0 && vitro_run_jobs(vm, NULL) && vitro_next_job(vm) < 0);
    assert_int_equal(vitro_promise_state(doubled, &result), VITRO_FULFILLED);
    assert_shows(vm, result, "42");

    bool in_promise = false;
    vitro_mark_handled(vm, vitro_eval(vm, "Promise.reject(1); Promise.reject(2)", NULL));
    assert_throws(vm, vitro_run_jobs(vm, &in_promise), "Uncaught 1");
    assert_true(in_promise && vitro_run_jobs(vm, NULL));
}

static VitroValue load_module(VitroVm *vm, const char *url, bool is_json, void *data)
{
    if (strcmp(url, "native") == 0)
        return vitro_eval(vm, "({ seven: 7 })", NULL);
    if (strcmp(url, "main") == 0)
        return vitro_string(
            vm, "import { seven } from 'native'; export default [await seven, import.meta.url]");
    return VITRO_UNDEFINED;
}

static void modules_come_from_the_loader(void **state)
{
    VitroVm *vm = *state;
    vitro_set_loader(vm, &(VitroLoader){ .load = load_module });
    VitroValue namespace, promise = vitro_import(vm, "main", NULL);
    assert_true(vitro_run_jobs(vm, NULL));
    assert_int_equal(vitro_promise_state(promise, &namespace), VITRO_FULFILLED);
    assert_shows(vm, namespace, "[Module: null prototype] { default: [ 7, 'main' ] }");
    vitro_eval_module(vm, vitro_string(vm, "import 'absent'"), "entry");
    assert_throws(vm, vitro_run_jobs(vm, NULL), "Cannot find module 'absent'");
}

static VitroValue evaluate(VitroVm *vm, void *source)
{
    return vitro_eval(vm, source, NULL);
}

static void realms_have_their_own_globals(void **state)
{
    VitroVm *vm = *state;
    VitroValue realm = vitro_realm(vm);
    set_global(vm, "foreign", vitro_in_realm(vm, realm, evaluate, "var mine = [1]; mine"));
    assert_gives(vm, "[foreign instanceof Array, typeof mine]", "[ false, 'undefined' ]");
    assert_shows(vm, vitro_in_realm(vm, realm, evaluate, "mine"), "[ 1 ]");
}

static void stop_the_loop(VitroVm *vm, void *data)
{
    vitro_eval(vm, "var stop = true", NULL);
}

static void *interrupt_later(void *vm)
{
    usleep(10000);
    vitro_interrupt(vm, stop_the_loop, NULL);
    return NULL;
}

static void *terminate_later(void *vm)
{
    usleep(10000);
    vitro_terminate(vm);
    return NULL;
}

static void other_threads_reach_a_running_script(void **state)
{
    VitroVm *vm = *state;
    pthread_t thread;
    pthread_create(&thread, NULL, interrupt_later, vm);
    assert_gives(vm, "var stop; while (!stop); 'stopped'", "'stopped'");
    pthread_join(thread, NULL);
    pthread_create(&thread, NULL, terminate_later, vm);
    assert_throws(vm, vitro_eval(vm, "try { for (;;); } finally { stop = 0 }", NULL), "terminated");
    pthread_join(thread, NULL);
    assert_gives(vm, "stop", "true");
}

static void limits_leave_the_vm_usable(void **state)
{
    VitroVm *vm = vitro_new(&(VitroOptions){ .heap_limit = 8 << 20, .stack_size = 128 << 10 });
    assert_throws(vm, vitro_eval(vm, "{ const all = []; for (;;) all.push({}) }", NULL),
                  "RangeError");
    assert_throws(vm, vitro_eval(vm, "(function f() { f() })()", NULL), "Maximum call stack");
    assert_gives(vm, "6 * 7", "42");
    vitro_free(vm);
}

static void a_time_limit_leaves_the_vm_usable(void **state)
{
    VitroVm *vm = vitro_new(&(VitroOptions){ .heap_limit = 8 << 20 });
    assert_true(vitro_set_time_limit(vm, 20));
    assert_throws(vm, vitro_eval(vm, "for (;;) try { for (;;); } catch {}", NULL), "terminated");
    vitro_eval(vm, "(async () => { for (;;) await 0 })()", NULL);
    assert_throws(vm, vitro_run_jobs(vm, NULL), "terminated");
    usleep(40000); /* idle time does not count */
    assert_gives(vm, "6 * 7", "42");
    vitro_free(vm);
}

static void *use_on_this_thread(void *vm)
{
    vitro_adopt(vm);
    return vitro_eval(vm, "[moved, {}][0].length == 3", NULL);
}

static void a_vm_moves_between_threads(void **state)
{
    pthread_t thread;
    void *result;
    vitro_eval(*state, "var moved = [1, 2, 3]", NULL);
    pthread_create(&thread, NULL, use_on_this_thread, *state);
    pthread_join(thread, &result);
    vitro_adopt(*state);
    assert_ptr_equal(result, VITRO_TRUE);
}

/* From `maps`, which unlike `statm` leaves out an emulator's own memory. */
static size_t mapped_pages(void)
{
    size_t pages = 0;
    FILE *file = fopen("/proc/self/maps", "r");
    assert_non_null(file);
    for (char line[4400], *dash; fgets(line, sizeof line, file);) {
        uint64_t start = strtoull(line, &dash, 16);
        pages += (size_t)((strtoull(dash + 1, NULL, 16) - start) / 4096);
    }
    fclose(file);
    return pages;
}

/* Other C libraries do not say; there a leak shows only in the pages. */
static size_t allocated_bytes(void)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    return mallinfo2().uordblks;
#else
    return 0;
#endif
}

/* A leak of one mapping or one block a VM would show. LeakSanitizer judges the builds that have it.
 */
static void ten_thousand_vms_leak_nothing(void **state)
{
    enum { WARM_UP = 100, COUNT = 10000 };
    size_t bytes = 0, pages = 0;
    for (int i = 0; i < WARM_UP + COUNT; i++) {
        if (i == WARM_UP) {
            bytes = allocated_bytes();
            pages = mapped_pages();
        }
        VitroVm *vm = vitro_new(&(VitroOptions){ .jit_eager = i % 50 == 0 });
        if (i % 10 == 0)
            assert_gives(vm, "[1n << 70n, new Date(0)].map((x) => /\\d/.test(x)).join()",
                         "'true,true'");
        vitro_free(vm);
    }
    assert_true(allocated_bytes() < bytes + 16 * COUNT);
#ifndef __SANITIZE_ADDRESS__
    assert_true(mapped_pages() < pages + COUNT / 20);
#else
    (void)pages;
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(values_convert_both_ways),
        VM_TEST(properties_and_calls),
        VM_TEST(a_failure_stops_the_calls_that_follow),
        VM_TEST(natives_call_back_and_show_in_stacks),
        cmocka_unit_test(instances_are_checked_and_finalized_once),
        VM_TEST(held_values_survive_in_c_memory),
        VM_TEST(buffers_share_memory),
        VM_TEST(promises_settle_once),
        VM_TEST(modules_come_from_the_loader),
        VM_TEST(realms_have_their_own_globals),
        VM_TEST(other_threads_reach_a_running_script),
        cmocka_unit_test(limits_leave_the_vm_usable),
        cmocka_unit_test(a_time_limit_leaves_the_vm_usable),
        VM_TEST(a_vm_moves_between_threads),
        cmocka_unit_test(ten_thousand_vms_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
