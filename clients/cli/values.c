#include "clients/cli/values.h"

#include <ctype.h>

#include "clients/cli/evaluation.h"
#include "clients/cli/source/tokens.h"
#include "vm/base/number_format.h"

enum { LINE_WIDTH = 80, LONGEST_SIGNATURE = 60, LONGEST_INNER_STRING = 200 };

typedef struct Layout {
    int depth;      /* levels of properties still to show */
    int most_items; /* of one object */
    int indent;     /* negative for one line */
} Layout;

static bool is(const cJSON *value, const char *type)
{
    return text_equals(json_get_text(value, "subtype") ?: json_get_text(value, "type"), type);
}

static size_t clip(const char *text, size_t length, size_t limit)
{
    if (length <= limit)
        return length;
    while (limit && (text[limit] & 0xC0) == 0x80)
        limit--;
    return limit;
}

static void append_quoted(Buffer *out, const char *text, size_t limit)
{
    AUTO_BUFFER(quoted);
    size_t length = strlen(text), shown = clip(text, length, limit);
    json_utf8(&quoted, NULL, text, shown);
    buffer_printf(out, "%s%s", buffer_text(&quoted), shown < length ? "..." : "");
}

/* The function's text up to its body. */
static void append_signature(Buffer *out, const char *source)
{
    Tokens tokens = tokens_first(source);
    while (tokens.kind != TOKEN_END && !tokens_at(&tokens, "{"))
        tokens_skip_group(&tokens);
    size_t length = MIN((size_t)(tokens.start - source), strcspn(source, "\r\n"));
    AUTO_TEXT *head = text_trimmed(source, source + clip(source, length, LONGEST_SIGNATURE));
    buffer_printf(out, "[%s]", *head ? head : "function");
}

static void append_summary(Buffer *out, const cJSON *value, size_t longest_string)
{
    const cJSON *primitive = json_get(value, "value");
    const char *description = json_get_text(value, "description");
    char digits[NUMBER_TEXT_SIZE];
    if (json_get_text(value, "unserializableValue"))
        buffer_append_text(out, json_get_text(value, "unserializableValue"));
    else if (cJSON_IsString(primitive))
        append_quoted(out, primitive->valuestring, longest_string);
    else if (cJSON_IsNumber(primitive))
        buffer_append(out, digits, number_format(primitive->valuedouble, digits));
    else if (cJSON_IsBool(primitive))
        buffer_append_text(out, cJSON_IsTrue(primitive) ? "true" : "false");
    else if (!description)
        buffer_append_text(out, is(value, "null") ? "null" : "undefined");
    else if (is(value, "function"))
        append_signature(out, description);
    else
        buffer_append(out, description, strcspn(description, "\n"));
}

void value_format_summary(const cJSON *value, Buffer *out)
{
    append_summary(out, value, LONGEST_INNER_STRING);
}

static bool is_list(const cJSON *value)
{
    return is(value, "array") || is(value, "typedarray");
}

static bool is_index(const char *name)
{
    return *name && !name[strspn(name, "0123456789")];
}

static void append_key(Buffer *out, const char *name)
{
    if (is_identifier(name) || is_index(name))
        buffer_append_text(out, name);
    else
        append_quoted(out, name, LONGEST_INNER_STRING);
    buffer_append_text(out, ": ");
}

/* Goes to several lines if it is too wide for one; short items then share theirs. */
static void append_items(Buffer *out, const cJSON *object, const TextList *items, int indent)
{
    const char *name = member_text(object, "description");
    if (!text_equals(name, "Object") && !text_starts_with(name, "Array("))
        buffer_printf(out, "%.*s ", (int)strcspn(name, "\n"), name);
    size_t width = 0, widest = 0, column = LINE_WIDTH;
    VEC_FOR_EACH (item, items) {
        width += strlen(*item) + 2;
        widest = MAX(widest, strlen(*item));
    }
    bool wraps = indent >= 0 && indent + width > LINE_WIDTH;
    bool packs = is_list(object) && widest < LINE_WIDTH / 4;
    const char *padding = is_list(object) || !items->count ? "" : " ";
    buffer_append_byte(out, is_list(object) ? '[' : '{');
    VEC_FOR_EACH (item, items) {
        bool is_first = item == items->items;
        column += strlen(*item) + 2;
        buffer_append_text(out, is_first ? "" : ",");
        if (wraps && (!packs || column > LINE_WIDTH)) {
            buffer_printf(out, "\n%*s%s", indent + 2, "", *item);
            column = indent + 2 + strlen(*item);
        } else {
            buffer_printf(out, "%s%s", is_first ? padding : " ", *item);
        }
    }
    if (wraps)
        buffer_printf(out, "\n%*s", indent, "");
    buffer_printf(out, "%s%c", wraps ? "" : padding, is_list(object) ? ']' : '}');
}

