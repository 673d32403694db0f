#include "server/host/intl/icu/call.h"

VitroValue icu_call(VitroVm *vm, IcuCache *cache, const IcuNative *native,
                    const VitroValue *arguments)
{
    NEED_OR(icu_load(vm), VITRO_EXCEPTION);
    IcuCall call = { vm, cache, arguments, native->variant, U_ZERO_ERROR };
    VitroValue result = native->function(&call);
    if (U_FAILURE(call.status))
        return vitro_throw_error(vm, VITRO_RANGE_ERROR, "ICU failed in %s: %s", native->name,
                                 icu.u_errorName(call.status));
    return result ? result : VITRO_EXCEPTION;
}

/* The exception that is pending says why, and icu_call leaves it as it is. */
static void fail(IcuCall *call)
{
    call->status = U_MEMORY_ALLOCATION_ERROR;
}

Text icu_text(IcuCall *call, VitroValue string, TextRoom room)
{
    VitroChars chars = { 0 };
    const UChar *units = NULL;
    if (vitro_chars(call->vm, string, &chars) && chars.is_wide) {
        units = chars.units;
    } else if (chars.units && room && chars.length <= sizeof(TextRoom) / sizeof(UChar)) {
        widen(room, chars.units, chars.length);
        units = room;
    } else {
        units = vitro_to_utf16(call->vm, string, NULL);
    }
    if (!units)
        fail(call);
    return units ? (Text){ units, (int32_t)chars.length } : (Text){ u"", 0 };
}

const char *icu_name(IcuCall *call, VitroValue string)
{
    const char *name = vitro_to_text(call->vm, string, NULL);
    if (!name)
        fail(call);
    return name ? name : "";
}

int icu_choice(IcuCall *call, const char *word, const char *const *choices, int count)
{
    size_t length = strcspn(word, " ");
    for (int i = 0; i < count; i++) {
        if (choices[i] && strlen(choices[i]) == length && !memcmp(choices[i], word, length))
            return i;
    }
    call->status = U_ILLEGAL_ARGUMENT_ERROR;
    return 0;
}

LocaleId icu_locale_id(IcuCall *call, const char *tag)
{
    LocaleId id = { "" };
    icu.uloc_forLanguageTag(tag, id.text, sizeof id.text - 1, NULL, &call->status);
    return id;
}

bool icu_output_grow(IcuCall *call, Output *out)
{
    if (call->status != U_BUFFER_OVERFLOW_ERROR || out->length <= out->capacity)
        return false;
    UChar *units = malloc((size_t)out->length * sizeof(UChar));
    call->status = units ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
    NEED_OR(units, false);
    icu_output_free(out);
    out->units = units;
    out->capacity = out->length;
    return true;
}

void icu_output_free(Output *out)
{
    if (out->units != out->room)
        free(out->units);
}

VitroValue icu_output_string(IcuCall *call, Output *out)
{
    VitroValue string = U_SUCCESS(call->status)
                            ? vitro_string_utf16(call->vm, out->units, (size_t)out->length)
                            : VITRO_UNDEFINED;
    icu_output_free(out);
    return string;
}

VitroValue icu_names(IcuCall *call, UEnumeration *names, const char *(*convert)(const char *name))
{
    VitroValue array = vitro_array(call->vm, 0, NULL);
    for (const char *name; (name = icu.uenum_next(names, NULL, &call->status));) {
        if (!convert || (name = convert(name)))
            vitro_append(call->vm, array, vitro_string(call->vm, name));
    }
    icu.uenum_close(names);
    return array;
}
