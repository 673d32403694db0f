/* memory.h: C heap allocation for bookkeeping, whose size a script cannot choose freely.
 * These never return NULL: see reserve.h.
 * Memory whose size a script picks uses malloc and reports failure. */
#pragma once
#include "vm/base/base.h"

void *mem_alloc(size_t size) __attribute__((returns_nonnull, malloc));
void *mem_zeroed(size_t size) __attribute__((returns_nonnull, malloc));
void *mem_resize(void *memory, size_t size) __attribute__((returns_nonnull));
char *mem_copy_text(const char *text) __attribute__((returns_nonnull, malloc));

/* Ends the process with a message. */
_Noreturn void mem_fail(void);

#define MEM_NEW(Type) ((Type *)mem_zeroed(sizeof(Type)))
