/* guard.h: the conditions under which script runs for a debugger. Guards nest. They work whether
 * or not any client has enabled the debugger. */
#pragma once
#include "vm/core/vm.h"

typedef struct DebugGuard {
    /* Each also holds if it does for an outer guard. */
    bool forbids_side_effects; /* objects allocated under the guard may still be written */
    bool mutes_breaks;         /* no pause of any kind */
    bool mutes_exceptions;     /* no pause on an exception or a rejection */

    struct DebugGuard *outer;
    const Frame *base; /* the top frame at its start */
} DebugGuard;

/* No frame may be restarted across a guard. */
void debug_guard_enter(Vm *vm, DebugGuard *guard);

/* Passes `result` on. If a side effect was refused, ends that unwinding and throws
 * "EvalError: Possible side-effect in debug-evaluate" instead. */
Value debug_guard_leave(Vm *vm, DebugGuard *guard, Value result);

/* Whether a frame has been called under the guard, which may be NULL for the whole stack. */
static inline bool debug_guard_covers(const DebugGuard *guard, const Frame *frame)
{
    return frame && (!guard || !guard->base || frame < guard->base);
}
