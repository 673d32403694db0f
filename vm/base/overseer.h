/* overseer.h: lets work that knows nothing of the VM be held to limits of time and memory. */
#pragma once
#include "vm/base/base.h"

/* Long work asks every few milliseconds at most, giving the bytes of C memory that it holds or is
 * about to. After a refusal it fails, and does not ask again. */
typedef struct Overseer {
    bool (*allows)(void *data, size_t memory);
    void *data;
} Overseer;

/* Without an overseer there are no limits. */
static inline bool overseer_allows(const Overseer *overseer, size_t memory)
{
    return !overseer || overseer->allows(overseer->data, memory);
}
