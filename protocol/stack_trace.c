#include "protocol/stack_trace.h"

#include "protocol/debugger.h"
#include "protocol/remote_object.h"
#include "protocol/runtime.h"

void cdp_write_position(Vm *vm, Buffer *out, SourcePlace place)
{
    LineColumn where = inspect_locate(vm, place);
    json_int_text(out, "scriptId", inspect_script_id(place.script));
    json_int(out, "lineNumber", where.line);
    json_int(out, "columnNumber", where.column);
}

void cdp_write_location(Vm *vm, Buffer *out, const char *key, SourcePlace place)
{
    if (!place.script)
        return;
    json_begin_object(out, key);
    cdp_write_position(vm, out, place);
    json_end_object(out);
}

void cdp_write_call_frames(Vm *vm, Buffer *out, Value trace, uint32_t limit)
{
    TracedCall call;
    json_begin_array(out, "callFrames");
    for (uint32_t index = 0; limit && inspect_next_call(trace, &index, &call); limit--) {
        json_begin_object(out, NULL);
        json_excerpt(vm, out, "functionName", inspect_function_name(vm, call.function),
                     FRAME_TEXT_MAX);
        json_excerpt(vm, out, "url", inspect_script_url(call.place.script), FRAME_TEXT_MAX);
        cdp_write_position(vm, out, call.place);
        json_end_object(out);
    }
    json_end_array(out);
}

void cdp_write_stack_trace(CdpSession *session, Buffer *out, const char *key, Value trace,
                           Value async_parent)
{
    int limit =
        session->enabled[CDP_RUNTIME] ? runtime_session(session)->stack_limit : DEFAULT_STACK_LIMIT;
    if (!limit || !inspect_next_call(trace, &(uint32_t){ 0 }, &(TracedCall){ 0 }))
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
        json_string(vm, out, "text", inspect_error_head(vm, exception));
    else
        json_text(out, "text", texts[origin]);
}

void cdp_write_exception(CdpSession *session, Buffer *out, Value exception, ExceptionOrigin origin,
                         const char *group)
{
    Vm *vm = session->vm;
    SourcePlace place = inspect_error_place(exception);
    json_begin_object(out, "exceptionDetails");
    json_int(out, "exceptionId", ++runtime_of(session->inspector)->last_exception_id);
    write_exception_text(vm, out, exception, origin);
    if (!place.script) {
        JSON_LITERAL(out, NULL, "\"lineNumber\":0,\"columnNumber\":0");
    } else {
        cdp_write_position(vm, out, place);
        if (inspect_chars(vm, inspect_script_url(place.script)).length)
            json_string(vm, out, "url", inspect_script_url(place.script));
        cdp_write_stack_trace(session, out, "stackTrace", inspect_error_trace(exception),
                              VALUE_HOLE);
    }
    remote_write(
        session, out, "exception", exception,
        (RemoteOptions){ .group = group, .preview = inspect_kind(vm, exception) != INSPECT_ERROR });
    json_int(out, "executionContextId", CDP_CONTEXT_ID);
    json_end_object(out);
}
