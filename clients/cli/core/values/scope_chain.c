#include "clients/cli/core/values/scope_chain.h"

#include "clients/cli/core/values/objects.h"

static bool scope_has(Debugger *debugger, const cJSON *scope, const char *name, cJSON **value)
{
    AUTO_JSON *properties = properties_of(debugger, json_get(scope, "object"));
    const cJSON *property = property_named(properties, "result", name);
    if (property && value)
        *value = cJSON_Duplicate(json_get(property, "value"), true);
    return property != NULL;
}

bool scope_chain_find(Debugger *debugger, const Frame *frame, const char *name, Slot *slot)
{
    const cJSON *scope;
    *slot = (Slot){ 0 };
    cJSON_ArrayForEach (scope, json_get(frame->json, "scopeChain")) {
        if (!scope_is(scope, "global") && scope_has(debugger, scope, name, &slot->value))
            return true;
        slot->scope_number++;
    }
    return false;
}

/* The function, or the file, that a reported scope is part of. */
static const OutlineScope *function_of(const Viewpoint *view, const cJSON *scope)
{
    const Outline *outline = view->generated.outline;
    Position start = location_read(view->debugger, json_get(scope, "startLocation")).position;
    if (!position_compare(start, (Position){ 0 }) || scope_is(scope, "module") ||
        scope_is(scope, "script"))
        return outline->scopes.items;
    const char *at = source_file_seek(view->generated.file, start);
    /* A function's own may start at a word before its parameters. */
    bool is_own = scope_is(scope, "local") || scope_is(scope, "closure");
    return outline_function_around(outline, is_own ? outline_scope_from(outline, at)
                                                   : outline_scope_at(outline, at));
}

/* How many variables of the binding's name its function has around the view, and which it is. */
static int count_namesakes(const Viewpoint *view, const Binding *binding, int *rank)
{
    const Outline *outline = view->generated.outline;
    const OutlineScope *home =
        outline_function_around(outline, outline_scope(outline, binding->scope));
    int count = 0;
    for (const OutlineScope *scope = view->generated.scope; scope;) {
        const Binding *namesake = outline_lookup(outline, scope, binding->name);
        if (!namesake)
            break;
        scope = outline_scope(outline, namesake->scope);
        if (namesake == binding)
            *rank = count;
        count += outline_function_around(outline, scope) == home;
        scope = outline_scope(outline, scope->parent);
    }
    return count;
}

bool scope_chain_find_hidden(const Viewpoint *view, const Frame *frame, const Binding *binding,
                             Slot *slot)
{
    const Outline *outline = view->generated.outline;
    const OutlineScope *home =
        outline_function_around(outline, outline_scope(outline, binding->scope));
    AUTO_TEXT *name = text_format("%.*s", SLICE_ARGUMENTS(binding->name));
    int rank = 0, expected = count_namesakes(view, binding, &rank), found = 0, number = 0;
    const cJSON *scope;
    *slot = (Slot){ 0 };
    cJSON_ArrayForEach (scope, json_get(frame->json, "scopeChain")) {
        if (!scope_is(scope, "global") && function_of(view, scope) == home &&
            scope_has(view->debugger, scope, name, found == rank ? &slot->value : NULL) &&
            found++ == rank)
            slot->scope_number = number;
        number++;
    }
    if (found == expected && slot->value)
        return true;
    cJSON_Delete(slot->value);
    Slice original = name_of_generated(view, binding);
    return fail(view->debugger, "ReferenceError: %.*s is unavailable here",
                SLICE_ARGUMENTS(original.length ? original : slice_of("an import")));
}
