/* chars.h: a borrowed run of Latin-1 or UTF-16 code units, and surrogate arithmetic. */
#pragma once
#include "vm/base/base.h"

enum { MAX_CODE_POINT = 0x10FFFF, REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct Chars {
    const void *data; /* uint16_t units if `wide`, else bytes */
    uint32_t length;
    bool wide;
} Chars;

static inline bool is_surrogate(uint32_t c)
{
    return (c & ~0x7FFu) == 0xD800;
}

static inline bool is_lead_surrogate(uint32_t c)
{
    return (c & ~0x3FFu) == 0xD800;
}

static inline bool is_trail_surrogate(uint32_t c)
{
    return (c & ~0x3FFu) == 0xDC00;
}

static inline uint32_t surrogates_combine(uint32_t lead, uint32_t trail)
{
    return 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00);
}

static inline uint16_t lead_surrogate_of(uint32_t code_point)
{
    return (uint16_t)(0xD800 + ((code_point - 0x10000) >> 10));
}

static inline uint16_t trail_surrogate_of(uint32_t code_point)
{
    return (uint16_t)(0xDC00 + (code_point & 0x3FF));
}

/* Writes one or two units and returns how many. */
static inline uint32_t utf16_encode(uint16_t out[2], uint32_t code_point)
{
    if (code_point <= 0xFFFF) {
        out[0] = (uint16_t)code_point;
        return 1;
    }
    out[0] = lead_surrogate_of(code_point);
    out[1] = trail_surrogate_of(code_point);
    return 2;
}

/* 0 to 15, or -1 if `c` is no hexadecimal digit. */
static inline int hex_digit_value(uint32_t c)
{
    if (c - '0' < 10)
        return (int)(c - '0');
    return (c | 0x20) - 'a' < 6 ? (int)((c | 0x20) - 'a' + 10) : -1;
}

static inline Chars chars_latin1(const void *bytes, size_t length)
{
    return (Chars){ bytes, (uint32_t)length, false };
}

static inline Chars chars_utf16(const uint16_t *units, size_t length)
{
    return (Chars){ units, (uint32_t)length, true };
}

static inline uint16_t chars_at(Chars chars, uint32_t index)
{
    return chars.wide ? ((const uint16_t *)chars.data)[index]
                      : ((const uint8_t *)chars.data)[index];
}

static inline size_t chars_size(Chars chars)
{
    return (size_t)chars.length << chars.wide;
}

static inline Chars chars_slice(Chars chars, uint32_t start, uint32_t end)
{
    return (Chars){ (const char *)chars.data + ((size_t)start << chars.wide), end - start,
                    chars.wide };
}

/* The code point at `*index`, which it steps over. A lone surrogate stands for itself. */
static inline uint32_t chars_next_code_point(Chars chars, uint32_t *index)
{
    uint32_t c = chars_at(chars, (*index)++);
    if (is_lead_surrogate(c) && *index < chars.length &&
        is_trail_surrogate(chars_at(chars, *index)))
        return surrogates_combine(c, chars_at(chars, (*index)++));
    return c;
}

/* The code point that ends at `*index`, which moves to its start. */
static inline uint32_t chars_previous_code_point(Chars chars, uint32_t *index)
{
    uint32_t c = chars_at(chars, --*index);
    if (is_trail_surrogate(c) && *index && is_lead_surrogate(chars_at(chars, *index - 1)))
        return surrogates_combine(chars_at(chars, --*index), c);
    return c;
}

bool chars_fit_latin1(Chars chars);
void chars_convert(void *to, Chars from);

/* Copies to units of the given width. Narrowing needs text that fits Latin-1. */
static ALWAYS_INLINE void chars_copy(void *to, bool wide, Chars from)
{
    size_t size = chars_size(from);
    char *out = to;
    const char *in = from.data;
    if (wide != from.wide) {
        chars_convert(to, from);
    } else if (size > 16) {
        memcpy(out, in, size);
    } else if (size >= 8) {
        memcpy(out, in, 8);
        memcpy(out + size - 8, in + size - 8, 8);
    } else if (size >= 4) {
        memcpy(out, in, 4);
        memcpy(out + size - 4, in + size - 4, 4);
    } else if (size) {
        out[0] = in[0];
        out[size / 2] = in[size / 2];
        out[size - 1] = in[size - 1];
    }
}

/* None of these depends on the width that the text is held in. A hash is never 0. */
int chars_compare(Chars a, Chars b);
uint32_t chars_hash(Chars chars, uint32_t seed);

static inline bool chars_equal(Chars a, Chars b)
{
    size_t size = chars_size(a);
    const char *x = a.data, *y = b.data;
    if (a.length != b.length || !size)
        return a.length == b.length;
    if (a.wide != b.wide)
        return !chars_compare(a, b);
    if (size > 16)
        return !memcmp(x, y, size);
    if (size >= 8)
        return !memcmp(x, y, 8) && !memcmp(x + size - 8, y + size - 8, 8);
    if (size >= 4)
        return !memcmp(x, y, 4) && !memcmp(x + size - 4, y + size - 4, 4);
    return x[0] == y[0] && x[size / 2] == y[size / 2] && x[size - 1] == y[size - 1];
}

/* The first occurrence that starts at or after `from`, and the last at or before it; or -1. */
int32_t chars_find(Chars text, Chars wanted, uint32_t from);
int32_t chars_find_last(Chars text, Chars wanted, uint32_t from);