/* Whether its description alone says what it is. */
static bool is_atomic(const cJSON *value)
{
    return !text_equals(json_get_text(value, "type"), "object") || is(value, "null") ||
           is(value, "error") || is(value, "date") || is(value, "regexp");
}

void value_format_preview(const cJSON *value, Buffer *out)
{
    const cJSON *property, *preview = json_get(value, "preview");
    if (is(value, "error")) {
        buffer_append_text(out, member_text(value, "description"));
        return;
    }
    if (is_atomic(value) || !preview) {
        value_format_summary(value, out);
        return;
    }
    AUTO_LIST(items);
    cJSON_ArrayForEach (property, json_get(preview, "properties")) {
        Buffer item = { 0 };
        const char *name = member_text(property, "name"), *text = member_text(property, "value");
        if (!is_list(value) || !is_index(name))
            append_key(&item, name);
        if (is(property, "string"))
            append_quoted(&item, text, LONGEST_INNER_STRING);
        else
            buffer_append_text(&item, *text ? text : member_text(property, "type"));
        VEC_PUSH(&items, buffer_text(&item));
    }
    if (json_get_bool(preview, "overflow"))
        VEC_PUSH(&items, mem_copy_text("..."));
    append_items(out, value, &items, -1);
}

static void append_console_argument(Buffer *out, const cJSON *argument)
{
    if (is(argument, "string"))
        buffer_append_text(out, member_text(argument, "value"));
    else
        value_format_preview(argument, out);
}

/* Fills in a format string, and returns the first argument that it left. */
static const cJSON *append_console_format(Buffer *out, const char *format, const cJSON *argument)
{
    for (; *format; format++) {
        bool is_specifier = *format == '%' && format[1] && strchr("sdifoOjc", format[1]);
        if (is_specifier && argument) {
            if (*++format != 'c')
                append_console_argument(out, argument);
            argument = argument->next;
        } else {
            buffer_append_byte(out, *format);
            format += text_starts_with(format, "%%");
        }
    }
    return argument;
}

void values_format_console(const cJSON *arguments, Buffer *out)
{
    const cJSON *first = arguments ? arguments->child : NULL, *argument = first;
    if (is(first, "string") && first->next)
        argument = append_console_format(out, member_text(first, "value"), first->next);
    for (; argument; argument = argument->next) {
        buffer_append_text(out, argument == first ? "" : " ");
        append_console_argument(out, argument);
    }
}

static void append_value(Session *session, Buffer *out, const cJSON *value, Layout layout);

static Layout inner_layout(Layout layout)
{
    return (Layout){ layout.depth - 1, layout.most_items,
                     layout.indent < 0 ? -1 : layout.indent + 2 };
}

static void append_property_value(Session *session, Buffer *out, const cJSON *property,
                                  Layout layout)
{
    if (json_get(property, "value"))
        append_value(session, out, json_get(property, "value"), inner_layout(layout));
    else
        buffer_append_text(out,
                           is(json_get(property, "get"), "function") ? "[getter]" : "[setter]");
}

static void push_omitted(TextList *items, long long count, const char *what)
{
    if (count > 0)
        VEC_PUSH(items, text_format("<%lld %s>", count, what));
}

/* The count in a description such as "Map(3)". */
static long long described_size(const cJSON *object)
{
    const char *open = strrchr(member_text(object, "description"), '(');
    return open ? MAX(atoll(open + 1), 0) : 0;
}

