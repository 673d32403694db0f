#include "vm/base/chars.h"

#include <endian.h>

#include "vm/base/hash.h"
#include "vm/base/memory.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Loops run in blocks of a fixed size, which the compiler turns into vector code. */
enum { BLOCK = 16 };

bool chars_fit_latin1(Chars chars)
{
    if (!chars.wide)
        return true;
    const uint16_t *units = chars.data;
    uint16_t bits = 0;
    size_t i = 0;
    for (; i + BLOCK <= chars.length && bits <= 0xFF; i += BLOCK) {
        for (size_t k = 0; k < BLOCK; k++)
            bits |= units[i + k];
    }
    for (; i < chars.length && bits <= 0xFF; i++)
        bits |= units[i];
    return bits <= 0xFF;
}

#define DEFINE_CONVERSION(name, To, From)                                       \
    static void name(To *restrict to, const From *restrict from, size_t length) \
    {                                                                           \
        for (; length >= BLOCK; length -= BLOCK, to += BLOCK, from += BLOCK) {  \
            for (size_t k = 0; k < BLOCK; k++)                                  \
                to[k] = (To)from[k];                                            \
        }                                                                       \
        while (length--)                                                        \
            *to++ = (To)*from++;                                                \
    }

DEFINE_CONVERSION(widen, uint16_t, uint8_t)
DEFINE_CONVERSION(narrow, uint8_t, uint16_t)

void chars_convert(void *to, Chars from)
{
    if (from.wide)
        narrow(to, from.data, from.length);
    else
        widen(to, from.data, from.length);
}

/* Four to eight bytes as a number that orders them; the two halves may overlap. */
static uint64_t short_rank(const uint8_t *bytes, uint32_t count)
{
    uint32_t head, tail;
    memcpy(&head, bytes, sizeof head);
    memcpy(&tail, bytes + count - sizeof tail, sizeof tail);
    return (uint64_t)be32toh(head) << 32 | be32toh(tail);
}

static int compare_bytes(const uint8_t *a, const uint8_t *b, uint32_t count)
{
    uint64_t left = short_rank(a, MIN(count, 8)), right = short_rank(b, MIN(count, 8));
    if (left == right && count > 8)
        return memcmp(a, b, count);
    return (left > right) - (left < right);
}

