/* reserve.h: memory that is set aside to be given up when the system refuses an allocation that
 * cannot fail. The allocation is then tried again, and the reserve's owner is told to stop. */
#pragma once
#include "vm/base/base.h"

enum { RESERVE_PARTS = 2 };

typedef struct Reserve {
    unsigned count; /* of its parts */
    bool is_current;
    /* Called inside the failing allocation, so it may only set flags. May be NULL. */
    void (*on_spent)(void *data, unsigned parts_left);
    void *data;
} Reserve;

/* Takes the missing parts, as far as the system allows. Returns whether it has them all. */
bool reserve_init(Reserve *reserve);
bool reserve_fill(Reserve *reserve);
void reserve_free(Reserve *reserve);

/* Gives up one part, or ends the process if there is none. NULL is this thread's current one. */
void reserve_spend(Reserve *reserve);

/* Makes `reserve`, which may be NULL, this thread's current one. Returns the one before. */
Reserve *reserve_switch(Reserve *reserve);

/* Whether it was not yet the current one. */
static inline bool reserve_enter(Reserve *reserve)
{
    if (LIKELY(reserve->is_current))
        return false;
    reserve_switch(reserve);
    return true;
}

static inline void reserve_leave(const bool *has_entered)
{
    if (UNLIKELY(*has_entered))
        reserve_switch(NULL);
}

/* Until the end of the block, `reserve` backs this thread's calls of mem_alloc and its kin. The one
 * before is not remembered: with fibers, it may be gone by then. Whoever calls code that may use
 * another reserve enters its own again afterwards. */
#define USE_RESERVE(reserve) \
    __attribute__((cleanup(reserve_leave), unused)) bool has_entered_ = reserve_enter(reserve)
