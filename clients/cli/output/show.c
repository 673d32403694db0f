#include "clients/cli/output/show.h"

#include "clients/cli/core/sources/viewpoint.h"
#include "clients/cli/core/values/copies.h"

enum { WIDEST_LINE = 160, COLUMNS_BEFORE_CURSOR = 40 };

static const struct {
    const char *name, *title;
} kinds[] = {
    [BREAKPOINT_STOP] = { "breakpoint", "Breakpoint" },
    [BREAKPOINT_LOG] = { "logpoint", "Logpoint" },
    [BREAKPOINT_WATCH] = { "watchpoint", "Watchpoint" },
    [BREAKPOINT_CATCH] = { "catchpoint", "Catchpoint" },
};

void show_place(Debugger *debugger, Record *record, Place place)
{
    say_styled(record, STYLE_FILE, "%s", file_label(debugger, place.file));
    say(record, ":%d", place.position.line + 1);
    json_text(&record->json, "file", place.file->path);
    json_int(&record->json, "line", place.position.line + 1);
    json_int(&record->json, "column", place.position.column + 1);
}

void show_frame(Debugger *debugger, Record *record, const cJSON *call_frame)
{
    AUTO_TEXT *name = call_frame_title(debugger, call_frame);
    Location location = location_read(debugger, json_get(call_frame, "location") ?: call_frame);
    json_text(&record->json, "function", name);
    say_styled(record, STYLE_FUNCTION, "%s", *name ? name : "(anonymous)");
    say(record, " at ");
    show_place(debugger, record, place_of(debugger, location));
}

/* A long line, as of minified code, shows only the part around the cursor. */
static void say_line(Record *record, const SourceLine *line, const Place *current)
{
    int column = current ? current->position.column : 0;
    int first = column > WIDEST_LINE - COLUMNS_BEFORE_CURSOR ? column - COLUMNS_BEFORE_CURSOR : 0;
    const char *start =
        first ? text_seek_column(line->start, line->end, first) : text_skip_bom(line->start);
    const char *end = text_seek_column(start, line->end, WIDEST_LINE);
    if (first)
        say_styled(record, STYLE_FAINT, "...");
    if (current) {
        const char *cursor = MAX(start, text_seek_column(line->start, line->end, column));
        const char *after = text_seek_column(cursor, end, 1);
        say_bytes(record, STYLE_STRONG, start, cursor - start);
        say_bytes(record, STYLE_CURSOR, cursor, after - cursor);
        start = after;
    }
    say_bytes(record, current ? STYLE_STRONG : STYLE_PLAIN, start, end - start);
    if (end < line->end)
        say_styled(record, STYLE_FAINT, "...");
}

int show_lines(Debugger *debugger, Record *record, Place place, int first, int last,
               const Place *current)
{
    const SourceFile *file = script_load_text(debugger, place.script, place.file);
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

void show_value_in_radix(Debugger *debugger, Record *record, const char *key, const cJSON *value,
                         Detail detail, int radix)
{
    AUTO_BUFFER(text);
    value_format(debugger, value, detail, radix, &text);
    say_bytes(record, STYLE_PLAIN, text.bytes, text.size);
    if (!output_is_structured(record->output))
        return;
    const char *kind = json_get_text(value, "subtype") ?: member_text(value, "type");
    bool is_copied = detail == DETAIL_FULL &&
                     slice_is_among(slice_of(kind), "object array map set date regexp error");
    AUTO_JSON *copy = is_copied ? copy_of(debugger, value, true) : NULL;
    const cJSON *plain = copy ?: json_get(value, "value");
    json_begin_object(&record->json, key);
    json_text(&record->json, "type", member_text(value, "type"));
    json_text(&record->json, "text", buffer_text(&text));
    if (plain)
        json_tree(&record->json, "value", plain);
    json_end_object(&record->json);
}

void show_value(Debugger *debugger, Record *record, const char *key, const cJSON *value,
                Detail detail)
{
    show_value_in_radix(debugger, record, key, value, detail, 10);
}

const char *breakpoint_kind_title(BreakpointKind kind)
{
    return kinds[kind].title;
}

static bool is_in_code(const Breakpoint *breakpoint)
{
    return breakpoint->kind == BREAKPOINT_STOP || breakpoint->kind == BREAKPOINT_LOG;
}

/* Code that has been inlined or loaded again has one place at several locations. */
static bool is_repeat(Debugger *debugger, const Locations *locations, const Location *location)
{
    Place place = place_of(debugger, *location);
    for (const Location *later = location + 1; later < locations->items + locations->count;
         later++) {
        Place other = place_of(debugger, *later);
        if (text_equals(other.file->path, place.file->path) &&
            (later->script != location->script ||
             !position_compare(other.position, place.position)))
            return true;
    }
    return false;
}

static void show_locations(Debugger *debugger, Record *record, const Breakpoint *breakpoint)
{
    json_begin_array(&record->json, "locations");
    const char *joint = "at ";
    VEC_FOR_EACH (location, &breakpoint->locations) {
        if (is_repeat(debugger, &breakpoint->locations, location))
            continue;
        Place place = place_of(debugger, *location);
        say(record, "%s", joint);
        joint = ", ";
        json_begin_object(&record->json, NULL);
        show_place(debugger, record, place);
        json_end_object(&record->json);
        if (breakpoint->spec.has_column)
            say(record, ":%d", place.position.column + 1);
    }
    json_end_array(&record->json);
    if (!breakpoint->locations.count)
        say(record, "pending on %s", breakpoint->what);
}

void show_breakpoint(Debugger *debugger, Record *record, const Breakpoint *breakpoint)
{
    json_int(&record->json, "number", breakpoint->number);
    json_text(&record->json, "kind", kinds[breakpoint->kind].name);
    json_text(&record->json, "what", breakpoint->what);
    json_bool(&record->json, "enabled", breakpoint->is_enabled);
    json_bool(&record->json, "temporary", breakpoint->is_temporary);
    json_int(&record->json, "hits", breakpoint->hits);
    json_int(&record->json, "ignoreCount", breakpoint->ignore_count);
    say_styled(record, STYLE_STRONG, "%s %d ",
               breakpoint->is_temporary ? "Temporary breakpoint" : kinds[breakpoint->kind].title,
               breakpoint->number);
    if (is_in_code(breakpoint))
        show_locations(debugger, record, breakpoint);
    else if (breakpoint->kind == BREAKPOINT_WATCH)
        say(record, "on %s (%s)", breakpoint->what, breakpoint->watch.access);
    else
        say(record, breakpoint->catch.is_for_all ? "on every %s" : "on uncaught %ss",
            breakpoint->catch.class ?: "exception");
    if (breakpoint->condition) {
        json_text(&record->json, "condition", breakpoint->condition);
        say(record, " if %s", breakpoint->condition);
    }
}
