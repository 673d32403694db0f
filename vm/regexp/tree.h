/* tree.h: a parsed pattern. The flags i, m and s are already worked into it: sets are closed over
 * case, and `^` and `$` are negative lookarounds of a set. */
#pragma once
#include "vm/regexp/program.h"

typedef enum TermKind {
    TERM_TEXT,
    TERM_SET,
    TERM_SEQUENCE,
    TERM_CHOICE,
    TERM_CAPTURE,
    TERM_REPEAT,
    TERM_LOOK,
    TERM_BOUNDARY,
    TERM_BACKREFERENCE,
} TermKind;

typedef struct Term Term;
typedef struct Summary Summary;

struct Term {
    TermKind kind;
    bool negated; /* look, boundary */
    bool behind;  /* look */
    bool greedy;  /* repeat */
    Term *body;   /* capture, repeat, look; for a boundary, the set of word characters */
    union {
        VEC(uint16_t) text;
        CodeSet set; /* without strings */
        VEC(Term *) items;
        uint32_t group;
        struct {
            uint32_t min, max;
        };
        struct {
            uint32_t group; /* 0 if it is by name */
            Chars name;
            CaseFolding folding;
        } reference;
    };
    const Summary *summary; /* from analysis.h */
};

typedef struct Pattern {
    Term *root;
    uint32_t term_count;
    uint32_t group_count; /* with group 0 */
    VEC(RegExpGroupName) names;
    bool has_backreferences;
} Pattern;

extern const char regexp_too_large[];

/* Parsing and compiling ask the overseer once in so many steps. */
enum { REGEXP_STEPS_PER_CHECK = 128 };

/* NULL, or what is wrong with the source. */
const char *regexp_parse(Arena *arena, Chars source, uint32_t flags, size_t stack,
                         const Overseer *overseer, Pattern *pattern);

static inline bool regexp_names_equal(Chars a, Chars b)
{
    return a.length == b.length && !memcmp(a.data, b.data, a.length * sizeof(uint16_t));
}
