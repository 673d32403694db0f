/* display_names.c: the names of languages, regions, scripts, currencies, calendars and the fields
 * of dates. Each function takes a description and a code, and gives undefined if there is no name.
 * The description's words are a style, a `languageDisplay`, and "code" if a language's name may
 * have codes for the subtags that have no name. */
#include <stdio.h>

#include "server/host/intl/icu/cache.h"
#include "vm/base/memory.h"

typedef enum Style { STYLE_LONG, STYLE_SHORT, STYLE_NARROW } Style;

typedef struct Names {
    ULocaleDisplayNames *names;
    UDateTimePatternGenerator *generator; /* opened when a field is first named */
    LocaleId locale;
    Style style;
} Names;

static void *open_names(IcuCall *call, const Description *description)
{
    static const char *const styles[] = {
        [STYLE_LONG] = "long", [STYLE_SHORT] = "short", [STYLE_NARROW] = "narrow"
    };
    Names *self = MEM_NEW(Names);
    snprintf(self->locale.text, sizeof self->locale.text, "%s", description->locale);
    self->style = ICU_CHOICE(call, description->rest, styles);
    const char *display = next_word(description->rest);
    UDisplayContext contexts[] = {
        !strncmp(display, "dialect", 7) ? UDISPCTX_DIALECT_NAMES : UDISPCTX_STANDARD_NAMES,
        self->style == STYLE_LONG ? UDISPCTX_LENGTH_FULL : UDISPCTX_LENGTH_SHORT,
        *next_word(display) ? UDISPCTX_SUBSTITUTE : UDISPCTX_NO_SUBSTITUTE,
    };
    self->names =
        icu.uldn_openForContext(description->locale, contexts, COUNT_OF(contexts), &call->status);
    return self;
}

static void close_names(void *object)
{
    Names *self = object;
    icu.uldn_close(self->names);
    icu.udatpg_close(self->generator);
    free(self);
}

static const IcuKind names_kind = { open_names, close_names, 48 };

enum { LANGUAGE, REGION, SCRIPT, CALENDAR };

static int32_t write_subtag_name(IcuCall *call, const Names *self, const char *code, Output *out)
{
    UErrorCode *status = &call->status;
    switch (call->variant) {
    case LANGUAGE:
        return icu.uldn_localeDisplayName(self->names, icu_locale_id(call, code).text, out->units,
                                          out->capacity, status);
    case REGION:
        return icu.uldn_regionDisplayName(self->names, code, out->units, out->capacity, status);
    case SCRIPT:
        return icu.uldn_scriptDisplayName(self->names, code, out->units, out->capacity, status);
    default:
        return icu.uldn_keyValueDisplayName(self->names, "calendar",
                                            icu.uloc_toLegacyType("ca", code), out->units,
                                            out->capacity, status);
    }
}

static VitroValue subtag_name(IcuCall *call)
{
    const Names *self = NEED_OR(icu_cached(call, &names_kind, call->arguments[0]), NULL);
    const char *code = icu_name(call, call->arguments[1]);
    if (strlen(code) >= ULOC_FULLNAME_CAPACITY)
        return VITRO_UNDEFINED;
    Output out;
    ICU_WRITE(call, out, write_subtag_name(call, self, code, &out));
    VitroValue name = icu_output_string(call, &out);
    /* This is how ICU says that it has no name. */
    if (call->status == U_ILLEGAL_ARGUMENT_ERROR)
        call->status = U_ZERO_ERROR;
    return out.length ? name : VITRO_UNDEFINED;
}

static VitroValue currency_name(IcuCall *call)
{
    const Names *self = NEED_OR(icu_cached(call, &names_kind, call->arguments[0]), NULL);
    const UChar *code = NEED_OR(vitro_to_utf16(call->vm, call->arguments[1], NULL), NULL);
    int32_t length = 0;
    const UChar *name =
        icu.ucurr_getName(code, self->locale.text, UCURR_LONG_NAME, NULL, &length, &call->status);
    return name == code ? VITRO_UNDEFINED : vitro_string_utf16(call->vm, name, (size_t)length);
}

static VitroValue field_name(IcuCall *call)
{
    static const char *const fields[] = {
        [UDATPG_ERA_FIELD] = "era",
        [UDATPG_YEAR_FIELD] = "year",
        [UDATPG_QUARTER_FIELD] = "quarter",
        [UDATPG_MONTH_FIELD] = "month",
        [UDATPG_WEEK_OF_YEAR_FIELD] = "weekOfYear",
        [UDATPG_WEEKDAY_FIELD] = "weekday",
        [UDATPG_DAY_FIELD] = "day",
        [UDATPG_DAYPERIOD_FIELD] = "dayPeriod",
        [UDATPG_HOUR_FIELD] = "hour",
        [UDATPG_MINUTE_FIELD] = "minute",
        [UDATPG_SECOND_FIELD] = "second",
        [UDATPG_ZONE_FIELD] = "timeZoneName",
    };
    static const UDateTimePGDisplayWidth widths[] = { [STYLE_LONG] = UDATPG_WIDE,
                                                      [STYLE_SHORT] = UDATPG_ABBREVIATED,
                                                      [STYLE_NARROW] = UDATPG_NARROW };
    Names *self = NEED_OR(icu_cached(call, &names_kind, call->arguments[0]), NULL);
    if (!self->generator)
        self->generator = icu.udatpg_open(self->locale.text, &call->status);
    UDateTimePatternField field = ICU_CHOICE(call, icu_name(call, call->arguments[1]), fields);
    Output out;
    ICU_WRITE(call, out,
              icu.udatpg_getFieldDisplayName(self->generator, field, widths[self->style], out.units,
                                             out.capacity, &call->status));
    return icu_output_string(call, &out);
}

const IcuNative display_name_natives[] = {
    { "languageName", subtag_name, LANGUAGE },
    { "regionName", subtag_name, REGION },
    { "scriptName", subtag_name, SCRIPT },
    { "calendarName", subtag_name, CALENDAR },
    { "currencyName", currency_name, 0 },
    { "dateTimeFieldName", field_name, 0 },
    { 0 },
};
