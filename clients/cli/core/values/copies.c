#include "clients/cli/core/values/copies.h"

#include "clients/cli/core/values/objects.h"
#include "vm/base/embed.h"

EMBED_TEXT(copy_source, "clients/cli/core/values/copy.js");

static cJSON *run_copier(Debugger *debugger, const cJSON *value, bool is_pure, bool reads_patterns)
{
    AUTO_TEXT *copier = text_format("value => (%s\n)(value, %d)", copy_source, reads_patterns);
    EvaluationFlags flags = EVALUATE_BY_VALUE | (is_pure ? EVALUATE_PURELY : EVALUATE_PLAINLY);
    AUTO_JSON *result = NEED_OR(run_function(debugger, copier, NULL, value, flags), NULL);
    return cJSON_DetachItemFromObjectCaseSensitive(result, "value") ?: cJSON_CreateNull();
}

cJSON *copy_of(Debugger *debugger, const cJSON *value, bool is_pure)
{
    const cJSON *primitive = json_get(value, "value");
    cJSON *copy =
        primitive ? cJSON_Duplicate(primitive, true) : run_copier(debugger, value, is_pure, true);
    /* V8 takes reading a RegExp's source for a side effect. */
    return copy || !is_pure || !debugger->target.is_node ? copy
                                                         : run_copier(debugger, value, true, false);
}

static void append_json(Buffer *out, const cJSON *item)
{
    AUTO_BUFFER(text);
    json_tree(&text, NULL, item);
    buffer_append(out, text.bytes, text.size);
}

static void append_members(Buffer *out, const cJSON *container)
{
    const cJSON *item;
    bool has_keys = cJSON_IsObject(container);
    buffer_append_byte(out, has_keys ? '{' : '[');
    cJSON_ArrayForEach (item, container) {
        AUTO_BUFFER(key);
        buffer_append_text(out, item == container->child ? "" : ",");
        if (has_keys) {
            json_text(&key, NULL, item->string);
            buffer_printf(
                out, text_equals(item->string, "__proto__") ? "[%s]:" : "%s:", buffer_text(&key));
        }
        copy_append_literal(out, item);
    }
    buffer_append_byte(out, has_keys ? '}' : ']');
}

/* The code before and after the tagged value. Any other kind is a class that takes it. */
static const struct {
    const char *kind, *before, *after;
} makers[] = {
    { "text", "", "" },
    { "Object", "", "" },
    { "undefined", "void ", "" },
    { "number", "Number(", ")" },
    { "bigint", "BigInt(", ")" },
    { "Date", "new Date(", " ?? NaN)" },
    { "RegExp", "new RegExp(...", ")" },
    { "Error", "Object.assign(new Error, ", ")" },
};

void copy_append_literal(Buffer *out, const cJSON *copy)
{
    const char *kind = json_get_text(copy, "$js"), *after = ")";
    const cJSON *content = kind ? json_get(copy, "value") : copy;
    size_t row = 0;
    while (row < COUNT_OF(makers) && !text_equals(kind, makers[row].kind))
        row++;
    if (row < COUNT_OF(makers)) {
        buffer_append_text(out, makers[row].before);
        after = makers[row].after;
    } else if (kind) {
        buffer_printf(out, "new %s(", kind);
    }
    if (cJSON_IsArray(content) || cJSON_IsObject(content))
        append_members(out, content);
    else if (content)
        append_json(out, content);
    buffer_append_text(out, kind ? after : "");
}
