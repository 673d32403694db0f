#include "vm/date/date_parse.h"

#include <math.h>

#include "vm/date/calendar.h"

#define TIME_PARTS 4
#define DATE_PARTS 3

typedef enum Meridiem { MERIDIEM_NONE, MERIDIEM_AM, MERIDIEM_PM } Meridiem;

/* What has been read so far. The order of the date's numbers is decided at the end. */
typedef struct DateReader {
    const char *at;
    bool is_standard;
    bool seen_number;
    int date[DATE_PARTS];
    int date_count;
    int named_month;      /* from 1; 0 if there is none */
    int time[TIME_PARTS]; /* hour, minute, second, millisecond */
    int time_count;
    Meridiem meridiem;
    int zone_sign; /* 0 for local time */
    int64_t zone_minutes;
    bool zone_minutes_follow;
} DateReader;

static const struct {
    char name[4];
    int hours_west;
} zone_names[] = {
    { "z", 0 },   { "ut", 0 },  { "utc", 0 }, { "gmt", 0 }, { "edt", 4 }, { "est", 5 },
    { "cdt", 5 }, { "cst", 6 }, { "mdt", 6 }, { "mst", 7 }, { "pdt", 7 }, { "pst", 8 },
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return (uint8_t)character >= 'A';
}

static bool is_sign(char character)
{
    return character == '+' || character == '-';
}

static bool at_lone_letter(const DateReader *reader, char lower_case)
{
    return (*reader->at | 0x20) == lower_case && !is_letter(reader->at[1]);
}

static bool accept(DateReader *reader, char character)
{
    bool found = *reader->at == character;
    reader->at += found;
    return found;
}

static int digit_count(const char *text)
{
    int count = 0;
    while (is_digit(text[count]))
        count++;
    return count;
}

/* Keeps the first nine significant digits. */
static int read_number(DateReader *reader)
{
    int value = 0;
    for (; is_digit(*reader->at); reader->at++) {
        if (value < 100000000)
            value = value * 10 + (*reader->at - '0');
    }
    return value;
}

static bool read_milliseconds(DateReader *reader)
{
    int count = digit_count(reader->at), value = 0;
    for (int i = 0; i < 3; i++)
        value = value * 10 + (i < count ? reader->at[i] - '0' : 0);
    reader->at += count;
    if (reader->time_count < TIME_PARTS)
        reader->time[reader->time_count] = value;
    reader->time_count = TIME_PARTS;
    return count > 0;
}

/* Reads a number of exactly two digits in the range, or nothing. */
static bool read_pair(DateReader *reader, int lowest, int highest, int *result)
{
    if (digit_count(reader->at) != 2)
        return false;
    int value = (reader->at[0] - '0') * 10 + (reader->at[1] - '0');
    if (value < lowest || value > highest)
        return false;
    reader->at += 2;
    *result = value;
    return true;
}

static void set_zone(DateReader *reader, bool west, int64_t minutes)
{
    reader->zone_sign = west ? -1 : 1;
    reader->zone_minutes = minutes;
    reader->zone_minutes_follow = false;
}

static bool read_standard_zone(DateReader *reader)
{
    if (at_lone_letter(reader, 'z')) {
        reader->at++;
        set_zone(reader, false, 0);
        return true;
    }
    if (!is_sign(*reader->at))
        return true;
    bool west = *reader->at++ == '-';
    int hours, minutes;
    if (digit_count(reader->at) == 4) {
        int both = read_number(reader);
        hours = both / 100;
        minutes = both % 100;
    } else if (!read_pair(reader, 0, 99, &hours) || !accept(reader, ':') ||
               !read_pair(reader, 0, 99, &minutes)) {
        return false;
    }
    set_zone(reader, west, hours * 60 + minutes);
    return hours < 24 && minutes < 60;
}

