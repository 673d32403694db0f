#include "protocol/description.h"

#include "protocol/remote_object.h"
#include "protocol/synthetic.h"
#include "vm/core/bytecode/scope_info.h"
#include "vm/core/objects/array_buffer.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/objects/collection.h"
#include "vm/core/objects/coroutine.h"
#include "vm/core/objects/date.h"
#include "vm/core/objects/proxy.h"
#include "vm/core/objects/regexp.h"
#include "vm/core/objects/string_builder.h"
#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/realm.h"
#include "vm/date/date_format.h"

static const char *const subtypes[KIND_COUNT] = {
    [KIND_ARRAY] = "array",
    [KIND_ARGUMENTS] = "array",
    [KIND_MAPPED_ARGUMENTS] = "array",
    [KIND_PROXY] = "proxy",
    [KIND_INT8_ARRAY... KIND_BIGUINT64_ARRAY] = "typedarray",
    [KIND_DATA_VIEW] = "dataview",
    [KIND_ARRAY_BUFFER] = "arraybuffer",
    [KIND_SHARED_ARRAY_BUFFER] = "arraybuffer",
    [KIND_ERROR] = "error",
    [KIND_REGEXP] = "regexp",
    [KIND_DATE] = "date",
    [KIND_PROMISE] = "promise",
    [KIND_MAP] = "map",
    [KIND_SET] = "set",
    [KIND_WEAK_MAP] = "weakmap",
    [KIND_WEAK_SET] = "weakset",
    [KIND_MAP_ITERATOR] = "iterator",
    [KIND_SET_ITERATOR] = "iterator",
    [KIND_COROUTINE] = "generator",
};

static const char *const synthetic_subtypes[] = {
    [SYNTHETIC_LOCATION] = "internal#location", [SYNTHETIC_ENTRIES] = "array",
    [SYNTHETIC_ENTRY] = "internal#entry",       [SYNTHETIC_SCOPES] = "internal#scopeList",
    [SYNTHETIC_SCOPE] = "internal#scope",
};

/* Making a string fails only past the greatest length or the heap limit. */
static String *or_empty(Vm *vm, String *string)
{
    if (!string)
        remote_recover(vm);
    return string ? string : ATOM(vm, empty);
}

static const char *type_of(Value value)
{
    if (value_is_object(value))
        return value_is_callable(value) && !value_is_kind(value, KIND_PROXY) ? "function"
                                                                             : "object";
    return value_is_number(value)   ? "number"
           : value_is_string(value) ? "string"
           : value_is_bool(value)   ? "boolean"
           : value_is_symbol(value) ? "symbol"
           : value_is_bigint(value) ? "bigint"
           : value == VALUE_NULL    ? "object"
                                    : "undefined";
}

void description_write_type(Inspector *inspector, Buffer *out, Value value)
{
    const Synthetic *synthetic = synthetic_of(inspector, value);
    const char *subtype = synthetic                ? synthetic_subtypes[synthetic_kind(synthetic)]
                          : value_is_object(value) ? subtypes[AS(Cell, value)->kind]
                          : value == VALUE_NULL    ? "null"
                                                   : NULL;
    json_text(out, "type", type_of(value));
    if (subtype)
        json_text(out, "subtype", subtype);
}

