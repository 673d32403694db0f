/* cache.h: owns every ICU object that outlives a call. It closes the least recently used when they
 * pass a fixed budget, so their memory does not depend on how many Intl objects a script makes, or
 * on when the collector runs. */
#pragma once
#include "server/host/intl/icu/call.h"

/* A description is a language tag, and then a space and whatever its kind needs besides. */
typedef struct Description {
    const char *locale; /* ICU's name for it */
    const char *rest;   /* in UTF-8 */
    Text rest_text;     /* the same */
} Description;

typedef struct IcuKind {
    void *(*open)(IcuCall *call, const Description *description);
    void (*close)(void *object); /* also of one whose opening has failed half way */
    unsigned kilobytes;          /* roughly, for each */
} IcuKind;

IcuCache *icu_cache_new(void);
void icu_cache_free(IcuCache *cache);

/* NULL, with the call's status set, if it cannot be opened. The object lasts for the rest of the
 * call: none uses more than a small part of the budget. */
void *icu_cached(IcuCall *call, const IcuKind *kind, VitroValue description);

/* The same, for an object that is looked for by another string than its description. */
void *icu_cached_as(IcuCall *call, const IcuKind *kind, VitroValue name, VitroValue description);

/* NULL unless it is open already. */
void *icu_cache_find(IcuCache *cache, const IcuKind *kind, const VitroChars *name);

/* The word of a description that follows this one. */
static inline const char *next_word(const char *word)
{
    word += strcspn(word, " ");
    return word + (*word == ' ');
}