/* What follows the T, to the end of the text. */
static bool read_standard_time(DateReader *reader)
{
    int *time = reader->time;
    if (!read_pair(reader, 0, 24, &time[0]) || !accept(reader, ':') ||
        !read_pair(reader, 0, 59, &time[1]))
        return false;
    reader->time_count = 3;
    if (accept(reader, ':')) {
        if (!read_pair(reader, 0, 59, &time[2]) ||
            (accept(reader, '.') && !read_milliseconds(reader)))
            return false;
    }
    return read_standard_zone(reader) && !*reader->at;
}

/* Reads as much as fits YYYY-MM-DD; the informal reader goes on from there. False for text that
 * is invalid in either. */
static bool read_standard(DateReader *reader)
{
    bool extended = is_sign(*reader->at), negative = *reader->at == '-';
    if (digit_count(reader->at + extended) != (extended ? 6 : 4))
        return true;
    reader->at += extended;
    int year = read_number(reader);
    if (negative && year == 0)
        return false;
    reader->date[reader->date_count++] = negative ? -year : year;
    while (reader->date_count < DATE_PARTS && accept(reader, '-')) {
        if (!read_pair(reader, 1, reader->date_count == 1 ? 12 : 31,
                       &reader->date[reader->date_count]))
            return true;
        reader->date_count++;
    }
    if (at_lone_letter(reader, 't')) {
        reader->at++;
        reader->is_standard = true;
        return read_standard_time(reader);
    }
    if (!*reader->at) {
        reader->is_standard = true;
        set_zone(reader, false, 0);
    }
    return true;
}

static bool add_time_part(DateReader *reader, int value)
{
    if (reader->time_count == TIME_PARTS)
        return false;
    reader->time[reader->time_count++] = value;
    return true;
}

static bool continues_time(const DateReader *reader, int value)
{
    static const int limits[TIME_PARTS + 1] = { 0, 60, 60, 1000, 0 };
    return value < limits[reader->time_count];
}

/* The punctuation after a number says whether it belongs to the time, the zone or the date. */
static bool read_informal_number(DateReader *reader)
{
    int value = read_number(reader);
    reader->seen_number = true;
    if (accept(reader, ':')) {
        if (accept(reader, ':'))
            return reader->time_count == 0 && add_time_part(reader, value) &&
                   add_time_part(reader, 0);
        accept(reader, '.');
        return add_time_part(reader, value);
    }
    if (accept(reader, '.') && continues_time(reader, value))
        return add_time_part(reader, value) && read_milliseconds(reader);
    if (reader->zone_minutes_follow && value < 60) {
        reader->zone_minutes += value;
        reader->zone_minutes_follow = false;
        return true;
    }
    if (continues_time(reader, value)) {
        add_time_part(reader, value);
        reader->time_count = TIME_PARTS;
        return !*reader->at || *reader->at == ' ' || is_sign(*reader->at) ||
               at_lone_letter(reader, 'z');
    }
    if (reader->date_count == DATE_PARTS)
        return false;
    reader->date[reader->date_count++] = value;
    accept(reader, '-');
    return true;
}

static bool word_is(const char *word, size_t length, const char *name)
{
    if (length != strlen(name))
        return false;
    for (size_t i = 0; i < length; i++) {
        if ((word[i] | 0x20) != (name[i] | 0x20))
            return false;
    }
    return true;
}

/* Unknown words, such as a weekday, may only come before the first number. */
static bool read_word(DateReader *reader)
{
    const char *word = reader->at;
    while (is_letter(*reader->at))
        reader->at++;
    size_t length = (size_t)(reader->at - word);

    for (int month = 0; month < 12; month++) {
        if (word_is(word, MIN(length, 3), month_names[month])) {
            reader->named_month = month + 1;
            accept(reader, '-');
            return true;
        }
    }
    if (!reader->seen_number)
        return !is_digit(*reader->at);
    if (word_is(word, length, "am") || word_is(word, length, "pm")) {
        reader->meridiem = (*word | 0x20) == 'a' ? MERIDIEM_AM : MERIDIEM_PM;
        return reader->time_count > 0;
    }
    for (size_t i = 0; i < COUNT_OF(zone_names); i++) {
        if (word_is(word, length, zone_names[i].name)) {
            set_zone(reader, true, zone_names[i].hours_west * 60);
            return true;
        }
    }
    return false;
}

