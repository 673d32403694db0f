/* date_parse.h: Date.parse. It reads the standard's format, and the informal ones that programs
 * expect from V8, such as "Mar 9, 2024 3:05 PM EST" and "2024/03/09 15:05". */
#pragma once
#include "vm/date/time_zone.h"

/* A time value, or NaN. `text` is terminated; its white space is plain spaces, and any byte past
 * ASCII counts as a letter. */
double date_parse(TimeZone *zone, const char *text);
