/* fuzz.h: what every fuzz target defines, and how it reports a broken property.
 * No target lets its input reach a file, a process or a socket. */
#pragma once
#include <stdio.h>

#include "vm/base/base.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, it stays in a release build. */
#define REQUIRE(condition) require(condition, #condition, __FILE__, __LINE__)

static inline void require(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}
