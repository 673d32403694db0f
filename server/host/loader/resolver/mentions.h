/* mentions.h: what source text seems to use, found by searching and not by parsing.
 * A string can fool it, so it serves only choices in which a false alarm is harmless. */
#pragma once
#include "vm/base/base.h"

/* The end of the next whole `word` at or after `from`, or NULL. It skips a property of that name,
 * and comments that have lines of their own. */
const char *mention_find(const char *text, const char *from, const char *word);

/* Does the text use `expression`, such as "require(" or "module.exports", and never apply `typeof`
 * to its first name? */
bool mention_is_unguarded(const char *text, const char *expression);

/* The next specifier after `*from` that follows `keyword`, as in `from "x"` and `require("x")`.
 * NULL if there is none. It is not terminated. */
const char *mention_next_specifier(const char *text, const char **from, const char *keyword,
                                   size_t *size);
