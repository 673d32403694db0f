/* zone_file.h: reads a zone's offsets from the system's time zone database (RFC 8536), as the C
 * library does for the one zone that it can be asked about. */
#pragma once
#include "vm/base/base.h"

typedef struct ZoneFile ZoneFile;

/* NULL if there is no such zone, or its file is damaged. Any name is safe. Release it with free. */
ZoneFile *zone_file_open(const char *name);

/* Seconds to add to UTC at so many seconds since 1970. */
int32_t zone_file_offset(const ZoneFile *zone, int64_t time);

/* The same in the process's own zone, which is that of Date. */
int32_t local_zone_offset(int64_t time);
