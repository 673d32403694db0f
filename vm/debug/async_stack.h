/* async_stack.h: the stacks that scheduled each job, chained from the newest to the oldest.
 * Nothing is captured while debugger->async_depth is 0, and no chain exceeds twice that. */
#pragma once
#include "vm/debug/debugger.h"

/* To the collector it is a ValueArray. Never changed once made. */
typedef struct AsyncStack {
    Cell cell;
    HEAP_REF(ValueArray) trace; /* see stack_trace.h */
    HEAP_REF(struct AsyncStack) parent;
    HeapValue description, length; /* smis */
} AsyncStack;

/* For a job that is being made: an AsyncStack, or the hole. */
Value debug_async_capture(Debugger *debugger, Job *job);

/* A function that runs `callback` as a job made now would; or `callback`, if nobody would notice.
 * The VM need have no debugger. */
Value debug_trace_callback(Vm *vm, Value callback, const char *description);
