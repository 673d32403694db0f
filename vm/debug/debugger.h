/* debugger.h: the engine's side of debugging, for any number of clients. It decides when the
 * program stops; its delegate shows the pause and says how to go on. Pauses never nest. */
#pragma once
#include "vm/core/runtime/debug_hooks.h"
#include "vm/debug/scopes.h"
#include "vm/debug/stepping.h"

typedef struct DebugClient {
    bool ignores_breakpoints; /* and debugger statements */
    bool skips_pauses;
    bool pauses_on_caught, pauses_on_uncaught;
} DebugClient;

/* A pause has only so many of the innermost frames, or each step near an overflow would crawl. */
enum { PAUSE_FRAMES_MAX = 1000 };

typedef struct Pause {
    PauseReason reason;
    VEC(DebugFrame) frames; /* those of scripts, innermost first; never empty */
    BreakSite *site;        /* NULL unless an armed location was reached */
    /* What was hit. These dangle once a client has removed them. */
    VEC(struct DebugBreakpoint *) breakpoints;
    const struct DebugWatchpoint *watchpoint;
    Value value;     /* thrown, rejected with, read, or about to be written */
    Value old_value; /* at a watchpoint */
    bool is_read;    /* likewise */
    bool is_uncaught;

    ValueList handles; /* of evaluations that may have made closures */

    /* For the delegate to fill in. */
    StepRequest step;
    const DebugFrame *restarted;
    Value forced_result; /* unless VALUE_HOLE, `restarted` returns it instead of running again */
    bool terminates;
} Pause;

typedef struct DebugDelegate {
    /* These are called only while there is a client. */
    void (*on_script)(void *data, Script *script);
    void (*on_pause)(void *data, Pause *pause); /* returns to resume */
    void (*on_condition_failure)(void *data, const DebugClient *client, Value exception);
    void (*on_watchpoint_end)(void *data, const struct DebugWatchpoint *watchpoint);
    bool (*ignores)(void *data, const FunctionInfo *info);
    int *busy; /* raised while a condition runs */
    void *data;
} DebugDelegate;

typedef struct Debugger {
    Vm *vm;
    DebugDelegate delegate;
    VEC(DebugClient *) clients;
    Pause *pause;
    struct DebugGuard *guard; /* the innermost */
    Stepper stepper;

    /* scripts.h */
    VEC(Script *) scripts; /* weak, by ascending id */
    uint32_t old_script_count;
    ValueArray *recent_scripts;
    uint32_t recent_script_count;

    /* sites.h */
    VEC(struct FunctionSites *) functions, floods;
    uint32_t ignore_epoch;

    ValueList kept; /* scripts and functions, alive until the last client leaves */
    VEC(struct DebugWatchpoint *) watchpoints;
    uint32_t last_watchpoint_id;
    bool is_comparing_memory;
    uint32_t removals; /* of breakpoints and watchpoints, which a condition may cause */

    /* evaluate.h */
    struct FrameEvaluation *evaluation; /* the innermost */
    uint32_t evaluation_count;
    const DebugClient *asker; /* whose condition is running; NULL once it is abandoned */

    /* async_stack.h */
    uint32_t async_depth;
    VEC(const char *) async_descriptions;

    /* side_effects.h */
    size_t heap_allowance;
    uint32_t checked_instructions;
    bool has_refused;

    Binding *retains_scopes; /* see retention.h */
} Debugger;

/* A VM has at most one, in vm->debugger. */
Debugger *debugger_new(Vm *vm, DebugDelegate delegate);
void debugger_free(Debugger *debugger);

void debug_add_client(Debugger *debugger, DebugClient *client);

/* Its breakpoints and watchpoints must have been removed. */
void debug_remove_client(Debugger *debugger, DebugClient *client);
