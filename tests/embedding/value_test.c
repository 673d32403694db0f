/* Views, keys, descriptors, integers, dates and values as bytes. */
#include <math.h>

#include "tests/embedding/fixture.h"

static void views_are_of_every_kind(void **state)
{
    VitroVm *vm = *state;
    VitroValue buffer = vitro_buffer(vm, (float[]){ 1, 2, 3, 4 }, 4 * sizeof(float));
    assert_shows(vm, vitro_view(vm, VITRO_FLOAT32, buffer, 4, 2), "Float32Array(2) [ 2, 3 ]");
    for (VitroViewType type = VITRO_INT8; type <= VITRO_DATA_VIEW; type++)
        assert_int_equal(vitro_view_type(vitro_view(vm, type, buffer, 8, 1)), type);
    assert_int_equal(vitro_view_type(buffer), VITRO_NO_VIEW);
    assert_throws(vm, vitro_view(vm, VITRO_INT32, buffer, 8, 3), "RangeError");
    assert_throws(vm, vitro_view(vm, VITRO_INT32, vitro_number(vm, 1), 0, 1), "not an ArrayBuffer");
    assert_throws(vm, vitro_view(vm, VITRO_NO_VIEW, buffer, 0, 1), "no type of view");
}

static void keys_are_names_or_symbols(void **state)
{
    VitroVm *vm = *state;
    VitroValue object = vitro_object(vm), own = vitro_symbol(vm, "own");
    assert_true(vitro_key(vm, "name") == vitro_key(vm, "name") && own != vitro_symbol(vm, "own"));
    assert_true(vitro_symbol_for(vm, "app") == vitro_eval(vm, "Symbol.for('app')", NULL));
    assert_true(vitro_well_known_symbol(vm, "iterator") == vitro_eval(vm, "Symbol.iterator", NULL));
    assert_throws(vm, vitro_well_known_symbol(vm, "for"), "There is no Symbol.for");
    vitro_set_key(vm, object, own, VITRO_TRUE);
    vitro_set_key(vm, object, vitro_key(vm, "7"), VITRO_TRUE);
    vitro_define(vm, object, "hidden", VITRO_TRUE, 0);
    assert_shows(vm, vitro_own_keys(vm, object), "[ '7', 'hidden', Symbol(own) ]");
    assert_true(vitro_has_key(vm, object, own) && vitro_delete_key(vm, object, own));
    assert_false(vitro_has_key(vm, object, own) || vitro_failed(vm));
}

static void descriptors_and_prototypes(void **state)
{
    VitroVm *vm = *state;
    VitroValue object = vitro_object(vm), key = vitro_key(vm, "size");
    VitroProperty property = { .getter = vitro_eval(vm, "() => 3", NULL),
                               .attributes = VITRO_ENUMERABLE },
                  found;
    assert_false(vitro_own_property(vm, object, key, &found) || vitro_failed(vm));
    assert_true(vitro_define_property(vm, object, key, &property));
    assert_shows(vm, vitro_get_key(vm, object, key), "3");
    assert_true(vitro_own_property(vm, object, key, &found));
    assert_true(!found.value && found.getter == property.getter && found.setter == VITRO_UNDEFINED);
    assert_int_equal(found.attributes, VITRO_ENUMERABLE);
    assert_throws(vm, vitro_define_property(vm, object, key, &(VitroProperty){ .value = key }),
                  "Cannot redefine");
    assert_throws(vm, vitro_define_property(vm, object, key, &(VitroProperty){ .setter = key }),
                  "not a function");

    VitroValue map = vitro_eval(vm, "Map", NULL), prototype = vitro_get(vm, map, "prototype");
    assert_false(vitro_instance_of(vm, object, map));
    assert_true(vitro_set_prototype(vm, object, prototype) && vitro_instance_of(vm, object, map));
    assert_true(vitro_prototype(vm, object) == prototype);
    assert_throws(vm, vitro_set_prototype(vm, prototype, object), "TypeError");
    assert_true(vitro_set_prototype(vm, object, VITRO_NULL) &&
                vitro_prototype(vm, object) == VITRO_NULL);
    assert_shows(vm, vitro_call_method(vm, key, "concat", 1, &key), "'sizesize'");
    assert_throws(vm, vitro_call_method(vm, object, "size", 0, NULL), "size is not a function");
}