int chars_compare(Chars a, Chars b)
{
    uint32_t shared = MIN(a.length, b.length);
    int order = 0;
    if (!a.wide && !b.wide && shared >= 4) {
        order = compare_bytes(a.data, b.data, shared);
    } else {
        uint32_t i = 0;
        while (a.wide && b.wide && i + BLOCK < shared &&
               !memcmp((const uint16_t *)a.data + i, (const uint16_t *)b.data + i,
                       BLOCK * sizeof(uint16_t)))
            i += BLOCK;
        for (; !order && i < shared; i++)
            order = chars_at(a, i) - chars_at(b, i);
    }
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* The low bytes of up to four units make a word. Their high bytes, all zero in Latin-1, are
 * scrambled with the hash so far: no choice of them can then cancel a change in the low ones. */
static ALWAYS_INLINE uint32_t hash_four(uint32_t hash, const void *data, size_t index, size_t count,
                                        bool wide)
{
    uint32_t low = 0, high = 0;
    if (!wide && count == 4) {
        memcpy(&low, (const uint8_t *)data + index, 4);
        return hash_step(hash, low);
    }
    for (size_t k = 0; k < count; k++) {
        uint32_t unit =
            wide ? ((const uint16_t *)data)[index + k] : ((const uint8_t *)data)[index + k];
        low |= (unit & 0xFF) << 8 * k;
        high |= unit >> 8 << 8 * k;
    }
    return hash_step(high ? hash + hash_step(hash, high) : hash, low);
}

static ALWAYS_INLINE uint32_t hash_units(uint32_t hash, const void *data, uint32_t length,
                                         bool wide)
{
    if (length < 4)
        return hash_four(hash, data, 0, length, wide);
    for (size_t i = 0; i + 4 < length; i += 4)
        hash = hash_four(hash, data, i, 4, wide);
    return hash_four(hash, data, length - 4, 4, wide);
}

uint32_t chars_hash(Chars chars, uint32_t seed)
{
    uint32_t hash = hash_step(seed, chars.length);
    hash = chars.wide ? hash_units(hash, chars.data, chars.length, true)
                      : hash_units(hash, chars.data, chars.length, false);
    return hash_step(hash, 0) ?: 1;
}

static bool occurs_at(Chars text, Chars wanted, uint32_t index)
{
    return chars_equal(chars_slice(text, index, index + wanted.length), wanted);
}

/* Knuth, Morris and Pratt's search, in either direction, for inputs that defeat the quick ones. */
static int32_t find_in_linear_time(Chars text, Chars wanted, bool backward)
{
#define UNIT(chars, i) chars_at(chars, backward ? (chars).length - 1 - (i) : (i))
    uint32_t *border = mem_zeroed(wanted.length * sizeof *border);
    for (uint32_t i = 1, matched = 0; i < wanted.length; i++) {
        while (matched && UNIT(wanted, i) != UNIT(wanted, matched))
            matched = border[matched - 1];
        border[i] = matched += UNIT(wanted, i) == UNIT(wanted, matched);
    }
    uint32_t i = 0, matched = 0;
    for (; i < text.length && matched < wanted.length; i++) {
        while (matched && UNIT(text, i) != UNIT(wanted, matched))
            matched = border[matched - 1];
        matched += UNIT(text, i) == UNIT(wanted, matched);
    }
    free(border);
    return matched < wanted.length ? -1 : (int32_t)(backward ? text.length - i : i - matched);
#undef UNIT
}

/* Whether comparisons that failed have cost far more than passing over the text. */
static bool search_is_slow(uint32_t misses, Chars wanted, uint32_t distance)
{
    return (uint64_t)misses * wanted.length > 32 * ((uint64_t)distance + wanted.length);
}

/* The first index from `i` on, below `limit`, with `first` at it and `last` at `gap` after it. */
static ALWAYS_INLINE uint32_t find_ends(Chars text, uint32_t i, uint32_t limit, uint16_t first,
                                        uint16_t last, uint32_t gap, bool wide)
{
    text.wide = wide;
#ifdef __SSE2__
    __m128i firsts = wide ? _mm_set1_epi16((short)first) : _mm_set1_epi8((char)first);
    __m128i lasts = wide ? _mm_set1_epi16((short)last) : _mm_set1_epi8((char)last);
    for (; limit - i >= 16u >> wide; i += 16 >> wide) {
        const char *at = (const char *)text.data + ((size_t)i << wide);
        __m128i a = _mm_loadu_si128((const __m128i *)at);
        __m128i b = _mm_loadu_si128((const __m128i *)(at + ((size_t)gap << wide)));
        int hits = _mm_movemask_epi8(wide ? _mm_cmpeq_epi16(a, firsts) & _mm_cmpeq_epi16(b, lasts)
                                          : _mm_cmpeq_epi8(a, firsts) & _mm_cmpeq_epi8(b, lasts));
        if (hits)
            return i + ((uint32_t)__builtin_ctz((unsigned)hits) >> wide);
    }
#endif
    while (i < limit && (chars_at(text, i) != first || chars_at(text, i + gap) != last))
        i++;
    return i;
}

int32_t chars_find(Chars text, Chars wanted, uint32_t from)
{
    if ((uint64_t)from + wanted.length > text.length)
        return -1;
    if (!wanted.length)
        return (int32_t)from;
    uint32_t gap = wanted.length - 1, limit = text.length - gap;
    uint16_t first = chars_at(wanted, 0), last = chars_at(wanted, gap);
    if (!text.wide && (first | last) > 0xFF)
        return -1;
    if (!text.wide && !gap) {
        const char *found = memchr((const char *)text.data + from, first, limit - from);
        return found ? (int32_t)(found - (const char *)text.data) : -1;
    }
    for (uint32_t i = from, misses = 0;; i++) {
        i = text.wide ? find_ends(text, i, limit, first, last, gap, true)
                      : find_ends(text, i, limit, first, last, gap, false);
        if (i == limit)
            return -1;
        if (gap < 2 || occurs_at(text, wanted, i))
            return (int32_t)i;
        if (search_is_slow(++misses, wanted, i - from)) {
            int32_t found = find_in_linear_time(chars_slice(text, i, text.length), wanted, false);
            return found < 0 ? -1 : (int32_t)i + found;
        }
    }
}

/* The last index below `end` that holds the unit, or -1. */
static int32_t find_last_unit(Chars text, uint16_t unit, uint32_t end)
{
    if (!text.wide) {
        const char *found = unit <= 0xFF ? memrchr(text.data, unit, end) : NULL;
        return found ? (int32_t)(found - (const char *)text.data) : -1;
    }
    while (end && chars_at(text, end - 1) != unit)
        end--;
    return (int32_t)end - 1;
}

int32_t chars_find_last(Chars text, Chars wanted, uint32_t from)
{
    if (wanted.length > text.length)
        return -1;
    from = MIN(from, text.length - wanted.length);
    if (!wanted.length)
        return (int32_t)from;
    for (uint32_t end = from + 1, misses = 0;;) {
        int32_t found = find_last_unit(text, chars_at(wanted, 0), end);
        if (found < 0 || wanted.length == 1 || occurs_at(text, wanted, (uint32_t)found))
            return found;
        end = (uint32_t)found;
        if (search_is_slow(++misses, wanted, from - end))
            return find_in_linear_time(chars_slice(text, 0, end + wanted.length), wanted, true);
    }
}
