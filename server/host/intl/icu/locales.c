/* locales.c: which locales there are, what each prefers, and the data that tags are made from. */
#include "server/host/intl/icu/call.h"

static VitroValue tag_of(IcuCall *call, const char *id)
{
    LocaleId tag = { "" };
    icu.uloc_toLanguageTag(id, tag.text, sizeof tag.text - 1, true, &call->status);
    return vitro_string(call->vm, tag.text);
}

static LocaleId locale_argument(IcuCall *call)
{
    return icu_locale_id(call, icu_name(call, call->arguments[0]));
}

static bool is_available(IcuCall *call, const char *id)
{
    UEnumeration *all =
        icu.uloc_openAvailableByType(ULOC_AVAILABLE_WITH_LEGACY_ALIASES, &call->status);
    const char *name;
    do
        name = icu.uenum_next(all, NULL, &call->status);
    while (name && strcmp(name, id) != 0);
    icu.uenum_close(all);
    return name;
}

/* The environment's locale, or the nearest that ICU has data for. */
static LocaleId environment_locale(IcuCall *call)
{
    LocaleId id = { "" };
    icu.uloc_getBaseName(icu.uloc_getDefault(), id.text, sizeof id.text - 1, &call->status);
    /* ICU's name for the C locale: its numbers are not grouped, and it sorts by ASCII. */
    bool is_c_locale = !strcmp(id.text, "en_US_POSIX");
    for (char *end = id.text + strlen(id.text); end && !is_c_locale; end = strrchr(id.text, '_')) {
        *end = 0;
        if (is_available(call, id.text))
            return id;
    }
    return (LocaleId){ "en_US" };
}

static VitroValue default_locale(IcuCall *call)
{
    return tag_of(call, environment_locale(call).text);
}

/* (tag without extensions) */
static VitroValue has_locale(IcuCall *call)
{
    return vitro_bool(is_available(call, locale_argument(call).text));
}

enum { MAXIMIZE, MINIMIZE };

/* (tag without variants or extensions) */
static VitroValue likely_subtags(IcuCall *call)
{
    LocaleId id = locale_argument(call), result = { "" };
    (call->variant == MAXIMIZE ? icu.uloc_addLikelySubtags : icu.uloc_minimizeSubtags)(
        *id.text ? id.text : "und", result.text, sizeof result.text - 1, &call->status);
    return tag_of(call, result.text);
}

/* (key, value): the canonical form of a keyword's value, if ICU knows one. */
static VitroValue keyword_value(IcuCall *call)
{
    const char *value = icu.uloc_toUnicodeLocaleType(icu_name(call, call->arguments[0]),
                                                     icu_name(call, call->arguments[1]));
    return value ? vitro_string(call->vm, value) : call->arguments[1];
}

static VitroValue resource_value(IcuCall *call, const UResourceBundle *resource)
{
    int32_t length = 0;
    if (icu.ures_getType(resource) == URES_STRING) {
        const UChar *units = icu.ures_getString(resource, &length, &call->status);
        return vitro_string_utf16(call->vm, units, (size_t)length);
    }
    VitroValue array = vitro_array(call->vm, 0, NULL);
    for (int32_t i = 0; i < icu.ures_getSize(resource); i++) {
        const UChar *units =
            NEED_OR(icu.ures_getStringByIndex(resource, i, &length, &call->status), NULL);
        vitro_append(call->vm, array, vitro_string_utf16(call->vm, units, (size_t)length));
    }
    return array;
}

/* The string or the array of strings at a path of keys, or undefined. Closes the bundle. */
static VitroValue read_resource(IcuCall *call, UResourceBundle *resource, VitroValue path)
{
    for (size_t i = 0, count = vitro_length(call->vm, path); i < count; i++) {
        const char *key = icu_name(call, vitro_get_index(call->vm, path, i));
        UResourceBundle *inner = icu.ures_getByKey(resource, key, NULL, &call->status);
        icu.ures_close(resource);
        resource = inner;
    }
    VitroValue value = U_SUCCESS(call->status) ? resource_value(call, resource) : VITRO_UNDEFINED;
    icu.ures_close(resource);
    if (call->status == U_MISSING_RESOURCE_ERROR)
        call->status = U_ZERO_ERROR;
    return value;
}

/* (bundle, path): CLDR's data for which ICU's C API has no function, such as aliases. */
static VitroValue supplemental_data(IcuCall *call)
{
    const char *name = icu_name(call, call->arguments[0]);
    return read_resource(call, icu.ures_openDirect(NULL, name, &call->status), call->arguments[1]);
}

