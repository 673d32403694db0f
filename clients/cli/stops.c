#include "clients/cli/stops.h"

#include "clients/cli/breakpoints.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/logpoints.h"
#include "clients/cli/places.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/statements.h"
#include "clients/cli/target.h"
#include "clients/cli/values.h"

static const struct {
    const char *name, *lead;
} reasons[] = {
    [STOP_PASSING] = { "step", "" },
    [STOP_STEP] = { "step", "" },
    [STOP_START] = { "start", "Paused on start, " },
    [STOP_PAUSE] = { "pause", "Paused, " },
    [STOP_DEBUGGER] = { "debugger", "Debugger statement, " },
    [STOP_BREAKPOINT] = { "breakpoint", "Breakpoint" },
    [STOP_WATCHPOINT] = { "watchpoint", "Watchpoint" },
    [STOP_EXCEPTION] = { "exception", "Catchpoint" },
};

static bool paused_for(const Session *session, const char *reason)
{
    const cJSON *pause = session->target.pause, *item;
    cJSON_ArrayForEach (item, json_get(json_get(pause, "data"), "reasons")) {
        if (text_equals(json_get_text(item, "reason"), reason))
            return true;
    }
    return text_equals(json_get_text(pause, "reason"), reason);
}

static bool is_exception(const Session *session)
{
    return paused_for(session, "exception") || paused_for(session, "promiseRejection");
}

static bool is_at_debugger_statement(Session *session)
{
    Location location = frame_location(session, session->target.frames.items);
    const SourceFile *file = script_load_text(session, location.script, &location.script->file);
    const SourceLine *line = source_file_line(file, location.position.line);
    Tokens token = tokens_first(line ? source_line_seek(line, location.position.column) : "");
    return tokens_at(&token, "debugger");
}

/* The breakpoint was not there yet when the target looked, so its condition is ours to test. */
static bool was_just_bound_here(Session *session, const Breakpoint *breakpoint)
{
    if (!breakpoint_is_at(breakpoint, frame_location(session, session->target.frames.items)))
        return false;
    if (breakpoint->kind == BREAKPOINT_LOG) {
        AUTO_TEXT *code = logpoint_condition(session, breakpoint);
        cJSON_Delete(code ? evaluate(session, code, EVALUATE_PLAINLY) : NULL);
        return false;
    }
    bool holds = true;
    return !breakpoint->condition ||
           (evaluate_truth(session, breakpoint->condition, &holds) && holds);
}

static bool is_hit(Session *session, const Breakpoint *breakpoint)
{
    const cJSON *id, *pause = session->target.pause, *data = json_get(pause, "data");
    bool is_at_entry = paused_for(session, "Break on start");
    if (!breakpoint->is_enabled || breakpoint->kind == BREAKPOINT_TRAP)
        return false;
    if (breakpoint->kind == BREAKPOINT_CATCH)
        return is_exception(session) &&
               (breakpoint->catches_all || json_get_bool(data, "uncaught"));
    if (breakpoint->kind == BREAKPOINT_WATCH)
        return text_equals(breakpoint->watch.remote_id, json_get_text(data, "watchpointId"));
    cJSON_ArrayForEach (id, json_get(pause, "hitBreakpoints")) {
        const Anchor *anchor = breakpoint_anchor_with_id(breakpoint, cJSON_GetStringValue(id));
        if (anchor && !anchor->is_entry)
            return true;
        is_at_entry |= anchor != NULL;
    }
    return is_at_entry && was_just_bound_here(session, breakpoint);
}

/* Whether the pause is wholly the doing of this session's breakpoints. */
static bool hit_only_known(Session *session)
{
    const cJSON *id, *ids = json_get(session->target.pause, "hitBreakpoints");
    cJSON_ArrayForEach (id, ids) {
        bool is_known = false;
        VEC_FOR_EACH (breakpoint, &session->breakpoints)
            is_known |= breakpoint_anchor_with_id(*breakpoint, cJSON_GetStringValue(id)) != NULL;
        if (!is_known)
            return false;
    }
    return cJSON_GetArraySize(ids) > 0;
}

static StopReason reason_without_breakpoint(Session *session, bool was_ignored)
{
    if (paused_for(session, "Break on start"))
        return STOP_START;
    if (session->target.pause_was_requested)
        return STOP_PAUSE;
    if (is_at_debugger_statement(session))
        return STOP_DEBUGGER;
    if (was_ignored || hit_only_known(session))
        return STOP_PASSING;
    if (is_exception(session))
        return STOP_EXCEPTION;
    bool is_foreign = cJSON_GetArraySize(json_get(session->target.pause, "hitBreakpoints")) > 0;
    return is_foreign ? STOP_PAUSE : STOP_STEP;
}

