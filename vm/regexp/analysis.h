/* analysis.h: which symbols can start each part of a pattern. Every answer errs toward more. */
#pragma once
#include "vm/regexp/program.h"
#include "vm/regexp/tree.h"

/* In the symbols that the rest of a match can start with, this says that the rest cannot fail. */
enum { SYMBOL_CERTAIN = SYMBOL_COUNT, SYMBOL_WORDS = SYMBOL_CERTAIN / 64 + 1 };

typedef struct Symbols {
    uint64_t words[SYMBOL_WORDS];
} Symbols;

struct Summary {
    Symbols first; /* what the term can consume first, going forward */
    Symbols pass;  /* what can be next when it consumes nothing */
};

/* What the analysis depends on, besides the pattern. */
typedef struct Alphabet {
    bool wide;
    bool by_code_point;
    Symbols any;     /* every symbol that can occur */
    Symbols certain; /* `any` and SYMBOL_CERTAIN */
} Alphabet;

Alphabet alphabet_of(bool wide, uint32_t flags);

/* Gives each term its summary. */
void regexp_analyze(Arena *arena, const Alphabet *alphabet, Term *root);

HighMembers high_members(const Alphabet *alphabet, const CodeSet *set);

/* As high_members, for a test that may take the halves of a pair one by one. */
HighMembers high_members_by_unit(const Alphabet *alphabet, const CodeSet *set);

/* The symbols that can stand for a unit that is not in a set term, or for the end. */
Symbols symbols_outside(const Alphabet *alphabet, const Term *set);

/* The innermost term that `term` starts with, whatever the subject. */
const Term *leading_term(const Term *term);

static inline bool symbols_has(const Symbols *set, uint32_t symbol)
{
    return set->words[symbol / 64] >> symbol % 64 & 1;
}

static inline void symbols_add(Symbols *set, uint32_t symbol)
{
    set->words[symbol / 64] |= UINT64_C(1) << symbol % 64;
}

static inline void symbols_remove(Symbols *set, uint32_t symbol)
{
    set->words[symbol / 64] &= ~(UINT64_C(1) << symbol % 64);
}

#define SYMBOLS_OPERATION(name, operator)                           \
    static inline void name(Symbols *set, const Symbols *other)     \
    {                                                               \
        for (int i = 0; i < SYMBOL_WORDS; i++)                      \
            set->words[i] = set->words[i] operator other->words[i]; \
    }

SYMBOLS_OPERATION(symbols_unite, |)
SYMBOLS_OPERATION(symbols_intersect, &)
SYMBOLS_OPERATION(symbols_subtract, &~)

static inline bool symbols_overlap(const Symbols *a, const Symbols *b)
{
    uint64_t shared = 0;
    for (int i = 0; i < SYMBOL_WORDS; i++)
        shared |= a->words[i] & b->words[i];
    return shared;
}

static inline bool symbols_within(const Symbols *set, const Symbols *superset)
{
    Symbols rest = *set;
    symbols_subtract(&rest, superset);
    return !symbols_overlap(&rest, &rest);
}

/* Calls the body with each symbol in the set, SYMBOL_CERTAIN included. */
#define FOR_EACH_SYMBOL(symbol, set)                                                  \
    for (uint32_t word_ = 0, symbol; word_ < SYMBOL_WORDS; word_++)                   \
        for (uint64_t bits_ = (set)->words[word_];                                    \
             bits_ && (symbol = word_ * 64 + (uint32_t)__builtin_ctzll(bits_), true); \
             bits_ &= bits_ - 1)

static inline bool term_may_be_empty(const Term *term)
{
    return symbols_overlap(&term->summary->pass, &term->summary->pass);
}

/* Turns what can follow a term into what it can start with. */
static inline void symbols_prepend(Symbols *follow, const Term *term)
{
    symbols_intersect(follow, &term->summary->pass);
    symbols_unite(follow, &term->summary->first);
}
