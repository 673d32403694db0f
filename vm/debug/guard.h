/* guard.h: which frames a DebugGuard covers. */
#pragma once
#include "vm/debug/execution.h"

/* Whether a frame has been called under the guard, which may be NULL for the whole stack. */
static inline bool debug_guard_covers(const DebugGuard *guard, const Frame *frame)
{
    return frame && (!guard || !guard->base || (const void *)frame < (const void *)guard->base);
}