/* The items of a Map, a Set or a long list, of which the target copies only those shown. */
static void collect_entries(Session *session, const cJSON *object, Layout layout, TextList *items)
{
    bool has_keys = is(object, "map");
    AUTO_TEXT *copier = text_format("function () { const items = []; for (const item of this) {"
                                    " if (items.push(%sitem) >= %d) break; } return items; }",
                                    has_keys ? "..." : "", layout.most_items * (1 + has_keys));
    AUTO_JSON *copy = evaluate_on(session, object, copier, EVALUATE_PLAINLY);
    AUTO_JSON *properties = copy ? properties_of(session, copy) : NULL;
    const cJSON *property;
    Buffer item = { 0 };
    cJSON_ArrayForEach (property, json_get(properties, "result")) {
        bool is_key = has_keys && !item.size;
        if (!is_index(member_text(property, "name")))
            continue;
        append_property_value(session, &item, property, layout);
        if (is_key) {
            buffer_append_text(&item, " => ");
        } else {
            VEC_PUSH(items, buffer_text(&item));
            item = (Buffer){ 0 };
        }
    }
    buffer_free(&item);
    push_omitted(items, described_size(object) - items->count, "more");
}

static bool is_shown(const char *list, const cJSON *property)
{
    const char *name = member_text(property, "name");
    if (text_equals(list, "internalProperties"))
        return text_starts_with(name, "[[Promise") || text_equals(name, "[[PrimitiveValue]]") ||
               text_equals(name, "[[Target]]");
    return text_equals(list, "privateProperties") || json_get_bool(property, "enumerable");
}

static void collect_properties(Session *session, const cJSON *object, Layout layout,
                               TextList *items)
{
    static const char *const lists[] = { "result", "privateProperties", "internalProperties" };
    AUTO_JSON *properties = properties_of(session, object);
    long long next_index = 0, omitted = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const cJSON *property;
        cJSON_ArrayForEach (property, json_get(properties, lists[i])) {
            const char *name = member_text(property, "name");
            Buffer item = { 0 };
            if (!is_shown(lists[i], property) ||
                ((int)items->count >= layout.most_items && ++omitted))
                continue;
            if (is_list(object) && is_index(name)) {
                push_omitted(items, atoi(name) - next_index, "empty");
                next_index = atoi(name) + 1LL;
            } else if (i || json_get(property, "symbol")) {
                buffer_printf(&item, i ? "%s: " : "[%s]: ", name);
            } else {
                append_key(&item, name);
            }
            append_property_value(session, &item, property, layout);
            VEC_PUSH(items, buffer_text(&item));
        }
    }
    if (is_list(object) && !omitted)
        push_omitted(items, described_size(object) - next_index, "empty");
    push_omitted(items, omitted, "more");
}

static void append_value(Session *session, Buffer *out, const cJSON *value, Layout layout)
{
    if (is_atomic(value) || layout.depth <= 0 || !json_get(value, "objectId")) {
        value_format_summary(value, out);
        return;
    }
    AUTO_LIST(items);
    if (is(value, "map") || is(value, "set") ||
        (is_list(value) && described_size(value) > layout.most_items))
        collect_entries(session, value, layout, &items);
    else
        collect_properties(session, value, layout, &items);
    append_items(out, value, &items, layout.indent);
}

void value_format(Session *session, const cJSON *value, Detail detail, Buffer *out)
{
    if (detail == DETAIL_BRIEF)
        append_value(session, out, value, (Layout){ .depth = 1, .most_items = 8, .indent = -1 });
    else if (is_atomic(value))
        append_summary(out, value, SIZE_MAX);
    else
        append_value(session, out, value, (Layout){ .depth = 2, .most_items = 100 });
}

void value_show(Session *session, Record *record, const char *key, const cJSON *value,
                Detail detail)
{
    AUTO_BUFFER(text);
    value_format(session, value, detail, &text);
    say_bytes(record, STYLE_PLAIN, text.bytes, text.size);
    if (!output_is_structured(record->output))
        return;
    bool is_copied = detail == DETAIL_FULL && (is(value, "object") || is(value, "array"));
    AUTO_JSON *copy = is_copied ? evaluate_on(session, value, "function () { return this; }",
                                              EVALUATE_PURELY | EVALUATE_BY_VALUE)
                                : NULL;
    const cJSON *plain = json_get(copy ?: value, "value");
    json_begin_object(&record->json, key);
    json_text(&record->json, "type", member_text(value, "type"));
    json_text(&record->json, "text", buffer_text(&text));
    if (plain)
        json_tree(&record->json, "value", plain);
    json_end_object(&record->json);
}
