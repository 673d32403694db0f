/* brief.c: short descriptions of values for error messages. Nothing here runs a script. */
#include "vm/base/number_format.h"
#include "vm/base/utf8.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/objects/function.h"
#include "vm/core/runtime/errors.h"
#include "vm/inspect/description.h"

enum { DESCRIBED_TEXT_MAX = 1000, DESCRIBED_SOURCE_MAX = 120, DESCRIBED_DIGITS_MAX = 600 };

static void describe_text(Chars text, uint32_t limit, Buffer *out)
{
    buffer_append_chars(out, chars_slice(text, 0, MIN(text.length, limit)));
    if (text.length > limit)
        buffer_append_text(out, "...");
}

String *object_class_name(Vm *vm, Object *object)
{
    Value constructor = object_peek(vm, object, KEY(vm, constructor));
    if (value_is_callable(constructor)) {
        String *name = function_debug_name(vm, AS(Function, constructor));
        if (name->length && !string_equals(vm, name, ATOM(vm, Object)))
            return name;
    }
    Value tag = object_peek(vm, object, SYMBOL(vm, toStringTag));
    return value_is_string(tag) ? AS(String, tag) : ATOM(vm, Object);
}

static void describe_object(Vm *vm, Object *object, Buffer *out)
{
    if (value_is_callable(VALUE(object))) {
        String *source = function_source_text(vm, (Function *)object);
        if (source)
            describe_text(string_chars(vm, source), DESCRIBED_SOURCE_MAX, out);
    } else if (object->cell.kind == KIND_ARRAY) {
        buffer_append_text(out, "[object Array]");
    } else if (object->cell.kind == KIND_ERROR) {
        describe_value(vm, VALUE(object_class_name(vm, object)), out);
        Value message = object_peek(vm, object, KEY(vm, message));
        if (value_is_string(message) && AS(String, message)->length) {
            buffer_append_text(out, ": ");
            describe_value(vm, message, out);
        }
    } else {
        buffer_append_text(out, "#<");
        describe_value(vm, VALUE(object_class_name(vm, object)), out);
        buffer_append_byte(out, '>');
    }
}

static void describe_bigint(Vm *vm, const BigInt *number, Buffer *out)
{
    if (inspect_is_past_digit_limit(VALUE(number), DESCRIBED_DIGITS_MAX))
        buffer_append_text(out, LONG_BIGINT_TEXT);
    else
        describe_value(vm, VALUE(bigint_to_string(vm, number, 10)), out);
}

void describe_value(Vm *vm, Value value, Buffer *out)
{
    if (value_is_number(value))
        out->size += number_format(value_number(value), buffer_reserve(out, NUMBER_TEXT_SIZE));
    else if (value_is_string(value))
        describe_text(string_chars(vm, AS(String, value)), DESCRIBED_TEXT_MAX, out);
    else if (value_is_symbol(value))
        describe_value(vm, VALUE(inspect_key_name(vm, value)), out);
    else if (value_is_bigint(value))
        describe_bigint(vm, AS(BigInt, value), out);
    else if (value_is_object(value))
        describe_object(vm, AS(Object, value), out);
    else if (value_is_bool(value))
        buffer_append_text(out, value == VALUE_TRUE ? "true" : "false");
    else
        buffer_append_text(out, value == VALUE_NULL ? "null" : "undefined");
}
