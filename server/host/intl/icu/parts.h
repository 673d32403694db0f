/* parts.h: turns ICU's fields, which nest, into the flat list of formatToParts. */
#pragma once
#include "server/host/intl/icu/call.h"
#include "vm/base/vec.h"

/* Which end of a range some text belongs to. */
typedef enum Side { SIDE_SHARED, SIDE_START, SIDE_END } Side;

typedef struct Span {
    int32_t category, field, start, end;
} Span;

typedef struct Parts {
    VEC(Span) spans;
    UFieldCategory category;      /* of the spans that are parts; the rest of the text is literal */
    UFieldCategory side_category; /* in a range, of the spans that mark its ends */
    const char *(*type_of)(const struct Parts *parts, int32_t field, Side side);
    double numbers[2]; /* that were formatted, at the start and the end, for `type_of` */
    bool is_measure;   /* likewise: a percent sign is then a unit */
    VitroValue unit;   /* unless NULL, is added to each part but the literals */
} Parts;

/* Appends the value's spans. */
void parts_add_spans(IcuCall *call, Parts *parts, const UFormattedValue *value);

/* An array of { type, value }, in a range with `source` too. Frees the spans. */
VitroValue parts_finish(IcuCall *call, Parts *parts, Text text);

Text formatted_text(IcuCall *call, const UFormattedValue *value);

/* The value's text or its parts, as the call's variant asks. */
VitroValue formatted_result(IcuCall *call, const UFormattedValue *value, Parts *parts);

/* The `type_of` for UFIELD_CATEGORY_NUMBER. */
const char *number_part_type(const Parts *parts, int32_t field, Side side);
