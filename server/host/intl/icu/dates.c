/* dates.c: patterns for dates and times, and formatting by them. A formatter knows no time zone:
 * each call names a clock, so one formatter serves all zones. */
#include "server/host/intl/icu/cache.h"
#include "server/host/intl/icu/parts.h"
#include "server/host/intl/icu/time_zones.h"

static void *open_generator(IcuCall *call, const Description *description)
{
    return icu.udatpg_open(description->locale, &call->status);
}

static void close_generator(void *generator)
{
    icu.udatpg_close(generator);
}

static const IcuKind generator_kind = { open_generator, close_generator, 48 };

/* The description has "=" and a pattern, or else the words of a date style and a time style. */
static void *open_formatter(IcuCall *call, const Description *description)
{
    static const char *const styles[] = { [1 + UDAT_NONE] = "none",
                                          [1 + UDAT_FULL] = "full",
                                          [1 + UDAT_LONG] = "long",
                                          [1 + UDAT_MEDIUM] = "medium",
                                          [1 + UDAT_SHORT] = "short" };
    Text text = description->rest_text;
    if (*description->rest == '=')
        return icu.udat_open(UDAT_PATTERN, UDAT_PATTERN, description->locale, u"UTC", -1,
                             text.units + 1, text.length - 1, &call->status);
    UDateFormatStyle date = ICU_CHOICE(call, description->rest, styles) - 1;
    UDateFormatStyle time = ICU_CHOICE(call, next_word(description->rest), styles) - 1;
    return icu.udat_open(time, date, description->locale, u"UTC", -1, NULL, 0, &call->status);
}

static void close_formatter(void *formatter)
{
    icu.udat_close(formatter);
}

static const IcuKind formatter_kind = { open_formatter, close_formatter, 100 };

/* The description has a skeleton. */
static void *open_range_formatter(IcuCall *call, const Description *description)
{
    Text skeleton = description->rest_text;
    return icu.udtitvfmt_open(description->locale, skeleton.units, skeleton.length, u"UTC", -1,
                              &call->status);
}

static void close_range_formatter(void *formatter)
{
    icu.udtitvfmt_close(formatter);
}

static const IcuKind range_formatter_kind = { open_range_formatter, close_range_formatter, 128 };

/* (tag, skeleton) */
static VitroValue best_pattern(IcuCall *call)
{
    UDateTimePatternGenerator *generator =
        NEED_OR(icu_cached(call, &generator_kind, call->arguments[0]), NULL);
    Text skeleton = icu_text(call, call->arguments[1], NULL);
    Output out;
    ICU_WRITE(call, out,
              icu.udatpg_getBestPatternWithOptions(generator, skeleton.units, skeleton.length,
                                                   UDATPG_MATCH_HOUR_FIELD_LENGTH, out.units,
                                                   out.capacity, &call->status));
    return icu_output_string(call, &out);
}

/* (description) */
static VitroValue pattern_of(IcuCall *call)
{
    UDateFormat *formatter = NEED_OR(icu_cached(call, &formatter_kind, call->arguments[0]), NULL);
    Output out;
    ICU_WRITE(call, out,
              icu.udat_toPattern(formatter, false, out.units, out.capacity, &call->status));
    return icu_output_string(call, &out);
}

/* (pattern) */
static VitroValue skeleton_of(IcuCall *call)
{
    Text pattern = icu_text(call, call->arguments[0], NULL);
    Output out;
    ICU_WRITE(call, out,
              icu.udatpg_getSkeleton(NULL, pattern.units, pattern.length, out.units, out.capacity,
                                     &call->status));
    return icu_output_string(call, &out);
}

static const char *date_part_type(const Parts *parts, int32_t field, Side side)
{
    /* ICU does not publish a name for the field of the pattern letter r. */
    enum { RELATED_YEAR_FIELD = UDAT_TIMEZONE_ISO_LOCAL_FIELD + 1 };
    static const char *const types[] = {
        [UDAT_ERA_FIELD] = "era",
        [UDAT_YEAR_FIELD] = "year",
        [UDAT_YEAR_WOY_FIELD] = "year",
        [UDAT_EXTENDED_YEAR_FIELD] = "year",
        [UDAT_YEAR_NAME_FIELD] = "yearName",
        [RELATED_YEAR_FIELD] = "relatedYear",
        [UDAT_MONTH_FIELD] = "month",
        [UDAT_STANDALONE_MONTH_FIELD] = "month",
        [UDAT_DATE_FIELD] = "day",
        [UDAT_DAY_OF_WEEK_FIELD] = "weekday",
        [UDAT_DOW_LOCAL_FIELD] = "weekday",
        [UDAT_STANDALONE_DAY_FIELD] = "weekday",
        [UDAT_AM_PM_FIELD] = "dayPeriod",
        [UDAT_AM_PM_MIDNIGHT_NOON_FIELD] = "dayPeriod",
        [UDAT_FLEXIBLE_DAY_PERIOD_FIELD] = "dayPeriod",
        [UDAT_HOUR0_FIELD] = "hour",
        [UDAT_HOUR1_FIELD] = "hour",
        [UDAT_HOUR_OF_DAY0_FIELD] = "hour",
        [UDAT_HOUR_OF_DAY1_FIELD] = "hour",
        [UDAT_MINUTE_FIELD] = "minute",
        [UDAT_SECOND_FIELD] = "second",
        [UDAT_FRACTIONAL_SECOND_FIELD] = "fractionalSecond",
        [UDAT_TIMEZONE_FIELD] = "timeZoneName",
        [UDAT_TIMEZONE_GENERIC_FIELD] = "timeZoneName",
        [UDAT_TIMEZONE_LOCALIZED_GMT_OFFSET_FIELD] = "timeZoneName",
    };
    return (size_t)field < COUNT_OF(types) && types[field] ? types[field] : "unknown";
}

