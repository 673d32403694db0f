/* analysis.h: which cues can start each part of a pattern. Every answer errs toward more. */
#pragma once
#include "vm/regexp/program.h"
#include "vm/regexp/tree.h"

/* In the cues that the rest of a match can start with, this says that the rest cannot fail. */
enum { CUE_CERTAIN = CUE_COUNT, CUE_WORDS = CUE_CERTAIN / 64 + 1 };

typedef struct Cues {
    uint64_t words[CUE_WORDS];
} Cues;

struct Summary {
    Cues first; /* what the term can consume first, going forward */
    Cues pass;  /* what can be next when it consumes nothing */
};

/* What the analysis depends on, besides the pattern. */
typedef struct Alphabet {
    bool wide;
    bool by_code_point;
    Cues any;     /* every cue that can occur */
    Cues certain; /* `any` and CUE_CERTAIN */
} Alphabet;

Alphabet alphabet_of(bool wide, uint32_t flags);

/* Gives each term its summary. */
void regexp_analyze(Arena *arena, const Alphabet *alphabet, Term *root);

HighMembers high_members(const Alphabet *alphabet, const CodeSet *set);

/* As high_members, for a test that may take the halves of a pair one by one. */
HighMembers high_members_by_unit(const Alphabet *alphabet, const CodeSet *set);

/* The cues that can stand for a unit that is not in a set term, or for the end. */
Cues cues_outside(const Alphabet *alphabet, const Term *set);

/* The innermost term that `term` starts with, whatever the subject. */
const Term *leading_term(const Term *term);

static inline bool cues_has(const Cues *set, uint32_t cue)
{
    return set->words[cue / 64] >> cue % 64 & 1;
}

static inline void cues_add(Cues *set, uint32_t cue)
{
    set->words[cue / 64] |= UINT64_C(1) << cue % 64;
}

static inline void cues_remove(Cues *set, uint32_t cue)
{
    set->words[cue / 64] &= ~(UINT64_C(1) << cue % 64);
}

#define CUES_OPERATION(name, operator)                              \
    static inline void name(Cues *set, const Cues *other)           \
    {                                                               \
        for (int i = 0; i < CUE_WORDS; i++)                         \
            set->words[i] = set->words[i] operator other->words[i]; \
    }

CUES_OPERATION(cues_unite, |)
CUES_OPERATION(cues_intersect, &)
CUES_OPERATION(cues_subtract, &~)

static inline bool cues_overlap(const Cues *a, const Cues *b)
{
    uint64_t shared = 0;
    for (int i = 0; i < CUE_WORDS; i++)
        shared |= a->words[i] & b->words[i];
    return shared;
}

static inline bool cues_within(const Cues *set, const Cues *superset)
{
    Cues rest = *set;
    cues_subtract(&rest, superset);
    return !cues_overlap(&rest, &rest);
}

/* Calls the body with each cue in the set, CUE_CERTAIN included. */
#define FOR_EACH_CUE(cue, set)                                                     \
    for (uint32_t word_ = 0, cue; word_ < CUE_WORDS; word_++)                      \
        for (uint64_t bits_ = (set)->words[word_];                                 \
             bits_ && (cue = word_ * 64 + (uint32_t)__builtin_ctzll(bits_), true); \
             bits_ &= bits_ - 1)

static inline bool term_may_be_empty(const Term *term)
{
    return cues_overlap(&term->summary->pass, &term->summary->pass);
}

/* Turns what can follow a term into what it can start with. */
static inline void cues_prepend(Cues *follow, const Term *term)
{
    cues_intersect(follow, &term->summary->pass);
    cues_unite(follow, &term->summary->first);
}
