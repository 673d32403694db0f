/* fixture.h: a VM for each test, which collects at every allocation, and checks of its results. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <vitro.h>

#include <cmocka.h>

#define VM_TEST(function) cmocka_unit_test_setup_teardown(function, make_vm, free_vm)

static inline int make_vm(void **state)
{
    *state = vitro_new(&(VitroOptions){ .gc_stress = 1 });
    return !*state;
}

static inline int free_vm(void **state)
{
    vitro_free(*state);
    return 0;
}

/* The value as it is printed, or the report of the pending exception. */
static inline const char *shown(VitroVm *vm, VitroValue value)
{
    const char *text = vitro_describe(vm, value, NULL);
    return text ? text : vitro_report(vm, vitro_catch(vm));
}

#define assert_shows(vm, value, expected) assert_string_equal(shown(vm, value), expected)
#define assert_gives(vm, source, expected) \
    assert_shows(vm, vitro_eval(vm, source, "test.js"), expected)

#define assert_contains(text, part)                           \
    do {                                                      \
        const char *whole = (text);                           \
        if (!strstr(whole, part))                             \
            fail_msg("\"%s\" is not in \"%s\"", part, whole); \
    } while (0)

#define assert_throws(vm, failing, part)                          \
    do {                                                          \
        (void)(failing);                                          \
        assert_true(vitro_failed(vm));                            \
        assert_contains(vitro_report(vm, vitro_catch(vm)), part); \
    } while (0)

static inline void set_global(VitroVm *vm, const char *name, VitroValue value)
{
    assert_true(vitro_set(vm, vitro_global(vm), name, value));
}
