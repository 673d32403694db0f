/* description.c: the class name and the one-line text by which a debugger's clients show a value.
 */
#include "vm/inspect/description.h"
#include "vm/core/bytecode/scope_info.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/objects/coroutine.h"
#include "vm/core/objects/date.h"
#include "vm/core/objects/proxy.h"
#include "vm/core/objects/regexp.h"
#include "vm/core/objects/string_builder.h"
#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/realm.h"
#include "vm/date/date_format.h"
#include "vm/inspect/synthetic.h"

/* Making a string fails only past the greatest length or the heap limit. */
static String *or_empty(Vm *vm, String *string)
{
    if (!string)
        inspect_recover(vm);
    return string ? string : ATOM(vm, empty);
}

String *inspect_key_name(Vm *vm, Key key)
{
    if (!value_is_symbol(key))
        return AS(String, key_to_value(vm, key));
    const Symbol *symbol = AS(Symbol, key);
    return key_is_private(key) ? inspect_string(symbol->description) ?: ATOM(vm, empty)
                               : or_empty(vm, symbol_to_string(vm, AS(Symbol, key)));
}

/* The text, with each % replaced by the next string. NULL if it is too long, or any string is. */
static String *compose(Vm *vm, const char *text, String *first, String *second)
{
    StringBuilder builder;
    string_builder_init(&builder, vm);
    for (; *text; text++) {
        if (*text != '%') {
            NEED_OR(string_builder_append_unit(&builder, (uint8_t)*text), NULL);
            continue;
        }
        NEED_OR(first && string_builder_append(&builder, first), NULL);
        first = second;
    }
    return string_builder_finish(&builder);
}

/* An object with a `constructor` of its own is a prototype, and no instance of that class. */
static String *plain_class_name(Vm *vm, Object *object)
{
    if (object == vm->realm->global)
        return intern_text(vm, "global");
    if (shape_find(object_shape(vm, object), KEY(vm, constructor)) < 0)
        return object_class_name(vm, object);
    Value tag = object_peek(vm, object, SYMBOL(vm, toStringTag));
    if (value_is_string(tag))
        return AS(String, tag);
    Object *prototype = object_prototype(vm, object);
    return prototype ? object_class_name(vm, prototype) : ATOM(vm, Object);
}

static String *class_name_of(Vm *vm, Object *object)
{
    switch (object->cell.kind) {
    case KIND_MAPPED_ARGUMENTS:
    case KIND_ARGUMENTS:
        return intern_text(vm, "Arguments");
    case KIND_MAP_ITERATOR:
        return intern_text(vm, "MapIterator");
    case KIND_SET_ITERATOR:
        return intern_text(vm, "SetIterator");
    case KIND_PROXY:
        return intern_text(vm, value_is_callable(VALUE(object)) ? "Function" : "Object");
    case KIND_COROUTINE: {
        String *name = function_debug_name(vm, ((Coroutine *)object)->function);
        return name->length ? name : intern_text(vm, "Generator");
    }
    case KIND_ARRAY:
        return object_prototype(vm, object) ? object_class_name(vm, object)
                                            : intern_text(vm, "Array");
    case KIND_OBJECT:
        return plain_class_name(vm, object);
    default:
        return object_class_name(vm, object);
    }
}

static String *peek_string(Vm *vm, Object *object, Key key)
{
    Value value = object_peek(vm, object, key);
    return value_is_string(value) && AS(String, value)->length ? AS(String, value) : NULL;
}

String *inspect_error_head(Vm *vm, Value value)
{
    Object *error = AS(Object, value);
    String *name = peek_string(vm, error, KEY(vm, name));
    String *message = peek_string(vm, error, KEY(vm, message));
    name = name ? name : object_class_name(vm, error);
    return message ? or_empty(vm, compose(vm, "%: %", name, message)) : name;
}

Value description_error_stack(Vm *vm, Object *error)
{
    String *assigned = peek_string(vm, error, KEY(vm, stack));
    return assigned ? VALUE(assigned) : error_stack(vm, (ErrorObject *)error, false);
}

static String *describe_date(Vm *vm, const Date *date)
{
    char text[DATE_TEXT_SIZE];
    date_format(&vm->time_zone, date->time, DATE_FORMAT_FULL, text);
    return string_from_text(vm, text);
}

