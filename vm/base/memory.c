#include "vm/base/memory.h"

#include <stdio.h>

void mem_fail(void)
{
    fputs("vitro: the system is out of memory\n", stderr);
    abort();
}

static void *checked(void *memory)
{
    if (UNLIKELY(!memory))
        mem_fail();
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