/* (tag, path): the same for a locale's units. */
static VitroValue unit_data(IcuCall *call)
{
    LocaleId id = locale_argument(call);
    return read_resource(call, icu.ures_open("ICUDATA-unit", id.text, &call->status),
                         call->arguments[1]);
}

static const char *calendar_name(const char *name)
{
    return icu.uloc_toUnicodeLocaleType("ca", name);
}

static const char *collation_name(const char *name)
{
    bool is_usage = !strcmp(name, "standard") || !strcmp(name, "search");
    return is_usage ? NULL : icu.uloc_toUnicodeLocaleType("co", name);
}

enum { ALL, OF_LOCALE };

/* (tag): those of a locale are in order of preference. */
static VitroValue calendars(IcuCall *call)
{
    bool of_locale = call->variant == OF_LOCALE;
    LocaleId id = of_locale ? locale_argument(call) : (LocaleId){ "und" };
    UEnumeration *names =
        icu.ucal_getKeywordValuesForLocale("calendar", id.text, of_locale, &call->status);
    return icu_names(call, names, calendar_name);
}

/* (tag) */
static VitroValue collations(IcuCall *call)
{
    UEnumeration *names = call->variant == OF_LOCALE
                              ? icu.ucol_getKeywordValuesForLocale(
                                    "collation", locale_argument(call).text, false, &call->status)
                              : icu.ucol_getKeywordValues("collation", &call->status);
    return icu_names(call, names, collation_name);
}

static VitroValue currencies(IcuCall *call)
{
    return icu_names(call, icu.ucurr_openISOCurrencies(UCURR_ALL, &call->status), NULL);
}

static const char *if_it_has_ten_digits(const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    UNumberingSystem *system = NEED_OR(icu.unumsys_openByName(name, &status), NULL);
    bool is_algorithmic = icu.unumsys_isAlgorithmic(system);
    icu.unumsys_close(system);
    return is_algorithmic ? NULL : name;
}

static VitroValue numbering_systems(IcuCall *call)
{
    return icu_names(call, icu.unumsys_openAvailableNames(&call->status), if_it_has_ten_digits);
}

/* (tag) */
static VitroValue numbering_system(IcuCall *call)
{
    UNumberingSystem *system =
        NEED_OR(icu.unumsys_open(locale_argument(call).text, &call->status), NULL);
    VitroValue name = vitro_string(call->vm, icu.unumsys_getName(system));
    icu.unumsys_close(system);
    return name;
}

/* (tag) */
static VitroValue is_right_to_left(IcuCall *call)
{
    return vitro_bool(icu.uloc_isRightToLeft(locale_argument(call).text));
}

/* (tag): [the first day, [the weekend's days]], where Monday is 1. */
static VitroValue week(IcuCall *call)
{
    VitroVm *vm = call->vm;
    UCalendar *calendar = NEED_OR(
        icu.ucal_open(u"UTC", -1, locale_argument(call).text, UCAL_GREGORIAN, &call->status), NULL);
    VitroValue result[] = { VITRO_UNDEFINED, vitro_array(vm, 0, NULL) };
    for (int day = 1; day <= 7; day++) {
        UCalendarDaysOfWeek weekday = UCAL_SUNDAY + day % 7;
        if (icu.ucal_getAttribute(calendar, UCAL_FIRST_DAY_OF_WEEK) == (int32_t)weekday)
            result[0] = vitro_number(vm, day);
        if (icu.ucal_getDayOfWeekType(calendar, weekday, &call->status) != UCAL_WEEKDAY)
            vitro_append(vm, result[1], vitro_number(vm, day));
    }
    icu.ucal_close(calendar);
    return vitro_array(vm, COUNT_OF(result), result);
}

const IcuNative locale_natives[] = {
    { "defaultLocale", default_locale, 0 },
    { "hasLocale", has_locale, 0 },
    { "maximize", likely_subtags, MAXIMIZE },
    { "minimize", likely_subtags, MINIMIZE },
    { "keywordValue", keyword_value, 0 },
    { "supplementalData", supplemental_data, 0 },
    { "unitData", unit_data, 0 },
    { "calendars", calendars, ALL },
    { "calendarsOf", calendars, OF_LOCALE },
    { "collations", collations, ALL },
    { "collationsOf", collations, OF_LOCALE },
    { "currencies", currencies, 0 },
    { "numberingSystems", numbering_systems, 0 },
    { "numberingSystemOf", numbering_system, 0 },
    { "isRightToLeft", is_right_to_left, 0 },
    { "weekOf", week, 0 },
    { 0 },
};
