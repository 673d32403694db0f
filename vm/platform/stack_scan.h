/* stack_scan.h: reading every word of a native stack, in a way that suits the memory checkers. Only
 * the host need have been built with AddressSanitizer. */
#pragma once
#include <stdint.h>

/* The part of a stack that is in use. */
typedef struct StackInUse {
    const uintptr_t *low, *high;
    void *fake_stack; /* where AddressSanitizer has moved the frames' arrays, or NULL */
} StackInUse;

/* Calls `use` with the calling stack up to `high`, which then holds every caller's registers. It
 * stays so for as long as `use` has not returned. */
void stack_spill(uintptr_t high, void (*use)(const StackInUse *stack, void *data), void *data);

/* Visits copies of the words, some at a time. */
typedef void WordVisitor(const uintptr_t *words, const uintptr_t *end, void *data);
void stack_scan(const StackInUse *stack, WordVisitor *visit, void *data);
