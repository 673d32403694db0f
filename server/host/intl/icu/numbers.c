/* numbers.c: numbers, their ranges and their plural categories.
 * A description is a tag and an ICU number skeleton. A value is a number or a decimal string. */
#include <math.h>

#include "server/host/intl/icu/cache.h"
#include "server/host/intl/icu/parts.h"

typedef struct NumberFormatter {
    UNumberFormatter *formatter;
    UFormattedNumber *result;
} NumberFormatter;

static void *open_formatter(IcuCall *call, const Description *description)
{
    NumberFormatter *self = MEM_NEW(NumberFormatter);
    Text skeleton = description->rest_text;
    self->formatter = icu.unumf_openForSkeletonAndLocale(skeleton.units, skeleton.length,
                                                         description->locale, &call->status);
    self->result = icu.unumf_openResult(&call->status);
    return self;
}

static void close_formatter(void *object)
{
    NumberFormatter *self = object;
    icu.unumf_close(self->formatter);
    icu.unumf_closeResult(self->result);
    free(self);
}

static const IcuKind formatter_kind = { open_formatter, close_formatter, 12 };

typedef struct RangeFormatter {
    UNumberRangeFormatter *formatter;
    UFormattedNumberRange *result;
} RangeFormatter;

static void *open_range_formatter(IcuCall *call, const Description *description)
{
    RangeFormatter *self = MEM_NEW(RangeFormatter);
    Text skeleton = description->rest_text;
    UParseError unused;
    self->formatter = icu.unumrf_openForSkeletonWithCollapseAndIdentityFallback(
        skeleton.units, skeleton.length, UNUM_RANGE_COLLAPSE_AUTO,
        UNUM_IDENTITY_FALLBACK_APPROXIMATELY, description->locale, &unused, &call->status);
    self->result = icu.unumrf_openResult(&call->status);
    return self;
}

static void close_range_formatter(void *object)
{
    RangeFormatter *self = object;
    icu.unumrf_close(self->formatter);
    icu.unumrf_closeResult(self->result);
    free(self);
}

static const IcuKind range_formatter_kind = { open_range_formatter, close_range_formatter, 32 };

static void *open_plural_rules(IcuCall *call, const Description *description)
{
    static const char *const types[] = {
        [UPLURAL_TYPE_CARDINAL] = "cardinal", [UPLURAL_TYPE_ORDINAL] = "ordinal"
    };
    UPluralType type = ICU_CHOICE(call, description->rest, types);
    return icu.uplrules_openForType(description->locale, type, &call->status);
}

static void close_plural_rules(void *rules)
{
    icu.uplrules_close(rules);
}

static const IcuKind plural_rules_kind = { open_plural_rules, close_plural_rules, 8 };

static bool is_decimal(VitroValue value)
{
    return vitro_type(value) == VITRO_IS_STRING;
}

/* ICU would show the sign bit of a NaN, which the language does not have. */
static double number_of(IcuCall *call, VitroValue value)
{
    double number = vitro_to_number(call->vm, value);
    return isnan(number) ? fabs(number) : number;
}

/* A number whose sign and finiteness are those of the value. */
static double stand_in(IcuCall *call, VitroValue value)
{
    if (!is_decimal(value))
        return number_of(call, value);
    const char *text = icu_name(call, value);
    return copysign(strstr(text, "Infinity") ? INFINITY : 1, *text == '-' ? -1 : 1);
}

const char *number_part_type(const Parts *parts, int32_t field, Side side)
{
    double number = parts->numbers[side == SIDE_END];
    /* clang-format off */
    switch (field) {
    case UNUM_INTEGER_FIELD: return isnan(number) ? "nan" : isinf(number) ? "infinity" : "integer";
    case UNUM_SIGN_FIELD: return signbit(number) ? "minusSign" : "plusSign";
#if U_ICU_VERSION_MAJOR_NUM >= 71
    case UNUM_APPROXIMATELY_SIGN_FIELD: return "approximatelySign";
#endif
    case UNUM_COMPACT_FIELD: return "compact";
    case UNUM_CURRENCY_FIELD: return "currency";
    case UNUM_DECIMAL_SEPARATOR_FIELD: return "decimal";
    case UNUM_EXPONENT_FIELD: return "exponentInteger";
    case UNUM_EXPONENT_SIGN_FIELD: return "exponentMinusSign";
    case UNUM_EXPONENT_SYMBOL_FIELD: return "exponentSeparator";
    case UNUM_FRACTION_FIELD: return "fraction";
    case UNUM_GROUPING_SEPARATOR_FIELD: return "group";
    case UNUM_MEASURE_UNIT_FIELD: return "unit";
    case UNUM_PERCENT_FIELD: return parts->is_measure ? "unit" : "percentSign";
    default: return "literal";
    }
    /* clang-format on */
}

