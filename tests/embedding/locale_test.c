/* The toLocale... methods of an engine without Intl, and what a host needs to serve them. */
#include "tests/embedding/fixture.h"

static void the_bare_engine_knows_american_english(void **state)
{
    VitroVm *vm = *state;
    assert_gives(vm, "[1234.5, 1234n].toLocaleString('en-US')", "'1,234.5,1,234'");
    assert_gives(vm, "new Date(2024, 2, 9).toLocaleDateString('en')", "'3/9/2024'");
    assert_gives(vm, "'i'.toLocaleUpperCase() + 'a'.localeCompare('B')", "'I-1'");
    assert_gives(vm, "new Date(NaN).toLocaleString('de')", "'Invalid Date'");
}

static void the_bare_engine_refuses_the_rest(void **state)
{
    static const char *const cases[][2] = {
        { "1..toLocaleString('de')", "RangeError: toLocaleString cannot honour the locale" },
        { "[1n].toLocaleString(['de'])", "toLocaleString cannot honour the locale" },
        { "Uint8Array.of(1).toLocaleString('en', { style: 'percent' })", "cannot honour options" },
        { "new Date().toLocaleTimeString(undefined, { timeZone: 'UTC' })",
          "cannot honour options" },
        { "'i'.toLocaleUpperCase('tr')", "toLocaleUpperCase cannot honour the locale" },
        { "'Ł'.localeCompare('Z', 'en')", "localeCompare cannot honour the locale" },
        { "'2'.localeCompare('10', undefined, { numeric: true })", "this host has no Intl" },
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_throws(*state, vitro_eval(*state, cases[i][0], NULL), cases[i][1]);
}

static VitroValue format_a_number(VitroVm *vm, void *data)
{
    return vitro_eval(vm, "1000..toLocaleString()", NULL);
}

static void a_host_serves_one_realm(void **state)
{
    VitroVm *vm = *state;
    assert_true(vitro_serve_locales(vm, vitro_eval(vm, "(...all) => all", NULL), NULL, NULL));
    assert_gives(vm, "new String('a').localeCompare(1, 'de', 7)", "[ 0, 'de', 7, 'a', '1' ]");
    assert_gives(vm, "'a'.toLocaleUpperCase('tr', 7)", "[ 2, 'tr', undefined, 'a', undefined ]");
    assert_gives(vm, "Object(5n).toLocaleString('de', 7)", "[ 3, 'de', 7, 5n, undefined ]");
    assert_gives(vm, "new Date(5).toLocaleTimeString('de', 7)", "[ 6, 'de', 7, 5, undefined ]");
    assert_shows(vm, vitro_in_realm(vm, vitro_realm(vm), format_a_number, NULL), "'1,000'");
    assert_throws(vm, vitro_serve_locales(vm, VITRO_NULL, NULL, NULL), "not a function");
}

static bool compare_lengths(void *calls, const VitroChars *locale, const VitroChars *left,
                            const VitroChars *right, int *order)
{
    ++*(int *)calls;
    *order = (int)left->length - (int)right->length;
    return !locale || locale->length == 2;
}

static void a_quick_comparison_comes_first(void **state)
{
    VitroVm *vm = *state;
    int calls = 0;
    vitro_serve_locales(vm, vitro_eval(vm, "() => 'slow'", NULL), compare_lengths, &calls);
    assert_gives(
        vm,
        "[[], ['de'], ['de-AT'], [['de']], ['de', {}]].map(rest => 'ab'.localeCompare(1, ...rest))",
        "[ 1, 1, 'slow', 'slow', 'slow' ]");
    assert_int_equal(calls, 3);
}

static VitroValue evaluate(VitroVm *vm, void *source)
{
    return vitro_eval(vm, source, NULL);
}

static void a_function_leads_to_its_realm(void **state)
{
    VitroVm *vm = *state;
    VitroValue function =
        vitro_in_realm(vm, vitro_realm(vm), evaluate, "var home = 'there'; new Proxy(Map, {})");
    assert_shows(vm, vitro_in_realm(vm, vitro_function_realm(vm, function), evaluate, "home"),
                 "'there'");
    assert_throws(vm, vitro_function_realm(vm, vitro_object(vm)), "not a function");
}

static VitroValue get_store(VitroVm *vm, void *data)
{
    return vitro_realm_store(vm);
}

static void each_realm_has_a_store(void **state)
{
    VitroVm *vm = *state;
    vitro_set(vm, vitro_realm_store(vm), "kept", vitro_string(vm, "here"));
    assert_shows(vm, vitro_get(vm, vitro_realm_store(vm), "kept"), "'here'");
    assert_shows(vm, vitro_keys(vm, vitro_in_realm(vm, vitro_realm(vm), get_store, NULL)), "[]");
}

static void units_are_read_in_place(void **state)
{
    VitroVm *vm = *state;
    VitroChars narrow, wide;
    assert_true(vitro_chars(vm, vitro_eval(vm, "'x'.repeat(30) + 'é'", NULL), &narrow));
    assert_true(vitro_chars(vm, vitro_eval(vm, "['Ł', '\\ud800']", NULL), &wide));
    vitro_collect(vm);
    assert_true(!narrow.is_wide && narrow.length == 31 && wide.is_wide && wide.length == 3);
    assert_memory_equal((const char *)narrow.units + 29, "x\xe9", 2);
    assert_memory_equal(wide.units, ((uint16_t[]){ 0x141, ',', 0xD800 }), 6);
    assert_throws(vm, vitro_chars(vm, vitro_eval(vm, "Symbol()", NULL), &wide), "TypeError");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(the_bare_engine_knows_american_english),
        VM_TEST(the_bare_engine_refuses_the_rest),
        VM_TEST(a_host_serves_one_realm),
        VM_TEST(a_quick_comparison_comes_first),
        VM_TEST(a_function_leads_to_its_realm),
        VM_TEST(each_realm_has_a_store),
        VM_TEST(units_are_read_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
