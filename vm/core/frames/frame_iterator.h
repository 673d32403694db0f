/* frame_iterator.h: the one walk of the stack, innermost frame first. It serves the collector,
 * exceptions, stack traces, the profiler and the debugger, and never allocates. */
#pragma once
#include "vm/core/frames/frame.h"

typedef struct FrameIterator {
    Vm *vm;
    Frame *frame;
    FrameType type; /* how it is stored; embedded builtins are shown as BUILTIN by their flag */
    const void *pc; /* in generated code, or NULL */
    const void **pc_slot;              /* where `pc` is kept */
    Code *code;                        /* that holds `pc`, or NULL */
    const struct Safepoint *safepoint; /* OPTIMIZED */
    /* An optimized frame is visited once for each function inlined at `pc`, down to depth 0. */
    uint32_t inline_depth;
    FunctionInfo *info; /* NULL unless the function is JavaScript */
    uint32_t offset;    /* of the instruction under way */
    /* Only in the walk of a copy: see stack_copy.h. */
    uint32_t outer_origin;
    const struct StackCopy *copy;
    Link *next_stack; /* only in the walk of all stacks */
} FrameIterator;

/* for (FrameIterator it = frames_begin(vm); it.frame; frames_next(&it))
 * A copy stays usable for as long as its frame stays suspended. */
FrameIterator frames_begin(Vm *vm);
void frames_next(FrameIterator *it);

/* Goes on to the frames of suspended fibers. */
FrameIterator frames_begin_all(Vm *vm);

/* As frames_begin, but in place, for paths on which the copy would be felt. */
void frames_start(FrameIterator *it, Vm *vm);

const char *frame_type_name(FrameType type);

/* These work on any JavaScript frame, inlined ones too, and all but the registers on a BUILTIN
 * one. They may allocate. */
Function *frame_function(const FrameIterator *it);
Value frame_receiver(const FrameIterator *it);
uint32_t frame_argument_count(const FrameIterator *it);
Value frame_argument(const FrameIterator *it, uint32_t index);
Value frame_get_new_target(const FrameIterator *it);
bool frame_is_constructing(const FrameIterator *it);
Value frame_read_register(const FrameIterator *it, int32_t index);

/* An optimized frame is marked to convert, and keeps the value in a side record until then. */
void frame_write_register(const FrameIterator *it, int32_t index, Value value);

/* Makes sure that the frame meets armed break locations when it continues. */
void frame_leave_optimized_code(const FrameIterator *it);

/* The innermost handler that covers an instruction after `previous`, which may be NULL. */
const Handler *handler_covering(const Bytecode *bytecode, uint32_t offset, const Handler *previous);

/* Starts to unwind to a JavaScript frame, which then runs again from its first instruction. Given
 * a `result` other than VALUE_HOLE, it returns that instead. The hook that was called returns as
 * usual. Not for generators and async functions. */
void frame_restart(const FrameIterator *it, Value result);

/* For a baseline frame at a break stub: when the hook returns, the interpreter takes it over at the
 * instruction that has been reported. */
static inline void frame_proceed_interpreted(const FrameIterator *it)
{
    frame_restart(it, VALUE_FORWARD);
}

/* The lowest address that the top frame uses. */
void *stack_bottom(Vm *vm);

void frames_trace(Vm *vm, Tracer *tracer);
