#include "vm/debug/evaluate.h"

#include "vm/bytecode/compile.h"
#include "vm/debug/guard.h"
#include "vm/debug/scripts.h"
#include "vm/runtime/call.h"
#include "vm/runtime/conversions.h"
#include "vm/runtime/errors.h"
#include "vm/runtime/realm.h"

/* Evaluated code names its frame by `handle`, and a closure that it makes may outlive both. */
typedef struct FrameEvaluation {
    struct FrameEvaluation *outer;
    Value handle;
    const ScopeLink *innermost;
} FrameEvaluation;

static ALWAYS_INLINE Value run(Debugger *debugger, const ScopeLink *innermost, Function *closure,
                               uint32_t argument_count, const Value *arguments)
{
    Vm *vm = debugger->vm;
    Value handle = value_from_smi((int32_t)(debugger->evaluation_count++ & SMI_MAX));
    FrameEvaluation evaluation = { debugger->evaluation, handle, innermost };
    debugger->evaluation = &evaluation;
    Value result = vm_call(vm, VALUE(closure), VALUE(closure->info->realm->global), 1, &handle);
    if (arguments && result != VALUE_EXCEPTION)
        result = vm_call(vm, result, VALUE_UNDEFINED, argument_count, arguments);
    debugger->evaluation = evaluation.outer;
    return result;
}

static bool has_inner_function(const FunctionInfo *info)
{
    for (uint32_t i = 0; i < info->constants->cell.size; i++) {
        if (value_is_kind(info->constants->values[i], KIND_FUNCTION_INFO))
            return true;
    }
    return false;
}

/* Clients hear of the script only if they are likely to meet it again. */
Value debug_evaluate(Debugger *debugger, const DebugFrame *frame, String *source)
{
    Vm *vm = debugger->vm;
    ScopeLink innermost = scope_chain_begin(frame);
    FunctionInfo *info = NEED(compile_frame_evaluation(vm, source, innermost.info));
    if (!vm->checks_side_effects && (info->script->source_url || has_inner_function(info)))
        debug_add_script(debugger, info->script);
    return run(debugger, &innermost, function_new(vm, info, innermost.context), 0, NULL);
}

void condition_init(Vm *vm, Condition *condition, String *source)
{
    *condition = (Condition){ 0 };
    if (!source || !source->length)
        return;
    root_hold(vm, &condition->source, VALUE(source));
    root_hold(vm, &condition->closure, VALUE_HOLE);
}

void condition_free(Condition *condition)
{
    root_release(&condition->source);
    root_release(&condition->closure);
}

static NOINLINE Value compile_condition(Debugger *debugger, Condition *condition,
                                        const ScopeLink *at)
{
    Vm *vm = debugger->vm;
    condition->scope = at->info;
    condition->closure.value = VALUE_UNDEFINED;
    FunctionInfo *info =
        NEED(compile_frame_evaluation(vm, AS(String, condition->source.value), at->info));
    debug_add_script(debugger, info->script);
    return condition->closure.value = VALUE(function_new(vm, info, at->context));
}

static inline Value run_condition(Debugger *debugger, Condition *condition, const DebugFrame *frame,
                                  uint32_t argument_count, const Value *arguments)
{
    bool is_compiled = condition->closure.value != VALUE_HOLE;
    ScopeLink at = is_compiled && condition->is_at_one_place
                       ? scope_chain_from(frame, condition->scope)
                       : scope_chain_begin(frame);
    if (UNLIKELY(!is_compiled || condition->scope != at.info))
        TRY(compile_condition(debugger, condition, &at));
    if (UNLIKELY(condition->closure.value == VALUE_UNDEFINED))
        return VALUE_FALSE;
    Function *closure = AS(Function, condition->closure.value);
    if (closure->context != at.context) {
        closure = function_new(debugger->vm, closure->info, at.context);
        condition->closure.value = VALUE(closure);
    }
    return run(debugger, &at, closure, argument_count, arguments);
}

bool condition_holds(Debugger *debugger, Condition *condition, const DebugFrame *frame,
                     uint32_t argument_count, const Value *arguments)
{
    if (condition->source.value == VALUE_HOLE)
        return true;
    Vm *vm = debugger->vm;
    DebugGuard guard = { .mutes_breaks = true, .outer = debugger->guard, .base = vm->top_frame };
    debugger->guard = &guard;
    ++*debugger->delegate.busy;
    Value result = run_condition(debugger, condition, frame, argument_count, arguments);
    --*debugger->delegate.busy;
    debugger->guard = guard.outer;
    if (result != VALUE_EXCEPTION)
        return result != VALUE_FALSE && to_boolean(result);
    vm_catch(vm, &result);
    return false;
}

/* Once its evaluation is over, the code that asks has only its own chain to search. */
static ScopeLink find_link(Vm *vm, Value handle, const ScopeInfo *scope, DebugFrame *asker)
{
    const FrameEvaluation *evaluation = vm->debugger->evaluation;
    while (evaluation && evaluation->handle != handle)
        evaluation = evaluation->outer;
    if (UNLIKELY(!evaluation)) {
        FrameIterator it = frames_begin(vm);
        debug_seek_frame(&it);
        *asker = debug_frame_at(&it);
    }
    ScopeLink link = evaluation ? *evaluation->innermost : scope_chain_begin(asker);
    while (link.info && link.info != scope)
        scope_chain_next(&link);
    return link;
}

static NOINLINE Value throw_not_retained(Vm *vm, const ScopeInfo *scope, int32_t index)
{
    static const char *const implicit_names[] = { "this", "new.target", "super", "arguments" };
    String *name =
        index < 0 ? intern_text(vm, implicit_names[~index]) : scope->variables[index].name;
    return throw_reference_error(vm, "%S was not retained after its scope ended", name);
}

static NOINLINE Value read_anywhere(Vm *vm, Value handle, ScopeInfo *scope, int32_t index)
{
    DebugFrame asker;
    ScopeLink link = find_link(vm, handle, scope, &asker);
    Value value = link.info ? scope_read(&link, index) : VALUE_NOT_RETAINED;
    return value == VALUE_NOT_RETAINED ? throw_not_retained(vm, scope, index) : value;
}

Value debug_read_for_evaluation(Vm *vm, Value handle, ScopeInfo *scope, int32_t index)
{
    const FrameEvaluation *evaluation = vm->debugger->evaluation;
    const DebugFrame *frame =
        evaluation && evaluation->handle == handle ? evaluation->innermost->frame : NULL;
    if (LIKELY(frame && index >= 0 && scope->function == frame->it.info))
        return scope_read_register(frame, &scope->variables[index]);
    return read_anywhere(vm, handle, scope, index);
}

bool debug_write_for_evaluation(Vm *vm, Value handle, ScopeInfo *scope, int32_t index, Value value)
{
    DebugFrame asker;
    ScopeLink link = find_link(vm, handle, scope, &asker);
    return (link.info && scope_write(&link, index, value)) ||
           throw_not_retained(vm, scope, index) != VALUE_EXCEPTION;
}
