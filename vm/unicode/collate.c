/* collate.c: a language-neutral order in the three levels of the Unicode Collation Algorithm.
 * It agrees with CLDR's root order on printable ASCII and the common Latin accents. Other
 * characters come after those, by the code point that they fold to. */
#include "vm/unicode/folding.h"
#include "vm/unicode/unicode.h"

typedef enum Level { LETTERS, ACCENTS, CASES } Level;

static const char ascii_order[] = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/* The low bytes of accents from U+0300 on: acute, grave, breve, circumflex, caron, ring, diaeresis,
 * double acute, tilde, dot, cedilla, ogonek and macron. */
static const uint8_t accent_order[] = { 1, 0, 6, 2, 0xC, 0xA, 8, 0xB, 3, 7, 0x27, 0x28, 4 };

/* 1 and up for the listed values; the rest follow in their own order. */
static uint32_t rank(const void *list, size_t size, uint32_t value)
{
    const char *found = value < 0x80 ? memchr(list, (int)value, size) : NULL;
    return 1 + (found ? (uint32_t)(found - (const char *)list) : (uint32_t)size + value);
}

/* 0 for a character that the level passes over. */
static ALWAYS_INLINE uint32_t weight(uint32_t c, Level level)
{
    if (c - 0x300 < 0x70)
        return level == ACCENTS ? 1 + rank(accent_order, sizeof accent_order, c - 0x300) : 0;
    uint32_t folded = c < 0x80 ? c | (c - 'A' < 26 ? 0x20 : 0) : unicode_fold(c, FOLD_UNICODE);
    if (level != LETTERS)
        return 1 + (level == CASES && folded != c);
    return folded >= 'a' && folded <= 'z' ? sizeof ascii_order + folded
                                          : rank(ascii_order, sizeof ascii_order - 1, folded);
}

static ALWAYS_INLINE uint32_t next_weight(Chars text, uint32_t *index, Level level)
{
    uint32_t found = 0;
    while (!found && *index < text.length)
        found = weight(chars_next_code_point(text, index), level);
    return found;
}

int unicode_collate(Chars a, Chars b)
{
    uint32_t shared = 0;
    while (shared < MIN(a.length, b.length) && chars_at(a, shared) == chars_at(b, shared) &&
           !is_surrogate(chars_at(a, shared)))
        shared++;
    for (Level level = LETTERS; level <= CASES; level++) {
        for (uint32_t i = shared, j = shared; i < a.length || j < b.length;) {
            uint32_t x = next_weight(a, &i, level), y = next_weight(b, &j, level);
            if (x != y)
                return x < y ? -1 : 1;
        }
    }
    int order = chars_compare(a, b);
    return (order > 0) - (order < 0);
}
