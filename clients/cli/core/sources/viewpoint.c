#include "clients/cli/core/sources/viewpoint.h"

static Side original_side(Debugger *debugger, Script *script, SourceFile *file)
{
    const Outline *outline = script_outline(debugger, script, file);
    if (!*file->text || !outline->is_sound)
        return (Side){ .file = file };
    return (Side){ file, outline, outline->scopes.items };
}

static void side_move_to(Side *side, Position position)
{
    if (side->outline)
        side->scope = outline_scope_running(side->outline, source_file_seek(side->file, position));
}

static bool find_original(Debugger *debugger, Location location, Place *place)
{
    *place = place_of(debugger, location);
    return place_is_original(*place) && !debugger->uses_generated_names;
}

bool viewpoint_at(Debugger *debugger, Location location, Viewpoint *view)
{
    Script *script = location.script;
    Place place;
    if (!find_original(debugger, location, &place))
        return false;
    *view = (Viewpoint){
        .debugger = debugger,
        .script = script,
        .source = place_source(place),
        .generated = { &script->file, script_outline(debugger, script, &script->file), NULL },
        .original = original_side(debugger, script, place.file),
    };
    side_move_to(&view->generated, location.position);
    side_move_to(&view->original, place.position);
    return true;
}

Viewpoint viewpoint_in_source(const Viewpoint *view, int source)
{
    Viewpoint other = *view;
    other.source = source;
    other.original =
        original_side(view->debugger, view->script, &view->script->originals.items[source]);
    return other;
}

Location call_frame_inside(Debugger *debugger, const cJSON *call_frame)
{
    Location location = location_read(debugger, json_get(call_frame, "location") ?: call_frame);
    const cJSON *start = json_get(call_frame, "functionLocation");
    if (!start || !json_get(call_frame, "returnValue") || !location.position.column ||
        !script_is_mapped(debugger, location.script))
        return location;
    SourceFile *file = &location.script->file;
    const Outline *outline = script_outline(debugger, location.script, file);
    const char *at = source_file_seek(file, location.position);
    const char *head = source_file_seek(file, location_read(debugger, start).position);
    const OutlineScope *scope = outline_scope_at(outline, at - (at > file->text));
    for (; scope && scope->end == at; scope = outline_scope(outline, scope->parent)) {
        if (scope->kind == OUTLINE_FUNCTION && scope->start - strlen("async ") <= head &&
            head < scope->body)
            return (Location){ location.script, source_file_position(file, scope->body) };
    }
    return location;
}

char *place_title(Debugger *debugger, Place place, const char *fallback)
{
    Side side = place_is_original(place) && !debugger->uses_generated_names
                    ? original_side(debugger, place.script, place.file)
                    : (Side){ 0 };
    if (!side.outline)
        return mem_copy_text(fallback);
    side_move_to(&side, place.position);
    return outline_function_title(outline_function_around(side.outline, side.scope));
}

char *location_title(Debugger *debugger, Location location, const char *fallback)
{
    return place_title(debugger, place_of(debugger, location), fallback);
}

char *call_frame_title(Debugger *debugger, const cJSON *call_frame)
{
    return location_title(debugger, call_frame_inside(debugger, call_frame),
                          member_text(call_frame, "functionName"));
}

/* A definition's first mapping is in its head, before its scope starts, or else just inside. */
static const OutlineScope *definition_at(const Outline *outline, const char *at)
{
    const OutlineScope *around = outline_scope_at(outline, at),
                       *next = outline_scope_from(outline, at);
    if (next->kind != OUTLINE_BLOCK && next->start >= at &&
        at + strcspn(at, "(){};,=\n") >= next->start)
        return next;
    return around->kind == OUTLINE_CLASS ? around : outline_function_around(outline, around);
}

char *definition_title(Debugger *debugger, Location start, const char *fallback)
{
    const SourceMap *map = &start.script->map;
    Place place;
    Side side = { 0 };
    uint32_t index =
        script_is_mapped(debugger, start.script) ? source_map_seek(map, start.position) : 0;
    if (index < map->mappings.count &&
        find_original(debugger, (Location){ start.script, map->mappings.items[index].generated },
                      &place))
        side = original_side(debugger, place.script, place.file);
    if (!side.outline)
        return mem_copy_text(fallback);
    return outline_function_title(
        definition_at(side.outline, source_file_seek(side.file, place.position)));
}
