/* string_transform.c: the String methods that need Unicode: case, normalization and collation. */
#include "vm/base/utf8.h"
#include "vm/builtins/locale.h"
#include "vm/builtins/string.h"
#include "vm/unicode/unicode.h"

static bool append_code_points(StringBuilder *out, const uint32_t *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        NEED_OR(vm_poll_limits(out->vm) && string_builder_append_code_point(out, points[i]), false);
    return true;
}

static bool is_ascii(Chars chars)
{
    return !chars.wide && utf8_ascii_prefix(chars.data, chars.length) == chars.length;
}

/* The letters whose case is one bit: 26 from `a` on, and 31 from a + 0x7F on, less one sign. */
static bool flips_case(uint8_t c, uint8_t a)
{
    return ((uint8_t)(c - a) < 26) |
           (((uint8_t)(c - a - 0x7F) < 31) & ((uint8_t)(c - a) != 0x7F + 23));
}

/* The upper cases of sharp s, micro and y with diaeresis are the only ones beyond a bit flip. */
static bool changes_within_latin1(Chars chars, uint8_t a)
{
    return !chars.wide &&
           (a == 'A' || is_ascii(chars) ||
            !(memchr(chars.data, 0xDF, chars.length) || memchr(chars.data, 0xB5, chars.length) ||
              memchr(chars.data, 0xFF, chars.length)));
}

static void flip_case(uint8_t *restrict to, const uint8_t *restrict from, size_t length, uint8_t a)
{
    enum { BLOCK = 16 }; /* of a fixed size, so that the compiler makes it vector code */
    for (; length >= BLOCK; length -= BLOCK, to += BLOCK, from += BLOCK) {
        for (size_t k = 0; k < BLOCK; k++)
            to[k] = from[k] ^ (flips_case(from[k], a) ? 0x20 : 0);
    }
    for (size_t k = 0; k < length; k++)
        to[k] = from[k] ^ (flips_case(from[k], a) ? 0x20 : 0);
}

static Value change_latin1_case(Vm *vm, String *string, uint8_t a)
{
    const uint8_t *from = string->chars;
    uint32_t length = string->length, unchanged = 0;
    while (unchanged < length && !flips_case(from[unchanged], a))
        unchanged++;
    if (unchanged == length)
        return VALUE(string);
    if (length == 1)
        return VALUE(vm->unit_strings[*from ^ 0x20]);
    String *result = NEED(string_allocate(vm, length, false));
    flip_case(string_storage(result), from, length, a);
    return VALUE(result);
}

/* `a` is the first of the ASCII letters that change. */
static Value with_changed_case(Vm *vm, String *string, uint8_t a)
{
    Chars chars = string_chars(vm, string);
    if (changes_within_latin1(chars, a))
        return change_latin1_case(vm, string, a);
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

static Value change_case(Vm *vm, const Args *args)
{
    return with_changed_case(vm, NEED(this_string(vm, args)), (uint8_t)args_variant(args));
}

static Value change_locale_case(Vm *vm, const Args *args)
{
    String *string = NEED(this_string(vm, args));
    uint8_t a = (uint8_t)args_variant(args);
    VitroLocaleMethod method = a == 'A' ? VITRO_LOCALE_LOWER_CASE : VITRO_LOCALE_UPPER_CASE;
    Value served = locale_serve(vm, args, method, VALUE(string), VALUE_UNDEFINED);
    return served ? served : with_changed_case(vm, string, a);
}

static bool append_normalized(StringBuilder *out, Chars chars, NormalForm form)
{
    size_t count;
    uint32_t *points = unicode_normalize(chars, form, &(Overseer){ vm_oversee, out->vm }, &count);
    if (!points)
        return !out->vm->unwinding && raised(throw_string_too_long(out->vm));
    bool appended = append_code_points(out, points, count);
    free(points);
    return appended;
}

/* A unit below `stable` is unchanged by this form and joins with nothing before it, so only the
 * runs of other units, each with the one before, need work. */
static String *normalized(Vm *vm, String *string, NormalForm form)
{
    Chars chars = string_chars(vm, string);
    if (is_ascii(chars))
        return string;
    uint32_t stable = form == NORMAL_NFC ? 0x300 : form == NORMAL_NFD ? 0xC0 : 0xA0, copied = 0;
    StringBuilder out;
    string_builder_init(&out, vm);
    for (uint32_t i = 0; i < chars.length; i++) {
        if (chars_at(chars, i) < stable)
            continue;
        uint32_t start = i - (i > 0);
        while (i < chars.length && chars_at(chars, i) >= stable)
            i++;
        NEED_OR(append_range(&out, chars, copied, start) &&
                    append_normalized(&out, chars_slice(chars, start, i), form),
                NULL);
        copied = i;
    }
    return finish_edit(&out, string, copied);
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
    int order;
    if (locale_compare_quickly(vm, args, left, right, &order))
        return value_from_smi(order);
    Value served = locale_serve(vm, args, VITRO_LOCALE_COMPARE, VALUE(left), VALUE(right));
    if (served)
        return served;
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
    METHOD("toLocaleLowerCase", change_locale_case, 0, NONE, .variant = 'A'),
    METHOD("toLocaleUpperCase", change_locale_case, 0, NONE, .variant = 'a'),
    METHOD("toLowerCase", change_case, 0, NONE, .variant = 'A'),
    METHOD("toUpperCase", change_case, 0, NONE, .variant = 'a'),
    METHOD("toWellFormed", to_well_formed, 0, NONE),
    { 0 },
};
