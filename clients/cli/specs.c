#include "clients/cli/specs.h"

#include "clients/cli/evaluation.h"
#include "clients/cli/places.h"
#include "clients/cli/requests.h"
#include "clients/cli/source/definitions.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/target.h"
#include "server/source_map/address.h"

void spec_free(Spec *spec)
{
    free(spec->file);
    free(spec->function);
}

/* Cuts a final ":NUMBER", or a text that is all number, off `text`. */
static bool cut_number(char *text, int *number)
{
    char *colon = strrchr(text, ':');
    if (!text_to_number(colon ? colon + 1 : text, number))
        return false;
    *(colon ?: text) = 0;
    return true;
}

static bool is_function_path(const char *text)
{
    const char *end = text;
    while (is_word_byte(*end) || *end == '.')
        end++;
    return !*end && *text != '.' &&
           is_identifier(strrchr(text, '.') ? strrchr(text, '.') + 1 : text);
}

/* A name that starts at a folder means that one file; any other matches the end of a path. */
static char *read_file_name(Session *session, const char *text)
{
    AUTO_TEXT *unquoted = text_unquoted(text);
    char *name = address_of_url(unquoted);
    if (*name != '/' && !text_starts_with(name, "./") && !strstr(name, "../"))
        return name;
    char *path = realpath(name, NULL) ?: path_resolve(session->folder, name);
    free(name);
    return path;
}

static bool take_current_place(Session *session, Spec *spec, bool with_position)
{
    Place place = session->next_listed;
    if (with_position || !place.file) {
        if (session->target.state != TARGET_PAUSED)
            return fail(session, "The program is not paused, so name a file: FILE:LINE");
        place = frame_place(session, target_frame(session));
    }
    spec->file = mem_copy_text(place.file->path);
    if (with_position)
        spec->position = place.position;
    return true;
}

bool spec_parse(Session *session, const char *text, Spec *spec)
{
    AUTO_TEXT *rest = text_unquoted(text);
    int line, column = 1, last;
    if (!*rest)
        return take_current_place(session, spec, true);
    if (!cut_number(rest, &last)) {
        char *colon = strrchr(rest, ':');
        spec->function = mem_copy_text(colon ? colon + 1 : rest);
        if (colon) {
            *colon = 0;
            spec->file = read_file_name(session, rest);
        }
        return is_function_path(spec->function) ||
               fail(session, "'%s' is not FILE:LINE[:COLUMN] or a function's name", text);
    }
    spec->has_column = cut_number(rest, &line);
    *(spec->has_column ? &column : &line) = last;
    if (line < 1 || column < 1 || line > INT32_MAX / 2)
        return fail(session, "Lines and columns count from 1");
    spec->position = (Position){ line - 1, column - 1 };
    if (!*rest)
        return take_current_place(session, spec, false);
    spec->file = read_file_name(session, rest);
    return true;
}

cJSON *function_break_locations(Session *session, Location start)
{
    AUTO_BUFFER(params);
    location_write(&params, "start", start);
    json_bool(&params, "restrictToFunction", true);
    return request(session, "Debugger.getPossibleBreakpoints", buffer_text(&params));
}

/* A breakpoint at the body's start would slide into a nested function, if one came first. */
static void add_first_statement(Session *session, Location start, Locations *found)
{
    AUTO_JSON *reply = function_break_locations(session, start);
    const cJSON *first = cJSON_GetArrayItem(json_get(reply, "locations"), 0);
    VEC_PUSH(found, first ? location_read(session, first) : start);
}

static void find_in_scope(Session *session, const char *path, Locations *found)
{
    AUTO_JSON *value = evaluate(session, path, EVALUATE_PURELY);
    if (!text_equals(json_get_text(value, "type"), "function"))
        return;
    AUTO_JSON *properties = properties_of(session, value);
    const cJSON *property =
        property_named(properties, "internalProperties", "[[FunctionLocation]]");
    Location start = location_read(session, json_get(json_get(property, "value"), "value"));
    if (property && !start.script->is_internal)
        add_first_statement(session, start, found);
}

static SourceFile *find_original(Session *session, Script *script, const char *name)
{
    script_map(session, script);
    VEC_FOR_EACH (file, &script->originals) {
        if (source_file_is_named(file, name))
            return file;
    }
    return NULL;
}

static void find_in_text(Session *session, const Spec *spec, Script *script, Locations *found)
{
    if (spec->file && !source_file_is_named(&script->file, spec->file) &&
        !find_original(session, script, spec->file))
        return;
    Offsets bodies = { 0 };
    definitions_find(script_load_text(session, script, &script->file)->text, spec->function,
                     &bodies);
    VEC_FOR_EACH (offset, &bodies) {
        Location start = { script, source_file_position(&script->file, *offset) };
        add_first_statement(session, start, found);
    }
    VEC_FREE(&bodies);
}

bool spec_find_functions(Session *session, const Spec *spec, Locations *found)
{
    if (!spec->file)
        find_in_scope(session, spec->function, found);
    if (found->count)
        return true;
    /* By index: a request may add scripts. */
    for (uint32_t i = 0; i < session->target.scripts.count; i++) {
        if (script_is_listed(session->target.scripts.items[i]))
            find_in_text(session, spec, session->target.scripts.items[i], found);
    }
    return found->count ||
           fail(session, "No function '%s' is in scope or in a loaded script", spec->function);
}

bool spec_find_mapped(Session *session, const Spec *spec, Script *script, Locations *found)
{
    SourceFile *original = find_original(session, script, spec->file);
    if (!original)
        return false;
    int source = original - script->originals.items;
    const Mapping *mapping = source_map_find_generated(&script->map, source, spec->position);
    if (mapping)
        VEC_PUSH(found, (Location){ script, mapping->generated });
    return true;
}

Place spec_find_file(Session *session, const Spec *spec)
{
    Place place = { .position = spec->position };
    VEC_FOR_EACH (script, &session->target.scripts) {
        SourceFile *original = find_original(session, *script, spec->file);
        if (original)
            return (Place){ *script, original, spec->position };
        if (!place.file && source_file_is_named(&(*script)->file, spec->file))
            place = (Place){ *script, &(*script)->file, spec->position };
    }
    return place;
}
