/* reserve.h: memory that is set aside to be given up when the system refuses an allocation that
 * cannot fail. The allocation is then tried again, and the reserve's owner is told to stop. */
#pragma once
#include "vm/base/base.h"

enum { RESERVE_PARTS = 2 };

typedef struct Reserve {
    void *parts[RESERVE_PARTS];
    unsigned count;
    bool is_current;
    /* Called inside the failing allocation, so it may only set flags. May be NULL. */
    void (*on_spent)(void *data, unsigned parts_left);
    void *data;
} Reserve;

/* Takes the missing parts, as far as the system allows. Returns whether it has them all. */
bool reserve_fill(Reserve *reserve);
void reserve_free(Reserve *reserve);

/* Gives up one part, or ends the process if there is none. NULL is this thread's current one. */
void reserve_spend(Reserve *reserve);

/* Makes `reserve`, which may be NULL, this thread's current one. Returns the one before. */
Reserve *reserve_switch(Reserve *reserve);

static inline Reserve *reserve_enter(Reserve *reserve)
{
    return LIKELY(reserve->is_current) ? reserve : reserve_switch(reserve);
}

static inline void reserve_leave(Reserve **outer)
{
    if (UNLIKELY(!*outer || !(*outer)->is_current))
        reserve_switch(*outer);
}

/* Until the end of the block, `reserve` backs this thread's calls of mem_alloc and its kin. */
#define USE_RESERVE(reserve) \
    __attribute__((cleanup(reserve_leave), unused)) Reserve *outer_reserve_ = reserve_enter(reserve)
