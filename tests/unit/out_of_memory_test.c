/* What happens when the system refuses memory. The linker sends the engine's calls through here. */
#include <malloc.h>
#include <sys/mman.h>

#include "tests/unit/support.h"
#include "vm/api/convert.h"

enum { MEGABYTE = 1 << 20, PAGE = 4096 };

static struct {
    size_t calls, failing_call; /* 0 for none */
    size_t bytes, limit;        /* 0 for none */
} system_memory;

static bool refuses(size_t size)
{
    return ++system_memory.calls == system_memory.failing_call ||
           (system_memory.limit && system_memory.bytes + size > system_memory.limit);
}

static void *counted(void *memory)
{
    system_memory.bytes += malloc_usable_size(memory);
    return memory;
}

static void *counted_pages(void *pages, size_t size)
{
    system_memory.bytes += pages == MAP_FAILED ? 0 : ALIGN_UP(size, PAGE);
    return pages;
}

__typeof__(malloc) __real_malloc;
__typeof__(calloc) __real_calloc;
__typeof__(realloc) __real_realloc;
__typeof__(free) __real_free;
__typeof__(mmap) __real_mmap64;
__typeof__(mremap) __real_mremap;
__typeof__(munmap) __real_munmap;

void *__wrap_malloc(size_t size)
{
    return refuses(size) ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return refuses(count * size) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size)
{
    size_t old_size = malloc_usable_size(memory);
    if (refuses(size - MIN(size, old_size)))
        return NULL;
    system_memory.bytes -= old_size;
    return counted(__real_realloc(memory, size));
}

void __wrap_free(void *memory)
{
    system_memory.bytes -= malloc_usable_size(memory);
    __real_free(memory);
}

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    return refuses(size)
               ? MAP_FAILED
               : counted_pages(__real_mmap64(address, size, protection, flags, file, offset), size);
}

void *__wrap_mremap(void *address, size_t old_size, size_t size, int flags)
{
    assert_int_equal(old_size, 0); /* the engine only ever makes a second view */
    return refuses(size) ? MAP_FAILED : counted_pages(__real_mremap(address, 0, size, flags), size);
}

int __wrap_munmap(void *address, size_t size)
{
    system_memory.bytes -= ALIGN_UP(size, PAGE);
    return __real_munmap(address, size);
}

/* It ends with a call, which is where an interrupt is noticed. */
static const char workload[] =
    "class Point { #x; constructor(x) { this.#x = x; } get x() { return this.#x; } }"
    "function* points(n) { while (n--) yield new Point(n); }"
    "var map = new Map(), sum = 0;"
    "for (const point of points(20)) map.set('k' + point.x, sum += point.x);"
    "var text = JSON.stringify([...map]).replace(/(?<digit>\\d)+/g, '$<digit>');"
    "var sizes = [new Array(5000).fill(0.5), new Uint8Array(20000), JSON.parse(text).sort(),"
    "             '\\u00e9'.normalize('NFD'), String(7n ** 30n), eval('[1, 2]')];"
    "(() => sizes.reduce((total, item) => total + item.length, sum))()";
enum { WORKLOAD_RESULT = 190 + 5000 + 20000 + 20 + 2 + 26 + 2 };

/* Whether the workload failed, as it may only with the error. */
static bool run_workload(VitroVm *vm)
{
    VitroValue result = vitro_eval(vm, workload, "workload.js");
    system_memory.failing_call = 0;
    if (result != VITRO_EXCEPTION) {
        assert_int_equal(vitro_to_number(vm, result), WORKLOAD_RESULT);
        return false;
    }
    const char *error = vitro_to_text(vm, vitro_catch(vm), NULL);
    if (!error || !strstr(error, "RangeError"))
        fail_msg("%s", error);
    assert_int_equal(vitro_to_number(vm, vitro_eval(vm, "(() => 6 * 7)()", "after.js")), 42);
    return true;
}

static void sweep(const VitroOptions *options)
{
    size_t errors = 0, failing = 0, before = system_memory.bytes;
    do {
        system_memory.calls = 0;
        system_memory.failing_call = ++failing;
        VitroVm *vm = vitro_new(options);
        errors += !vm || run_workload(vm);
        vitro_free(vm);
        assert_int_equal(system_memory.bytes, before);
    } while (system_memory.calls >= failing);
    /* A few refusals are absorbed: by a collection, or by doing without generated code. */
    assert_true(failing > 50);
    assert_in_range(errors, failing * 9 / 10, failing - 1);
}

static void each_allocation_may_fail_in_the_interpreter(void **state)
{
    sweep(&(VitroOptions){ .tier = VITRO_TIER_INTERPRETER });
}

static void each_allocation_may_fail_in_the_compilers(void **state)
{
    sweep(&(VitroOptions){ .jit_eager = true });
}

static VitroVm *vm_with_little_memory(void)
{
    VitroVm *vm = vitro_new(&(VitroOptions){ .tier = VITRO_TIER_INTERPRETER });
    vitro_eval(vm, "var list; function grow() { for (;;) list = [list, 1, 2, 3, 4, 5, 6, 7]; }",
               "a.js");
    system_memory.limit = system_memory.bytes + (size_t)12 * MEGABYTE;
    return vm;
}

static void a_script_can_catch_exhaustion_again_and_again(void **state)
{
    VitroVm *vm = vm_with_little_memory();
    for (int round = 0; round < 4; round++) {
        VitroValue error = vitro_eval(vm, "try { grow(); } catch (e) { list = null; e; }", "b.js");
        assert_string_equal(vitro_to_text(vm, error, NULL),
                            "RangeError: Out of memory: the system has refused more");
        collect_precisely(vm_from_api(vm), COLLECT_FULL);
    }
    vitro_free(vm);
}

static void a_script_that_goes_on_growing_is_terminated(void **state)
{
    VitroVm *vm = vm_with_little_memory();
    vitro_eval(vm, "var caught = 0; for (;;) try { grow(); } catch { caught++; }", "b.js");
    assert_int_equal(vm_from_api(vm)->unwinding, UNWIND_TERMINATION);
    vitro_catch(vm);
    /* What was too little for a chunk may still have helped to fill the reserve again. */
    assert_in_range(vitro_to_int64(vm, vitro_get(vm, vitro_global(vm), "caught")), 1, 2);
    vitro_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail_in_the_interpreter),
        cmocka_unit_test(each_allocation_may_fail_in_the_compilers),
        cmocka_unit_test(a_script_can_catch_exhaustion_again_and_again),
        cmocka_unit_test(a_script_that_goes_on_growing_is_terminated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
