/* replacement.h: builds the result of `replace` and `replaceAll`, one match at a time. */
#pragma once
#include "vm/core/objects/string_builder.h"

typedef struct Replacement {
    StringBuilder out;
    String *subject;
    Value replacer;  /* a function, or a flat string */
    bool is_literal; /* a string with no dollar sign */
    uint32_t copied; /* the subject up to here is dealt with */
} Replacement;

/* One match, as `values`: its text, each capture as a string or undefined, and room for three more.
 * A replacer that is a string reads `bounds` instead, where they are given. */
typedef struct Match {
    uint32_t start, end;
    uint32_t count; /* the text and the captures */
    Value *values;
    const int32_t *bounds;
    Value groups;
} Match;

enum { MATCH_EXTRA_VALUES = 3 };

/* Converts a replacer that is not callable to a string. */
bool replacement_init(Replacement *replacement, Vm *vm, String *subject, Value replacer);

/* A match that starts inside an earlier one is evaluated but left out. */
bool replacement_add(Replacement *replacement, const Match *match);
Value replacement_finish(Replacement *replacement);

/* Both of those, for a single match. Long parts of the subject are shared and not copied. */
Value replacement_of_one(Replacement *replacement, const Match *match);
