#include "protocol/stack_trace.h"

#include "protocol/debugger.h"
#include "protocol/description.h"
#include "protocol/remote_object.h"
#include "protocol/runtime.h"
#include "vm/core/runtime/stack_trace.h"

String *cdp_script_url(const Script *script)
{
    return script->source_url ? script->source_url : script->url;
}

void cdp_write_position(Vm *vm, Buffer *out, Script *script, uint32_t position)
{
    LineColumn where = script_locate(vm, script, position);
    json_int_text(out, "scriptId", script->id);
    json_int(out, "lineNumber", where.line);
    json_int(out, "columnNumber", where.column);
}

void cdp_write_call_frames(Vm *vm, Buffer *out, const ValueArray *trace, uint32_t limit)
{
    json_begin_array(out, "callFrames");
    for (uint32_t i = 0, length = stack_trace_length(trace); i < length && limit; i++) {
        TraceFrame frame = stack_trace_frame(trace, i);
        if (!frame.script || frame.is_awaiting)
            continue;
        json_begin_object(out, NULL);
        json_string(vm, out, "functionName", function_debug_name(vm, frame.function));
        json_string(vm, out, "url", cdp_script_url(frame.script));
        cdp_write_position(vm, out, frame.script, frame.position);
        json_end_object(out);
        limit--;
    }
    json_end_array(out);
}

/* Its `script` is NULL if there is none. */
static TraceFrame first_script_frame(const ValueArray *trace)
{
    TraceFrame frame = { 0 };
    for (uint32_t i = 0; !frame.script && i < stack_trace_length(trace); i++)
        frame = stack_trace_frame(trace, i);
    return frame;
}

void cdp_write_stack_trace(CdpSession *session, Buffer *out, const char *key,
                           const ValueArray *trace, Value async_parent)
{
    int limit =
        session->enabled[CDP_RUNTIME] ? runtime_session(session)->stack_limit : DEFAULT_STACK_LIMIT;
    if (!limit || !first_script_frame(trace).script)
        return;
    json_begin_object(out, key);
    cdp_write_call_frames(session->vm, out, trace, limit);
    if (async_parent)
        debugger_write_async_trace(session, out, "parent", async_parent);
    json_end_object(out);
}

static void write_exception_text(Vm *vm, Buffer *out, Value exception, ExceptionOrigin origin)
{
    static const char *const texts[] = {
        [EXCEPTION_THROWN] = "Uncaught",
        [EXCEPTION_REJECTED] = "Uncaught (in promise)",
        [EXCEPTION_IN_CONDITION] = "Uncaught (in a condition)",
    };
    if (origin == EXCEPTION_DESCRIBED)
        json_string(vm, out, "text", description_of_error_head(vm, AS(Object, exception)));
    else
        json_text(out, "text", texts[origin]);
}

void cdp_write_exception(CdpSession *session, Buffer *out, Value exception, ExceptionOrigin origin,
                         const char *group)
{
    Vm *vm = session->vm;
    const ErrorObject *error =
        value_is_kind(exception, KIND_ERROR) ? AS(ErrorObject, exception) : NULL;
    TraceFrame place = first_script_frame(error ? error->trace : NULL);
    if (error && error->script)
        place = (TraceFrame){ .script = error->script, .position = error->start };
    json_begin_object(out, "exceptionDetails");
    json_int(out, "exceptionId", ++runtime_of(session->inspector)->last_exception_id);
    write_exception_text(vm, out, exception, origin);
    if (!place.script) {
        JSON_LITERAL(out, NULL, "\"lineNumber\":0,\"columnNumber\":0");
    } else {
        cdp_write_position(vm, out, place.script, place.position);
        if (cdp_script_url(place.script)->length)
            json_string(vm, out, "url", cdp_script_url(place.script));
        cdp_write_stack_trace(session, out, "stackTrace", error->trace, VALUE_HOLE);
    }
    remote_write(session, out, "exception", exception,
                 (RemoteOptions){ .group = group, .preview = !error });
    json_int(out, "executionContextId", CDP_CONTEXT_ID);
    json_end_object(out);
}