void description_write_key(Vm *vm, Buffer *out, Key key, uint32_t limit)
{
    if (value_is_smi(key))
        json_int_text(out, "name", value_smi(key));
    else if (key_is_private(key))
        json_string(vm, out, "name", AS(String, AS(Symbol, key)->description));
    else
        json_excerpt(vm, out, "name",
                     value_is_string(key) ? AS(String, key)
                                          : or_empty(vm, symbol_to_string(vm, AS(Symbol, key))),
                     limit);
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

static String *with_size(Vm *vm, String *class_name, double size)
{
    return compose(vm, "%(%)", class_name, number_to_string(vm, size));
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

String *description_class_name(Inspector *inspector, Object *object)
{
    Vm *vm = inspector->vm;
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

String *description_of_error_head(Vm *vm, Object *error)
{
    String *name = peek_string(vm, error, KEY(vm, name));
    String *message = peek_string(vm, error, KEY(vm, message));
    name = name ? name : object_class_name(vm, error);
    return message ? or_empty(vm, compose(vm, "%: %", name, message)) : name;
}

static String *describe_error(Vm *vm, Object *error)
{
    String *assigned = peek_string(vm, error, KEY(vm, stack));
    if (assigned)
        return assigned;
    Value stack = error_stack(vm, (ErrorObject *)error, false);
    return value_is_string(stack) ? AS(String, stack) : description_of_error_head(vm, error);
}

static String *describe_date(Vm *vm, const Date *date)
{
    char text[DATE_TEXT_SIZE];
    date_format(&vm->time_zone, date->time, DATE_FORMAT_FULL, text);
    return string_from_text(vm, text);
}

static String *describe_entry_part(Inspector *inspector, Value value)
{
    if (value_is_bigint(value) && description_is_too_long(value, LISTED_TEXT_MAX))
        return intern_text(inspector->vm, DESCRIPTION_OF_LONG_BIGINT);
    String *text = description_of(inspector, value);
    return value_is_string(value) ? compose(inspector->vm, "\"%\"", text, NULL) : text;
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

static String *describe_synthetic(Inspector *inspector, const Synthetic *mark, String *class_name)
{
    Vm *vm = inspector->vm;
    switch (synthetic_kind(mark)) {
    case SYNTHETIC_ENTRIES:
        return with_size(vm, class_name, value_number(mark->detail));
    case SYNTHETIC_ENTRY: {
        String *value = NEED_OR(describe_entry_part(inspector, mark->subject), NULL);
        return mark->detail
                   ? compose(vm, "{% => %}", describe_entry_part(inspector, mark->detail), value)
                   : value;
    }
    case SYNTHETIC_SCOPES:
        return compose(vm, "Scopes[%]", number_to_string(vm, value_number(mark->detail)), NULL);
    case SYNTHETIC_SCOPE:
        return describe_scope(vm, mark->subject);
    default:
        return class_name;
    }
}

static String *describe_object(Inspector *inspector, Object *object, String *class_name)
{
    Vm *vm = inspector->vm;
    switch (object->cell.kind) {
    case KIND_ARRAY:
        return with_size(vm, class_name, ((Array *)object)->length);
    case KIND_MAPPED_ARGUMENTS:
    case KIND_ARGUMENTS: {
        Value length = object_peek(vm, object, KEY(vm, length));
        return with_size(vm, class_name, value_is_number(length) ? value_number(length) : 0);
    }
    case KIND_INT8_ARRAY ... KIND_BIGUINT64_ARRAY:
    case KIND_DATA_VIEW:
        return with_size(vm, class_name, view_current_length((TypedArray *)object));
    case KIND_ARRAY_BUFFER:
    case KIND_SHARED_ARRAY_BUFFER:
        return with_size(vm, class_name, buffer_current_length((ArrayBuffer *)object));
    case KIND_MAP:
    case KIND_SET:
        return with_size(vm, class_name, ((Collection *)object)->size);
    case KIND_PROXY: {
        Object *target = ((Proxy *)object)->target;
        return compose(vm, target ? "Proxy(%)" : "Proxy",
                       target ? description_class_name(inspector, target) : NULL, NULL);
    }
    case KIND_REGEXP: {
        RegExpPattern *pattern = ((RegExp *)object)->pattern;
        String *source = NEED_OR(regexp_escaped_source(vm, pattern), NULL);
        return compose(vm, "/%/%", source, regexp_flags_text(vm, pattern->flags));
    }
    case KIND_DATE:
        return describe_date(vm, (Date *)object);
    case KIND_ERROR:
        return describe_error(vm, object);
    default:
        return value_is_callable(VALUE(object)) ? function_source_text(vm, (Function *)object)
                                                : class_name;
    }
}

String *description_of_object(Inspector *inspector, Object *object, String *class_name)
{
    const Synthetic *mark = synthetic_of(inspector, VALUE(object));
    return or_empty(inspector->vm, mark ? describe_synthetic(inspector, mark, class_name)
                                        : describe_object(inspector, object, class_name));
}

String *description_of(Inspector *inspector, Value value)
{
    Vm *vm = inspector->vm;
    if (value_is_object(value))
        return description_of_object(inspector, AS(Object, value),
                                     description_class_name(inspector, AS(Object, value)));
    if (value_is_number(value) && value_number(value) == 0 && signbit(value_number(value)))
        return intern_text(vm, "-0");
    String *text =
        value_is_symbol(value) ? symbol_to_string(vm, AS(Symbol, value)) : to_string(vm, value);
    return or_empty(vm, value_is_bigint(value) ? compose(vm, "%n", text, NULL) : text);
}

bool description_is_too_long(Value bigint, uint32_t limit)
{
    enum { DIGITS_PER_WORD_MIN = 9 };
    return limit && AS(BigInt, bigint)->length > limit / DIGITS_PER_WORD_MIN;
}
