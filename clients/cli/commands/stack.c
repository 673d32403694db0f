/* The commands that show the stack and the source. */
#include <limits.h>

#include "clients/cli/commands/handlers.h"
#include "clients/cli/places.h"
#include "clients/cli/specs.h"
#include "clients/cli/target.h"

enum { LISTED_LINES = 10 };

static void show_numbered_frame(Session *session, Record *record, int number)
{
    json_int(&record->json, "number", number);
    say(record, "#%-2d ", number);
    frame_show(session, record, session->target.frames.items[number].json);
    say(record, "\n");
}

static void show_async_frames(Session *session, Record *record, const cJSON *trace)
{
    const char *cause = json_get_text(trace, "description") ?: "async";
    const cJSON *frame;
    bool is_first = true;
    cJSON_ArrayForEach (frame, json_get(trace, "callFrames")) {
        if (location_read(session, frame).script->is_internal)
            continue;
        if (is_first)
            say_styled(record, STYLE_FAINT, "--- %s ---\n", cause);
        is_first = false;
        json_begin_object(&record->json, NULL);
        json_text(&record->json, "async", cause);
        say(record, "    ");
        frame_show(session, record, frame);
        say(record, "\n");
        json_end_object(&record->json);
    }
}

bool command_backtrace(Call *call)
{
    Session *session = call->session;
    Record *result = call->result;
    int count = session->target.frames.count, limit = INT_MAX;
    if (!read_optional_number(call, &limit))
        return false;
    json_begin_array(&result->json, "frames");
    for (int i = 0; i < MIN(count, limit); i++) {
        json_begin_object(&result->json, NULL);
        show_numbered_frame(session, result, i);
        json_end_object(&result->json);
    }
    const cJSON *trace =
        *call->arguments ? NULL : json_get(session->target.pause, "asyncStackTrace");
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
    session->target.selected_frame = number;
    show_numbered_frame(session, call->result, number);
    place_say_context(session, call->result, frame_place(session, target_frame(session)));
    return true;
}

bool command_frame(Call *call)
{
    int number = call->session->target.selected_frame, count = call->session->target.frames.count;
    if (!read_optional_number(call, &number))
        return false;
    if (number >= count)
        return fail(call->session, "There is no frame %d: the outermost is %d", number, count - 1);
    return select_frame(call, number);
}

static bool move_frame(Call *call, int direction)
{
    const Target *target = &call->session->target;
    int count = 1, selected = target->selected_frame;
    int room = direction > 0 ? (int)target->frames.count - 1 - selected : selected;
    if (!read_optional_number(call, &count))
        return false;
    if (!room)
        return fail(call->session, "This is the %s frame",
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

static bool find_listed(Session *session, const char *text, Place *place)
{
    AUTO_SPEC(spec);
    if (!spec_parse(session, text, &spec))
        return false;
    if (!spec.function) {
        *place = spec_find_file(session, &spec);
        return place->file || fail(session, "No loaded file is named %s", spec.file);
    }
    /* `list app.js` reads as a function's path, but means the file. */
    *place = spec_find_file(session, &(Spec){ .file = spec.function });
    Locations found = { 0 };
    if (!place->file && spec_find_functions(session, &spec, &found))
        *place = place_of(session, found.items[0]);
    VEC_FREE(&found);
    return place->file != NULL;
}

/* Sets the first line to list, and the last if the arguments give one. */
static bool read_range(Call *call, Place *first, int *last)
{
    Session *session = call->session;
    bool goes_back = text_equals(call->arguments, "-");
    const char *text = goes_back ? "" : call->arguments, *comma = strrchr(text, ',');
    if (!*text && session->next_listed.file) {
        *first = session->next_listed;
        first->position.line -= goes_back ? 2 * LISTED_LINES : 0;
        return true;
    }
    bool has_last = comma && text_to_number(text_skip_blanks(comma + 1), last);
    AUTO_TEXT *location = text_trimmed(text, has_last ? comma : strchr(text, 0));
    if (!find_listed(session, location, first))
        return false;
    first->position.line -= has_last ? 0 : goes_back ? LISTED_LINES : LISTED_LINES / 2;
    return true;
}

bool command_list(Call *call)
{
    Session *session = call->session;
    Place first, current = { 0 };
    int end = 0;
    if (!read_range(call, &first, &end))
        return false;
    if (session->target.state == TARGET_PAUSED)
        current = frame_place(session, target_frame(session));
    int line = MAX(first.position.line, 0);
    end = end ?: line + LISTED_LINES;
    if (!place_say_lines(session, call->result, first, line, end - 1, &current)) {
        uint32_t count = first.file->lines.count;
        return count ? fail(session, "%s has only %u lines", file_label(session, first.file), count)
                     : fail(session, "The text of %s is not available", first.file->path);
    }
    json_text(&call->result->json, "file", first.file->path);
    json_int(&call->result->json, "line", line + 1);
    session->next_listed = (Place){ first.script, first.file, { MIN(end, INT_MAX / 2), 0 } };
    return true;
}

static void show_script(Session *session, Record *record, Script *script)
{
    script_map(session, script);
    json_begin_object(&record->json, NULL);
    json_text(&record->json, "id", script->id);
    json_text(&record->json, "url", script->url);
    json_text(&record->json, "file", script->file.path);
    say_styled(record, STYLE_FILE, "%s", file_label(session, &script->file));
    say(record, "\n");
    json_begin_array(&record->json, "sources");
    VEC_FOR_EACH (file, &script->originals) {
        json_text(&record->json, NULL, file->path);
        say(record, "    from %s\n", file_label(session, file));
    }
    json_end_array(&record->json);
    json_end_object(&record->json);
}

bool command_info_scripts(Call *call)
{
    json_begin_array(&call->result->json, "scripts");
    VEC_FOR_EACH (script, &call->session->target.scripts) {
        if (*call->arguments ? strstr((*script)->file.path, call->arguments) != NULL
                             : script_is_listed(*script))
            show_script(call->session, call->result, *script);
    }
    json_end_array(&call->result->json);
    return true;
}
