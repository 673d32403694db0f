/* collation.c: the order and the case of strings.
 * A description is a tag alone: its keywords hold a collator's options. */
#include "server/host/intl/icu/cache.h"
#include "server/host/intl/icu/primary_ranks.h"
#include "vm/base/memory.h"

/* By then the ranks would have paid for their learning. */
enum { COMPARISONS_BEFORE_RANKS = 20000 };

typedef struct Collator {
    UCollator *collator;
    uint64_t slow_comparisons;
    PrimaryRanks ranks;
} Collator;

static void *open_collator(IcuCall *call, const Description *description)
{
    Collator *self = MEM_NEW(Collator);
    self->collator = icu.ucol_open(description->locale, &call->status);
    /* The standard wants all canonically equivalent strings equal. */
    icu.ucol_setAttribute(self->collator, UCOL_NORMALIZATION_MODE, UCOL_ON, &call->status);
    return self;
}

static void close_collator(void *object)
{
    Collator *self = object;
    icu.ucol_close(self->collator);
    free(self);
}

static const IcuKind collator_kind = { open_collator, close_collator, 4 };

/* The same, but looked for by localeCompare's own argument: the empty string if it has none. */
static const IcuKind quick_collator_kind = { open_collator, close_collator, 4 };

/* NULL if there is no memory. The caller frees what is neither the room nor the string's own. */
static const UChar *as_utf16(const VitroChars *chars, TextRoom room)
{
    if (chars->is_wide)
        return chars->units;
    size_t size = chars->length * sizeof(UChar);
    UChar *units = size <= sizeof(TextRoom) ? room : NEED_OR(malloc(size), NULL);
    widen(units, chars->units, chars->length);
    return units;
}

static void free_utf16(const UChar *units, const VitroChars *chars, const TextRoom room)
{
    if (units != room && !chars->is_wide)
        free((void *)units);
}

static NOINLINE bool ask_collator(Collator *self, const VitroChars *left, const VitroChars *right,
                                  int *order)
{
    if (++self->slow_comparisons == COMPARISONS_BEFORE_RANKS)
        primary_ranks_learn(&self->ranks, self->collator);
    TextRoom left_room, right_room;
    const UChar *left_units = as_utf16(left, left_room), *right_units = as_utf16(right, right_room);
    bool has_memory = left_units && right_units;
    if (has_memory)
        *order = icu.ucol_strcoll(self->collator, left_units, (int32_t)left->length, right_units,
                                  (int32_t)right->length);
    free_utf16(left_units, left, left_room);
    free_utf16(right_units, right, right_room);
    return has_memory;
}

static bool compare_chars(Collator *self, const VitroChars *left, const VitroChars *right,
                          int *order)
{
    return primary_ranks_compare(&self->ranks, left, right, order) ||
           ask_collator(self, left, right, order);
}

/* (description, left, right) */
static VitroValue compare(IcuCall *call)
{
    Collator *self = NEED_OR(icu_cached(call, &collator_kind, call->arguments[0]), NULL);
    VitroChars left, right;
    int order = 0;
    if (!vitro_chars(call->vm, call->arguments[1], &left) ||
        !vitro_chars(call->vm, call->arguments[2], &right) ||
        !compare_chars(self, &left, &right, &order))
        call->status = U_MEMORY_ALLOCATION_ERROR;
    return vitro_number(call->vm, order);
}

/* (locale, description) */
static VitroValue compare_quickly_in(IcuCall *call)
{
    icu_cached_as(call, &quick_collator_kind, call->arguments[0], call->arguments[1]);
    return VITRO_UNDEFINED;
}

bool icu_quick_compare(void *cache, const VitroChars *locale, const VitroChars *left,
                       const VitroChars *right, int *order)
{
    static const VitroChars none = { .units = "" };
    NEED_OR(!locale || locale->length, false);
    Collator *self = icu_cache_find(cache, &quick_collator_kind, locale ? locale : &none);
    return self && compare_chars(self, left, right, order);
}

/* (description): [caseFirst, ignorePunctuation] */
static VitroValue collator_settings(IcuCall *call)
{
    Collator *self = NEED_OR(icu_cached(call, &collator_kind, call->arguments[0]), NULL);
    UColAttributeValue first =
        icu.ucol_getAttribute(self->collator, UCOL_CASE_FIRST, &call->status);
    UColAttributeValue alternate =
        icu.ucol_getAttribute(self->collator, UCOL_ALTERNATE_HANDLING, &call->status);
    const char *name = first == UCOL_OFF ? "false" : first == UCOL_UPPER_FIRST ? "upper" : "lower";
    VitroValue settings[] = { vitro_string(call->vm, name), vitro_bool(alternate == UCOL_SHIFTED) };
    return vitro_array(call->vm, COUNT_OF(settings), settings);
}

enum { TO_LOWER, TO_UPPER };

/* (language, string) */
static VitroValue change_case(IcuCall *call)
{
    __typeof__(u_strToLower) *change =
        call->variant == TO_LOWER ? icu.u_strToLower : icu.u_strToUpper;
    const char *language = icu_name(call, call->arguments[0]);
    TextRoom room;
    Text text = icu_text(call, call->arguments[1], room);
    Output out;
    ICU_WRITE(call, out,
              change(out.units, out.capacity, text.units, text.length, language, &call->status));
    return icu_output_string(call, &out);
}

static bool changes_alike(IcuCall *call, __typeof__(u_strToLower) *change, const char *language)
{
    /* The alphabets that have case, as far as Armenian; no unit becomes more than three. */
    enum { UNITS = 0x590, CAPACITY = 3 * UNITS };
    UChar sample[UNITS], own[CAPACITY], usual[CAPACITY];
    for (size_t i = 0; i < UNITS; i++)
        sample[i] = (UChar)i;
    int32_t length = change(own, CAPACITY, sample, UNITS, language, &call->status);
    return change(usual, CAPACITY, sample, UNITS, "", &call->status) == length &&
           !memcmp(own, usual, (size_t)length * sizeof(UChar));
}

/* (language): does it change case by rules of its own, as Turkish does? */
static VitroValue has_own_casing(IcuCall *call)
{
    const char *language = icu_name(call, call->arguments[0]);
    return vitro_bool(!changes_alike(call, icu.u_strToLower, language) ||
                      !changes_alike(call, icu.u_strToUpper, language));
}

const IcuNative collation_natives[] = {
    { "compare", compare, 0 },
    { "compareQuicklyIn", compare_quickly_in, 0 },
    { "collatorSettings", collator_settings, 0 },
    { "hasOwnCasing", has_own_casing, 0 },
    { "toLowerCase", change_case, TO_LOWER },
    { "toUpperCase", change_case, TO_UPPER },
    { 0 },
};
