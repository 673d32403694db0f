/* call.h: how a native function over ICU is written.
 * Each takes and gives plain values, and its result depends on nothing else, so no script ever
 * holds an ICU object. A formatter is named by a description, a string, and comes from a cache. */
#pragma once
#include "server/host/intl/icu/library.h"
#include "vm/base/base.h"

typedef struct IcuCache IcuCache;

typedef struct IcuCall {
    VitroVm *vm;
    IcuCache *cache;
    /* Intl's script passes all that a function takes, each of the right type. */
    const VitroValue *arguments;
    int variant;
    /* Once this is a failure ICU does nothing more, and it is thrown when the function returns. */
    UErrorCode status;
} IcuCall;

/* A table of these ends with a zeroed one. After a failure the function may return NULL. */
typedef struct IcuNative {
    const char *name;
    VitroValue (*function)(IcuCall *call);
    int variant;
} IcuNative;

/* The variants of a function that formats. */
enum { AS_STRING, AS_PARTS };

extern const IcuNative collation_natives[], date_natives[], display_name_natives[],
    locale_natives[], number_natives[], phrase_natives[], segment_natives[], time_zone_natives[];

/* Its data is the cache. It knows the locales that a script has given to compareQuicklyIn. */
VitroQuickCompare icu_quick_compare;

/* Loads ICU, calls the function, and turns a failure into an exception. */
VitroValue icu_call(VitroVm *vm, IcuCache *cache, const IcuNative *native,
                    const VitroValue *arguments);

/* ---- Arguments ---- */

typedef struct Text {
    const UChar *units;
    int32_t length;
} Text;

/* Spares a short Latin-1 string an allocation. */
typedef UChar TextRoom[128];

static inline void widen(UChar *units, const uint8_t *latin1, size_t length)
{
    for (size_t i = 0; i < length; i++)
        units[i] = latin1[i];
}

/* `room` may be NULL. On failure these are empty, and the call's status is set. */
Text icu_text(IcuCall *call, VitroValue string, TextRoom room);
const char *icu_name(IcuCall *call, VitroValue string);

/* The position of a word, which ends at any space, in an array that may have gaps. */
int icu_choice(IcuCall *call, const char *word, const char *const *choices, int count);
#define ICU_CHOICE(call, word, choices) icu_choice(call, word, choices, COUNT_OF(choices))

/* ICU's name for a locale: de_DE@collation=phonebook. */
typedef struct LocaleId {
    char text[2 * ULOC_FULLNAME_CAPACITY];
} LocaleId;

LocaleId icu_locale_id(IcuCall *call, const char *tag);

/* ---- Results ---- */

/* Where an ICU function writes text of any length. */
typedef struct Output {
    UChar *units;
    int32_t length, capacity;
    TextRoom room;
} Output;

/* Evaluates `length`, a call that writes to `out`, and again if that has proved too small. */
#define ICU_WRITE(call, out, length_)          \
    do {                                       \
        (out).units = (out).room;              \
        (out).capacity = COUNT_OF((out).room); \
        do                                     \
            (out).length = (length_);          \
        while (icu_output_grow(call, &(out))); \
    } while (0)

bool icu_output_grow(IcuCall *call, Output *out);
void icu_output_free(Output *out);

/* Frees the output. */
VitroValue icu_output_string(IcuCall *call, Output *out);

/* An array of an enumeration's names, which it closes. `convert`, unless NULL, gives what stands
 * for a name, or NULL to leave it out. */
VitroValue icu_names(IcuCall *call, UEnumeration *names, const char *(*convert)(const char *name));
