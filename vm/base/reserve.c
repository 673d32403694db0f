#include "vm/base/reserve.h"

#include "vm/base/memory.h"
#include "vm/platform/pages.h"

/* Enough to map a chunk of the heap, and for the tables of a collection. Never touched, so it
 * costs address space and commit charge, which are what the system refuses, and no pages. */
enum { PART_SIZE = 5 * 1024 * 1024 };

/* mem_alloc has no VM to ask. NULL whenever none of vitro's code is on this thread's stack. */
static _Thread_local Reserve *current;

bool reserve_fill(Reserve *reserve)
{
    while (reserve->count < RESERVE_PARTS) {
        void *part = NEED_OR(pages_map(PART_SIZE), false);
        reserve->parts[reserve->count++] = part;
    }
    return true;
}

static void release_part(Reserve *reserve)
{
    pages_unmap(reserve->parts[--reserve->count], PART_SIZE);
}

void reserve_free(Reserve *reserve)
{
    while (reserve->count)
        release_part(reserve);
}

void reserve_spend(Reserve *reserve)
{
    reserve = reserve ? reserve : current;
    if (!reserve || !reserve->count)
        mem_fail();
    release_part(reserve);
    if (reserve->on_spent)
        reserve->on_spent(reserve->data, reserve->count);
}

Reserve *reserve_switch(Reserve *reserve)
{
    Reserve *previous = current;
    if (previous)
        previous->is_current = false;
    if (reserve)
        reserve->is_current = true;
    current = reserve;
    return previous;
}
