#include "clients/cli/places.h"

#include <search.h>

#include "clients/cli/requests.h"
#include "server/source_map/address.h"

enum { CONTEXT_LINES = 2, WIDEST_LINE = 160, COLUMNS_BEFORE_CURSOR = 40 };

static int compare_ids(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Makes the script if it is unknown, so that no caller has to check. */
static Script *script_with_id(Session *session, const char *id, const char *url)
{
    Script **found = tfind(&id, &session->target.scripts_by_id, compare_ids);
    if (found)
        return *found;
    Script *script = MEM_NEW(Script);
    script->id = mem_copy_text(id);
    script->url = mem_copy_text(url);
    script->file.path = *url ? address_of_url(url) : text_format("<script %s>", id);
    script->is_internal = text_starts_with(url, "node:");
    tsearch(script, &session->target.scripts_by_id, compare_ids);
    VEC_PUSH(&session->target.scripts, script);
    return script;
}

void scripts_add(Session *session, const cJSON *params)
{
    Script *script =
        script_with_id(session, member_text(params, "scriptId"), member_text(params, "url"));
    const char *map_url = member_text(params, "sourceMapURL");
    if (*map_url && !script->map_url && !script->map.sources.count && !script->is_internal)
        script->map_url = mem_copy_text(map_url);
}

static void script_free(void *item)
{
    Script *script = item;
    free(script->id);
    free(script->url);
    free(script->map_url);
    source_file_free(&script->file);
    VEC_FOR_EACH (original, &script->originals)
        source_file_free(original);
    VEC_FREE(&script->originals);
    source_map_free(&script->map);
    free(script);
}

void scripts_free(Session *session)
{
    tdestroy(session->target.scripts_by_id, script_free);
    VEC_FREE(&session->target.scripts);
}

SourceMap *script_map(Session *session, Script *script)
{
    AUTO_TEXT *url = script->map_url;
    script->map_url = NULL;
    const char *error = url ? source_map_load(&script->map, script->file.path, url) : NULL;
    /* Packages often name maps that they do not ship. */
    if (error && !strstr(script->url, "/node_modules/")) {
        output_notice(&session->output, "Ignoring the source map of %s: %s.",
                      file_label(session, &script->file), error);
    }
    for (uint32_t i = script->originals.count; i < script->map.sources.count; i++) {
        const MapSource *source = &script->map.sources.items[i];
        SourceFile original = { .path = mem_copy_text(source->address) };
        if (source->content)
            source_file_set_text(&original, source->content);
        VEC_PUSH(&script->originals, original);
    }
    return &script->map;
}

SourceFile *script_load_text(Session *session, Script *script, SourceFile *file)
{
    if (file->text)
        return file;
    if (file == &script->file && session->target.state != TARGET_GONE) {
        AUTO_JSON *result =
            request_with(session, "Debugger.getScriptSource", "scriptId", script->id);
        source_file_set_text(file, member_text(result, "scriptSource"));
    } else {
        AUTO_BUFFER(text);
        address_read(file->path, &text);
        source_file_set_text(file, text_skip_bom(buffer_text(&text)));
    }
    return file;
}

static int read_index(const cJSON *json, const char *key)
{
    int index = json_get_int(json, key, 0);
    return index >= 0 && index <= INT32_MAX / 2 ? index : 0;
}

Location location_read(Session *session, const cJSON *json)
{
    return (Location){
        script_with_id(session, member_text(json, "scriptId"), member_text(json, "url")),
        { read_index(json, "lineNumber"), read_index(json, "columnNumber") },
    };
}

void location_write(Buffer *out, const char *key, Location location)
{
    json_begin_object(out, key);
    json_text(out, "scriptId", location.script->id);
    json_int(out, "lineNumber", location.position.line);
    json_int(out, "columnNumber", location.position.column);
    json_end_object(out);
}

Place place_of(Session *session, Location location)
{
    SourceMap *map = script_map(session, location.script);
    const Mapping *mapping = source_map_find_original(map, location.position);
    if (!mapping)
        return (Place){ location.script, &location.script->file, location.position };
    return (Place){ location.script, &location.script->originals.items[mapping->source],
                    mapping->original };
}

Location frame_location(Session *session, const Frame *frame)
{
    return location_read(session, json_get(frame->json, "location"));
}

Place frame_place(Session *session, const Frame *frame)
{
    return place_of(session, frame_location(session, frame));
}

const char *file_label(const Session *session, const SourceFile *file)
{
    bool is_inside = session->folder[1] && text_starts_with(file->path, session->folder);
    return is_inside ? file->path + strlen(session->folder) : file->path;
}

void place_show(Session *session, Record *record, Place place)
{
    say_styled(record, STYLE_FILE, "%s", file_label(session, place.file));
    say(record, ":%d", place.position.line + 1);
    json_text(&record->json, "file", place.file->path);
    json_int(&record->json, "line", place.position.line + 1);
    json_int(&record->json, "column", place.position.column + 1);
}

void frame_show(Session *session, Record *record, const cJSON *call_frame)
{
    const char *name = member_text(call_frame, "functionName");
    Location location = location_read(session, json_get(call_frame, "location") ?: call_frame);
    json_text(&record->json, "function", name);
    say_styled(record, STYLE_FUNCTION, "%s", *name ? name : "(anonymous)");
    say(record, " at ");
    place_show(session, record, place_of(session, location));
}

/* A long line, as of minified code, shows only the part around the cursor. */
static void say_line(Record *record, const SourceLine *line, const Place *current)
{
    int column = current ? current->position.column : 0;
    int first = column > WIDEST_LINE - COLUMNS_BEFORE_CURSOR ? column - COLUMNS_BEFORE_CURSOR : 0;
    const char *start = first ? source_line_seek(line, first) : text_skip_bom(line->start);
    const char *end = source_line_seek(&(SourceLine){ start, line->end }, WIDEST_LINE);
    if (first)
        say_styled(record, STYLE_FAINT, "...");
    if (current) {
        const char *cursor = MAX(start, source_line_seek(line, column));
        const char *after = source_line_seek(&(SourceLine){ cursor, end }, 1);
        say_bytes(record, STYLE_STRONG, start, cursor - start);
        say_bytes(record, STYLE_CURSOR, cursor, after - cursor);
        start = after;
    }
    say_bytes(record, current ? STYLE_STRONG : STYLE_PLAIN, start, end - start);
    if (end < line->end)
        say_styled(record, STYLE_FAINT, "...");
}

int place_say_lines(Session *session, Record *record, Place place, int first, int last,
                    const Place *current)
{
    const SourceFile *file = script_load_text(session, place.script, place.file);
    int count = 0;
    for (int number = MAX(first, 0); number <= last; number++, count++) {
        const SourceLine *line = source_file_line(file, number);
        bool is_current = current && current->file == file && current->position.line == number;
        if (!line)
            break;
        say_styled(record, is_current ? STYLE_STRONG : STYLE_FAINT, "%c%4d%s",
                   is_current ? '>' : ' ', number + 1, line->start < line->end ? "  " : "");
        say_line(record, line, is_current ? current : NULL);
        say(record, "\n");
    }
    return count;
}

void place_say_context(Session *session, Record *record, Place place)
{
    int line = place.position.line, margin = session->is_interactive ? CONTEXT_LINES : 0;
    place_say_lines(session, record, place, line - margin, line + margin, &place);
    session->next_listed = (Place){ 0 };
}
