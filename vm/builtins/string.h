/* string.h: what the files of the String builtins share. */
#pragma once
#include "vm/core/objects/string_builder.h"
#include "vm/core/runtime/builtin.h"

static inline String *string_argument(Vm *vm, Value value)
{
    return LIKELY(value_is_string(value)) ? AS(String, value) : to_string(vm, value);
}

/* Throws for an undefined or null receiver. */
bool require_receiver(Vm *vm, const Args *args);

/* The receiver as a string. */
static inline String *this_string(Vm *vm, const Args *args)
{
    if (LIKELY(value_is_string(args->receiver)))
        return AS(String, args->receiver);
    return require_receiver(vm, args) ? to_string(vm, args->receiver) : NULL;
}

static inline bool append_range(StringBuilder *out, Chars chars, uint32_t start, uint32_t end)
{
    return start == end || string_builder_append_chars(out, chars_slice(chars, start, end));
}

/* Ends a copy of `string` that has been built up to `copied`; with 0, nothing has changed. */
static inline String *finish_edit(StringBuilder *out, String *string, uint32_t copied)
{
    if (!copied)
        return string;
    return append_range(out, string_chars(out->vm, string), copied, string->length)
               ? string_builder_finish(out)
               : NULL;
}

/* `count` upper or lower case hexadecimal digits after a prefix. */
bool append_hex_escape(StringBuilder *out, const char *prefix, uint32_t value, int count,
                       bool upper);

/* The limit argument of `split`. */
static inline bool to_split_limit(Vm *vm, Value limit, uint32_t *out)
{
    *out = UINT32_MAX;
    return limit == VALUE_UNDEFINED || to_uint32(vm, limit, out);
}

extern const Builtin string_transform_methods[], string_pattern_methods[], string_html_methods[];
Value string_iterate(Vm *vm, const Args *args);
