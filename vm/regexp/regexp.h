/* regexp.h: checks, compiles and runs regular expressions. Independent of the VM.
 * Error texts are static, and complete "Invalid regular expression: /PATTERN/FLAGS: ". */
#pragma once
#include "vm/base/chars.h"

/* In the order of the `flags` property. */
#define REGEXP_FLAG_LETTERS "dgimsuvy"

typedef enum RegExpFlag {
    REGEXP_HAS_INDICES = 1 << 0,
    REGEXP_GLOBAL = 1 << 1,
    REGEXP_IGNORE_CASE = 1 << 2,
    REGEXP_MULTILINE = 1 << 3,
    REGEXP_DOT_ALL = 1 << 4,
    REGEXP_UNICODE = 1 << 5,
    REGEXP_UNICODE_SETS = 1 << 6,
    REGEXP_STICKY = 1 << 7,
    REGEXP_EITHER_UNICODE = REGEXP_UNICODE | REGEXP_UNICODE_SETS,
} RegExpFlag;

/* False for an unknown or repeated letter, and for `u` with `v`. */
bool regexp_parse_flags(Chars text, uint32_t *flags);

/* NULL if the pattern is valid, else what is wrong with it. */
const char *regexp_check_syntax(Chars pattern, uint32_t flags);
