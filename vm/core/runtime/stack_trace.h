/* stack_trace.h: the frames that an error remembers, and their text.
 * Capturing copies three words a frame; names, positions and lines are worked out on demand. */
#pragma once
#include "vm/core/frames/frame_iterator.h"

typedef struct TraceFrame {
    Function *function; /* NULL for a combinator */
    Value receiver;
    Script *script;    /* NULL for a builtin */
    uint32_t position; /* in `script` */
    bool is_constructing;
    bool is_awaiting; /* it is not on the stack, but waits for the frame before it */
    /* Promise.all, allSettled or any, whose `element` is the promise of the frame before it. */
    String *combinator;
    uint32_t element;
} TraceFrame;

/* At most `limit` frames, after the innermost `skipped`. Hidden builtins count as neither. */
ValueArray *stack_trace_capture(Vm *vm, uint32_t skipped, uint32_t limit);

/* The same, followed by the async functions that wait for the running job's outcome. */
ValueArray *stack_trace_capture_with_awaits(Vm *vm, uint32_t skipped, uint32_t limit);

/* How many frames to skip to get past the innermost call of `function`; 0 if there is none. */
uint32_t stack_trace_depth_of(Vm *vm, Value function);

/* A NULL trace has no frames. */
uint32_t stack_trace_length(const ValueArray *trace);
TraceFrame stack_trace_frame(const ValueArray *trace, uint32_t index);

/* Appends "\n    at name (url:line:column)" for each frame. Runs no script. */
void stack_trace_format(Vm *vm, const ValueArray *trace, Buffer *out);

/* One such line without its "at", and its parts, each NULL if the frame has none. The type is the
 * class of a method's receiver, and the method name the key under which that has the function. */
void trace_frame_format(Vm *vm, const TraceFrame *frame, Buffer *out);
String *trace_frame_function_name(Vm *vm, const TraceFrame *frame);
String *trace_frame_type_name(Vm *vm, const TraceFrame *frame);
String *trace_frame_method_name(Vm *vm, const TraceFrame *frame);
String *trace_frame_url(const TraceFrame *frame);

/* Whether the receiver is an object other than the global one, or a primitive that stands for one.
 */
bool trace_frame_has_receiver(const TraceFrame *frame);

/* Appends "eval at name (url:line:column)" for the script of an eval. */
void script_format_origin(Vm *vm, const Script *eval, Buffer *out);

/* Whether traces include the frame: JavaScript, or a builtin that is not hidden. */
bool frame_is_shown(const FrameIterator *it);

/* KIND_CALL_SITE: a frame as Error.prepareStackTrace is given it. */
typedef struct CallSite {
    Object object;
    HEAP_REF(ValueArray) trace;
    uint32_t index;
} CallSite;

Array *stack_trace_call_sites(Vm *vm, ValueArray *trace);
