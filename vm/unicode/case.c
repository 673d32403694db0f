/* case.c: case mapping and case folding. */
#include "vm/unicode/folding.h"
#include "vm/unicode/sorted.h"
#include "vm/unicode/unicode.h"

/* `count` code points, `stride` apart, that each map to itself plus `delta`. */
typedef struct CaseRun {
    uint32_t first;
    uint32_t count : 10;
    uint32_t stride : 2;
    int32_t delta : 20;
} CaseRun;

typedef struct CaseExpansion {
    uint32_t from;
    uint16_t first, second, third; /* `third` may be 0 */
} CaseExpansion;

typedef struct CaseMap {
    const CaseRun *runs;
    size_t count;
} CaseMap;

#include "vm/unicode/case_tables.inc"

#define CASE_MAP(runs) ((CaseMap){ runs, COUNT_OF(runs) })

enum {
    CAPITAL_I_WITH_DOT = 0x130,
    LONG_S = 0x17F,
    COMBINING_DOT_ABOVE = 0x307,
    CAPITAL_SIGMA = 0x3A3,
    FINAL_SIGMA = 0x3C2,
    KELVIN_SIGN = 0x212A,
};

static uint32_t case_map_apply(CaseMap map, uint32_t c)
{
    size_t rank = sorted_rank(map.runs, map.count, sizeof *map.runs, c);
    if (!rank)
        return c;
    const CaseRun *run = &map.runs[rank - 1];
    uint32_t offset = c - run->first;
    bool inside = offset < (uint32_t)(run->count * run->stride) && !(offset & (run->stride - 1));
    return inside ? c + run->delta : c;
}

uint32_t unicode_to_upper(uint32_t c, uint32_t out[UNICODE_MAX_CASE_EXPANSION])
{
    size_t rank = SORTED_RANK(upper_expansions, c);
    if (!rank || upper_expansions[rank - 1].from != c) {
        out[0] = case_map_apply(CASE_MAP(upper_runs), c);
        return 1;
    }
    const CaseExpansion *expansion = &upper_expansions[rank - 1];
    out[0] = expansion->first;
    out[1] = expansion->second;
    out[2] = expansion->third;
    return expansion->third ? 3 : 2;
}

/* Whether the nearest character that is not case-ignorable, on one side of `index`, is cased. */
static bool has_cased_neighbour(Chars text, uint32_t index, bool forward)
{
    while (forward ? index < text.length : index > 0) {
        uint32_t c =
            forward ? chars_next_code_point(text, &index) : chars_previous_code_point(text, &index);
        if (!BOUNDARIES_CONTAIN(case_ignorable, c))
            return BOUNDARIES_CONTAIN(cased, c);
    }
    return false;
}

uint32_t unicode_to_lower(Chars text, uint32_t *index, uint32_t out[UNICODE_MAX_CASE_EXPANSION])
{
    uint32_t c = chars_next_code_point(text, index);
    bool ends_word = c == CAPITAL_SIGMA && has_cased_neighbour(text, *index - 1, false) &&
                     !has_cased_neighbour(text, *index, true);
    out[0] = ends_word ? FINAL_SIGMA : case_map_apply(CASE_MAP(lower_runs), c);
    out[1] = COMBINING_DOT_ABOVE;
    return c == CAPITAL_I_WITH_DOT ? 2 : 1;
}

static CaseMap folding_map(CaseFolding folding)
{
    return folding == FOLD_UNICODE ? CASE_MAP(fold_runs) : CASE_MAP(legacy_fold_runs);
}

uint32_t unicode_fold(uint32_t c, CaseFolding folding)
{
    return folding == FOLD_NONE ? c : case_map_apply(folding_map(folding), c);
}

static void add_if_has(Arena *arena, const CodeSet *set, uint32_t member, CodeSet *added,
                       uint32_t partner)
{
    if (code_set_overlaps(set, member, member))
        code_set_add_range(arena, added, partner, partner);
}

static void add_ascii_partners(Arena *arena, const CodeSet *set, CaseFolding folding,
                               CodeSet *added)
{
    VEC_FOR_EACH (range, &set->ranges) {
        for (uint32_t a = 'A'; a <= 'a'; a += 'a' - 'A') {
            uint32_t first = MAX(range->first, a), last = MIN(range->last, a + 25);
            if (first <= last)
                code_set_add_range(arena, added, first ^ 0x20, last ^ 0x20);
        }
    }
    for (uint32_t flip = 0; folding == FOLD_UNICODE && flip <= 0x20; flip += 0x20) {
        add_if_has(arena, set, 'S' ^ flip, added, LONG_S);
        add_if_has(arena, set, 'K' ^ flip, added, KELVIN_SIGN);
    }
}

/* Collects what the members fold to or, with `reverse`, what folds to them. */
static void add_partners(Arena *arena, const CodeSet *set, CaseMap map, bool reverse,
                         CodeSet *added)
{
    for (const CaseRun *run = map.runs; run < map.runs + map.count; run++) {
        uint32_t first = run->first + (reverse ? run->delta : 0);
        uint32_t last = first + (run->count - 1) * run->stride;
        if (!code_set_overlaps(set, first, last))
            continue;
        for (uint32_t c = first; c <= last; c += run->stride)
            add_if_has(arena, set, c, added, reverse ? c - run->delta : c + run->delta);
    }
}

void unicode_close_over_case(Arena *arena, CodeSet *set, CaseFolding folding)
{
    if (folding == FOLD_NONE || !set->ranges.count)
        return;
    bool ascii = VEC_LAST(&set->ranges).last < 0x80;
    for (int pass = 0; pass < (ascii ? 1 : 2); pass++) {
        CodeSet added = { 0 };
        if (ascii)
            add_ascii_partners(arena, set, folding, &added);
        else
            add_partners(arena, set, folding_map(folding), pass == 1, &added);
        code_set_add_all(arena, set, &added);
        code_set_normalize(set);
    }
}
