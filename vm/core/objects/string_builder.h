/* string_builder.h: makes a string piece by piece.
 * A builder lives on the C stack, where the collector finds its storage, so it needs no cleaning up
 * after a failure. It must not be copied. Each append throws if the string would be too long. */
#pragma once
#include "vm/core/objects/string.h"

typedef struct StringBuilder {
    Vm *vm;
    uint8_t *units; /* in `local` or in `buffer` */
    struct StringBuffer *buffer;
    uint32_t length, capacity; /* in units; `length` may be lowered to drop the end */
    bool wide;
    _Alignas(uint16_t) uint8_t local[256];
} StringBuilder;

static inline void string_builder_init(StringBuilder *builder, Vm *vm)
{
    builder->vm = vm;
    builder->units = builder->local;
    builder->buffer = NULL;
    builder->length = 0;
    builder->capacity = sizeof builder->local;
    builder->wide = false;
}

bool string_builder_grow(StringBuilder *builder, uint64_t extra, bool wide);

/* Makes room for `extra` more units, and with `wide` for ones above Latin-1. */
static inline bool string_builder_reserve(StringBuilder *builder, uint64_t extra, bool wide)
{
    return LIKELY(extra <= builder->capacity - builder->length && wide <= builder->wide) ||
           string_builder_grow(builder, extra, wide);
}

static inline bool string_builder_append_unit(StringBuilder *builder, uint16_t unit)
{
    NEED_OR(string_builder_reserve(builder, 1, unit > 0xFF), false);
    if (builder->wide)
        ((uint16_t *)builder->units)[builder->length++] = unit;
    else
        builder->units[builder->length++] = (uint8_t)unit;
    return true;
}

bool string_builder_append_chars(StringBuilder *builder, Chars chars);
bool string_builder_append_code_point(StringBuilder *builder, uint32_t code_point);
bool string_builder_append_text(StringBuilder *builder, const char *utf8);

static inline bool string_builder_append(StringBuilder *builder, String *string)
{
    return string_builder_append_chars(builder, string_chars(builder->vm, string));
}

/* The builder must not be used afterwards. */
String *string_builder_finish(StringBuilder *builder);
