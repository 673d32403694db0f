/* normalize.c: the four normalization forms of UAX #15.
 * `combining_classes` holds code point << 8 | class wherever the class changes, with the classes
 * numbered in order from 1. A decomposition key
 * is code point << 14 | offset into `decomposition_units`; the next key's offset ends it.
 * `compositions` indexes `canonical_keys`, in the order of the pairs that compose. */
#include "vm/unicode/sorted.h"
#include "vm/unicode/unicode.h"

#include "vm/unicode/normalization_tables.inc"

enum { OFFSET_BITS = 14, OFFSET_MASK = (1 << OFFSET_BITS) - 1, LAST_KEYED = 0x3FFFE };
enum { FIRST_DECOMPOSABLE = 0xA0, FIRST_COMBINING = 0x300 };
enum { SYLLABLE_BASE = 0xAC00, LEAD_BASE = 0x1100, VOWEL_BASE = 0x1161, TAIL_BASE = 0x11A7 };
enum { LEADS = 19, VOWELS = 21, TAILS = 28, SYLLABLES = LEADS * VOWELS * TAILS };

/* While working, each code point carries its combining class in its top byte. */
enum { CLASS_SHIFT = 24, POINT_MASK = (1 << CLASS_SHIFT) - 1 };

/* With NULL `points` it only counts. */
typedef struct Output {
    uint32_t *points;
    uint64_t count;
} Output;

static uint32_t combining_class(uint32_t c)
{
    if (c < FIRST_COMBINING)
        return 0;
    return combining_classes[SORTED_RANK(combining_classes, c << 8 | 0xFF) - 1] & 0xFF;
}

static Chars decomposition_at(const uint32_t *key)
{
    uint32_t start = key[0] & OFFSET_MASK;
    return chars_utf16(decomposition_units + start, (key[1] & OFFSET_MASK) - start);
}

static Chars find_decomposition(const uint32_t *keys, size_t count, uint32_t c)
{
    size_t rank = sorted_rank(keys, count, sizeof *keys, c << OFFSET_BITS | OFFSET_MASK);
    return rank && keys[rank - 1] >> OFFSET_BITS == c ? decomposition_at(&keys[rank - 1])
                                                      : (Chars){ 0 };
}

static void put(Output *out, uint32_t c)
{
    if (out->points)
        out->points[out->count] = c | combining_class(c) << CLASS_SHIFT;
    out->count++;
}

static void put_syllable_parts(Output *out, uint32_t syllable)
{
    put(out, LEAD_BASE + syllable / (VOWELS * TAILS));
    put(out, VOWEL_BASE + syllable / TAILS % VOWELS);
    if (syllable % TAILS)
        put(out, TAIL_BASE + syllable % TAILS);
}

static void decompose(Output *out, Chars text, bool compatibility)
{
    for (uint32_t i = 0; i < text.length;) {
        uint32_t c = chars_next_code_point(text, &i);
        Chars parts = { 0 };
        if (c >= FIRST_DECOMPOSABLE && c <= LAST_KEYED) {
            parts = find_decomposition(canonical_keys, COUNT_OF(canonical_keys), c);
            if (!parts.length && compatibility)
                parts = find_decomposition(compatibility_keys, COUNT_OF(compatibility_keys), c);
        }
        if (parts.length)
            decompose(out, parts, compatibility);
        else if (c - SYLLABLE_BASE < SYLLABLES)
            put_syllable_parts(out, c - SYLLABLE_BASE);
        else
            put(out, c);
    }
}

/* With the scratch that sorting needs. */
static uint64_t size_for(uint64_t count)
{
    return (count + count / 2 + 1) * sizeof(uint32_t);
}

static bool decompose_in_parts(Output *out, Chars text, bool compatibility,
                               const Overseer *overseer)
{
    enum { PART = 4096 };
    for (uint32_t start = 0, end; start < text.length; start = end) {
        end = MIN(start + PART, text.length);
        end += end < text.length && is_lead_surrogate(chars_at(text, end - 1)) &&
               is_trail_surrogate(chars_at(text, end));
        decompose(out, chars_slice(text, start, end), compatibility);
        if (size_for(out->count) >= INT32_MAX ||
            (start && !overseer_allows(overseer, (size_t)size_for(out->count))))
            return false;
    }
    return true;
}

