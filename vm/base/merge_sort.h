/* merge_sort.h: a stable sort of words that makes few comparisons, and fewer on ordered input.
 * It stays in bounds and keeps every item whatever the comparison answers. */
#pragma once
#include "vm/base/base.h"

/* Must `later` go before `earlier`? 1 or 0, or -1 to abandon the sort. */
typedef int SortsBefore(void *context, uintptr_t later, uintptr_t earlier);

/* `scratch` has room for count / 2 words. False if abandoned. */
bool merge_sort(uintptr_t *items, size_t count, uintptr_t *scratch, SortsBefore *before,
                void *context);
