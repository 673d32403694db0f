#include "vm/inspect/scripts.h"

#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/stack_trace.h"
#include "vm/inspect/synthetic.h"

ScriptFacts inspect_script(Vm *vm, const Script *script)
{
    return (ScriptFacts){ .source = script->source,
                          .length = script->source->length,
                          .host_url = script->url,
                          .source_map_url = script->source_mapping_url ?: ATOM(vm, empty),
                          .debug_id = script->debug_id ?: ATOM(vm, empty),
                          .has_source_url = script->source_url,
                          .is_module = script->kind == SCRIPT_MODULE,
                          .top_level = script->top_level };
}

uint32_t inspect_script_id(const Script *script)
{
    return script->id;
}

String *inspect_script_url(const Script *script)
{
    return script->source_url ?: script->url;
}

uint32_t inspect_script_hash(Vm *vm, const Script *script)
{
    return string_hash(vm, script->source);
}

LineColumn inspect_locate(Vm *vm, SourcePlace place)
{
    return script_locate(vm, place.script, place.position);
}

uint32_t inspect_position(Vm *vm, Script *script, LineColumn where)
{
    return script_position(vm, script, where);
}

static bool has_source(const FunctionInfo *info)
{
    return !(info->cell.flags & (FUNCTION_BUILTIN | FUNCTION_NATIVE));
}

FunctionFacts inspect_function(const FunctionInfo *info)
{
    return (FunctionFacts){
        .name = info->name->length || !info->inferred_name ? info->name : info->inferred_name,
        .place = { has_source(info) ? info->script : NULL, info->position },
        .start = info->start,
        .end = info->end,
        .is_arrow = info->form == FORM_ARROW,
        .is_top_level = info->cell.flags & FUNCTION_TOP_LEVEL,
    };
}

FunctionInfo *inspect_function_behind(Value value)
{
    while (value_is_kind(value, KIND_BOUND_FUNCTION))
        value = VALUE(AS(BoundFunction, value)->target);
    FunctionInfo *info = value_is_callable(value) ? AS(Function, value)->info : NULL;
    return info && has_source(info) ? info : NULL;
}

String *inspect_function_name(Vm *vm, Value function)
{
    return function_debug_name(vm, AS(Function, function));
}

SourcePlace inspect_location(const Vm *vm, Value location)
{
    const Synthetic *mark = synthetic_of(vm, location);
    return (SourcePlace){ AS(Script, mark->subject), (uint32_t)value_smi(mark->detail) };
}

Value inspect_capture_trace(Vm *vm, uint32_t limit)
{
    return VALUE(stack_trace_capture(vm, 0, limit));
}

Value inspect_error_trace(Value error)
{
    return value_is_kind(error, KIND_ERROR) ? VALUE(AS(ErrorObject, error)->trace) : VALUE_HOLE;
}

SourcePlace inspect_error_place(Value value)
{
    const ErrorObject *error = value_is_kind(value, KIND_ERROR) ? AS(ErrorObject, value) : NULL;
    if (error && error->script)
        return (SourcePlace){ error->script, error->start };
    for (uint32_t i = 0; error && i < stack_trace_length(error->trace); i++) {
        TraceFrame frame = stack_trace_frame(error->trace, i);
        if (frame.script)
            return (SourcePlace){ frame.script, frame.position };
    }
    return (SourcePlace){ 0 };
}

bool inspect_next_call(Value trace, uint32_t *index, TracedCall *out)
{
    while (*index < stack_trace_length(AS(ValueArray, trace))) {
        TraceFrame frame = stack_trace_frame(AS(ValueArray, trace), (*index)++);
        *out = (TracedCall){ VALUE(frame.function), { frame.script, frame.position } };
        if (frame.script && !frame.is_awaiting)
            return true;
    }
    return false;
}