/* A stable merge sort by class. `scratch` holds half of `count`. */
static void sort_marks(uint32_t *marks, size_t count, uint32_t *scratch)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_marks(marks, half, scratch);
    sort_marks(marks + half, count - half, scratch);
    memcpy(scratch, marks, half * sizeof *marks);
    for (size_t left = 0, right = half, next = 0; left < half; next++) {
        bool take_right =
            right < count && marks[right] >> CLASS_SHIFT < scratch[left] >> CLASS_SHIFT;
        marks[next] = take_right ? marks[right++] : scratch[left++];
    }
}

static void reorder(uint32_t *points, size_t count, uint32_t *scratch)
{
    for (size_t start = 0, end; start < count; start = end + 1) {
        for (end = start; end < count && points[end] >> CLASS_SHIFT;)
            end++;
        sort_marks(points + start, end - start, scratch);
    }
}

static int compare_pair(const void *wanted, const void *composition)
{
    const uint32_t *pair = wanted;
    Chars parts = decomposition_at(&canonical_keys[*(const uint16_t *)composition]);
    uint32_t index = 0;
    int order = (int)pair[0] - (int)chars_next_code_point(parts, &index);
    return order ? order : (int)pair[1] - (int)chars_next_code_point(parts, &index);
}

/* The primary composite of two code points, or 0. */
static uint32_t compose_pair(uint32_t first, uint32_t second)
{
    if (second < FIRST_COMBINING)
        return 0;
    if (first - LEAD_BASE < LEADS && second - VOWEL_BASE < VOWELS)
        return SYLLABLE_BASE + ((first - LEAD_BASE) * VOWELS + second - VOWEL_BASE) * TAILS;
    if (first - SYLLABLE_BASE < SYLLABLES && (first - SYLLABLE_BASE) % TAILS == 0 &&
        second - TAIL_BASE - 1 < TAILS - 1)
        return first + second - TAIL_BASE;
    const uint16_t *found = bsearch((uint32_t[]){ first, second }, compositions,
                                    COUNT_OF(compositions), sizeof *compositions, compare_pair);
    return found ? canonical_keys[*found] >> OFFSET_BITS : 0;
}

static size_t compose(uint32_t *points, size_t count)
{
    size_t kept = 0;
    uint32_t *starter = NULL;
    for (size_t i = 0; i < count; i++) {
        uint32_t c = points[i];
        bool reachable = starter && (starter == &points[kept - 1] ||
                                     points[kept - 1] >> CLASS_SHIFT < c >> CLASS_SHIFT);
        uint32_t composite = reachable ? compose_pair(*starter, c & POINT_MASK) : 0;
        if (composite) {
            *starter = composite;
            continue;
        }
        if (!(c >> CLASS_SHIFT))
            starter = &points[kept];
        points[kept++] = c;
    }
    return kept;
}

uint32_t *unicode_normalize(Chars text, NormalForm form, const Overseer *overseer, size_t *count)
{
    bool compatibility = form == NORMAL_NFKC || form == NORMAL_NFKD;
    Output out = { 0 };
    NEED_OR(decompose_in_parts(&out, text, compatibility, overseer), NULL);
    out = (Output){ NEED_OR(malloc((size_t)size_for(out.count)), NULL), 0 };
    if (!decompose_in_parts(&out, text, compatibility, overseer)) {
        free(out.points);
        return NULL;
    }
    *count = (size_t)out.count;
    reorder(out.points, *count, out.points + *count);
    if (form == NORMAL_NFC || form == NORMAL_NFKC)
        *count = compose(out.points, *count);
    for (size_t i = 0; i < *count; i++)
        out.points[i] &= POINT_MASK;
    return out.points;
}
