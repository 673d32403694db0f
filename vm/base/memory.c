#include "vm/base/memory.h"

#include <stdio.h>

#include "vm/base/reserve.h"

void mem_fail(void)
{
    fputs("vitro: the system is out of memory\n", stderr);
    abort();
}

void *mem_alloc(size_t size)
{
    return mem_resize(NULL, size);
}

void *mem_zeroed(size_t size)
{
    void *memory;
    while (UNLIKELY(!(memory = calloc(1, MAX(size, 1)))))
        reserve_spend(NULL);
    return memory;
}

void *mem_resize(void *memory, size_t size)
{
    void *resized;
    while (UNLIKELY(!(resized = realloc(memory, MAX(size, 1)))))
        reserve_spend(NULL);
    return resized;
}

char *mem_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(mem_alloc(size), text, size);
}
