#include "clients/cli/core/values/conveniences.h"

#include "clients/cli/core/values/copies.h"
#include "clients/cli/core/values/objects.h"
#include "clients/cli/syntax/tokens.h"

enum { HELD_VALUES = 100 };

static Convenience *find(Debugger *debugger, Slice name)
{
    VEC_FOR_EACH (convenience, &debugger->conveniences) {
        if (slice_is(name, convenience->name))
            return convenience;
    }
    return NULL;
}

bool convenience_set(Debugger *debugger, const char *name, const cJSON *value)
{
    AUTO_JSON *copy = NEED_OR(copy_of(debugger, value, false), false);
    Buffer literal = { 0 };
    copy_append_literal(&literal, copy);
    if (!find(debugger, slice_of(name)))
        VEC_PUSH(&debugger->conveniences, (Convenience){ .name = mem_copy_text(name) });
    Convenience *convenience = find(debugger, slice_of(name));
    free(convenience->literal);
    convenience->literal = buffer_text(&literal);
    return true;
}

char *conveniences_expand(Debugger *debugger, const char *expression)
{
    Buffer expanded = { 0 };
    for (Tokens tokens = tokens_first(expression); tokens.kind != TOKEN_END; tokens_next(&tokens)) {
        const Convenience *convenience = find(debugger, tokens_slice(&tokens));
        if (tokens.follows_dot ||
            !(convenience || (debugger->history.count && tokens_at(&tokens, "$_"))))
            continue;
        buffer_append(&expanded, expression, tokens.start - expression);
        if (convenience)
            buffer_printf(&expanded, "(%s)", convenience->literal);
        else
            buffer_printf(&expanded, "$%u", debugger->history.count);
        expression = tokens.end;
    }
    buffer_append_text(&expanded, expression);
    return buffer_text(&expanded);
}

static void release_if_object(Debugger *debugger, cJSON **entry)
{
    if (json_get(*entry, "objectId")) {
        value_release(debugger, *entry);
        *entry = NULL;
    }
}

int history_add(Debugger *debugger, const cJSON *value)
{
    VEC_PUSH(&debugger->history, value_keep(debugger, value));
    int count = debugger->history.count;
    if (count > HELD_VALUES)
        release_if_object(debugger, &debugger->history.items[count - HELD_VALUES - 1]);
    return count;
}

int history_number(const Debugger *debugger, Slice name)
{
    AUTO_TEXT *text = text_format("%.*s", SLICE_ARGUMENTS(name));
    int number;
    bool is_known =
        *text == '$' && text_to_number(text + 1, &number) && number <= (int)debugger->history.count;
    return is_known ? number : 0;
}

const cJSON *history_value(Debugger *debugger, int number)
{
    const cJSON *value = debugger->history.items[number - 1];
    if (!value)
        fail(debugger, "$%d was an object that is no longer held", number);
    return value;
}

void history_release_objects(Debugger *debugger)
{
    VEC_FOR_EACH (entry, &debugger->history)
        release_if_object(debugger, entry);
}

void conveniences_free(Debugger *debugger)
{
    VEC_FOR_EACH (convenience, &debugger->conveniences) {
        free(convenience->name);
        free(convenience->literal);
    }
    VEC_FOR_EACH (entry, &debugger->history)
        cJSON_Delete(*entry);
    VEC_FREE(&debugger->conveniences);
    VEC_FREE(&debugger->history);
}
