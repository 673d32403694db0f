#include "vm/regexp/analysis.h"

Alphabet alphabet_of(bool wide, uint32_t flags)
{
    Alphabet alphabet = { .wide = wide, .by_code_point = wide && flags & REGEXP_EITHER_UNICODE };
    memset(alphabet.any.words, 0xFF, CUE_END / 8);
    cues_add(&alphabet.any, CUE_END);
    if (wide)
        cues_add(&alphabet.any, CUE_HIGH);
    alphabet.certain = alphabet.any;
    cues_add(&alphabet.certain, CUE_CERTAIN);
    return alphabet;
}

static bool set_covers(const CodeSet *set, uint32_t first, uint32_t last)
{
    VEC_FOR_EACH (range, &set->ranges) {
        if (range->last >= first)
            return range->first <= first && range->last >= last;
    }
    return false;
}

static HighMembers high_units(const Alphabet *alphabet, const CodeSet *set)
{
    if (!alphabet->wide || !code_set_overlaps(set, 0x100, 0xFFFF))
        return HIGH_NONE;
    return set_covers(set, 0x100, 0xFFFF) ? HIGH_ALL : HIGH_UNITS;
}

HighMembers high_members(const Alphabet *alphabet, const CodeSet *set)
{
    if (alphabet->by_code_point &&
        (code_set_overlaps(set, 0xD800, 0xDFFF) || code_set_overlaps(set, 0x10000, MAX_CODE_POINT)))
        return HIGH_POINTS;
    return high_units(alphabet, set);
}

HighMembers high_members_by_unit(const Alphabet *alphabet, const CodeSet *set)
{
    if (set_covers(set, 0xD800, 0xDFFF) && set_covers(set, 0x10000, MAX_CODE_POINT))
        return high_units(alphabet, set);
    return high_members(alphabet, set);
}

Cues cues_outside(const Alphabet *alphabet, const Term *set)
{
    Cues outside = alphabet->any;
    cues_subtract(&outside, &set->summary->first);
    if (alphabet->wide && high_members_by_unit(alphabet, &set->set) != HIGH_ALL)
        cues_add(&outside, CUE_HIGH);
    return outside;
}

const Term *leading_term(const Term *term)
{
    for (;;) {
        if (term->kind == TERM_CAPTURE)
            term = term->body;
        else if (term->kind == TERM_SEQUENCE && term->items.count)
            term = term->items.items[0];
        else
            return term;
    }
}

static void add_set_cues(const Alphabet *alphabet, const CodeSet *set, Cues *cues)
{
    VEC_FOR_EACH (range, &set->ranges) {
        uint32_t last = MIN(range->last, 0xFF);
        for (uint32_t c = range->first; c <= last; c = (c | 63) + 1)
            cues->words[c / 64] |= UINT64_MAX >> (63 - (MIN(last, c | 63) - c)) << c % 64;
    }
    if (high_members(alphabet, set) != HIGH_NONE)
        cues_add(cues, CUE_HIGH);
}

static NOINLINE void summarize_look(const Alphabet *alphabet, const Term *term, Summary *summary)
{
    summary->pass = alphabet->any;
    if (term->behind)
        return;
    if (!term->negated) {
        cues_prepend(&summary->pass, term->body);
    } else if (term->body->kind == TERM_SET) {
        summary->pass = cues_outside(alphabet, term->body);
    }
}

static void summarize_list(const Alphabet *alphabet, const Term *term, Summary *summary)
{
    if (term->kind == TERM_SEQUENCE)
        summary->pass = alphabet->certain;
    for (uint32_t i = term->items.count; i--;) {
        const Term *item = term->items.items[i];
        if (term->kind == TERM_SEQUENCE) {
            cues_prepend(&summary->first, item);
            cues_intersect(&summary->pass, &item->summary->pass);
        } else {
            cues_unite(&summary->first, &item->summary->first);
            cues_unite(&summary->pass, &item->summary->pass);
        }
    }
}

void regexp_analyze(Arena *arena, const Alphabet *alphabet, Term *term)
{
    Summary *summary = ARENA_NEW(arena, Summary);
    term->summary = summary;
    if (term->body)
        regexp_analyze(arena, alphabet, term->body);
    switch (term->kind) {
    case TERM_TEXT:
        cues_add(&summary->first, *term->text.items > 0xFF ? CUE_HIGH : *term->text.items);
        return cues_intersect(&summary->first, &alphabet->any);
    case TERM_SET:
        return add_set_cues(alphabet, &term->set, &summary->first);
    case TERM_SEQUENCE:
    case TERM_CHOICE:
        VEC_FOR_EACH (item, &term->items)
            regexp_analyze(arena, alphabet, *item);
        return summarize_list(alphabet, term, summary);
    case TERM_CAPTURE:
    case TERM_REPEAT:
        *summary = *term->body->summary;
        if (term->kind == TERM_REPEAT && !term->min)
            summary->pass = alphabet->certain;
        return;
    case TERM_LOOK:
        return summarize_look(alphabet, term, summary);
    case TERM_BACKREFERENCE:
        summary->first = alphabet->any;
        /* fall through */
    case TERM_BOUNDARY:
        summary->pass = alphabet->any;
    }
}
