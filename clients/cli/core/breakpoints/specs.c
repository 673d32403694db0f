#include "clients/cli/core/breakpoints/specs.h"

#include "clients/cli/syntax/tokens.h"
#include "server/source_map/address.h"

void spec_free(Spec *spec)
{
    free(spec->file);
    free(spec->function);
}

static bool is_function_path(const char *text)
{
    const char *end = text;
    while (is_word_byte(*end) || *end == '.')
        end++;
    return !*end && *text != '.' && is_identifier(function_last_name(text));
}

/* A name that starts at a folder means that one file; any other matches the end of a path. */
static char *read_file_name(Debugger *debugger, const char *text)
{
    AUTO_TEXT *unquoted = text_unquoted(text);
    char *name = address_of_url(unquoted);
    if (*name != '/' && !text_starts_with(name, "./") && !strstr(name, "../"))
        return name;
    char *path = realpath(name, NULL) ?: path_resolve(debugger->folder, name);
    free(name);
    return path;
}

Spec spec_of_place(Place place)
{
    return (Spec){ .file = mem_copy_text(place.file->path), .position = place.position };
}

static bool take_frame_place(Debugger *debugger, const Frame *frame, Spec *spec)
{
    if (!frame)
        return fail(debugger, "The program is not paused, so name a file: FILE:LINE");
    *spec = spec_of_place(frame_place(debugger, frame));
    return true;
}

static bool set_position(Debugger *debugger, Spec *spec, int64_t line, int column)
{
    if (line < 1 || column < 1 || line > INT32_MAX / 2 || column > INT32_MAX / 2)
        return fail(debugger, "Lines and columns count from 1");
    spec->position = (Position){ (int)line - 1, column - 1 };
    return true;
}

static bool parse_function(Debugger *debugger, char *text, Spec *spec)
{
    char *colon = strrchr(text, ':');
    spec->function = mem_copy_text(colon ? colon + 1 : text);
    if (!is_function_path(spec->function))
        return fail(debugger, "'%s' is not FILE:LINE[:COLUMN] or a function's name", text);
    if (colon) {
        *colon = 0;
        spec->file = read_file_name(debugger, text);
    }
    return true;
}

bool spec_parse(Debugger *debugger, const char *text, Bearings bearings, Spec *spec)
{
    AUTO_TEXT *rest = text_unquoted(text);
    int line, column = 1, last;
    if (!*rest)
        return take_frame_place(debugger, bearings.frame, spec);
    if ((*rest == '+' || *rest == '-') && text_to_number(rest + 1, &last)) {
        return take_frame_place(debugger, bearings.frame, spec) &&
               set_position(debugger, spec,
                            spec->position.line + 1LL + (*rest == '+' ? last : -last), 1);
    }
    if (!text_cut_number(rest, &last))
        return parse_function(debugger, rest, spec);
    bool has_column = text_cut_number(rest, &line);
    *(has_column ? &column : &line) = last;
    if (*rest)
        spec->file = read_file_name(debugger, rest);
    else if (bearings.file)
        spec->file = mem_copy_text(bearings.file->path);
    else if (!take_frame_place(debugger, bearings.frame, spec))
        return false;
    spec->has_column = has_column;
    return set_position(debugger, spec, line, column);
}

bool spec_matches_place(const Spec *spec, Place place)
{
    if (spec->file && !source_file_is_named(place.file, spec->file))
        return false;
    return spec->function ||
           (place.position.line == spec->position.line &&
            (!spec->has_column || place.position.column == spec->position.column));
}

Place spec_find_file(Debugger *debugger, const Spec *spec)
{
    Place place = { .position = spec->position };
    for (uint32_t i = debugger->target.scripts.count; i--;) {
        Script *script = debugger->target.scripts.items[i];
        script_is_mapped(debugger, script);
        VEC_FOR_EACH (original, &script->originals) {
            if (source_file_is_named(original, spec->file))
                return (Place){ script, original, spec->position };
        }
        if (!place.file && source_file_is_named(&script->file, spec->file))
            place = (Place){ script, &script->file, spec->position };
    }
    return place;
}
