/* intl.c: joins Intl's two halves. The scripts in js/ are what ECMA-402 specifies, and call the
 * native functions in icu/ for all that depends on a locale's data.
 * Each script's `host` is the library: an object with those functions as `icu`, and with a lazy
 * property for what each script exports. */
#include "server/host/intl/intl.h"

#include "server/host/intl/icu/cache.h"
#include "vm/base/embed.h"

/* X(name in the library, file) */
#define HELPER_SCRIPTS(X)              \
    X(aliases, "aliases")              \
    X(classes, "classes")              \
    X(common, "common")                \
    X(datePatterns, "date_patterns")   \
    X(digits, "digits")                \
    X(durations, "durations")          \
    X(functions, "functions")          \
    X(localeMethods, "locale_methods") \
    X(negotiation, "negotiation")      \
    X(options, "options")              \
    X(tags, "tags")                    \
    X(timeZones, "time_zones")

/* Each of these exports a constructor of its own name. */
#define CLASS_SCRIPTS(X)                          \
    X(DateTimeFormat, "date_time_format")         \
    X(NumberFormat, "number_format")              \
    X(Collator, "collator")                       \
    X(PluralRules, "plural_rules")                \
    X(RelativeTimeFormat, "relative_time_format") \
    X(ListFormat, "list_format")                  \
    X(Locale, "locale")                           \
    X(DisplayNames, "display_names")              \
    X(Segmenter, "segmenter")                     \
    X(DurationFormat, "duration_format")

#define X(name, file) EMBED_TEXT(intl_##name##_js, "server/host/intl/js/" file ".js");
HELPER_SCRIPTS(X)
CLASS_SCRIPTS(X)
#undef X

typedef struct IntlScript {
    const char *name, *source;
} IntlScript;

#define X(name, file) { #name, intl_##name##_js },
static const IntlScript helper_scripts[] = { HELPER_SCRIPTS(X) };
static const IntlScript class_scripts[] = { CLASS_SCRIPTS(X) };
#undef X

enum { BUILTIN_ATTRIBUTES = VITRO_WRITABLE | VITRO_CONFIGURABLE };

static VitroValue library_of_realm(VitroVm *vm, void *unused)
{
    return vitro_get(vm, vitro_realm_store(vm), "intl");
}

/* ---- What the scripts call ---- */

static void free_cache(void *cache)
{
    icu_cache_free(cache);
}

static const VitroClass cache_class = { .name = "IcuCache", .finalize = free_cache };

static VitroValue call_icu(VitroVm *vm, const VitroCall *call)
{
    return icu_call(vm, vitro_unwrap(vm, &cache_class, call->captured), call->data,
                    call->arguments);
}

static VitroValue icu_functions(VitroVm *vm, VitroValue cache)
{
    static const IcuNative *const tables[] = {
        collation_natives, date_natives,   display_name_natives, locale_natives,
        number_natives,    phrase_natives, segment_natives,      time_zone_natives,
    };
    VitroValue functions = vitro_object(vm);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const IcuNative *native = tables[i]; native->name; native++) {
            VitroMethod method = { .name = native->name,
                                   .function = call_icu,
                                   .flags = VITRO_PURE };
            vitro_define(vm, functions, native->name,
                         vitro_closure(vm, &method, (void *)native, cache), 0);
        }
    }
    return functions;
}

static VitroValue is_previewing(VitroVm *vm, const VitroCall *call)
{
    return vitro_bool(vitro_is_previewing(vm));
}

/* (function): undefined if its realm has no Intl. */
static VitroValue library_of(VitroVm *vm, const VitroCall *call)
{
    return vitro_in_realm(vm, vitro_function_realm(vm, vitro_arg(call, 0)), library_of_realm, NULL);
}

static VitroValue run_script(VitroVm *vm, const VitroCall *call)
{
    const IntlScript *script = call->data;
    return vitro_run_builtin(vm, script->source, call->receiver);
}

static void define_scripts(VitroVm *vm, VitroValue object, const IntlScript *scripts, size_t count,
                           VitroNative *make)
{
    for (size_t i = 0; i < count; i++)
        vitro_define_lazy(vm, object, scripts[i].name, make, (void *)&scripts[i],
                          BUILTIN_ATTRIBUTES);
}

static VitroValue make_library(VitroVm *vm, const VitroCall *call)
{
    static const VitroMethod helpers[] = {
        { "isPreviewing", is_previewing, 0, VITRO_PURE, 0 },
        { "libraryOf", library_of, 1, VITRO_PURE, 0 },
        { 0 },
    };
    VitroValue library = vitro_object(vm);
    VitroValue cache =
        vitro_wrap(vm, &cache_class, vitro_class(vm, &cache_class, NULL), icu_cache_new());
    vitro_define(vm, library, "cache", cache, 0);
    vitro_define(vm, library, "icu", icu_functions(vm, cache), 0);
    vitro_define_methods(vm, library, helpers, NULL);
    define_scripts(vm, library, helper_scripts, COUNT_OF(helper_scripts), run_script);
    define_scripts(vm, library, class_scripts, COUNT_OF(class_scripts), run_script);
    return library;
}

/* ---- The toLocale... methods ---- */

/* Loads what serves them, and hands over to it. The realm's library keeps the cache alive. */
static VitroValue serve_first(VitroVm *vm, const VitroCall *call)
{
    VitroValue library = library_of_realm(vm, NULL);
    VitroValue server = vitro_get(vm, vitro_get(vm, library, "localeMethods"), "serve");
    IcuCache *cache = vitro_unwrap(vm, &cache_class, vitro_get(vm, library, "cache"));
    vitro_serve_locales(vm, server, icu_quick_compare, cache);
    return vitro_call(vm, server, VITRO_UNDEFINED, call->count, call->arguments);
}

/* ---- Intl ---- */

/* The export of this name, from the script that is its data. */
static VitroValue make_member(VitroVm *vm, const VitroCall *call)
{
    const IntlScript *script = call->data;
    return vitro_get_key(vm, vitro_get(vm, library_of_realm(vm, NULL), script->name),
                         call->arguments[0]);
}

static VitroValue make_namespace(VitroVm *vm, const VitroCall *call)
{
    static const IntlScript functions = { .name = "functions" };
    VitroValue intl =
        vitro_run_builtin(vm,
                          "return $Object_defineProperty({}, Symbol.toStringTag,"
                          "    { __proto__: null, value: 'Intl', configurable: true });",
                          VITRO_UNDEFINED);
    vitro_define_lazy(vm, intl, "getCanonicalLocales", make_member, (void *)&functions,
                      BUILTIN_ATTRIBUTES);
    vitro_define_lazy(vm, intl, "supportedValuesOf", make_member, (void *)&functions,
                      BUILTIN_ATTRIBUTES);
    define_scripts(vm, intl, class_scripts, COUNT_OF(class_scripts), make_member);
    return intl;
}

void intl_install(VitroVm *vm)
{
    vitro_define_lazy(vm, vitro_realm_store(vm), "intl", make_library, NULL, 0);
    vitro_define_lazy(vm, vitro_global(vm), "Intl", make_namespace, NULL, BUILTIN_ATTRIBUTES);
    VitroMethod server = { .function = serve_first, .flags = VITRO_PURE | VITRO_HIDDEN };
    vitro_serve_locales(vm, vitro_closure(vm, &server, NULL, VITRO_UNDEFINED), NULL, NULL);
}
