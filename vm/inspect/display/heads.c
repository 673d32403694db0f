/* heads.c: what stands before an object's brackets: "Map(2)", "[Function: f]", an error's stack. */
#include <stdio.h>

#include "vm/core/objects/array_buffer.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/date.h"
#include "vm/core/objects/function.h"
#include "vm/date/date_format.h"
#include "vm/inspect/description.h"
#include "vm/inspect/display/printer.h"

static void append_string(Vm *vm, Value string, const char *kept_controls, Buffer *out)
{
    Buffer text = { 0 };
    if (value_is_string(string))
        string_append_utf8(vm, AS(String, string), &text);
    append_harmless(out, buffer_text(&text), text.size, kept_controls);
    buffer_free(&text);
}

/* As "Intl.Locale" is for "Locale". */
static bool is_name_or_qualified(Chars tag, Chars name)
{
    uint32_t start = tag.length - name.length;
    return tag.length >= name.length &&
           (!start || (start > 1 && chars_at(tag, start - 1) == '.')) &&
           chars_equal(chars_slice(tag, start, tag.length), name);
}

/* "Name(size) [tag]". The name `implied` by the brackets is left out. `size` may be negative. */
static void append_class(Vm *vm, Object *object, const char *implied, int64_t size, Buffer *out)
{
    char count[24] = "";
    if (size >= 0)
        snprintf(count, sizeof count, "(%lld)", (long long)size);
    String *name = object_class_name(vm, object);
    Value tag = object_peek(vm, object, SYMBOL(vm, toStringTag));
    Descriptor own; /* an enumerable one is shown among the properties */
    bool has_tag = value_is_string(tag) && AS(String, tag)->length &&
                   !(ordinary_get_own(vm, object, SYMBOL(vm, toStringTag), &own) &&
                     (own.attributes & PROPERTY_ENUMERABLE));
    if (!object_prototype(vm, object)) {
        buffer_append_byte(out, '[');
        append_string(vm, VALUE(name), "", out);
        buffer_printf(out, "%s: null prototype]", count);
        return;
    }
    Value constructor = object_peek(vm, object_prototype(vm, object), KEY(vm, constructor));
    if (has_tag && !value_is_callable(constructor))
        name = intern_text(vm, "Object");
    else if (value_is_callable(constructor) &&
             function_debug_name(vm, AS(Function, constructor))->length)
        name = function_debug_name(vm, AS(Function, constructor));
    if (has_tag &&
        is_name_or_qualified(string_chars(vm, AS(String, tag)), string_chars(vm, name))) {
        name = AS(String, tag);
        has_tag = false;
    }
    if (!has_tag && implied && string_equals_text(vm, name, implied))
        return;
    append_string(vm, VALUE(name), "", out);
    buffer_append_text(out, count);
    if (has_tag) {
        buffer_append_text(out, " [");
        append_string(vm, tag, "", out);
        buffer_append_byte(out, ']');
    }
}

static void append_function(Vm *vm, Function *function, Buffer *out)
{
    unsigned flags = function->info->cell.flags;
    Value name = object_peek(vm, &function->object, KEY(vm, name));
    bool is_named = value_is_string(name) && AS(String, name)->length;
    if (flags & FUNCTION_CLASS)
        buffer_append_text(out, "[class ");
    else
        buffer_printf(out, "[%s%sFunction%s", flags & FUNCTION_ASYNC ? "Async" : "",
                      flags & FUNCTION_GENERATOR ? "Generator" : "", is_named ? ": " : " ");
    append_string(vm, name, "", out);
    buffer_append_text(out, is_named ? "" : "(anonymous)");
    Object *parent = flags & FUNCTION_CLASS ? object_prototype(vm, &function->object) : NULL;
    Value parent_name = parent ? object_peek(vm, parent, KEY(vm, name)) : VALUE_HOLE;
    if (value_is_string(parent_name) && AS(String, parent_name)->length) {
        buffer_append_text(out, " extends ");
        append_string(vm, parent_name, "", out);
    }
    buffer_append_byte(out, ']');
}

/* "DOMException [AbortError]", for a class that says nothing of its instance's name, which must end
 * in "Error" and start the stack. Returns what is left of the stack. */
static const char *append_class_before_name(Vm *vm, Object *error, String *name, const char *stack,
                                            Buffer *out)
{
    Buffer own = { 0 }, class = { 0 };
    append_string(vm, VALUE(name), "", &own);
    append_string(vm, VALUE(object_class_name(vm, error)), "", &class);
    const char *text = buffer_text(&own),
               *suffix = text + own.size - MIN(own.size, strlen("Error"));
    if (strcmp(suffix, "Error") == 0 && strncmp(stack, text, own.size) == 0 &&
        strchr(":\n", stack[own.size]) && strcmp(buffer_text(&class), "Error") != 0) {
        buffer_printf(out, strstr(class.bytes, text) ? "%s" : "%s [%s]", class.bytes, text);
        stack += own.size;
    }
    buffer_free(&own);
    buffer_free(&class);
    return stack;
}

