/* retention.h: copies of the variables that no closure captures, for a pause in a closure whose
 * enclosing frame has gone.
 *
 * In code compiled while the VM has a debugger, a scope that contains a function has a context with
 * a spare slot for each of its registers; if it has no other slots, it is deferred until a closure
 * needs it. While debugger->retains_scopes is true, that code fills the slots as it leaves the
 * scope, and this module does for a frame that throws or is suspended. Only a debugger reads them,
 * so they may be emptied at any time.
 *
 * A module's scope is left once, so it is always copied and never emptied: a debugger that comes
 * later finds it whole. While the module awaits, its `receiver_copy` leads to its coroutine. */
#pragma once
#include "vm/debug/debugger.h"

void debug_retain_on_suspend(Debugger *debugger);
void debug_retain_on_throw(Debugger *debugger);

/* Collects fully and empties every copy; call it before measuring the heap. */
void debug_drop_retained(Vm *vm);

/* During a collection: empties every copy if memory is short. */
void debug_relieve_memory(Debugger *debugger);
