/* phrases.c: lists, and relative times. */
#include "server/host/intl/icu/cache.h"
#include "server/host/intl/icu/parts.h"

/* The description's words are a type and a style. */
static void *open_list_formatter(IcuCall *call, const Description *description)
{
    static const char *const types[] = { [ULISTFMT_TYPE_AND] = "conjunction",
                                         [ULISTFMT_TYPE_OR] = "disjunction",
                                         [ULISTFMT_TYPE_UNITS] = "unit" };
    static const char *const widths[] = { [ULISTFMT_WIDTH_WIDE] = "long",
                                          [ULISTFMT_WIDTH_SHORT] = "short",
                                          [ULISTFMT_WIDTH_NARROW] = "narrow" };
    UListFormatterType type = ICU_CHOICE(call, description->rest, types);
    UListFormatterWidth width = ICU_CHOICE(call, next_word(description->rest), widths);
    return icu.ulistfmt_openForType(description->locale, type, width, &call->status);
}

static void close_list_formatter(void *formatter)
{
    icu.ulistfmt_close(formatter);
}

static const IcuKind list_formatter_kind = { open_list_formatter, close_list_formatter, 2 };

static const char *list_part_type(const Parts *parts, int32_t field, Side side)
{
    return "element";
}

/* (description, text, lengths): `text` is the items one after another. */
static VitroValue format_list(IcuCall *call)
{
    VitroVm *vm = call->vm;
    UListFormatter *formatter =
        NEED_OR(icu_cached(call, &list_formatter_kind, call->arguments[0]), NULL);
    TextRoom room;
    Text text = icu_text(call, call->arguments[1], room);
    size_t count = vitro_length(vm, call->arguments[2]);
    const UChar **items = calloc(count + 1, sizeof *items);
    int32_t *lengths = calloc(count + 1, sizeof *lengths);
    if (!items || !lengths)
        call->status = U_MEMORY_ALLOCATION_ERROR;
    for (size_t i = 0; i < count && U_SUCCESS(call->status); i++) {
        items[i] = i ? items[i - 1] + lengths[i - 1] : text.units;
        lengths[i] = (int32_t)vitro_to_int64(vm, vitro_get_index(vm, call->arguments[2], i));
    }
    UFormattedList *list = icu.ulistfmt_openResult(&call->status);
    icu.ulistfmt_formatStringsToResult(formatter, items, lengths, (int32_t)count, list,
                                       &call->status);
    free(items);
    free(lengths);
    Parts parts = { .category = UFIELD_CATEGORY_LIST_SPAN, .type_of = list_part_type };
    VitroValue result =
        formatted_result(call, icu.ulistfmt_resultAsValue(list, &call->status), &parts);
    icu.ulistfmt_closeResult(list);
    return result;
}

/* The description's word is a style. */
static void *open_relative_formatter(IcuCall *call, const Description *description)
{
    static const char *const styles[] = {
        [UDAT_STYLE_LONG] = "long", [UDAT_STYLE_SHORT] = "short", [UDAT_STYLE_NARROW] = "narrow"
    };
    UDateRelativeDateTimeFormatterStyle style = ICU_CHOICE(call, description->rest, styles);
    UNumberFormat *numbers = NEED_OR(
        icu.unum_open(UNUM_DECIMAL, NULL, 0, description->locale, NULL, &call->status), NULL);
    /* As Intl.NumberFormat does by default. */
    icu.unum_setAttribute(numbers, UNUM_MINIMUM_GROUPING_DIGITS, UNUM_MINIMUM_GROUPING_DIGITS_AUTO);
    icu.unum_setAttribute(numbers, UNUM_ROUNDING_MODE, UNUM_ROUND_HALFUP);
    return icu.ureldatefmt_open(description->locale, numbers, style, UDISPCTX_CAPITALIZATION_NONE,
                                &call->status);
}

static void close_relative_formatter(void *formatter)
{
    icu.ureldatefmt_close(formatter);
}

static const IcuKind relative_formatter_kind = { open_relative_formatter, close_relative_formatter,
                                                 64 };

/* (description, number, unit, mayUseWords): such a word is "tomorrow". */
static VitroValue format_relative_time(IcuCall *call)
{
    static const char *const units[] = {
        [UDAT_REL_UNIT_YEAR] = "year",     [UDAT_REL_UNIT_QUARTER] = "quarter",
        [UDAT_REL_UNIT_MONTH] = "month",   [UDAT_REL_UNIT_WEEK] = "week",
        [UDAT_REL_UNIT_DAY] = "day",       [UDAT_REL_UNIT_HOUR] = "hour",
        [UDAT_REL_UNIT_MINUTE] = "minute", [UDAT_REL_UNIT_SECOND] = "second"
    };
    const VitroValue *arguments = call->arguments;
    URelativeDateTimeFormatter *formatter =
        NEED_OR(icu_cached(call, &relative_formatter_kind, arguments[0]), NULL);
    double number = vitro_to_number(call->vm, arguments[1]);
    URelativeDateTimeUnit unit = ICU_CHOICE(call, icu_name(call, arguments[2]), units);
    UFormattedRelativeDateTime *time = icu.ureldatefmt_openResult(&call->status);
    (vitro_to_bool(arguments[3])
         ? icu.ureldatefmt_formatToResult
         : icu.ureldatefmt_formatNumericToResult)(formatter, number, unit, time, &call->status);
    Parts parts = { .category = UFIELD_CATEGORY_NUMBER,
                    .type_of = number_part_type,
                    .unit = arguments[2] };
    VitroValue result =
        formatted_result(call, icu.ureldatefmt_resultAsValue(time, &call->status), &parts);
    icu.ureldatefmt_closeResult(time);
    return result;
}

const IcuNative phrase_natives[] = {
    { "formatList", format_list, AS_STRING },
    { "formatListToParts", format_list, AS_PARTS },
    { "formatRelativeTime", format_relative_time, AS_STRING },
    { "formatRelativeTimeToParts", format_relative_time, AS_PARTS },
    { 0 },
};
