/* url_words.h: the words of a URL, and those that a pattern needs a URL to have. A word is a whole
 * run of ASCII letters and digits, in lower case. A list of them ends each with a NUL. */
#pragma once
#include "vm/base/buffer.h"
#include "vm/base/chars.h"

#define FOR_EACH_WORD(word, list)                                                       \
    for (const char *word = (list)->bytes; word && word < (list)->bytes + (list)->size; \
         word += strlen(word) + 1)

/* Each replaces the contents of `words`. */
void url_words(Chars url, Buffer *words);

/* Reads the alternative at `*position` of a valid pattern with no flags, and moves past its `|` or
 * the pattern's end. A URL that it matches has all of `words`, which may be none. */
void url_words_of_alternative(Chars pattern, uint32_t *position, Buffer *words);
