/* time_zone.h: the system's time zone, as the C library reads it from TZ or /etc/localtime.
 * Offsets are cached, so a change of zone is not seen by a TimeZone already in use. */
#pragma once
#include "vm/base/base.h"

typedef struct ZoneSpan ZoneSpan;

/* A zeroed TimeZone is ready. */
typedef struct TimeZone {
    ZoneSpan *spans;
} TimeZone;

void time_zone_free(TimeZone *zone);

/* Milliseconds to add to a valid time value to get local time. */
int32_t time_zone_offset(TimeZone *zone, int64_t time);

/* The clipped time value of a local time, which may be any double. One that is skipped or
 * repeated is read with the offset from before the change. */
double time_zone_to_utc(TimeZone *zone, double local);

/* An abbreviation such as "CEST", owned by the C library. */
const char *time_zone_name(int64_t time);
