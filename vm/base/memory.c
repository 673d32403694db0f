#include "vm/base/memory.h"

#include <stdio.h>

static void *checked(void *memory)
{
    if (UNLIKELY(!memory)) {
        fputs("vitro: the system is out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *mem_alloc(size_t size)
{
    return checked(malloc(MAX(size, 1)));
}

void *mem_zeroed(size_t size)
{
    return checked(calloc(1, MAX(size, 1)));
}

void *mem_resize(void *memory, size_t size)
{
    return checked(realloc(memory, MAX(size, 1)));
}

char *mem_copy_text(const char *text)
{
    return checked(strdup(text));
}
