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

static NOINLINE UCollationResult ask_collator(IcuCall *call, Collator *self)
{
    if (++self->slow_comparisons == COMPARISONS_BEFORE_RANKS)
        primary_ranks_learn(&self->ranks, self->collator, &call->status);
    TextRoom left_room, right_room;
    Text left = icu_text(call, call->arguments[1], left_room);
    Text right = icu_text(call, call->arguments[2], right_room);
    return icu.ucol_strcoll(self->collator, left.units, left.length, right.units, right.length);
}

/* (description, left, right) */
static VitroValue compare(IcuCall *call)
{
    Collator *self = NEED_OR(icu_cached(call, &collator_kind, call->arguments[0]), NULL);
    VitroChars left, right;
    NEED_OR(vitro_chars(call->vm, call->arguments[1], &left) &&
                vitro_chars(call->vm, call->arguments[2], &right),
            NULL);
    UCollationResult order;
    if (!primary_ranks_compare(&self->ranks, &left, &right, &order))
        order = ask_collator(call, self);
    return vitro_number(call->vm, order);
}

const IcuNative compare_native = { "compare", compare, 0 };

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

const IcuNative collation_natives[] = {
    { "compare", compare, 0 },
    { "collatorSettings", collator_settings, 0 },
    { "toLowerCase", change_case, TO_LOWER },
    { "toUpperCase", change_case, TO_UPPER },
    { 0 },
};
