/* unicode.h: the Unicode 17 character classes, case mappings and normalization that JavaScript
 * needs. Independent of the VM. */
#pragma once
#include "vm/base/chars.h"
#include "vm/base/overseer.h"

/* The properties ID_Start and ID_Continue themselves: `$`, and `_` at the start, are not in them.
 */
bool unicode_is_id_start(uint32_t c);
bool unicode_is_id_continue(uint32_t c);

/* The grammar's IdentifierStartChar and IdentifierPartChar. */
static inline bool unicode_is_identifier_start(uint32_t c)
{
    return c < 0x80 ? (c | 0x20) - 'a' < 26 || c == '$' || c == '_' : unicode_is_id_start(c);
}

static inline bool unicode_is_identifier_part(uint32_t c)
{
    return c < 0x80 ? c - '0' < 10 || unicode_is_identifier_start(c) : unicode_is_id_continue(c);
}

static inline bool unicode_is_line_terminator(uint32_t c)
{
    return c == '\n' || c == '\r' || (c | 1) == 0x2029;
}

/* The grammar's WhiteSpace, which leaves out line terminators. */
static inline bool unicode_is_white_space(uint32_t c)
{
    if (c < 0x1680)
        return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0xA0;
    return c == 0x1680 || c - 0x2000 <= 0xA || c == 0x202F || c == 0x205F || c == 0x3000 ||
           c == 0xFEFF;
}

/* Either of the two: what `trim` removes and `\s` matches. */
static inline bool unicode_is_space(uint32_t c)
{
    return unicode_is_white_space(c) || unicode_is_line_terminator(c);
}

enum { UNICODE_MAX_CASE_EXPANSION = 3 };

/* Full case mappings. Each returns the number of code points written. Lower case depends on the
 * surroundings, so it takes the text, and steps `*index` over the code point that it maps. */
uint32_t unicode_to_upper(uint32_t c, uint32_t out[UNICODE_MAX_CASE_EXPANSION]);
uint32_t unicode_to_lower(Chars text, uint32_t *index, uint32_t out[UNICODE_MAX_CASE_EXPANSION]);

typedef enum NormalForm { NORMAL_NFC, NORMAL_NFD, NORMAL_NFKC, NORMAL_NFKD } NormalForm;

/* The code points of the normalized text, for the caller to free, or NULL if memory ran out or
 * the overseer refused. */
uint32_t *unicode_normalize(Chars text, NormalForm form, const Overseer *overseer, size_t *count);

/* Orders two texts in NFD as a dictionary does: by letters, then accents, then case. -1, 0 or 1. */
int unicode_collate(Chars a, Chars b);
