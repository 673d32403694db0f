#include "clients/cli/events.h"

#include "clients/cli/breakpoints.h"
#include "clients/cli/logpoints.h"
#include "clients/cli/places.h"
#include "clients/cli/profiles/snapshot.h"
#include "clients/cli/values.h"

static void on_context_created(Session *session, const cJSON *params)
{
    const cJSON *context = json_get(params, "context");
    if (!session->target.context_id || json_get_bool(json_get(context, "auxData"), "isDefault"))
        session->target.context_id = json_get_int(context, "id", 0);
}

static void on_context_destroyed(Session *session, const cJSON *params)
{
    if (json_get_int(params, "executionContextId", -1) == session->target.context_id)
        session->target.is_ending = true;
}

static void collect_frames(Session *session, bool includes_internal)
{
    const cJSON *frame, *frames = json_get(session->target.pause, "callFrames");
    int depth = cJSON_GetArraySize(frames);
    cJSON_ArrayForEach (frame, frames) {
        Location location = location_read(session, json_get(frame, "location"));
        if (includes_internal || !location.script->is_internal)
            VEC_PUSH(&session->target.frames, (Frame){ frame, depth });
        depth--;
    }
}

static void on_paused(Session *session, cJSON *params)
{
    Target *target = &session->target;
    VEC_PUSH(&target->old_pauses, target->pause);
    target->pause = params;
    target->frames.count = 0;
    collect_frames(session, false);
    if (!target->frames.count)
        collect_frames(session, true);
    if (!target->frames.count)
        VEC_PUSH(&target->frames, (Frame){ 0 });
    target->state = TARGET_PAUSED;
    target->pause_is_new = true;
    target->selected_frame = 0;
}

static void on_resumed(Session *session, const cJSON *params)
{
    session->target.state = TARGET_RUNNING;
    session->target.pause_is_new = false;
}

/* A launched program's output comes through its pipes instead. */
static bool shows_console(const Session *session)
{
    return session->target.is_ready && !session->target.program;
}

static void on_console(Session *session, const cJSON *params)
{
    const char *type = member_text(params, "type");
    bool is_error = text_equals(type, "error") || text_equals(type, "warning") ||
                    text_equals(type, "assert") || text_equals(type, "trace");
    if (!shows_console(session))
        return;
    AUTO_BUFFER(text);
    values_format_console(json_get(params, "args"), &text);
    buffer_append_byte(&text, '\n');
    output_program_text(&session->output, is_error ? "stderr" : "stdout", text.bytes, text.size);
}

static void on_exception(Session *session, const cJSON *params)
{
    const cJSON *details = json_get(params, "exceptionDetails");
    if (!shows_console(session))
        return;
    AUTO_BUFFER(text);
    buffer_append_text(&text, "Uncaught ");
    value_format_preview(json_get(details, "exception"), &text);
    buffer_append_byte(&text, '\n');
    output_program_text(&session->output, "stderr", text.bytes, text.size);
    session->target.threw_uncaught = true;
}

static void on_exception_revoked(Session *session, const cJSON *params)
{
    session->target.threw_uncaught = false;
}

static const struct {
    const char *method;
    void (*handle)(Session *session, const cJSON *params);
} handlers[] = {
    { "Debugger.resumed", on_resumed },
    { "Debugger.scriptParsed", scripts_add },
    { "Debugger.breakpointResolved", breakpoints_on_resolved },
    { "Runtime.executionContextCreated", on_context_created },
    { "Runtime.executionContextDestroyed", on_context_destroyed },
    { "Runtime.consoleAPICalled", on_console },
    { "Runtime.exceptionThrown", on_exception },
    { "Runtime.exceptionRevoked", on_exception_revoked },
    { "HeapProfiler.addHeapSnapshotChunk", snapshot_on_chunk },
    { "HeapProfiler.reportHeapSnapshotProgress", snapshot_on_progress },
    { "Runtime.bindingCalled", logpoints_on_binding },
};

static void pass_to_script(Session *session, const char *method, const cJSON *params)
{
    Record record = record_begin_answer(&session->output, "event");
    json_text(&record.json, "method", method);
    json_tree(&record.json, "params", params);
    record_end(&record);
}

void events_handle(Session *session, cJSON *message)
{
    const char *method = json_get_text(message, "method");
    const cJSON *params = json_get(message, "params");
    if (method && session->output.transcribes_events)
        pass_to_script(session, method, params);
    if (text_equals(method, "Debugger.paused"))
        on_paused(session, cJSON_DetachItemFromObjectCaseSensitive(message, "params"));
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        if (text_equals(method, handlers[i].method))
            handlers[i].handle(session, params);
    }
}
