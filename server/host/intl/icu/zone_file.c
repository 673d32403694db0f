/* Dates reach far beyond a 32-bit time_t. */
#define _TIME_BITS 64

#include "server/host/intl/icu/zone_file.h"

#include <limits.h>
#include <stdio.h>
#include <time.h>

#include "vm/base/memory.h"

enum { MAX_FILE_SIZE = 1 << 16, HEADER_SIZE = 44, TYPE_SIZE = 6, HOUR = 3600, DAY = 24 * HOUR };

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* A day of each year and a local time on it, as TZ writes them: Mmonth.week.day, Jday or day. */
typedef struct YearlyChange {
    char form; /* 'M', 'J' or 0 */
    int month, week, day;
    int32_t time;
} YearlyChange;

/* What holds after the last transition. */
typedef struct Rule {
    bool exists, has_summer;
    int32_t standard_offset, summer_offset;
    YearlyChange start, end;
} Rule;

struct ZoneFile {
    size_t transition_count;
    const uint8_t *times, *type_indices, *types; /* into `bytes` */
    Rule rule;
    uint8_t bytes[]; /* the file, terminated */
};

static int64_t read_signed(const uint8_t *bytes, size_t size)
{
    uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return (int64_t)value;
}

static bool skip(const char **text, char wanted)
{
    bool is_there = **text == wanted;
    *text += is_there;
    return is_there;
}

static int parse_digits(const char **text)
{
    int number = 0;
    while (**text >= '0' && **text <= '9' && number < 1000)
        number = number * 10 + *(*text)++ - '0';
    return number;
}

/* [+-]h[:m[:s]] */
static int32_t parse_time(const char **text)
{
    bool is_negative = !skip(text, '+') && skip(text, '-');
    int32_t seconds = parse_digits(text) * HOUR;
    for (int32_t unit = 60; unit && skip(text, ':'); unit /= 60)
        seconds += parse_digits(text) * unit;
    return is_negative ? -seconds : seconds;
}

static bool skip_abbreviation(const char **text)
{
    size_t length = **text == '<' ? strcspn(*text, ">") : strspn(*text, LETTERS);
    *text += length;
    skip(text, '>');
    return length;
}

static bool parse_change(const char **text, YearlyChange *change)
{
    NEED_OR(skip(text, ','), false);
    change->form = skip(text, 'M') ? 'M' : skip(text, 'J') ? 'J' : 0;
    if (change->form == 'M') {
        change->month = parse_digits(text);
        NEED_OR(skip(text, '.'), false);
        change->week = parse_digits(text);
        NEED_OR(skip(text, '.'), false);
    }
    change->day = parse_digits(text);
    change->time = skip(text, '/') ? parse_time(text) : 2 * HOUR;
    return true;
}

/* The file's last line, such as CET-1CEST,M3.5.0,M10.5.0/3. Its offsets count westwards. */
static bool parse_rule(const char *text, Rule *rule)
{
    NEED_OR(skip(&text, '\n'), false);
    rule->exists = skip_abbreviation(&text);
    rule->standard_offset = -parse_time(&text);
    rule->has_summer = skip_abbreviation(&text);
    if (rule->has_summer) {
        rule->summer_offset = *text == ',' ? rule->standard_offset + HOUR : -parse_time(&text);
        NEED_OR(parse_change(&text, &rule->start) && parse_change(&text, &rule->end), false);
    }
    return *text == '\n';
}

typedef struct Block {
    size_t transition_count, type_count;
    const uint8_t *end;
} Block;

/* A header and the data that it counts. */
static bool measure_block(const uint8_t *header, const uint8_t *end, size_t time_size, Block *block)
{
    enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, TRANSITIONS, TYPES, LETTER_COUNT, COUNTS };
    NEED_OR(end - header >= HEADER_SIZE && !memcmp(header, "TZif", 4) && header[4] >= '2', false);
    uint64_t counts[COUNTS];
    for (size_t i = 0; i < COUNTS; i++)
        counts[i] = (uint32_t)read_signed(header + HEADER_SIZE - 4 * (COUNTS - i), 4);
    uint64_t size = HEADER_SIZE + counts[TRANSITIONS] * (time_size + 1) +
                    counts[TYPES] * TYPE_SIZE + counts[LETTER_COUNT] +
                    counts[LEAP_SECONDS] * (time_size + 4) + counts[STANDARD_FLAGS] +
                    counts[UT_FLAGS];
    NEED_OR(size <= (uint64_t)(end - header) && counts[TYPES], false);
    *block = (Block){ (size_t)counts[TRANSITIONS], (size_t)counts[TYPES], header + size };
    return true;
}

