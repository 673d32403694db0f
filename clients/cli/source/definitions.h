/* definitions.h: finds functions by name in source text, so that `break NAME` works before the
 * program has created them, and for those that no variable in scope holds. */
#pragma once
#include "clients/cli/text.h"

typedef VEC(size_t) Offsets;

/* Adds the offset of each matching body. `path` is NAME, OWNER.NAME or OWNER.prototype.NAME. */
void definitions_find(const char *source, const char *path, Offsets *bodies);
