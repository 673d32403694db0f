/* reader.h: the state and the parts of the pattern parser.
 * The first error moves the reader to the end, so that every loop stops without checking. */
#pragma once
#include "vm/regexp/tree.h"

enum { PATTERN_END = MAX_CODE_POINT + 1 };

typedef struct OpenChoice OpenChoice;

typedef struct Reader {
    Arena *arena;
    Pattern *pattern;
    Chars source;
    uint32_t index;
    uint32_t flags; /* as the enclosing modifiers leave them */
    bool unicode;
    bool syntax_only; /* sets need not get their members */
    bool has_names;
    uint32_t total_groups; /* in the whole pattern, with group 0 */
    uint32_t depth, max_depth;
    uint32_t size; /* terms and set members so far */
    uint32_t steps;
    const Overseer *overseer;
    const OpenChoice *choice;
    VEC(Term *) named_references;
    const char *error;
} Reader;

static inline uint32_t reader_peek_at(const Reader *r, uint32_t offset)
{
    return offset < r->source.length - r->index ? chars_at(r->source, r->index + offset)
                                                : PATTERN_END;
}

static inline uint32_t reader_peek(const Reader *r)
{
    return reader_peek_at(r, 0);
}

static inline bool reader_eat(Reader *r, uint32_t c)
{
    bool found = reader_peek(r) == c;
    r->index += found;
    return found;
}

/* The next character: a code point under u or v, else a code unit. */
static inline uint32_t reader_next(Reader *r)
{
    if (r->index == r->source.length)
        return PATTERN_END;
    return r->unicode ? chars_next_code_point(r->source, &r->index)
                      : chars_at(r->source, r->index++);
}

static inline void reader_fail(Reader *r, const char *error)
{
    if (!r->error)
        r->error = error;
    r->index = r->source.length;
}

static inline CaseFolding reader_folding(const Reader *r)
{
    if (!(r->flags & REGEXP_IGNORE_CASE) || r->syntax_only)
        return FOLD_NONE;
    return r->unicode ? FOLD_UNICODE : FOLD_LEGACY;
}

static inline bool is_one_of(uint32_t c, const char *ascii)
{
    return c && c < 0x80 && strchr(ascii, (int)c);
}

/* Both count against the limits of a pattern. An entry is undone by `r->depth--`. */
void reader_charge(Reader *r, uint32_t size);
void reader_enter(Reader *r);

/* Each of these starts after the backslash or bracket that announces it. */
uint32_t read_character_escape(Reader *r, bool in_class);
Chars read_group_name(Reader *r);
void read_class(Reader *r, CodeSet *set);

/* Reads `\d`, `\p{...}` or the like into an empty set, or returns false and reads nothing. */
bool read_class_escape(Reader *r, CodeSet *set, bool in_class);

/* Gives an empty set the members of `\d`, `\s`, `\w` or their capitals, or of `.` without s. */
void add_standard_class(Reader *r, CodeSet *set, uint32_t letter);
