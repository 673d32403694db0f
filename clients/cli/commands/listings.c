/* The commands that show the source, and what it holds. */
#include <limits.h>

#include "clients/cli/commands/filter.h"
#include "clients/cli/commands/handlers.h"
#include "clients/cli/core/breakpoints/finding.h"
#include "clients/cli/core/motion/skipping.h"
#include "clients/cli/output/show.h"

enum { LISTED_LINES = 10 };

static bool find_listed(Session *session, const char *text, Place *place)
{
    AUTO_SPEC(spec);
    if (!spec_parse(session->debugger, text, session_bearings(session), &spec))
        return false;
    if (!spec.function) {
        *place = spec_find_file(session->debugger, &spec);
        return place->file || fail(session->debugger, "No loaded file is named %s", spec.file);
    }
    /* `list app.js` reads as a function's path, but means the file. */
    *place = spec_find_file(session->debugger, &(Spec){ .file = spec.function });
    Locations found = { 0 };
    if (!place->file &&
        code_find_functions(session->debugger, &spec, session_frame(session), &found))
        *place = place_of(session->debugger, found.items[0]);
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
    if (call->frame)
        current = frame_place(session->debugger, call->frame);
    int line = MAX(first.position.line, 0);
    end = end ?: line + LISTED_LINES;
    if (!show_lines(session->debugger, call->result, first, line, end - 1, &current)) {
        uint32_t count = first.file->lines.count;
        return count ? fail(session->debugger, "%s has only %u lines",
                            file_label(session->debugger, first.file), count)
                     : fail(session->debugger, "The text of %s is not available", first.file->path);
    }
    json_text(&call->result->json, "file", first.file->path);
    json_int(&call->result->json, "line", line + 1);
    session->next_listed = (Place){ first.script, first.file, { MIN(end, INT_MAX / 2), 0 } };
    return true;
}

static void show_script(Session *session, Record *record, Script *script)
{
    script_is_mapped(session->debugger, script);
    json_begin_object(&record->json, NULL);
    json_text(&record->json, "id", script->id);
    json_text(&record->json, "url", script->url);
    json_text(&record->json, "file", script->file.path);
    say_styled(record, STYLE_FILE, "%s", file_label(session->debugger, &script->file));
    say(record, "\n");
    json_begin_array(&record->json, "sources");
    VEC_FOR_EACH (file, &script->originals) {
        json_text(&record->json, NULL, file->path);
        say(record, "    from %s\n", file_label(session->debugger, file));
    }
    json_end_array(&record->json);
    json_end_object(&record->json);
}

bool command_info_scripts(Call *call)
{
    json_begin_array(&call->result->json, "scripts");
    VEC_FOR_EACH (script, &call->debugger->target.scripts) {
        if (*call->arguments ? strstr((*script)->file.path, call->arguments) != NULL
                             : script_is_listed(*script))
            show_script(call->session, call->result, *script);
    }
    json_end_array(&call->result->json);
    return true;
}

static void show_functions(Call *call, const Filter *filter, Script *script, SourceFile *file)
{
    Record *result = call->result;
    VEC_FOR_EACH (scope, &script_outline(call->debugger, script, file)->scopes) {
        AUTO_TEXT *path = scope->kind == OUTLINE_FUNCTION ? outline_function_path(scope) : NULL;
        if (!path || !filter_accepts(filter, path))
            continue;
        json_begin_object(&result->json, NULL);
        json_text(&result->json, "function", path);
        say_styled(result, STYLE_FUNCTION, "%s", path);
        say(result, " at ");
        show_place(call->debugger, result,
                   (Place){ script, file, source_file_position(file, scope->start) });
        say(result, "\n");
        json_end_object(&result->json);
    }
}

/* Libraries would bury the user's own functions, unless a name is asked for. */
static void show_functions_of_script(Call *call, const Filter *filter, Script *script)
{
    bool is_mapped = script_is_mapped(call->debugger, script);
    SourceFile *files = is_mapped ? script->originals.items : &script->file;
    for (uint32_t i = 0; i < (is_mapped ? script->originals.count : 1); i++) {
        if (*call->arguments || !file_is_skipped(call->debugger, script, &files[i]))
            show_functions(call, filter, script, &files[i]);
    }
}

bool command_info_functions(Call *call)
{
    const Target *target = &call->debugger->target;
    AUTO_FILTER(filter);
    NEED_OR(filter_compile(call->debugger, call->arguments, &filter), false);
    json_begin_array(&call->result->json, "functions");
    for (uint32_t i = 0; i < target->scripts.count; i++) {
        if (script_is_listed(target->scripts.items[i]))
            show_functions_of_script(call, &filter, target->scripts.items[i]);
    }
    json_end_array(&call->result->json);
    if (!call->result->text.size)
        say(call->result, "No functions.\n");
    return true;
}
