/* The commands that show the stack. */
#include <limits.h>

#include "clients/cli/commands/handlers.h"
#include "clients/cli/commands/reports.h"
#include "clients/cli/output/show.h"

static void show_numbered_frame(Session *session, Record *record, int number)
{
    json_int(&record->json, "number", number);
    say(record, "#%-2d ", number);
    show_frame(session->debugger, record, session->debugger->target.frames.items[number].json);
    say(record, "\n");
}

static void show_async_frames(Session *session, Record *record, const cJSON *trace)
{
    const char *cause = json_get_text(trace, "description") ?: "async";
    const cJSON *frame;
    bool is_first = true;
    cJSON_ArrayForEach (frame, json_get(trace, "callFrames")) {
        if (location_read(session->debugger, frame).script->is_internal)
            continue;
        if (is_first)
            say_styled(record, STYLE_FAINT, "--- %s ---\n", cause);
        is_first = false;
        json_begin_object(&record->json, NULL);
        json_text(&record->json, "async", cause);
        say(record, "    ");
        show_frame(session->debugger, record, frame);
        say(record, "\n");
        json_end_object(&record->json);
    }
}

bool command_backtrace(Call *call)
{
    Session *session = call->session;
    Record *result = call->result;
    int count = session->debugger->target.frames.count, limit = INT_MAX;
    if (!read_optional_number(call, &limit))
        return false;
    json_begin_array(&result->json, "frames");
    for (int i = 0; i < MIN(count, limit); i++) {
        json_begin_object(&result->json, NULL);
        show_numbered_frame(session, result, i);
        json_end_object(&result->json);
    }
    const cJSON *trace =
        *call->arguments ? NULL : json_get(session->debugger->target.pause, "asyncStackTrace");
    for (; trace; trace = json_get(trace, "parent"))
        show_async_frames(session, result, trace);
    json_end_array(&result->json);
    if (limit < count)
        say_styled(result, STYLE_FAINT, "(%d more)\n", count - limit);
    return true;
}

static bool select_frame(Call *call, int number)
{
    Session *session = call->session;
    session_select_frame(session, number);
    show_numbered_frame(session, call->result, number);
    report_context(session, call->result, frame_place(session->debugger, session_frame(session)));
    return true;
}

bool command_frame(Call *call)
{
    int number = call->frame - target_top_frame(call->debugger),
        count = call->debugger->target.frames.count;
    if (!read_optional_number(call, &number))
        return false;
    if (number >= count)
        return fail(call->debugger, "There is no frame %d: the outermost is %d", number, count - 1);
    return select_frame(call, number);
}

static bool move_frame(Call *call, int direction)
{
    const Target *target = &call->debugger->target;
    int count = 1, selected = call->frame - target->frames.items;
    int room = direction > 0 ? (int)target->frames.count - 1 - selected : selected;
    if (!read_optional_number(call, &count))
        return false;
    if (!room)
        return fail(call->debugger, "This is the %s frame",
                    direction > 0 ? "outermost" : "innermost");
    return select_frame(call, selected + direction * MIN(count, room));
}

bool command_up(Call *call)
{
    return move_frame(call, 1);
}

bool command_down(Call *call)
{
    return move_frame(call, -1);
}
