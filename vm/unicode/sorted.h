/* sorted.h: binary search in the sorted tables of this folder. */
#pragma once
#include "vm/base/base.h"

/* How many of `count` keys are at most `key`. The keys lie `stride` bytes apart. */
static inline size_t sorted_rank(const void *keys, size_t count, size_t stride, uint32_t key)
{
    size_t low = 0;
    while (count) {
        size_t half = count / 2;
        bool above = *(const uint32_t *)((const char *)keys + (low + half) * stride) <= key;
        low += above ? count - half : 0;
        count = half;
    }
    return low;
}

/* For an array whose elements start with their key. */
#define SORTED_RANK(table, key) sorted_rank(table, COUNT_OF(table), sizeof *(table), key)

/* For an array of the code points at which membership changes. */
#define BOUNDARIES_CONTAIN(table, c) (SORTED_RANK(table, c) % 2 == 1)
