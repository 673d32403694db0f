/* pattern.h: a client's regular expression, run with no script and no heap cells. */
#pragma once
#include "protocol/dispatch.h"
#include "vm/regexp/regexp.h"

typedef struct Pattern {
    uint16_t *units;
    uint32_t length;
    uint32_t flags;
    RegExpProgram *programs[2]; /* by the subject's width; made on first use */
} Pattern;

/* Fails the request if `text` is not a regular expression. */
bool pattern_init(CdpRequest *request, Pattern *pattern, const char *text, uint32_t flags);
void pattern_free(Pattern *pattern);

/* A match that takes seconds is given up, and counts as none. */
bool pattern_test(Pattern *pattern, Chars subject);
