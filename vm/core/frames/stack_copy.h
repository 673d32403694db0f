/* stack_copy.h: the headers of the innermost frames, copied between any two instructions, as by a
 * signal handler, for the frame iterator to walk later. A header may be half built or stale, so the
 * copying follows no pointer that leaves the stack, and the walk checks each word. No collection
 * may pass between the two. */
#pragma once
#include "vm/core/frames/frame_iterator.h"
#include "vm/platform/signals.h"

enum { STACK_COPY_DEPTH_MAX = 255 };

typedef struct StackCopy {
    /* Just past the machine instruction under way in the top frame. If that is in a stub or in a
     * callee's prologue, the word on top of the native stack is the way back to the frame's code.
     */
    const void *pc, *native_top;
    uint32_t depth;
    _Alignas(Frame) char frames[];
} StackCopy;

enum { STACK_COPY_SIZE_MAX = sizeof(StackCopy) + STACK_COPY_DEPTH_MAX * sizeof(Frame) };

static inline size_t stack_copy_size(const StackCopy *copy)
{
    return sizeof *copy + copy->depth * sizeof(Frame);
}

/* `context` is a signal's, on the VM's thread; NULL when C that the VM called makes the copy.
 * The copy must stay at its address. */
void stack_copy_make(const Vm *vm, const SignalContext *context, StackCopy *copy);

/* Of what the iterator offers, this walk has the frame's type and callee, `info` and `offset`. A
 * frame that makes no sense is INTERNAL, and a function whose pc tells nothing is at its start.
 * Inlined functions show only in code that was optimized under `vm->origin_users`. */
FrameIterator frames_begin_copy(Vm *vm, StackCopy *copy);

/* For the iterator. */
void stack_copy_describe(FrameIterator *it);