/* +H, +HH, +HMM, +HHMM or +H:MM. */
static bool read_informal_offset(DateReader *reader)
{
    bool west = *reader->at++ == '-';
    int digits = digit_count(reader->at);
    int64_t value = read_number(reader);
    bool colon = *reader->at == ':';
    set_zone(reader, west, colon || digits <= 2 ? value * 60 : value / 100 * 60 + value % 100);
    reader->zone_minutes_follow = colon;
    reader->seen_number = true;
    return colon || (digits >= 1 && digits <= 4);
}

static void skip_comment(DateReader *reader)
{
    int depth = 0;
    do {
        depth += (*reader->at == '(') - (*reader->at == ')');
        reader->at++;
    } while (depth && *reader->at);
}

static bool read_informal_item(DateReader *reader)
{
    char first = *reader->at;
    if (is_digit(first))
        return read_informal_number(reader);
    if (is_letter(first))
        return read_word(reader);
    bool zone_is_utc = reader->zone_sign && !reader->zone_minutes && !reader->zone_minutes_follow;
    if (is_sign(first) && (reader->time_count || zone_is_utc))
        return read_informal_offset(reader);
    if (first == '(')
        skip_comment(reader);
    else
        reader->at++;
    return !(reader->seen_number && (is_sign(first) || first == ')'));
}

static bool is_day(int value)
{
    return value >= 1 && value <= 31;
}

/* The year comes first if it cannot be a day, and otherwise last. Missing numbers are 1. */
static bool resolve_date(const DateReader *reader, double *fields)
{
    const int *date = reader->date;
    bool year_first = reader->is_standard || !is_day(date[0]);
    int year, month, day;
    if (reader->named_month) {
        year = date[year_first ? 0 : 1];
        month = reader->named_month;
        day = date[year_first ? 1 : 0];
    } else {
        year = date[year_first ? 0 : 2];
        month = date[year_first ? 1 : 0];
        day = date[year_first ? 2 : 1];
    }
    if (!reader->is_standard && year >= 0 && year < 100)
        year += year < 50 ? 2000 : 1900;
    fields[DATE_YEAR] = year;
    fields[DATE_MONTH] = month - 1;
    fields[DATE_DAY] = day;
    return reader->date_count > 0 && month >= 1 && month <= 12 && is_day(day);
}

static bool resolve_time(const DateReader *reader, double *fields)
{
    const int *time = reader->time;
    for (int i = 0; i < TIME_PARTS; i++)
        fields[DATE_HOUR + i] = time[i];
    if (reader->meridiem != MERIDIEM_NONE) {
        if (time[0] > 12)
            return false;
        fields[DATE_HOUR] = time[0] % 12 + (reader->meridiem == MERIDIEM_PM ? 12 : 0);
    }
    if (time[0] == 24)
        return !time[1] && !time[2] && !time[3];
    return time[0] < 24 && time[1] < 60 && time[2] < 60 && time[3] < 1000;
}

double date_parse(TimeZone *zone, const char *text)
{
    DateReader reader = { .at = text, .date = { 1, 1, 1 } };
    bool valid = read_standard(&reader);
    reader.seen_number = reader.date_count > 0;
    while (valid && *reader.at)
        valid = read_informal_item(&reader);

    double fields[DATE_INPUT_FIELD_COUNT];
    if (!valid || !resolve_date(&reader, fields) || !resolve_time(&reader, fields))
        return NAN;
    double time = calendar_join(fields);
    if (reader.zone_sign == 0)
        return time_zone_to_utc(zone, time);
    return time_clip(time - (double)(reader.zone_sign * reader.zone_minutes * MS_PER_MINUTE));
}