static UFormattedNumber *format_value(IcuCall *call, VitroValue description, VitroValue value)
{
    NumberFormatter *self = NEED_OR(icu_cached(call, &formatter_kind, description), NULL);
    if (is_decimal(value)) {
        /* Left to find the length itself, ICU refuses more than 34 digits. */
        const char *text = icu_name(call, value);
        icu.unumf_formatDecimal(self->formatter, text, (int32_t)strlen(text), self->result,
                                &call->status);
    } else {
        icu.unumf_formatDouble(self->formatter, number_of(call, value), self->result,
                               &call->status);
    }
    return self->result;
}

/* The two values are of one type. */
static UFormattedNumberRange *format_ends(IcuCall *call, VitroValue description, VitroValue start,
                                          VitroValue end)
{
    RangeFormatter *self = NEED_OR(icu_cached(call, &range_formatter_kind, description), NULL);
    if (is_decimal(start)) {
        const char *first = icu_name(call, start), *second = icu_name(call, end);
        icu.unumrf_formatDecimalRange(self->formatter, first, (int32_t)strlen(first), second,
                                      (int32_t)strlen(second), self->result, &call->status);
    } else {
        icu.unumrf_formatDoubleRange(self->formatter, vitro_to_number(call->vm, start),
                                     vitro_to_number(call->vm, end), self->result, &call->status);
    }
    return self->result;
}

static Parts parts_for(IcuCall *call, VitroValue start, VitroValue end)
{
    if (call->variant == AS_STRING)
        return (Parts){ 0 };
    return (Parts){ .category = UFIELD_CATEGORY_NUMBER,
                    .type_of = number_part_type,
                    .numbers = { stand_in(call, start), stand_in(call, end) },
                    .is_measure = strstr(icu_name(call, call->arguments[0]), " unit/") };
}

/* (description, value) */
static VitroValue format_number(IcuCall *call)
{
    VitroValue value = call->arguments[1];
    UFormattedNumber *result = NEED_OR(format_value(call, call->arguments[0], value), NULL);
    Parts parts = parts_for(call, value, value);
    return formatted_result(call, icu.unumf_resultAsValue(result, &call->status), &parts);
}

/* (description, start, end) */
static VitroValue format_range(IcuCall *call)
{
    VitroValue start = call->arguments[1], end = call->arguments[2];
    UFormattedNumberRange *result =
        NEED_OR(format_ends(call, call->arguments[0], start, end), NULL);
    Parts parts = parts_for(call, start, end);
    parts.side_category = UFIELD_CATEGORY_NUMBER_RANGE_SPAN;
    return formatted_result(call, icu.unumrf_resultAsValue(result, &call->status), &parts);
}

/* (rules, description, value), where `rules` is a tag and "cardinal" or "ordinal". */
static VitroValue select_plural(IcuCall *call)
{
    const VitroValue *arguments = call->arguments;
    UPluralRules *rules = icu_cached(call, &plural_rules_kind, arguments[0]);
    UFormattedNumber *number = NEED_OR(format_value(call, arguments[1], arguments[2]), NULL);
    Output out;
    ICU_WRITE(call, out,
              icu.uplrules_selectFormatted(rules, number, out.units, out.capacity, &call->status));
    return icu_output_string(call, &out);
}

/* (rules, description, start, end) */
static VitroValue select_plural_range(IcuCall *call)
{
    const VitroValue *arguments = call->arguments;
    UPluralRules *rules = icu_cached(call, &plural_rules_kind, arguments[0]);
    UFormattedNumberRange *range =
        NEED_OR(format_ends(call, arguments[1], arguments[2], arguments[3]), NULL);
    if (icu.unumrf_resultGetIdentityResult(range, &call->status) != UNUM_IDENTITY_RESULT_NOT_EQUAL)
        return select_plural(call);
    Output out;
    ICU_WRITE(call, out,
              icu.uplrules_selectForRange(rules, range, out.units, out.capacity, &call->status));
    return icu_output_string(call, &out);
}

/* (rules) */
static VitroValue plural_categories(IcuCall *call)
{
    UPluralRules *rules = NEED_OR(icu_cached(call, &plural_rules_kind, call->arguments[0]), NULL);
    return icu_names(call, icu.uplrules_getKeywords(rules, &call->status), NULL);
}

/* (code) */
static VitroValue currency_digits(IcuCall *call)
{
    const UChar *code = NEED_OR(vitro_to_utf16(call->vm, call->arguments[0], NULL), NULL);
    return vitro_number(call->vm, icu.ucurr_getDefaultFractionDigits(code, &call->status));
}

const IcuNative number_natives[] = {
    { "formatNumber", format_number, AS_STRING },
    { "formatNumberToParts", format_number, AS_PARTS },
    { "formatNumberRange", format_range, AS_STRING },
    { "formatNumberRangeToParts", format_range, AS_PARTS },
    { "selectPlural", select_plural, 0 },
    { "selectPluralRange", select_plural_range, 0 },
    { "pluralCategories", plural_categories, 0 },
    { "currencyDigits", currency_digits, 0 },
    { 0 },
};
