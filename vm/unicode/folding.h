/* folding.h: which characters a case-insensitive regular expression treats as the same. */
#pragma once
#include "vm/unicode/code_set.h"

typedef enum CaseFolding {
    FOLD_NONE,
    FOLD_LEGACY,  /* without the u or v flag: by upper case, and never into ASCII */
    FOLD_UNICODE, /* simple case folding */
} CaseFolding;

/* The standard's Canonicalize. */
uint32_t unicode_fold(uint32_t c, CaseFolding folding);

/* Adds to a normalized set each code point that folds like one of its members. */
void unicode_close_over_case(Arena *arena, CodeSet *set, CaseFolding folding);
