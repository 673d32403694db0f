/* hash.h: hashing by words, for tables whose keys a stranger may choose.
 * A hash starts as a secret seed. Whether two inputs collide then depends on the carries of a
 * product that the stranger cannot know. */
#pragma once
#include "vm/base/base.h"

/* Both halves of the product count: the low one alone would ignore a word's high bits. */
static ALWAYS_INLINE uint32_t hash_step(uint32_t hash, uint32_t word)
{
    uint64_t product = (uint64_t)(hash ^ word) * 0x9E3779B1U;
    return (uint32_t)(product ^ product >> 32);
}

/* Takes in the last word. The second step lets every bit of it reach every bit of the result. */
static ALWAYS_INLINE uint32_t hash_finish(uint32_t hash, uint32_t word)
{
    return hash_step(hash_step(hash, word), 0);
}