bool stop_examine(Session *session, Stop *stop)
{
    bool was_ignored = false;
    target_drop_old_pauses(session);
    session->target.pause_is_new = false;
    stop->breakpoints.count = 0;
    VEC_FOR_EACH (item, &session->breakpoints) {
        Breakpoint *breakpoint = *item;
        if (!breakpoint_bind_new_scripts(session, breakpoint))
            return false;
        if (!is_hit(session, breakpoint))
            continue;
        breakpoint->hits++;
        if (breakpoint->ignore_count) {
            breakpoint->ignore_count--;
            was_ignored = true;
            continue;
        }
        VEC_PUSH(&stop->breakpoints, breakpoint->number);
        stop->reason = breakpoint->kind == BREAKPOINT_WATCH   ? STOP_WATCHPOINT
                       : breakpoint->kind == BREAKPOINT_CATCH ? STOP_EXCEPTION
                                                              : STOP_BREAKPOINT;
    }
    if (!stop->breakpoints.count)
        stop->reason = reason_without_breakpoint(session, was_ignored);
    session->target.pause_was_requested = false;
    session->target.is_at_start = stop->reason == STOP_START;
    return true;
}

void display_show(Session *session, Record *record, const char *key, const Display *display)
{
    AUTO_JSON *value = evaluate(session, display->expression, EVALUATE_PLAINLY);
    json_begin_object(&record->json, key);
    json_int(&record->json, "number", display->number);
    json_text(&record->json, "expression", display->expression);
    say(record, "%d: ", display->number);
    say_styled(record, STYLE_NAME, "%s", display->expression);
    say(record, " = ");
    if (value) {
        value_show(session, record, "value", value, DETAIL_FULL);
    } else {
        json_text(&record->json, "error", session->failure.message);
        say_styled(record, STYLE_FAINT, "<%s>", session->failure.message);
    }
    say(record, "\n");
    json_end_object(&record->json);
}

static void show_labelled(Session *session, Record *record, const char *label, const char *key,
                          const cJSON *value)
{
    if (!value)
        return;
    say(record, "%s = ", label);
    value_show(session, record, key, value, DETAIL_BRIEF);
    say(record, "\n");
}

static void show_lead(Session *session, Record *record, const Stop *stop)
{
    json_text(&record->json, "reason", reasons[stop->reason].name);
    say_styled(record, STYLE_STRONG, "%s", reasons[stop->reason].lead);
    json_begin_array(&record->json, "breakpoints");
    VEC_FOR_EACH (number, &stop->breakpoints) {
        const Breakpoint *breakpoint = breakpoint_numbered(session, *number);
        json_int(&record->json, NULL, *number);
        say_styled(record, STYLE_STRONG, "%s %d", number == stop->breakpoints.items ? "" : " and",
                   *number);
        if (breakpoint->kind == BREAKPOINT_WATCH)
            say(record, " (%s)", breakpoint->what);
    }
    json_end_array(&record->json);
    say(record, "%s", stop->reason >= STOP_BREAKPOINT ? ", " : "");
}

static void print_stop(Session *session, const Stop *stop)
{
    const Frame *frame = session->target.frames.items;
    Place place = frame_place(session, frame);
    const cJSON *data = json_get(session->target.pause, "data");
    Record record = record_begin_answer(&session->output, "stop");
    show_lead(session, &record, stop);
    frame_show(session, &record, frame->json);
    say(&record, "\n");
    place_say_context(session, &record, place);
    if (stop->reason == STOP_EXCEPTION) {
        bool is_uncaught = json_get_bool(data, "uncaught");
        json_bool(&record.json, "uncaught", is_uncaught);
        show_labelled(session, &record, is_uncaught ? "Uncaught exception" : "Exception",
                      "exception", data);
    } else if (stop->reason == STOP_WATCHPOINT) {
        const cJSON *new_value =
            text_equals(json_get_text(data, "access"), "read") ? NULL : json_get(data, "newValue");
        show_labelled(session, &record, new_value ? "Old value" : "Value", "oldValue",
                      json_get(data, "oldValue"));
        show_labelled(session, &record, "New value", "newValue", new_value);
    }
    json_begin_array(&record.json, "displays");
    VEC_FOR_EACH (display, &session->displays)
        display_show(session, &record, NULL, display);
    json_end_array(&record.json);
    record_end(&record);
}

void stop_report(Session *session, const Stop *stop)
{
    bool is_silent = stop->breakpoints.count > 0;
    target_show_output(session);
    VEC_FOR_EACH (number, &stop->breakpoints) {
        Statement *actions = breakpoint_numbered(session, *number)->actions;
        is_silent &= actions && block_is_silent(&actions->body);
        if (actions)
            VEC_PUSH(&session->due_actions, statement_retain(actions));
    }
    if (!is_silent)
        print_stop(session, stop);
    VEC_FOR_EACH (number, &stop->breakpoints) {
        Breakpoint *breakpoint = breakpoint_numbered(session, *number);
        if (breakpoint->is_temporary)
            breakpoint_delete(session, breakpoint);
    }
}