/* Frees the output. CLDR puts a narrow space before AM and PM, but so many programs parse a time's
 * text that browsers and Node write a plain one. */
static VitroValue finish(IcuCall *call, Output *out, Parts *parts)
{
    for (int32_t i = 0; i < out->length && U_SUCCESS(call->status); i++) {
        if (out->units[i] == u'\u202F')
            out->units[i] = ' ';
    }
    if (call->variant == AS_STRING) {
        VEC_FREE(&parts->spans);
        return icu_output_string(call, out);
    }
    parts->category = UFIELD_CATEGORY_DATE;
    parts->type_of = date_part_type;
    VitroValue array = parts_finish(call, parts, (Text){ out->units, out->length });
    icu_output_free(out);
    return array;
}

static VitroValue format_one(IcuCall *call, Parts *parts)
{
    UErrorCode *status = &call->status;
    UDateFormat *formatter = icu_cached(call, &formatter_kind, call->arguments[0]);
    Clock *clock = NEED_OR(clock_of(call, call->arguments[1]), NULL);
    UCalendar *calendar = clock_at(call, clock, vitro_to_number(call->vm, call->arguments[2]));
    Output out;
    if (call->variant == AS_STRING) {
        ICU_WRITE(
            call, out,
            icu.udat_formatCalendar(formatter, calendar, out.units, out.capacity, NULL, status));
        return finish(call, &out, parts);
    }
    UFieldPositionIterator *fields = icu.ufieldpositer_open(status);
    ICU_WRITE(call, out,
              icu.udat_formatCalendarForFields(formatter, calendar, out.units, out.capacity, fields,
                                               status));
    Span span = { .category = UFIELD_CATEGORY_DATE };
    while (U_SUCCESS(*status) &&
           (span.field = icu.ufieldpositer_next(fields, &span.start, &span.end)) >= 0)
        VEC_PUSH(&parts->spans, span);
    icu.ufieldpositer_close(fields);
    return finish(call, &out, parts);
}

/* (description, clock, time) */
static VitroValue format_date(IcuCall *call)
{
    return format_one(call, &(Parts){ 0 });
}

static int32_t copy_text(IcuCall *call, Text text, Output *out)
{
    if (text.length > out->capacity)
        call->status = U_BUFFER_OVERFLOW_ERROR;
    else
        memcpy(out->units, text.units, (size_t)text.length * sizeof(UChar));
    return text.length;
}

static bool has_sides(const Parts *parts)
{
    VEC_FOR_EACH (span, &parts->spans) {
        if (span->category == (int32_t)parts->side_category)
            return true;
    }
    return false;
}

/* (description, clock, start, end, the range formatter's description, namesZone) */
static VitroValue format_date_range(IcuCall *call)
{
    const VitroValue *arguments = call->arguments;
    UDateIntervalFormat *formatter = icu_cached(call, &range_formatter_kind, arguments[4]);
    Clock *clock = NEED_OR(clock_of(call, arguments[1]), NULL);
    double times[] = { vitro_to_number(call->vm, arguments[2]),
                       vitro_to_number(call->vm, arguments[3]) };
    UCalendar *calendars[2];
    clock_range(call, clock, times, vitro_to_bool(arguments[5]), calendars);
    UFormattedDateInterval *range = icu.udtitvfmt_openResult(&call->status);
    icu.udtitvfmt_formatCalendarToResult(formatter, calendars[0], calendars[1], range,
                                         &call->status);
    icu.ucal_close(calendars[0]);

    const UFormattedValue *value = icu.udtitvfmt_resultAsValue(range, &call->status);
    Parts parts = { .side_category = UFIELD_CATEGORY_DATE_INTERVAL_SPAN };
    parts_add_spans(call, &parts, value);
    VitroValue result;
    if (has_sides(&parts)) {
        Output out;
        ICU_WRITE(call, out, copy_text(call, formatted_text(call, value), &out));
        result = finish(call, &out, &parts);
    } else {
        /* Ends that look alike are written as one date, by the pattern for one. */
        VEC_FREE(&parts.spans);
        result = format_one(call, &parts);
    }
    icu.udtitvfmt_closeResult(range);
    return result;
}

const IcuNative date_natives[] = {
    { "bestPattern", best_pattern, 0 },
    { "patternOf", pattern_of, 0 },
    { "skeletonOf", skeleton_of, 0 },
    { "formatDate", format_date, AS_STRING },
    { "formatDateToParts", format_date, AS_PARTS },
    { "formatDateRange", format_date_range, AS_STRING },
    { "formatDateRangeToParts", format_date_range, AS_PARTS },
    { 0 },
};