static String *describe_entry_part(Vm *vm, Value value, uint32_t digit_limit)
{
    String *text = inspect_describe(vm, value, digit_limit).text;
    return value_is_string(value) ? compose(vm, "\"%\"", text, NULL) : text;
}

static String *describe_entry(Vm *vm, const Synthetic *entry, uint32_t digit_limit)
{
    String *value = NEED_OR(describe_entry_part(vm, entry->subject, digit_limit), NULL);
    return entry->detail
               ? compose(vm, "{% => %}", describe_entry_part(vm, entry->detail, digit_limit), value)
               : value;
}

static String *describe_scope(Vm *vm, Value subject)
{
    if (!value_is_kind(subject, KIND_CONTEXT))
        return intern_text(vm, value_is_object(subject) ? "Global" : "Script");
    const ScopeInfo *scope = AS(Context, subject)->scope;
    if (scope->kind != SCOPE_FUNCTION && scope->kind != SCOPE_BODY)
        return intern_text(vm, scope->kind == SCOPE_MODULE  ? "Module"
                               : scope->kind == SCOPE_CATCH ? "Catch"
                                                            : "Block");
    String *name = scope->function->name;
    return compose(vm, name->length ? "Closure (%)" : "Closure", name, NULL);
}

static String *describe_object(Vm *vm, Value object, String *class_name, uint32_t digit_limit)
{
    int64_t size = inspect_size(vm, object);
    switch (inspect_kind(vm, object)) {
    case INSPECT_FUNCTION:
        return function_source_text(vm, AS(Function, object));
    case INSPECT_PROXY: {
        Object *target = AS(Proxy, object)->target;
        return compose(vm, target ? "Proxy(%)" : "Proxy", target ? class_name_of(vm, target) : NULL,
                       NULL);
    }
    case INSPECT_REGEXP: {
        RegExpPattern *pattern = AS(RegExp, object)->pattern;
        String *source = NEED_OR(regexp_escaped_source(vm, pattern), NULL);
        return compose(vm, "/%/%", source, regexp_flags_text(vm, pattern->flags));
    }
    case INSPECT_DATE:
        return describe_date(vm, AS(Date, object));
    case INSPECT_ERROR:
        return inspect_string(description_error_stack(vm, AS(Object, object)))
                   ?: inspect_error_head(vm, object);
    case INSPECT_ENTRY:
        return describe_entry(vm, synthetic_of(vm, object), digit_limit);
    case INSPECT_SCOPES:
        return compose(vm, "Scopes[%]", number_to_string(vm, (double)size), NULL);
    case INSPECT_SCOPE:
        return describe_scope(vm, synthetic_of(vm, object)->subject);
    default:
        return size < 0 ? class_name
                        : compose(vm, "%(%)", class_name, number_to_string(vm, (double)size));
    }
}

bool inspect_is_past_digit_limit(Value value, uint32_t digit_limit)
{
    enum { DIGITS_PER_WORD_MIN = 9 };
    return digit_limit && value_is_bigint(value) &&
           AS(BigInt, value)->length > digit_limit / DIGITS_PER_WORD_MIN;
}

static String *describe_primitive(Vm *vm, Value value, uint32_t digit_limit)
{
    if (value_is_number(value) && value_number(value) == 0 && signbit(value_number(value)))
        return intern_text(vm, "-0");
    if (inspect_is_past_digit_limit(value, digit_limit))
        return intern_text(vm, LONG_BIGINT_TEXT);
    String *text =
        value_is_symbol(value) ? symbol_to_string(vm, AS(Symbol, value)) : to_string(vm, value);
    return value_is_bigint(value) ? compose(vm, "%n", text, NULL) : text;
}

Description inspect_describe(Vm *vm, Value value, uint32_t digit_limit)
{
    if (!value_is_object(value))
        return (Description){ .text = or_empty(vm, describe_primitive(vm, value, digit_limit)) };
    String *class_name = class_name_of(vm, AS(Object, value));
    return (Description){ class_name,
                          or_empty(vm, describe_object(vm, value, class_name, digit_limit)) };
}