static void integers_and_dates(void **state)
{
    VitroVm *vm = *state;
    assert_true(vitro_to_int32(vm, vitro_number(vm, 0x1p31 + 0.5)) == INT32_MIN);
    assert_true(vitro_to_uint32(vm, vitro_string(vm, "-1")) == UINT32_MAX);
    assert_shows(vm, vitro_biguint(vm, UINT64_MAX), "18446744073709551615n");
    assert_true(vitro_to_integer(vm, vitro_number(vm, -3), -3, 0) == -3);
    assert_true(vitro_to_integer(vm, vitro_bigint(vm, INT64_MAX), 0, INT64_MAX) == INT64_MAX);
    const char *const refused[] = { "1.5", "NaN", "-1", "2 ** 63", "2n ** 64n + 1n", "undefined" };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_throws(vm, vitro_to_integer(vm, vitro_eval(vm, refused[i], NULL), 0, INT64_MAX),
                      "is not an integer from 0 to 9223372036854775807");

    double time = 0;
    assert_shows(vm, vitro_date(vm, 86400000.7), "1970-01-02T00:00:00.000Z");
    assert_true(vitro_date_time(vitro_date(vm, 1e99), &time) && isnan(time));
    assert_false(vitro_date_time(vitro_object(vm), &time));
}

static const char sample[] =
    "var buffer = new ArrayBuffer(8, { maxByteLength: 16 }), error = new RangeError('r', { cause: "
    "1 });"
    "var all = [-0, NaN, 2 ** 32, -(7n ** 30n), 'é', '\\ud800', '', , null, true, new Date(5), "
    "/a/gu,"
    "  Object('s'), new Map([[{ 1: 2 }, new Set([3])]]), new Int16Array(buffer, 2).fill(7),"
    "  new DataView(buffer, 1, 2), error];"
    "all.self = all; error.stack = 'as given'; all";

static void values_pass_between_vms_as_bytes(void **state)
{
    VitroVm *vm = *state, *other = vitro_new(&(VitroOptions){ .gc_stress = 1 });
    VitroStyle deep = { .depth = 9 };
    size_t size = 0;
    VitroValue original = vitro_eval(vm, sample, NULL);
    const void *bytes = vitro_serialize(vm, original, &size);
    VitroValue copy = vitro_deserialize(other, bytes, size);
    assert_string_equal(vitro_describe(other, copy, &deep), vitro_describe(vm, original, &deep));
    set_global(other, "all", copy);
    assert_gives(other,
                 "all[15].buffer.resize(16), [all[14].length, all[16] instanceof RangeError]",
                 "[ 7, true ]");
    vitro_free(other);
    assert_throws(vm, vitro_serialize(vm, vitro_eval(vm, "[() => {}]", NULL), &size), "cloned");
    assert_throws(vm, vitro_serialize(vm, vitro_eval(vm, "new SharedArrayBuffer(1)", NULL), &size),
                  "vitro_share");
}

static void damaged_bytes_are_refused_or_harmless(void **state)
{
    VitroVm *vm = vitro_new(NULL);
    size_t size = 0;
    const void *whole = vitro_serialize(vm, vitro_eval(vm, sample, NULL), &size);
    uint8_t *bytes = memcpy(malloc(size), whole, size);
    for (size_t at = 0; at < size; at++) {
        assert_throws(vm, vitro_deserialize(vm, bytes, at), "TypeError");
        for (int bit = 0; bit < 8; bit++) {
            bytes[at] ^= 1 << bit;
            assert_non_null(shown(vm, vitro_deserialize(vm, bytes, size)));
            bytes[at] ^= 1 << bit;
        }
    }
    free(bytes);
    vitro_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VM_TEST(views_are_of_every_kind),
        VM_TEST(keys_are_names_or_symbols),
        VM_TEST(descriptors_and_prototypes),
        VM_TEST(integers_and_dates),
        VM_TEST(values_pass_between_vms_as_bytes),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
