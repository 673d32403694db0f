/* breakpoints.h: breakpoints that are bound to a place in one function. */
#pragma once
#include "vm/debug/evaluate.h"
#include "vm/debug/outline.h"

typedef struct BreakpointOptions {
    const DebugClient *client;
    void *data;
    String *condition; /* or NULL */
    bool *has_failed;  /* for the condition: see evaluate.h */
    FrameMark frame;   /* if set, no deeper frame hits it */
    bool is_goal;      /* of a run to a place, so it is hit even if breakpoints are ignored */
    /* Hit once, in a pause of its own that comes before any other at the place. */
    bool is_instrumentation;
} BreakpointOptions;

/* A breakpoint at one location. */
typedef struct Trap {
    struct Trap *next;
    struct DebugBreakpoint *breakpoint;
    uint32_t location;
    Condition condition;
} Trap;

typedef struct DebugBreakpoint {
    BreakpointOptions options;
    SourceSite site;
    uint32_t trap_count;
    Trap traps[];
} DebugBreakpoint;

DebugBreakpoint *debug_set_breakpoint(Debugger *debugger, SourceSite site,
                                      BreakpointOptions options);

/* Restores its locations, and leaves it to be removed. */
void debug_disarm_breakpoint(Debugger *debugger, DebugBreakpoint *breakpoint);
void debug_remove_breakpoint(Debugger *debugger, DebugBreakpoint *breakpoint);

/* See DebugHooks. */
FunctionInfo *debug_sole_condition(Vm *vm, FunctionInfo *info, uint32_t location);
