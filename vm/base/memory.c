#include "vm/base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <sys/mman.h>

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

/* The advice covers whole pages, so that a block with a mapping of its own stays one mapping. */
void *mem_try_resize_dense(void *memory, size_t size)
{
    enum { PAGE = 4096, LARGE = 4 << 20 };
    char *resized = realloc(memory, size);
    if (resized && size >= LARGE) {
        size_t lead = (uintptr_t)resized % PAGE;
        madvise(resized - lead, lead + malloc_usable_size(resized), MADV_HUGEPAGE);
    }
    return resized;
}

char *mem_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(mem_alloc(size), text, size);
}
