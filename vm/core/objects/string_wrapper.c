/* string_wrapper.c: String objects, whose units are read-only properties. */
#include "vm/core/objects/object.h"

static String *wrapped(const Object *object)
{
    return AS(String, ((const PrimitiveWrapper *)object)->primitive);
}

static bool describe_unit(Vm *vm, Object *object, Key key, Descriptor *out)
{
    if (!value_is_smi(key) || (uint32_t)value_smi(key) >= wrapped(object)->length)
        return false;
    uint16_t unit = string_unit(string_flat(vm, wrapped(object)), (uint32_t)value_smi(key));
    *out = data_descriptor(VALUE(string_from_unit(vm, unit)), PROPERTY_ENUMERABLE);
    return true;
}

static int get_own(Vm *vm, Object *object, Key key, Descriptor *out)
{
    return describe_unit(vm, object, key, out) || ordinary_get_own(vm, object, key, out);
}

static int define_own(Vm *vm, Object *object, Key key, const Descriptor *wanted, bool should_throw)
{
    Descriptor current;
    if (!describe_unit(vm, object, key, &current))
        return ordinary_define_own(vm, object, key, wanted, should_throw);
    if (descriptor_is_compatible(vm, false, wanted, &current))
        return 1;
    return object_refuse(vm, should_throw, "Cannot redefine property: %K", key);
}

static int delete (Vm *vm, Object *object, Key key, bool should_throw)
{
    if (describe_unit(vm, object, key, &(Descriptor){ 0 }))
        return object_refuse(vm, should_throw, "Cannot delete property '%K' of [object String]",
                             key);
    return ordinary_delete(vm, object, key, should_throw);
}

static bool own_keys(Vm *vm, Object *object, ValueList *keys)
{
    for (uint32_t i = 0; i < wrapped(object)->length; i++)
        NEED_OR(value_list_push(vm, keys, key_from_index(vm, i)), false);
    return ordinary_own_keys(vm, object, keys);
}

static const ExoticMethods methods = {
    .get_own = get_own,
    .define_own = define_own,
    .delete = delete,
    .own_keys = own_keys,
    .only_numeric_keys = true,
};

const CellClass string_wrapper_class = {
    .name = "String",
    CELL_FIELDS(PrimitiveWrapper, primitive, primitive),
    .exotic = &methods,
};

Object *string_wrapper_new(Vm *vm, String *string, Object *prototype)
{
    PrimitiveWrapper *wrapper = OBJECT_NEW(vm, PrimitiveWrapper, KIND_STRING_WRAPPER, prototype);
    HEAP_SET(vm, wrapper, primitive, VALUE(string));
    object_add(vm, &wrapper->object, KEY(vm, length), value_from_smi((int32_t)string->length), 0);
    return &wrapper->object;
}
