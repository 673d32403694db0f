/* What keeps values alive, what they weigh, and how many VMs fit. */
#include <dirent.h>
#include <pthread.h>

#include "tests/embedding/fixture.h"

enum { KILOBYTE = 1024, MEGABYTE = 1024 * KILOBYTE };

static size_t unfinalized, most_unfinalized;

static void count_finalized(void *pointer)
{
    unfinalized--;
}

static const VitroClass counted = { .name = "Counted", .finalize = count_finalized };

static VitroValue make_counted(VitroVm *vm, const VitroCall *call)
{
    if (++unfinalized > most_unfinalized)
        most_unfinalized = unfinalized;
    VitroValue instance = vitro_wrap(vm, &counted, call->captured, NULL);
    vitro_set_size(vm, instance, (size_t)vitro_to_int64(vm, vitro_arg(call, 0)));
    return instance;
}

static VitroVm *vm_with_counted(size_t heap_limit)
{
    unfinalized = most_unfinalized = 0;
    VitroVm *vm = vitro_new(&(VitroOptions){ .heap_limit = heap_limit });
    const VitroMethod make = { .name = "make", .function = make_counted };
    set_global(vm, "make", vitro_closure(vm, &make, NULL, vitro_class(vm, &counted, NULL)));
    return vm;
}

static void stated_sizes_hasten_collection(void **state)
{
    VitroVm *vm = vm_with_counted((size_t)32 * MEGABYTE);
    assert_gives(vm, "for (let i = 0; i < 20000; i++) make(256 * 1024); 'done'", "'done'");
    assert_in_range(most_unfinalized, 1, 32 * MEGABYTE / (256 * KILOBYTE));
    assert_throws(vm, vitro_eval(vm, "for (const all = [];;) all.push(make(256 * 1024))", "a.js"),
                  "RangeError: Out of memory");
    vitro_free(vm);
    assert_int_equal(unfinalized, 0);
}

static void a_size_can_be_stated_again(void **state)
{
    static const VitroClass plain = { .name = "Plain" };
    VitroVm *vm = vitro_new(NULL);
    VitroValue type = vitro_class(vm, &plain, NULL), instance = vitro_wrap(vm, &plain, type, NULL);
    assert_true(vitro_set_size(vm, instance, (size_t)50 * MEGABYTE));
    assert_true(vitro_set_size(vm, instance, (size_t)20 * MEGABYTE));
    vitro_collect(vm);
    assert_int_equal(vitro_heap_used(vm) / MEGABYTE, 20);
    for (int i = 0; i < 100; i++)
        vitro_set_size(vm, vitro_wrap(vm, &plain, type, NULL), MEGABYTE);
    vitro_collect(vm);
    assert_true(vitro_set_size(vm, instance, 0));
    assert_in_range(vitro_heap_used(vm) / MEGABYTE, 0, 10);
    assert_throws(vm, vitro_set_size(vm, instance, SIZE_MAX), "RangeError");
    assert_throws(vm, vitro_set_size(vm, type, 1), "not an instance");
    vitro_free(vm);
}

/* Out of the collector's sight. */
static VitroValue far_values[8];
static const char *far_text;

static __attribute__((noinline)) void make_far_values(VitroVm *vm)
{
    VitroRoot *root = vitro_hold(vm, vitro_parse_json(vm, "[4]", 3));
    far_values[0] = vitro_eval(vm, "({ part: [1] })", "a.js");
    far_values[1] = vitro_get(vm, far_values[0], "part");
    vitro_delete(vm, far_values[0], "part");
    far_values[2] = vitro_number(vm, 0.5);
    vitro_eval(vm, "throw [3]", "b.js");
    far_values[3] = vitro_catch(vm);
    far_values[4] = vitro_held(root);
    vitro_release(root);
    vitro_open_scope(vm);
    far_values[5] = vitro_close_scope(vm, vitro_string(vm, "passed on"));
    far_text = vitro_to_text(vm, far_values[1], NULL);
}

static void a_scope_keeps_what_was_returned(void **state)
{
    VitroVm *vm = *state;
    vitro_open_scope(vm);
    make_far_values(vm);
    assert_gives(vm, "[[[0.25]]].flat(2).join()", "'0.25'");
    vitro_collect(vm);
    assert_shows(vm, vitro_array(vm, 6, far_values),
                 "[ {}, [ 1 ], 0.5, [ 3 ], [ 4 ], 'passed on' ]");
    assert_string_equal(far_text, "1");
    vitro_open_scope(vm); /* left for vitro_free */
}

static void a_scope_lets_go(void **state)
{
    enum { COUNT = 1000, STRAYS_MAX = 50 };
    VitroVm *vm = vm_with_counted(0);
    vitro_open_scope(vm);
    vitro_open_scope(vm);
    for (int i = 0; i < COUNT; i++)
        vitro_eval(vm, "make(0), make(0)", "a.js");
    vitro_collect(vm);
    assert_in_range(unfinalized, COUNT, COUNT + STRAYS_MAX); /* not the native's own results */
    vitro_close_scope(vm, VITRO_UNDEFINED);
    vitro_collect(vm);
    assert_in_range(unfinalized, 0, STRAYS_MAX);
    vitro_close_scope(vm, VITRO_UNDEFINED);
    assert_ptr_equal(vitro_close_scope(vm, VITRO_EXCEPTION), VITRO_EXCEPTION);
    vitro_free(vm);
}

static void *call_then_adopt(void *vm)
{
    bool is_refused = strstr(shown(vm, vitro_eval(vm, "1", "a.js")), "vitro_adopt");
    vitro_adopt(vm);
    return is_refused && !strcmp(shown(vm, vitro_eval(vm, "6 * 7", "b.js")), "42") ? vm : NULL;
}

static void another_thread_must_adopt(void **state)
{
    VitroVm *vm = *state;
    for (int round = 0; round < 2; round++) {
        pthread_t thread;
        void *result;
        assert_int_equal(pthread_create(&thread, NULL, call_then_adopt, vm), 0);
        pthread_join(thread, &result);
        assert_ptr_equal(result, vm);
        assert_ptr_equal(call_then_adopt(vm), vm);
    }
}

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

static void a_thousand_vms_fit(void **state)
{
    enum { COUNT = 1000 };
    static VitroVm *vms[COUNT];
    int threads = 0;
    for (int i = 0; i < COUNT; i++) {
        VitroVm *vm = vms[i] = vitro_new(NULL);
        assert_non_null(vm);
        assert_true(vitro_set_time_limit(vm, 1e6));
        assert_gives(vm, "let sum = 0; for (let i = 0; i < 2000; i++) sum += [i].length; sum",
                     "2000");
        threads = threads ? threads : count_threads();
    }
    assert_in_range(count_threads(), 1, threads);
    for (int i = 0; i < COUNT; i += COUNT / 4) {
        vitro_set_time_limit(vms[i], 1);
        assert_throws(vms[i], vitro_eval(vms[i], "for (;;);", "loop.js"), "terminated");
    }
    for (int i = 0; i < COUNT; i++)
        vitro_free(vms[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stated_sizes_hasten_collection),
        cmocka_unit_test(a_size_can_be_stated_again),
        VM_TEST(a_scope_keeps_what_was_returned),
        cmocka_unit_test(a_scope_lets_go),
        VM_TEST(another_thread_must_adopt),
        cmocka_unit_test(a_thousand_vms_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
