#include "clients/cli/core/values/stacks.h"

#include "clients/cli/core/sources/viewpoint.h"

static const char frame_mark[] = "\n    at ";

size_t stack_text_head(const char *stack)
{
    return (strstr(stack, frame_mark) ?: strchr(stack, 0)) - stack;
}

static Script *script_named(Debugger *debugger, const char *name)
{
    for (uint32_t i = debugger->target.scripts.count; i--;) {
        Script *script = debugger->target.scripts.items[i];
        if (text_equals(script->url, name) || text_equals(script->file.path, name))
            return script;
    }
    return NULL;
}

/* `frame` is "NAME (URL:LINE:COLUMN)" or "URL:LINE:COLUMN", and is cut up here. */
static bool append_frame(Debugger *debugger, Buffer *out, char *frame)
{
    char *open = text_ends_with(frame, ")") ? strstr(frame, " (") : NULL;
    char *url = open ? open + 2 : frame;
    Position position;
    if (open)
        *open = url[strlen(url) - 1] = 0;
    if (text_starts_with(url, "node:"))
        return true;
    if (!text_cut_number(url, &position.column) || !text_cut_number(url, &position.line))
        return false;
    Location location = { NEED_OR(script_named(debugger, url), false),
                          { position.line - 1, position.column - 1 } };
    Place place = place_of(debugger, location);
    AUTO_TEXT *title = location_title(debugger, location, open ? frame : "");
    buffer_printf(out, "%s%s%s%s:%d:%d%s", frame_mark, title, *title ? " (" : "",
                  file_label(debugger, place.file), place.position.line + 1,
                  place.position.column + 1, *title ? ")" : "");
    return true;
}

void stack_text_append(Debugger *debugger, Buffer *out, const char *stack)
{
    for (const char *line = stack; (line = strstr(line, frame_mark));) {
        line += strlen(frame_mark);
        int length = strcspn(line, "\n");
        AUTO_TEXT *frame = text_format("%.*s", length, line);
        if (!append_frame(debugger, out, frame))
            buffer_printf(out, "%s%.*s", frame_mark, length, line);
    }
}
