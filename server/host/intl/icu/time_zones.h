/* time_zones.h: calendars that show the right time.
 * Systems update their own time zone database several times a year, and ICU's copy only with ICU.
 * So offsets come from the system's, which also makes them agree with Date's, and ICU gives the
 * zone's name only at times for which it has the same offset. */
#pragma once
#include "server/host/intl/icu/call.h"

/* A description is a tag and a zone: an identifier, GMT+05:30, or either after "local ", which
 * takes the offsets from the process's own zone. */
typedef struct Clock Clock;

Clock *clock_of(IcuCall *call, VitroValue description);

/* The clock's own calendar, set to a time value. */
UCalendar *clock_at(IcuCall *call, Clock *clock, double time);

/* Sets two calendars to a range. ICU needs them in one zone, which may have to be a fixed offset:
 * then `names_zone` tells whether the end must be true to that offset, or to the clock on the wall.
 * The caller closes the first. */
void clock_range(IcuCall *call, Clock *clock, const double times[2], bool names_zone,
                 UCalendar *calendars[2]);
