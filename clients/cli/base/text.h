/* text.h: the small string and path helpers of vitro-dbg. A `char *` result is the caller's. */
#pragma once
#include "protocol/json.h"
#include "vm/base/vec.h"

typedef VEC(char *) TextList;

void text_list_free(TextList *list);
bool text_list_has(const TextList *list, const char *text);

static inline void text_release(char **text)
{
    free(*text);
}

static inline void json_release(cJSON **tree)
{
    cJSON_Delete(*tree);
}

/* Variables that are freed when they leave scope. */
#define AUTO_BUFFER(name) __attribute__((cleanup(buffer_free))) Buffer name = { 0 }
#define AUTO_LIST(name) __attribute__((cleanup(text_list_free))) TextList name = { 0 }
#define AUTO_TEXT __attribute__((cleanup(text_release))) char
#define AUTO_JSON __attribute__((cleanup(json_release))) cJSON

/* NULL equals nothing. */
static inline bool text_equals(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A string member, or "" if the peer left it out. */
static inline const char *member_text(const cJSON *object, const char *key)
{
    return json_get_text(object, key) ?: "";
}

/* A borrowed part of a text. */
typedef struct Slice {
    const char *start;
    size_t length;
} Slice;

/* The arguments of "%.*s". */
#define SLICE_ARGUMENTS(slice) (int)(slice).length, (slice).start ?: ""

static inline Slice slice_of(const char *text)
{
    return (Slice){ text, strlen(text) };
}

static inline bool slice_equals(Slice a, Slice b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool slice_is(Slice slice, const char *text)
{
    return slice_equals(slice, slice_of(text));
}

/* Whether it is one of the words of a list that has a space between each two. */
bool slice_is_among(Slice slice, const char *words);

char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_trimmed(const char *start, const char *end);
const char *text_skip_blanks(const char *text);
const char *text_skip_bom(const char *text);
bool text_ends_with(const char *text, const char *suffix);

/* Moves `*cursor` past `word` and the blanks after it, if that whole word is next. */
bool text_take_word(const char **cursor, const char *word);

/* Likewise for a decimal number that fits an int. */
bool text_take_number(const char **cursor, int *number);
bool text_to_number(const char *text, int *number);

/* Cuts a final ":NUMBER", or a text that is all number, off `text`. */
bool text_cut_number(char *text, int *number);

/* The text without one pair of surrounding quotes. */
char *text_unquoted(const char *text);

/* How many insertions, deletions, changes and swaps of neighbours turn one word into the other. */
int text_distance(const char *a, const char *b);

/* The path `reference` read from the folder that holds `base`, with "." and ".." folded away. */
char *path_resolve(const char *base, const char *reference);
const char *path_base_name(const char *path);
bool path_is_typescript(const char *path);
