/* frames.h: the frames of a pause, with their scopes and variables. They last as long as it does.
 */
#pragma once
#include "vm/debug/control.h"

/* NULL past the last. */
const DebugFrame *debug_pause_frame(const Pause *pause, uint64_t index);

FunctionInfo *debug_frame_function(const DebugFrame *frame);
String *debug_frame_name(const DebugFrame *frame);
SourcePlace debug_frame_place(const DebugFrame *frame);

/* Undefined if it is not initialized or not retained. */
Value debug_frame_this(const DebugFrame *frame);

/* Frames with equal keys are at one place and have the same ScopeFacts. A key names no cell, so it
 * cannot go stale. */
typedef struct FrameKey {
    uint32_t script_id, function_start, function_form;
    uint32_t offset, position;
    uint32_t has_script_scope;
} FrameKey;

FrameKey debug_frame_key(const DebugFrame *frame);

typedef enum DebugScopeKind {
    DEBUG_SCOPE_NONE,
    DEBUG_SCOPE_BLOCK,
    DEBUG_SCOPE_CATCH,
    DEBUG_SCOPE_WITH,
    DEBUG_SCOPE_LOCAL,
    DEBUG_SCOPE_CLOSURE,
    DEBUG_SCOPE_EVAL,
    DEBUG_SCOPE_MODULE,
    DEBUG_SCOPE_SCRIPT, /* top-level let, const and class */
    DEBUG_SCOPE_GLOBAL,
} DebugScopeKind;

typedef struct ScopeFacts {
    DebugScopeKind kind;
    String *function_name; /* NULL for the script and global scopes, which have no text either */
    SourcePlace start, end;
} ScopeFacts;

/* Innermost first, numbered from 0. */
typedef void ScopeVisitor(void *data, uint32_t number, const ScopeFacts *scope);
void debug_visit_scopes(const DebugFrame *frame, ScopeVisitor *visit, void *data);

typedef struct ScopeRef {
    const DebugFrame *frame;
    uint32_t number;
} ScopeRef;

/* The functions below take only a scope that exists. */
bool debug_has_scope(ScopeRef scope);

/* The object of a `with` or of the global scope; for another, a new one with its variables. */
Value debug_scope_as_object(ScopeRef scope);

/* Not for those two. A variable that has no value to show has the hole. */
typedef void VariableVisitor(void *data, String *name, Value value, bool is_writable);
void debug_visit_variables(ScopeRef scope, VariableVisitor *visit, void *data);

/* Constants too may be set. Returns NULL, or why it cannot be done; then an exception may be
 * pending. */
const char *debug_set_variable(ScopeRef scope, String *name, Value value);

/* Runs source text as if it stood there, on the frame's own variables. Enter a guard first. */
Value debug_evaluate_in(ScopeRef scope, String *source);

/* What the top frame is about to return, which may be replaced; NULL unless it is at a return. */
Value *debug_return_value(const Pause *pause);

/* How many of the innermost frames nothing above stands in the way of restarting. */
uint32_t debug_restartable_depth(const Debugger *debugger, const char **obstacle);

/* Each says why that cannot be done to the frame, or is NULL: restarting or dropping it, and making
 * it return `result`. */
const char *debug_restart_obstacle(const Debugger *debugger, const DebugFrame *frame);
const char *debug_result_obstacle(const DebugFrame *frame, Value result);
