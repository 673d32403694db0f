/* date_format.h: time values as text. */
#pragma once
#include "vm/date/time_zone.h"

#define DATE_TEXT_SIZE 96

typedef enum DateFormat {
    DATE_FORMAT_ISO,         /* 2024-03-09T14:05:00.000Z */
    DATE_FORMAT_UTC,         /* Sat, 09 Mar 2024 14:05:00 GMT */
    DATE_FORMAT_FULL,        /* the next two, joined by a space */
    DATE_FORMAT_DATE,        /* Sat Mar 09 2024 */
    DATE_FORMAT_TIME,        /* 15:05:00 GMT+0100 (CET) */
    DATE_FORMAT_LOCALE_FULL, /* the next two, joined by a comma */
    DATE_FORMAT_LOCALE_DATE, /* 3/9/2024 */
    DATE_FORMAT_LOCALE_TIME, /* 3:05:00 PM */
} DateFormat;

/* Terminates `out` and returns the length. NaN is "Invalid Date". The first two formats do not
 * use `zone`. */
size_t date_format(TimeZone *zone, double time, DateFormat format, char *out);
