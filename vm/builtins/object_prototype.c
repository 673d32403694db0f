/* object_prototype.c: the methods of Object.prototype. */
#include "vm/builtins/object.h"
#include "vm/core/objects/proxy.h"
#include "vm/core/objects/string_builder.h"
#include "vm/core/runtime/operations.h"
#include "vm/core/runtime/properties.h"

static Value object_has_own_property(Vm *vm, const Args *args)
{
    Key key = TRY(to_key(vm, arg(args, 0)));
    return value_from_answer(object_has_own(vm, NEED(to_object(vm, args->receiver)), key));
}

static Value object_property_is_enumerable(Vm *vm, const Args *args)
{
    Key key = TRY(to_key(vm, arg(args, 0)));
    return value_from_answer(object_has_enumerable(vm, NEED(to_object(vm, args->receiver)), key));
}

static Value object_is_prototype_of(Vm *vm, const Args *args)
{
    if (!value_is_object(arg(args, 0)))
        return VALUE_FALSE;
    Object *prototype = NEED(to_object(vm, args->receiver));
    return value_from_answer(value_inherits_from(vm, arg(args, 0), prototype));
}

/* What toString gives for an object with no Symbol.toStringTag. */
static String *untagged_text(Vm *vm, Value value, bool is_array)
{
    value = unwrap_primitive(value);
    if (value_is_string(value))
        return ATOM(vm, object_String);
    if (value_is_number(value))
        return ATOM(vm, object_Number);
    if (value_is_bool(value))
        return ATOM(vm, object_Boolean);
    if (is_array)
        return ATOM(vm, object_Array);
    if (value_is_callable(value))
        return ATOM(vm, object_Function);
    switch (AS(Cell, value)->kind) {
    case KIND_ARGUMENTS:
    case KIND_MAPPED_ARGUMENTS:
        return ATOM(vm, object_Arguments);
    case KIND_ERROR:
        return ATOM(vm, object_Error);
    case KIND_DATE:
        return ATOM(vm, object_Date);
    case KIND_REGEXP:
        return ATOM(vm, object_RegExp);
    default:
        return ATOM(vm, object_Object);
    }
}

static bool inherits_no_tag(Vm *vm, Value primitive)
{
    Object *holder = primitive_prototype(vm, vm_realm(vm), value_shape_id(primitive));
    for (; holder; holder = object_prototype(vm, holder))
        if (holder->cell.kind == KIND_PROXY ||
            shape_find(object_shape(vm, holder), SYMBOL(vm, toStringTag)) >= 0)
            return false;
    return true;
}

static Value object_to_string(Vm *vm, const Args *args)
{
    if (value_is_nullish(args->receiver))
        return args->receiver == VALUE_NULL ? KEY(vm, object_Null) : KEY(vm, object_Undefined);
    Value value = args->receiver;
    /* A primitive needs its wrapper only if a getter could see it. */
    if (!value_is_object(value) && inherits_no_tag(vm, value))
        return VALUE(untagged_text(vm, value, false));
    Object *object = to_object(vm, value);
    bool is_array = ASK(value_is_array(vm, value));
    Value tag = TRY(object_get(vm, object, SYMBOL(vm, toStringTag)));
    if (!value_is_string(tag))
        return VALUE(untagged_text(vm, value, is_array));
    StringBuilder text;
    string_builder_init(&text, vm);
    NEED(string_builder_append_text(&text, "[object ") &&
         string_builder_append(&text, AS(String, tag)) && string_builder_append_unit(&text, ']'));
    return value_or_exception(string_builder_finish(&text));
}

static Value object_to_locale_string(Vm *vm, const Args *args)
{
    return CALL(vm, TRY(value_get(vm, args->receiver, KEY(vm, toString))), args->receiver);
}

static Value object_value_of(Vm *vm, const Args *args)
{
    return value_or_exception(to_object(vm, args->receiver));
}

static Value object_get_proto(Vm *vm, const Args *args)
{
    return object_get_prototype(vm, NEED(to_object(vm, args->receiver)));
}

static Value object_set_proto(Vm *vm, const Args *args)
{
    if (value_is_nullish(args->receiver))
        return throw_type_error(vm, "set Object.prototype.__proto__ called on null or undefined");
    Value value = arg(args, 0);
    if (value_is_object(args->receiver) && (value_is_object(value) || value == VALUE_NULL))
        ASK(object_set_prototype(vm, AS(Object, args->receiver),
                                 value == VALUE_NULL ? NULL : AS(Object, value), true));
    return VALUE_UNDEFINED;
}

/* The variant of these two is HAS_GETTER or HAS_SETTER. */
static Value object_define_accessor(Vm *vm, const Args *args)
{
    Object *object = NEED(to_object(vm, args->receiver));
    NEED(require_callable(vm, arg(args, 1)));
    Descriptor wanted = accessor_descriptor(VALUE_UNDEFINED, VALUE_UNDEFINED,
                                            PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE);
    *(args_variant(args) == HAS_GETTER ? &wanted.getter : &wanted.setter) = arg(args, 1);
    wanted.fields = HAS_ENUMERABLE | HAS_CONFIGURABLE | args_variant(args);
    ASK(object_define_own(vm, object, TRY(to_key(vm, arg(args, 0))), &wanted, true));
    return VALUE_UNDEFINED;
}

static Value object_lookup_accessor(Vm *vm, const Args *args)
{
    Value holder = VALUE(NEED(to_object(vm, args->receiver)));
    Key key = TRY(to_key(vm, arg(args, 0)));
    while (holder != VALUE_NULL) {
        Descriptor own;
        if (ASK(object_get_own(vm, AS(Object, holder), key, &own)))
            return args_variant(args) == HAS_GETTER ? own.getter : own.setter;
        NEED(vm_poll(vm));
        holder = TRY(object_get_prototype(vm, AS(Object, holder)));
    }
    return VALUE_UNDEFINED;
}

const Builtin object_methods[] = {
    METHOD("__defineGetter__", object_define_accessor, 2, WRITES_FIRST, .variant = HAS_GETTER),
    METHOD("__defineSetter__", object_define_accessor, 2, WRITES_FIRST, .variant = HAS_SETTER),
    METHOD("hasOwnProperty", object_has_own_property, 1, NONE,
           .primitive = PRIMITIVE_OBJECT_HAS_OWN_PROPERTY),
    METHOD("__lookupGetter__", object_lookup_accessor, 1, NONE, .variant = HAS_GETTER),
    METHOD("__lookupSetter__", object_lookup_accessor, 1, NONE, .variant = HAS_SETTER),
    METHOD("isPrototypeOf", object_is_prototype_of, 1, NONE),
    METHOD("propertyIsEnumerable", object_property_is_enumerable, 1, NONE),
    METHOD("toString", object_to_string, 0, NONE),
    METHOD("valueOf", object_value_of, 0, NONE),
    GETTER("__proto__", object_get_proto),
    SETTER("__proto__", object_set_proto),
    METHOD("toLocaleString", object_to_locale_string, 0, NONE),
    { 0 },
};
