#include "clients/cli/core/values/stacks.h"

#include "clients/cli/core/sources/viewpoint.h"
#include "server/source_map/address.h"

static const char frame_mark[] = "\n    at ";

size_t stack_text_head(const char *stack)
{
    return (strstr(stack, frame_mark) ?: strchr(stack, 0)) - stack;
}

/* The host may have put the stack through the source maps already. */
static bool find_place(Debugger *debugger, const char *url, Position position, Place *place)
{
    AUTO_TEXT *path = address_of_url(url);
    for (uint32_t i = debugger->target.scripts.count; i--;) {
        Script *script = debugger->target.scripts.items[i];
        if (text_equals(script->file.path, path)) {
            *place = place_of(debugger, (Location){ script, position });
            return true;
        }
        VEC_FOR_EACH (original, &script->originals) {
            *place = (Place){ script, original, position };
            if (text_equals(original->path, path))
                return true;
        }
    }
    return false;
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
    Place place;
    NEED_OR(find_place(debugger, url, (Position){ position.line - 1, position.column - 1 }, &place),
            false);
    AUTO_TEXT *title =
        place_title(debugger, place, open && !text_ends_with(frame, "<anonymous>") ? frame : "");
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
