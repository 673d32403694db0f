#include "clients/cli/core/values/classes.h"

#include "clients/cli/core/sources/names.h"
#include "clients/cli/core/values/objects.h"
#include "clients/cli/core/values/summaries.h"

enum { LONGEST_CHAIN = 32 };

static bool read_start(Debugger *debugger, const cJSON *properties, Location *start)
{
    const cJSON *property =
        property_named(properties, "internalProperties", "[[FunctionLocation]]");
    if (property)
        *start = location_read(debugger, json_get(json_get(property, "value"), "value"));
    return property && !start->script->is_internal;
}

bool function_location(Debugger *debugger, const cJSON *function, Location *start)
{
    AUTO_JSON *properties =
        value_is(function, "function") ? properties_of(debugger, function) : NULL;
    return read_start(debugger, properties, start);
}

/* NULL if the function has no original. */
static char *original_title(Debugger *debugger, const cJSON *function)
{
    Location start;
    char *title = function_location(debugger, function, &start)
                      ? definition_title(debugger, start, "")
                      : NULL;
    if (title && *title)
        return title;
    free(title);
    return NULL;
}

/* The constructor that is `rank` steps up the object's prototypes; undefined past the last. */
static cJSON *class_at(Debugger *debugger, const cJSON *object, int rank)
{
    AUTO_TEXT *finder = text_format(
        "link => { for (let i = 0; link && i <= %d; i++) link = Object.getPrototypeOf(link);"
        " return link && link !== Object.prototype ? link.constructor ?? null : undefined; }",
        rank);
    cJSON *class = run_function(debugger, finder, NULL, object, EVALUATE_PURELY);
    failure_dismiss(debugger);
    return class;
}

/* An instance of a class that has lost its name is described as an Object. */
static char *retitle_instance(Debugger *debugger, const cJSON *object)
{
    const char *name = member_text(object, "className");
    const char *description = member_text(object, "description");
    if (slice_is_among(slice_of(name), "Array Map Set Error Promise") ||
        !text_starts_with(description, name) || value_is(object, "proxy"))
        return NULL;
    AUTO_JSON *class = class_at(debugger, object, 0);
    AUTO_TEXT *title = NEED_OR(original_title(debugger, class), NULL);
    return text_format("%s%s", title, description + strlen(name));
}

static char *retitle_function(Debugger *debugger, const cJSON *function)
{
    const char *source = member_text(function, "description");
    AUTO_TEXT *title = NEED_OR(original_title(debugger, function), NULL);
    return text_format("%s %s", text_starts_with(source, "class") ? "class" : "function", title);
}

cJSON *value_retitled(Debugger *debugger, const cJSON *value)
{
    if (!debugger->target.has_maps || debugger->uses_generated_names ||
        !json_get(value, "objectId"))
        return NULL;
    AUTO_TEXT *description = value_is(value, "function") ? retitle_function(debugger, value)
                                                         : retitle_instance(debugger, value);
    cJSON *copy = description ? cJSON_Duplicate(value, true) : NULL;
    if (copy) {
        cJSON_DeleteItemFromObjectCaseSensitive(copy, "description");
        cJSON_AddStringToObject(copy, "description", description);
    }
    return copy;
}

/* A class with no constructor starts at its keyword, just before its scope. */
static const Binding *find_private(Debugger *debugger, Location start, const char *name)
{
    const Outline *outline = script_outline(debugger, start.script, &start.script->file);
    const char *at = source_file_seek(&start.script->file, start.position);
    const OutlineScope *scope = text_starts_with(at, "class") ? outline_scope_from(outline, at)
                                                              : outline_scope_at(outline, at);
    return outline_lookup(outline, scope, slice_of(name));
}

char *value_private_name(Debugger *debugger, const cJSON *object, const char *name)
{
    bool may_differ = debugger->target.has_maps && !debugger->uses_generated_names;
    for (int rank = 0; may_differ && rank < LONGEST_CHAIN; rank++) {
        AUTO_JSON *class = class_at(debugger, object, rank);
        Location start;
        if (!function_location(debugger, class, &start) ||
            !script_is_mapped(debugger, start.script))
            break;
        const Binding *binding = find_private(debugger, start, name);
        Slice original =
            binding ? private_original_name(debugger, start.script, binding) : (Slice){ 0 };
        if (binding)
            return text_format("%.*s", SLICE_ARGUMENTS(original));
    }
    return mem_copy_text(name);
}

static bool has_name(Debugger *debugger, const cJSON *object, const char *name)
{
    AUTO_JSON *own = run_function(debugger, "named => named.name", NULL, object, EVALUATE_PURELY);
    failure_dismiss(debugger);
    return text_equals(json_get_text(own, "value"), name);
}

bool value_has_class(Debugger *debugger, const cJSON *value, const char *name)
{

    if (!json_get(value, "objectId"))
        return text_equals(json_get_text(value, "type"), name);
    for (int rank = 0; rank < LONGEST_CHAIN; rank++) {
        AUTO_JSON *class = class_at(debugger, value, rank);
        if (!class || value_is(class, "undefined"))
            break;
        AUTO_TEXT *title = debugger->target.has_maps ? original_title(debugger, class) : NULL;
        if (title ? text_equals(title, name) : has_name(debugger, class, name))
            return true;
    }
    return has_name(debugger, value, name);
}
