/* scopes.h: a frame's variables as a client sees them, read from and written to where they live:
 * a register, a context, the frame of an enclosing function, or the copy that such a frame left. */
#pragma once
#include "vm/core/bytecode/scope_info.h"
#include "vm/core/frames/frame_iterator.h"
#include "vm/debug/frames.h"

struct DebugFrame {
    FrameIterator it;
    uint32_t position;
};

static inline bool function_is_debuggable(const FunctionInfo *info)
{
    return info && !(info->cell.flags & (FUNCTION_BUILTIN | FUNCTION_NATIVE));
}

/* Moves to the nearest frame of a script's function, if `it` is not at one. False at the end. */
static inline bool debug_seek_frame(FrameIterator *it)
{
    while (it->frame && !function_is_debuggable(it->info))
        frames_next(it);
    return it->frame;
}

static inline DebugFrame debug_frame_at(const FrameIterator *it)
{
    return (DebugFrame){ *it, function_position_at(it->info, it->offset) };
}

/* One scope table on the chain of a frame. */
typedef struct ScopeLink {
    const DebugFrame *frame;
    ScopeInfo *info;  /* NULL past the outermost */
    Context *context; /* the innermost one there */
    bool is_own;      /* of the frame's function */
} ScopeLink;

/* The context of `scope`, which is in force in the frame, or else the nearest one outside it. */
Context *scope_context(const FrameIterator *it, const ScopeInfo *scope);

/* `innermost` is function_scope_at the frame's offset. */
static inline ScopeLink scope_chain_from(const DebugFrame *frame, ScopeInfo *innermost)
{
    return (ScopeLink){ frame, innermost, scope_context(&frame->it, innermost),
                        innermost != frame->it.info->outer_scope };
}

static inline ScopeLink scope_chain_begin(const DebugFrame *frame)
{
    return scope_chain_from(frame, function_scope_at(frame->it.info, frame->it.offset));
}

void scope_chain_next(ScopeLink *link);

/* False too for a scope of a running frame whose context is deferred: see retention.h. */
static inline bool scope_link_has_context(const ScopeLink *link)
{
    return link->context && link->context->scope == link->info;
}

/* The context for code compiled at this place, with empty stand-ins for any that are deferred. */
Context *scope_complete_contexts(const ScopeLink *innermost);

/* The frame that has the scope's registers, which may be put in `found`; NULL if none is running.
 */
const DebugFrame *scope_find_owner(const ScopeLink *link, DebugFrame *found);

/* The coroutine of a module's scope, while that awaits; else NULL. */
const struct Coroutine *scope_awaiting_module(const ScopeLink *link);

/* Of a `with` statement, or the variables that evals have added; NULL if there is none. */
Object *scope_link_object(const ScopeLink *link);

/* In place of the value of an enclosing function's variable that has neither frame nor copy. */
#define VALUE_NOT_RETAINED VALUE_FORWARD

/* `index` is a place in the table or an ImplicitVariable. A read gives the hole in a dead zone,
 * and fails only when making `arguments`. A write answers false if the variable is not retained. */
Value scope_read(const ScopeLink *link, int32_t index);
bool scope_write(const ScopeLink *link, int32_t index, Value value);

/* For a variable of the frame's own that is in no context. */
Value scope_read_register(const DebugFrame *frame, const VariableInfo *variable);

/* A function's name, parameters and body are shown as one scope, and empty ones not at all. */
typedef struct DebugScope {
    DebugScopeKind kind;
    ScopeLink first;
    uint32_t link_count; /* 0 for the last two kinds */
} DebugScope;

/* for (DebugScope scope = debug_scopes_begin(frame); scope.kind; debug_scopes_next(&scope)) */
DebugScope debug_scopes_begin(const DebugFrame *frame);
void debug_scopes_next(DebugScope *scope);

/* Its kind is DEBUG_SCOPE_NONE if the frame has no scope of that number. */
DebugScope debug_scope_at(const DebugFrame *frame, uint32_t number);

/* Where code that is evaluated in that scope stands. */
ScopeLink debug_scope_link(ScopeRef scope);

/* The object whose properties are the variables of a `with` or the global scope; else NULL. */
Object *debug_scope_object(const DebugScope *scope);

/* For the other kinds. */
void debug_scope_visit(const DebugScope *scope, VariableVisitor *visit, void *data);

/* Constants too may be set. `name` is interned. Returns NULL, or why it cannot be done; then an
 * exception may be pending. */
const char *debug_scope_set(const DebugScope *scope, String *name, Value value);