/* The first block has 32-bit times, for old readers. */
static bool parse(ZoneFile *zone, size_t size)
{
    const uint8_t *end = zone->bytes + size;
    Block old, block;
    NEED_OR(measure_block(zone->bytes, end, 4, &old) && measure_block(old.end, end, 8, &block),
            false);
    zone->transition_count = block.transition_count;
    zone->times = old.end + HEADER_SIZE;
    zone->type_indices = zone->times + 8 * block.transition_count;
    zone->types = zone->type_indices + block.transition_count;
    for (size_t i = 0; i < block.transition_count; i++)
        NEED_OR(zone->type_indices[i] < block.type_count, false);
    for (size_t i = 0; i < block.type_count; i++)
        NEED_OR(llabs(read_signed(zone->types + i * TYPE_SIZE, 4)) < DAY, false);
    return parse_rule((const char *)block.end, &zone->rule);
}

/* The folder's other files, such as localtime and right/UTC, do not start with a capital. */
static bool is_zone_name(const char *name)
{
    return *name >= 'A' && *name <= 'Z' && !name[strspn(name, LETTERS "0123456789_+-/")] &&
           !strstr(name, "//");
}

ZoneFile *zone_file_open(const char *name)
{
    const char *folder = secure_getenv("TZDIR");
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s",
                          folder && *folder ? folder : "/usr/share/zoneinfo", name);
    NEED_OR(is_zone_name(name) && length < PATH_MAX, NULL);
    FILE *file = NEED_OR(fopen(path, "rbe"), NULL);
    ZoneFile *zone = mem_alloc(sizeof(ZoneFile) + MAX_FILE_SIZE);
    size_t size = fread(zone->bytes, 1, MAX_FILE_SIZE - 1, file);
    fclose(file);
    zone = mem_resize(zone, sizeof(ZoneFile) + size + 1);
    zone->bytes[size] = 0;
    if (parse(zone, size))
        return zone;
    free(zone);
    return NULL;
}

/* In local seconds. `year` counts from 1900. */
static int64_t change_time(const YearlyChange *change, int year)
{
    struct tm date = { .tm_year = year, .tm_mday = 1 };
    if (change->form == 'M') {
        /* The fifth week is the last: the one before the next month. */
        bool is_last = change->week == 5;
        date.tm_mon = change->month - !is_last;
        int64_t first = timegm(&date);
        int days = (change->day - date.tm_wday + 7) % 7 + 7 * (is_last ? -1 : change->week - 1);
        return first + (int64_t)days * DAY + change->time;
    }
    enum { MARCH = 2, DAYS_BEFORE_MARCH = 59 }; /* a J day never counts February 29 */
    if (change->form == 'J' && change->day > DAYS_BEFORE_MARCH)
        date = (struct tm){ .tm_year = year,
                            .tm_mon = MARCH,
                            .tm_mday = change->day - DAYS_BEFORE_MARCH };
    else
        date.tm_mday = change->day + !change->form;
    return timegm(&date) + change->time;
}

static int32_t rule_offset(const Rule *rule, int64_t time)
{
    struct tm date;
    if (!rule->has_summer || !gmtime_r(&(time_t){ time + rule->standard_offset }, &date))
        return rule->standard_offset;
    int64_t start = change_time(&rule->start, date.tm_year) - rule->standard_offset;
    int64_t end = change_time(&rule->end, date.tm_year) - rule->summer_offset;
    bool is_summer = start <= end ? time >= start && time < end : time >= start || time < end;
    return is_summer ? rule->summer_offset : rule->standard_offset;
}

int32_t zone_file_offset(const ZoneFile *zone, int64_t time)
{
    size_t passed = 0;
    for (size_t limit = zone->transition_count; passed < limit;) {
        size_t middle = (passed + limit) / 2;
        if (read_signed(zone->times + 8 * middle, 8) <= time)
            passed = middle + 1;
        else
            limit = middle;
    }
    if (passed == zone->transition_count && zone->rule.exists)
        return rule_offset(&zone->rule, time);
    size_t type = passed ? zone->type_indices[passed - 1] : 0;
    return (int32_t)read_signed(zone->types + type * TYPE_SIZE, 4);
}

int32_t local_zone_offset(int64_t time)
{
    struct tm fields = { 0 };
    localtime_r(&(time_t){ time }, &fields);
    return (int32_t)fields.tm_gmtoff;
}
