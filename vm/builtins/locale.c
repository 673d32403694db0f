#include "vm/builtins/locale.h"

static bool is_american_english(Vm *vm, Value locales)
{
    return value_is_string(locales) && (string_equals_text(vm, AS(String, locales), "en") ||
                                        string_equals_text(vm, AS(String, locales), "en-US"));
}

Value locale_serve(Vm *vm, const Args *args, VitroLocaleMethod method, Value value, Value other)
{
    bool compares = method == VITRO_LOCALE_COMPARE;
    bool changes_case = method == VITRO_LOCALE_LOWER_CASE || method == VITRO_LOCALE_UPPER_CASE;
    Value locales = arg(args, compares ? 1 : 0);
    Value options = changes_case ? VALUE_UNDEFINED : arg(args, compares ? 2 : 1);
    Value server = vm_realm(vm)->locale_server;
    if (server)
        return CALL(vm, server, VALUE_UNDEFINED, value_from_smi(method), locales, options, value,
                    other);

    const char *name = args->callee->builtin->name;
    /* The engine's own order of strings is not quite that of English. */
    if (locales != VALUE_UNDEFINED && (compares || !is_american_english(vm, locales)))
        return throw_range_error(vm, "%s cannot honour the locale %V: this host has no Intl", name,
                                 locales);
    if (options != VALUE_UNDEFINED)
        return throw_range_error(vm, "%s cannot honour options: this host has no Intl", name);
    return VALUE_HOLE;
}
