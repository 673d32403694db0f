/* string_transform.c: the String methods that need Unicode: case, normalization and collation. */
#include "vm/base/utf8.h"
#include "vm/builtins/string.h"
#include "vm/unicode/unicode.h"

static bool append_code_points(StringBuilder *out, const uint32_t *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        NEED_OR(string_builder_append_code_point(out, points[i]), false);
    return true;
}

static bool is_ascii(Chars chars)
{
    return !chars.wide && utf8_ascii_prefix(chars.data, chars.length) == chars.length;
}

/* Flips the case of the ASCII letters from `a` on, eight at a time. */
static Value change_ascii_case(Vm *vm, String *string, uint8_t a)
{
    const uint8_t *from = string->chars;
    uint32_t length = string->length, i = 0;
    while (i < length && (uint8_t)(from[i] - a) >= 26)
        i++;
    if (i == length)
        return VALUE(string);
    if (length == 1)
        return VALUE(vm->unit_strings[*from ^ 0x20]);
    String *result = NEED(string_allocate(vm, length, false));
    uint8_t *to = string_storage(result);
    const uint64_t ones = UINT64_MAX / 0xFF;
    for (i = 0; i + 8 <= length; i += 8) {
        uint64_t word;
        memcpy(&word, from + i, 8);
        word ^=
            ((word + ones * (0x80u - a)) & ~(word + ones * (0x80u - a - 26)) & ones * 0x80) >> 2;
        memcpy(to + i, &word, 8);
    }
    for (; i < length; i++)
        to[i] = from[i] ^ ((uint8_t)(from[i] - a) < 26 ? 0x20 : 0);
    return VALUE(result);
}

/* The variant is the first of the ASCII letters that change. */
static Value change_case(Vm *vm, const Args *args)
{
    String *string = NEED(this_string(vm, args));
    Chars chars = string_chars(vm, string);
    uint8_t a = (uint8_t)args_variant(args);
    if (is_ascii(chars))
        return change_ascii_case(vm, string, a);
    StringBuilder out;
    string_builder_init(&out, vm);
    NEED(string_builder_reserve(&out, chars.length, false));
    for (uint32_t i = 0; i < chars.length;) {
        uint32_t points[UNICODE_MAX_CASE_EXPANSION], unit = chars_at(chars, i);
        if (unit < 0x80) {
            NEED(string_builder_append_unit(&out, (uint16_t)(unit - a < 26 ? unit ^ 0x20 : unit)));
            i++;
            continue;
        }
        uint32_t count = a == 'A' ? unicode_to_lower(chars, &i, points)
                                  : unicode_to_upper(chars_next_code_point(chars, &i), points);
        NEED(append_code_points(&out, points, count));
    }
    return value_or_exception(string_builder_finish(&out));
}

static String *normalized(Vm *vm, String *string, NormalForm form)
{
    Chars chars = string_chars(vm, string);
    if (is_ascii(chars) || (form == NORMAL_NFC && !chars.wide))
        return string;
    size_t count;
    uint32_t *points = unicode_normalize(chars, form, &count);
    if (!points) {
        throw_string_too_long(vm);
        return NULL;
    }
    StringBuilder out;
    string_builder_init(&out, vm);
    bool appended = append_code_points(&out, points, count);
    free(points);
    return appended ? string_builder_finish(&out) : NULL;
}

static Value normalize(Vm *vm, const Args *args)
{
    static const char names[][5] = {
        [NORMAL_NFC] = "NFC", [NORMAL_NFD] = "NFD", [NORMAL_NFKC] = "NFKC", [NORMAL_NFKD] = "NFKD"
    };
    String *string = NEED(this_string(vm, args));
    String *name = arg(args, 0) == VALUE_UNDEFINED ? NULL : NEED(to_string(vm, arg(args, 0)));
    for (NormalForm form = 0; form < COUNT_OF(names); form++) {
        if (name ? string_equals_text(vm, name, names[form]) : form == NORMAL_NFC)
            return value_or_exception(normalized(vm, string, form));
    }
    return throw_range_error(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.");
}

static Value locale_compare(Vm *vm, const Args *args)
{
    String *left = NEED(this_string(vm, args));
    String *right = NEED(string_argument(vm, arg(args, 0)));
    left = NEED(normalized(vm, left, NORMAL_NFD));
    right = NEED(normalized(vm, right, NORMAL_NFD));
    return value_from_smi(unicode_collate(string_chars(vm, left), string_chars(vm, right)));
}

/* The index of the first lone surrogate from `index` on, or the length. */
static uint32_t find_lone_surrogate(Chars chars, uint32_t index)
{
    while (chars.wide && index < chars.length) {
        if (is_surrogate(chars_next_code_point(chars, &index)))
            return index - 1;
    }
    return chars.length;
}

static Value is_well_formed(Vm *vm, const Args *args)
{
    Chars chars = string_chars(vm, NEED(this_string(vm, args)));
    return value_from_bool(find_lone_surrogate(chars, 0) == chars.length);
}

static Value to_well_formed(Vm *vm, const Args *args)
{
    String *string = NEED(this_string(vm, args));
    Chars chars = string_chars(vm, string);
    uint32_t index = find_lone_surrogate(chars, 0);
    if (index == chars.length)
        return VALUE(string);
    String *result = NEED(string_allocate(vm, chars.length, true));
    uint16_t *units = memcpy(string_storage(result), chars.data, chars_size(chars));
    for (; index < chars.length; index = find_lone_surrogate(chars, index + 1))
        units[index] = REPLACEMENT_CHARACTER;
    return VALUE(result);
}

const Builtin string_transform_methods[] = {
    METHOD("isWellFormed", is_well_formed, 0, NONE),
    METHOD("localeCompare", locale_compare, 1, NONE),
    METHOD("normalize", normalize, 0, NONE),
    METHOD("toLocaleLowerCase", change_case, 0, NONE, .variant = 'A'),
    METHOD("toLocaleUpperCase", change_case, 0, NONE, .variant = 'a'),
    METHOD("toLowerCase", change_case, 0, NONE, .variant = 'A'),
    METHOD("toUpperCase", change_case, 0, NONE, .variant = 'a'),
    METHOD("toWellFormed", to_well_formed, 0, NONE),
    { 0 },
};
