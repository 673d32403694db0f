/* percent.h: the URL Standard's percent-encoding, of UTF-8 text. */
#pragma once
#include "server/host/web/span.h"

/* Which bytes are encoded. Every set has the controls and all that is not ASCII. */
typedef enum PercentSet {
    PERCENT_CONTROLS = 1,
    PERCENT_FRAGMENT = 2,
    PERCENT_QUERY = 4,
    PERCENT_SPECIAL_QUERY = 8,
    PERCENT_PATH = 16,
    PERCENT_USERINFO = 32,
    PERCENT_FORM = 64, /* application/x-www-form-urlencoded, where a space is a plus sign */
} PercentSet;

void percent_encode(Buffer *out, Span text, PercentSet set);

/* A percent sign without two hexadecimal digits stands for itself. */
void percent_decode(Buffer *out, Span text, bool plus_is_space);