/* A subclass that sets its name in its constructor, or never, has a stack that starts "Error". */
static void append_error_stack(Vm *vm, ErrorObject *error, Buffer *out)
{
    Buffer text = { 0 };
    append_string(vm, description_error_stack(vm, &error->object), "\n\t\r", &text);
    Value name = object_peek(vm, &error->object, KEY(vm, name));
    if (!value_is_string(name) || string_equals_text(vm, AS(String, name), "Error"))
        name = VALUE(object_class_name(vm, &error->object));

    const char *rest = buffer_text(&text);
    if (!*rest) {
        Value message = object_peek(vm, &error->object, KEY(vm, message));
        append_string(vm, name, "", out);
        buffer_append_text(out, value_is_string(message) ? ": " : "");
        append_string(vm, message, "\n\t\r", out);
    } else if (strncmp(rest, "Error", strlen("Error")) == 0 &&
               strchr(":\n", rest[strlen("Error")])) {
        append_string(vm, name, "", out);
        rest += strlen("Error");
    } else {
        rest = append_class_before_name(vm, &error->object, AS(String, name), rest, out);
    }
    buffer_append_text(out, rest);
    buffer_free(&text);
}

static void append_error(Printer *printer, ErrorObject *error, Buffer *out)
{
    Buffer stack = { 0 };
    append_error_stack(printer->vm, error, &stack);
    bool is_bare = printer->level && !strstr(buffer_text(&stack), "\n    at ");
    buffer_append_text(out, is_bare ? "[" : "");
    append_indented(printer, &stack, out);
    buffer_append_text(out, is_bare ? "]" : "");
    buffer_free(&stack);
}

static void append_wrapper(Printer *printer, Value primitive, Buffer *out)
{
    const char *type = value_is_string(primitive)   ? "String"
                       : value_is_number(primitive) ? "Number"
                       : value_is_symbol(primitive) ? "Symbol"
                       : value_is_bigint(primitive) ? "BigInt"
                                                    : "Boolean";
    buffer_printf(out, "[%s: ", type);
    print_primitive(printer, primitive, out);
    buffer_append_byte(out, ']');
}

/* Objects that read well without brackets. */
static bool append_whole(Printer *printer, Object *object, Buffer *out)
{
    char date[DATE_TEXT_SIZE];
    switch (object->cell.kind) {
    case KIND_FUNCTION:
    case KIND_NATIVE_FUNCTION:
    case KIND_BOUND_FUNCTION:
        color_begin(printer, COLOR_SPECIAL, out);
        append_function(printer->vm, (Function *)object, out);
        color_end(printer, COLOR_SPECIAL, out);
        return true;
    case KIND_ERROR:
        append_error(printer, (ErrorObject *)object, out);
        return true;
    case KIND_PRIMITIVE_WRAPPER:
    case KIND_STRING_WRAPPER:
        append_wrapper(printer, ((PrimitiveWrapper *)object)->primitive, out);
        return true;
    case KIND_REGEXP:
        color_begin(printer, COLOR_REGEXP, out);
        append_string(printer->vm, VALUE(inspect_describe(printer->vm, VALUE(object), 0).text), "",
                      out);
        color_end(printer, COLOR_REGEXP, out);
        return true;
    case KIND_DATE:
        date_format(NULL, ((Date *)object)->time, DATE_FORMAT_ISO, date);
        print_colored(printer, COLOR_DATE, out, "%s", date);
        return true;
    default:
        return false;
    }
}

void collect_head(Printer *printer, Object *object, Parts *parts)
{
    Vm *vm = printer->vm;
    Buffer *head = &parts->head;
    CellKind kind = object->cell.kind;
    bool is_list = kind == KIND_ARRAY || kind == KIND_ARGUMENTS || kind == KIND_MAPPED_ARGUMENTS ||
                   kind_is_typed_array(kind);
    parts->brackets = is_list ? "[]" : "{}";
    parts->head_suffices = append_whole(printer, object, head);
    if (parts->head_suffices)
        return;
    if (kind == KIND_ARRAY)
        append_class(vm, object, "Array", inspect_size(vm, VALUE(object)), head);
    else if (kind_is_typed_array(kind) || kind == KIND_MAP || kind == KIND_SET)
        append_class(vm, object, NULL, inspect_size(vm, VALUE(object)), head);
    else if (is_list)
        buffer_append_text(head, "[Arguments]");
    else if (kind == KIND_MAP_ITERATOR || kind == KIND_SET_ITERATOR)
        buffer_printf(head, "[%s %s]", kind == KIND_MAP_ITERATOR ? "Map" : "Set",
                      ((CollectionIterator *)object)->view == VIEW_OF_ENTRIES ? "Entries"
                                                                              : "Iterator");
    else if (kind == KIND_MODULE_NAMESPACE)
        buffer_append_text(head, "[Module: null prototype]");
    else
        append_class(vm, object, "Object", -1, head);
}
