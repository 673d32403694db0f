#include "server/host/intl/icu/time_zones.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "server/host/intl/icu/cache.h"
#include "server/host/intl/icu/zone_file.h"
#include "vm/base/memory.h"

/* Well before the earliest time value. */
#define BEGINNING_OF_TIME (-1e16)

struct Clock {
    UCalendar *named;
    UCalendar *fixed; /* in a zone that is `fixed_offset` alone; made when first needed */
    int32_t fixed_offset;
    ZoneFile *file; /* NULL if the system lacks the zone */
    bool is_local;
};

static void *open_clock(IcuCall *call, const Description *description)
{
    Clock *clock = MEM_NEW(Clock);
    clock->is_local = *next_word(description->rest);
    const char *name = clock->is_local ? next_word(description->rest) : description->rest;
    int32_t length = (int32_t)strlen(name);
    const UChar *units = description->rest_text.units + description->rest_text.length - length;
    clock->file = clock->is_local ? NULL : zone_file_open(name);
    clock->named = icu.ucal_open(units, length, description->locale, UCAL_DEFAULT, &call->status);
    /* Date knows no Julian calendar. This fails for calendars that are not Gregorian. */
    if (U_SUCCESS(call->status))
        icu.ucal_setGregorianChange(clock->named, BEGINNING_OF_TIME, &(UErrorCode){ U_ZERO_ERROR });
    return clock;
}

static void close_clock(void *object)
{
    Clock *clock = object;
    icu.ucal_close(clock->named);
    icu.ucal_close(clock->fixed);
    free(clock->file);
    free(clock);
}

static const IcuKind clock_kind = { open_clock, close_clock, 8 };

Clock *clock_of(IcuCall *call, VitroValue description)
{
    return icu_cached(call, &clock_kind, description);
}

/* Sets the named calendar to the time, and tells whether it has the right offset, in seconds. */
static bool try_named(IcuCall *call, Clock *clock, double time, int32_t *offset)
{
    icu.ucal_setMillis(clock->named, time, &call->status);
    int32_t known = (icu.ucal_get(clock->named, UCAL_ZONE_OFFSET, &call->status) +
                     icu.ucal_get(clock->named, UCAL_DST_OFFSET, &call->status)) /
                    1000;
    int64_t seconds = (int64_t)floor(time / 1000);
    *offset = clock->is_local ? local_zone_offset(seconds)
              : clock->file   ? zone_file_offset(clock->file, seconds)
                              : known;
    return *offset == known;
}

static UCalendar *fixed_at(IcuCall *call, Clock *clock, double time, int32_t offset)
{
    if (!clock->fixed || clock->fixed_offset != offset) {
        char name[32];
        UChar units[sizeof name];
        int size = abs(offset);
        int length = snprintf(name, sizeof name, "GMT%c%02d:%02d:%02d", offset < 0 ? '-' : '+',
                              size / 3600, size / 60 % 60, size % 60);
        for (int i = 0; i < length; i++)
            units[i] = (UChar)name[i];
        if (!clock->fixed)
            clock->fixed = icu.ucal_clone(clock->named, &call->status);
        icu.ucal_setTimeZone(clock->fixed, units, length, &call->status);
        clock->fixed_offset = U_SUCCESS(call->status) ? offset : INT32_MAX;
    }
    icu.ucal_setMillis(clock->fixed, time, &call->status);
    return clock->fixed;
}

UCalendar *clock_at(IcuCall *call, Clock *clock, double time)
{
    int32_t offset;
    return try_named(call, clock, time, &offset) ? clock->named
                                                 : fixed_at(call, clock, time, offset);
}

void clock_range(IcuCall *call, Clock *clock, const double times[2], bool names_zone,
                 UCalendar *calendars[2])
{
    int32_t start_offset, end_offset;
    bool knows_start = try_named(call, clock, times[0], &start_offset);
    bool knows_end = try_named(call, clock, times[1], &end_offset);
    double shift = names_zone ? 0 : 1000.0 * (end_offset - start_offset);
    calendars[1] = knows_start && knows_end ? clock->named
                                            : fixed_at(call, clock, times[1] + shift, start_offset);
    calendars[0] = icu.ucal_clone(calendars[1], &call->status);
    icu.ucal_setMillis(calendars[0], times[0], &call->status);
}

static bool system_has_zone(const char *name)
{
    ZoneFile *file = zone_file_open(name);
    free(file);
    return file;
}

/* Besides IANA's names ICU has Java's, such as BST for Bangladesh. CLDR has no short name for
 * those, and ICU then answers with the name itself, if it could be one. */
static bool is_known_to_cldr(const char *name)
{
    const char *short_name = icu.uloc_toUnicodeLocaleType("tz", name);
    return short_name && short_name != name && strcmp(short_name, "unk") != 0;
}

/* (name): the identifier that differs from it only in case, or undefined. */
static VitroValue find_time_zone(IcuCall *call)
{
    const char *wanted = icu_name(call, call->arguments[0]), *name;
    UEnumeration *all = icu.ucal_openTimeZones(&call->status);
    do
        name = icu.uenum_next(all, NULL, &call->status);
    while (name && strcasecmp(name, wanted) != 0);
    bool exists = (name && is_known_to_cldr(name)) || system_has_zone(name ? name : wanted);
    VitroValue found = exists ? vitro_string(call->vm, name ? name : wanted) : VITRO_UNDEFINED;
    icu.uenum_close(all);
    return found;
}

/* What TZ or /etc/localtime calls the process's zone, which may be no identifier. ICU is not left
 * to read TZ: for a value that it does not understand, it goes on to /etc/localtime. */
static VitroValue local_time_zone(IcuCall *call)
{
    static const char folder[] = "/zoneinfo/";
    const char *name = getenv("TZ");
    name = name && *name == ':' ? name + 1 : name;
    if (name && strcmp(name, "/etc/localtime") != 0) {
        const char *path = strstr(name, folder);
        return vitro_string(call->vm, path ? path + strlen(folder) : name);
    }
    Output out;
    ICU_WRITE(call, out, icu.ucal_getHostTimeZone(out.units, out.capacity, &call->status));
    return icu_output_string(call, &out);
}

/* (time): in seconds. */
static VitroValue local_offset(IcuCall *call)
{
    return vitro_number(call->vm,
                        local_zone_offset(vitro_to_int64(call->vm, call->arguments[0]) / 1000));
}

static const char *if_place_or_offset(const char *name)
{
    bool is_other = !strncmp(name, "Etc/", 4) && !strpbrk(name, "+-");
    return strchr(name, '/') && !is_other && is_known_to_cldr(name) ? name : NULL;
}

/* (region or undefined): the primary identifiers, less UTC. */
static VitroValue time_zones(IcuCall *call)
{
    VitroValue region = call->arguments[0];
    UEnumeration *names = icu.ucal_openTimeZoneIDEnumeration(
        UCAL_ZONE_TYPE_CANONICAL, region == VITRO_UNDEFINED ? NULL : icu_name(call, region), NULL,
        &call->status);
    return icu_names(call, names, if_place_or_offset);
}

const IcuNative time_zone_natives[] = {
    { "findTimeZone", find_time_zone, 0 },
    { "localTimeZone", local_time_zone, 0 },
    { "localOffset", local_offset, 0 },
    { "timeZones", time_zones, 0 },
    { 0 },
};
