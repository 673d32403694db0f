#include "vm/debug/frames.h"

#include "vm/core/runtime/builtin.h"
#include "vm/debug/evaluate.h"
#include "vm/debug/guard.h"

const DebugFrame *debug_pause_frame(const Pause *pause, uint64_t index)
{
    return index < pause->frames.count ? &pause->frames.items[index] : NULL;
}

FunctionInfo *debug_frame_function(const DebugFrame *frame)
{
    return frame->it.info;
}

String *debug_frame_name(const DebugFrame *frame)
{
    return function_debug_name(frame->it.vm, frame_function(&frame->it));
}

SourcePlace debug_frame_place(const DebugFrame *frame)
{
    return (SourcePlace){ frame->it.info->script, frame->position };
}

FrameKey debug_frame_key(const DebugFrame *frame)
{
    const FunctionInfo *info = frame->it.info;
    return (FrameKey){ .script_id = info->script->id,
                       .function_start = info->start,
                       .function_form = info->form,
                       .offset = frame->it.offset,
                       .position = frame->position,
                       .has_script_scope =
                           object_shape(frame->it.vm, info->realm->lexicals)->count > 0 };
}

static ScopeFacts facts_of(const DebugScope *scope)
{
    if (!scope->link_count)
        return (ScopeFacts){ .kind = scope->kind };
    const ScopeInfo *info = scope->first.info;
    const FunctionInfo *function = info->function;
    bool is_function = scope->kind == DEBUG_SCOPE_LOCAL || scope->kind == DEBUG_SCOPE_CLOSURE;
    return (ScopeFacts){ scope->kind,
                         inspect_function(function).name,
                         { function->script, is_function ? function->position : info->start },
                         { function->script, is_function ? function->body_end : info->end } };
}

void debug_visit_scopes(const DebugFrame *frame, ScopeVisitor *visit, void *data)
{
    uint32_t number = 0;
    for (DebugScope scope = debug_scopes_begin(frame); scope.kind; debug_scopes_next(&scope)) {
        ScopeFacts facts = facts_of(&scope);
        visit(data, number++, &facts);
    }
}

bool debug_has_scope(ScopeRef scope)
{
    return debug_scope_at(scope.frame, scope.number).kind;
}

typedef struct ScopeCopy {
    Vm *vm;
    Object *object;
} ScopeCopy;

static void add_to_copy(void *data, String *name, Value value, bool is_writable)
{
    ScopeCopy *copy = data;
    if (value != VALUE_HOLE && !object_create_data(copy->vm, copy->object, VALUE(name), value))
        inspect_recover(copy->vm);
}

Value debug_scope_as_object(ScopeRef ref)
{
    DebugScope scope = debug_scope_at(ref.frame, ref.number);
    ScopeCopy copy = { ref.frame->it.vm, debug_scope_object(&scope) };
    if (!copy.object) {
        copy.object = object_new_with_prototype(copy.vm, NULL);
        debug_scope_visit(&scope, add_to_copy, &copy);
    }
    return VALUE(copy.object);
}

void debug_visit_variables(ScopeRef ref, VariableVisitor *visit, void *data)
{
    DebugScope scope = debug_scope_at(ref.frame, ref.number);
    debug_scope_visit(&scope, visit, data);
}

const char *debug_set_variable(ScopeRef ref, String *name, Value value)
{
    DebugScope scope = debug_scope_at(ref.frame, ref.number);
    return debug_scope_set(&scope, intern_string(ref.frame->it.vm, name), value);
}

Value debug_evaluate_in(ScopeRef scope, String *source)
{
    ScopeLink innermost = debug_scope_link(scope);
    return debug_evaluate(scope.frame->it.vm->debugger, &innermost, source);
}

Value *debug_return_value(const Pause *pause)
{
    return pause->site ? pause->site->return_value : NULL;
}

static bool is_embedders(const FrameIterator *it)
{
    if (it->type == FRAME_BUILTIN)
        return frame_function(it)->builtin->flags & BUILTIN_EMBEDDER;
    return it->type == FRAME_ENTRY && it->frame->flags & FRAME_EMBEDDER;
}

uint32_t debug_restartable_depth(const Debugger *debugger, const char **obstacle)
{
    uint32_t depth = 0;
    *obstacle = "The frame is outside the evaluation that is paused";
    for (FrameIterator it = frames_begin(debugger->vm);
         depth < PAUSE_FRAMES_MAX && debug_guard_covers(debugger->guard, it.frame);
         frames_next(&it)) {
        unsigned flags = it.info ? it.info->cell.flags : 0;
        if (is_embedders(&it)) {
            *obstacle = "An embedder's native frame lies above the frame";
            break;
        }
        if (flags & (FUNCTION_GENERATOR | FUNCTION_ASYNC)) {
            *obstacle = "A generator or an async function cannot be restarted or dropped";
            break;
        }
        depth += function_is_debuggable(it.info);
    }
    return depth;
}

const char *debug_restart_obstacle(const Debugger *debugger, const DebugFrame *frame)
{
    const char *obstacle;
    uint32_t index = (uint32_t)(frame - debugger->pause->frames.items);
    if (frame->it.info->cell.flags & FUNCTION_TOP_LEVEL)
        return "The top level of a script cannot be restarted or dropped";
    return index < debug_restartable_depth(debugger, &obstacle) ? NULL : obstacle;
}

const char *debug_result_obstacle(const DebugFrame *frame, Value result)
{
    const FunctionInfo *info = frame->it.info;
    if (info->cell.flags & FUNCTION_DERIVED && !value_is_object(result))
        return "A derived constructor must return an object";
    if (info->cell.flags & FUNCTION_ASYNC && !(info->cell.flags & FUNCTION_GENERATOR))
        return "An async function has resolved its promise already";
    return NULL;
}
