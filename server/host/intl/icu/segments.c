/* segments.c: the boundaries of graphemes, words and sentences.
 * The description's word is a granularity. The text is read in place, so a call costs no more for a
 * long string than for a short one. */
#include "server/host/intl/icu/cache.h"

/* A UText over Latin-1, which it widens a chunk at a time. `context` is the bytes, `a` their
 * number, and the extra space holds the chunk. */
enum { CHUNK_UNITS = 256 };

static UText *open_latin1(UText *text, const void *bytes, int64_t length, UErrorCode *status);

static int64_t latin1_length(UText *text)
{
    return text->a;
}

static UBool latin1_access(UText *text, int64_t index, UBool forward)
{
    index = MAX(0, MIN(index, text->a));
    bool has_more = forward ? index < text->a : index > 0;
    /* At either end of the text, this is the unit at that end. */
    int64_t wanted = MAX(0, forward && has_more ? index : index - 1);
    int64_t start = wanted - wanted % CHUNK_UNITS;
    int32_t length = (int32_t)MIN(text->a - start, CHUNK_UNITS);
    UChar *chunk = text->pExtra;
    widen(chunk, (const uint8_t *)text->context + start, (size_t)length);
    text->chunkContents = chunk;
    text->chunkNativeStart = start;
    text->chunkNativeLimit = start + length;
    text->chunkLength = text->nativeIndexingLimit = length;
    text->chunkOffset = (int32_t)(index - start);
    return has_more;
}

/* A break iterator makes only shallow clones. */
static UText *latin1_clone(UText *clone, const UText *text, UBool deep, UErrorCode *status)
{
    if (deep)
        *status = U_UNSUPPORTED_ERROR;
    clone = open_latin1(clone, text->context, text->a, status);
    if (U_SUCCESS(*status))
        latin1_access(clone, text->chunkNativeStart + text->chunkOffset, true);
    return clone;
}

static UText *open_latin1(UText *text, const void *bytes, int64_t length, UErrorCode *status)
{
    static const UTextFuncs functions = { .tableSize = sizeof(UTextFuncs),
                                          .clone = latin1_clone,
                                          .nativeLength = latin1_length,
                                          .access = latin1_access };
    text = icu.utext_setup(text, CHUNK_UNITS * sizeof(UChar), status);
    if (U_SUCCESS(*status)) {
        text->pFuncs = &functions;
        text->context = bytes;
        text->a = length;
    }
    return text;
}

static void *open_iterator(IcuCall *call, const Description *description)
{
    static const char *const types[] = {
        [UBRK_CHARACTER] = "grapheme", [UBRK_WORD] = "word", [UBRK_SENTENCE] = "sentence"
    };
    UBreakIteratorType type = ICU_CHOICE(call, description->rest, types);
    return icu.ubrk_open(type, description->locale, NULL, 0, &call->status);
}

static void close_iterator(void *iterator)
{
    icu.ubrk_close(iterator);
}

static const IcuKind iterator_kind = { open_iterator, close_iterator, 8 };

/* The iterator goes on pointing at the string, but reads nothing until it is given another. */
static bool set_text(IcuCall *call, UBreakIterator *iterator, VitroChars chars)
{
    UText text = UTEXT_INITIALIZER;
    if (chars.is_wide)
        icu.utext_openUChars(&text, chars.units, (int64_t)chars.length, &call->status);
    else
        open_latin1(&text, chars.units, (int64_t)chars.length, &call->status);
    icu.ubrk_setUText(iterator, &text, &call->status);
    icu.utext_close(&text);
    return U_SUCCESS(call->status);
}

/* (description, string, index, count): up to `count` segments, from the one that has that index, as
 * [start, isWordLike, end, isWordLike, end...]. The index is within the string. */
static VitroValue segments(IcuCall *call)
{
    VitroVm *vm = call->vm;
    UBreakIterator *iterator = NEED_OR(icu_cached(call, &iterator_kind, call->arguments[0]), NULL);
    VitroChars chars; /* stays on the stack, so a collection leaves the units where they are */
    NEED_OR(vitro_chars(vm, call->arguments[1], &chars) && set_text(call, iterator, chars), NULL);
    icu.ubrk_following(iterator, (int32_t)vitro_to_int64(vm, call->arguments[2]));
    VitroValue start = vitro_number(vm, icu.ubrk_previous(iterator));
    VitroValue result = vitro_array(vm, 1, &start);
    int64_t count = vitro_to_int64(vm, call->arguments[3]);
    for (int32_t end; count-- && (end = icu.ubrk_next(iterator)) != UBRK_DONE;) {
        vitro_append(vm, result,
                     vitro_bool(icu.ubrk_getRuleStatus(iterator) >= UBRK_WORD_NONE_LIMIT));
        vitro_append(vm, result, vitro_number(vm, end));
    }
    return result;
}

const IcuNative segment_natives[] = {
    { "segments", segments, 0 },
    { 0 },
};
