/* columns.h: how wide text is on a terminal. */
#pragma once
#include "vm/base/base.h"

/* Of UTF-8, leaving out colour codes. */
size_t text_columns(const char *text, size_t size);
