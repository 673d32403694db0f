/* stepping.h: runs the program to the next place of interest. A step floods the functions in which
 * it may end, and judges each location that they reach. A request to pause is a step into
 * whatever runs next. Steps stop at new statements and at returns, and after a change of frame at
 * a call too. */
#pragma once
#include "vm/core/frames/frame_iterator.h"
#include "vm/core/objects/coroutine.h"

typedef struct Debugger Debugger;

typedef enum PauseReason {
    PAUSE_BREAKPOINT, /* or a debugger statement */
    PAUSE_STEP,
    PAUSE_REQUEST,
    PAUSE_START,
    PAUSE_INSTRUMENTATION,
    PAUSE_EXCEPTION,
    PAUSE_REJECTION,
    PAUSE_WATCHPOINT,
} PauseReason;

/* Names a running call, and stays right when its code is deoptimized. Zeroed, it names none. */
typedef struct FrameMark {
    const Frame *frame;
    uint32_t inline_depth;
} FrameMark;

static inline FrameMark frame_mark(const FrameIterator *it)
{
    return (FrameMark){ it->frame, it->inline_depth };
}

/* Positive if `it` is deeper than the marked call, 0 if at its depth, else negative. Every frame
 * is deeper than none. The cost does not grow with the stack. */
int frame_compare_depth(FrameIterator it, FrameMark mark);

typedef enum StepAction { STEP_NONE, STEP_OUT, STEP_OVER, STEP_INTO } StepAction;

typedef struct ScriptRange {
    uint32_t script_id, start, end;
} ScriptRange;

typedef VEC(ScriptRange) ScriptRanges;

typedef struct StepRequest {
    StepAction action;
    bool follows_async_call; /* into the first job or timer that the statement schedules */
    ScriptRanges skipped;    /* the step does not end in these */
    ScriptRanges entered;    /* a step over enters the functions that lie in one, at any depth */
} StepRequest;

static inline void step_request_free(StepRequest *request)
{
    VEC_FREE(&request->skipped);
    VEC_FREE(&request->entered);
}

typedef struct Stepper {
    StepRequest request;
    PauseReason reason;
    FrameMark frame; /* deeper frames are passed through, unless it `enters_calls` */
    /* After a throw, the nearest function outside `frame`. The place that `frame` had may be taken
     * by callers that were inlined, so only this can tell that the exception has left it. */
    FrameMark catcher;
    bool enters_calls; /* INTERRUPT_STEP_IN is set */
    bool seeks_return; /* of `frame` */
    bool follows_async_call;
    const FunctionInfo *origin; /* with the next two: where it began, if that is in `frame` */
    uint32_t statement_position, offset;
    const FunctionInfo *left; /* stepped out of, so a builtin's next call of it is not entered */
    Coroutine *coroutine;     /* the step goes on when this resumes */
    Job *job;                 /* or when this starts */
    const struct DebugGuard *guard; /* what runs under any other is passed through */
    bool accepts_any_guard;
} Stepper;

/* Each replaces any step under way. The first takes over the request's memory; `location` is the
 * one that the top frame is at, or NULL. */
void step_begin(Debugger *debugger, StepRequest request, const BreakLocation *location);
void step_into_restart(Debugger *debugger, const FrameIterator *restarted);
void step_out_of(Debugger *debugger, const FrameIterator *dropped);
void step_cancel(Debugger *debugger);

/* For PAUSE_REQUEST and PAUSE_START. Does nothing in a pause or with no client. */
void debug_request_pause(Debugger *debugger, PauseReason reason);

/* Ends the step, leaving its floods for the next one to use or drain. */
void step_finish(Debugger *debugger);

bool step_ends_at(Debugger *debugger, const FrameIterator *top, const BreakLocation *location);

void step_on_function_entry(Vm *vm, FunctionInfo *info);
void step_on_suspend(Debugger *debugger, Coroutine *coroutine);
void step_on_throw(Debugger *debugger);
void step_on_job_created(Debugger *debugger, Job *job);
void step_on_job_start(Vm *vm, Job *job);
void step_on_guard_end(Debugger *debugger);
