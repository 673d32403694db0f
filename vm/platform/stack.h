/* stack.h: where the native stack lies. It grows down. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct StackBounds {
    uintptr_t low, high;
} StackBounds;

/* An address in the caller's frame. Unlike a local's, no sanitizer moves it. */
#define stack_position() ((uintptr_t)__builtin_dwarf_cfa() - 1)

static inline bool stack_holds(StackBounds stack, uintptr_t address)
{
    return address - stack.low < stack.high - stack.low;
}

/* The stack that the system gave the calling thread, which a fiber is not on. Empty if the system
 * will not say. */
StackBounds thread_stack(void);
