#include "vm/core/objects/builtin_fields.h"

/* Less its #. The brand of a class with private methods has no name. */
static Chars field_name(Vm *vm, Key field)
{
    Value description = AS(Symbol, field)->description;
    Chars name =
        string_chars(vm, value_is_string(description) ? AS(String, description) : ATOM(vm, empty));
    return chars_slice(name, MIN(1, name.length), name.length);
}

bool object_has_builtin_fields(const Vm *vm, const Object *object)
{
    const Shape *shape = object_shape(vm, object);
    if (!(shape->cell.flags & SHAPE_HAS_SPECIAL_PROPERTIES))
        return false;
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        if (key_is_builtin_field(shape_property(shape, slot)->key))
            return true;
    }
    return false;
}

Value builtin_field_peek(Vm *vm, Object *object, Key name)
{
    const Shape *shape = object_shape(vm, object);
    for (uint32_t slot = 0; value_is_string(name) && slot < shape->count; slot++) {
        Key key = shape_property(shape, slot)->key;
        if (key_is_builtin_field(key) &&
            chars_equal(field_name(vm, key), string_chars(vm, AS(String, name))))
            return object_slot(vm, object, slot);
    }
    return VALUE_HOLE;
}

Key builtin_field_public_name(Vm *vm, Object *object, Key field)
{
    for (Object *above = object_prototype(vm, object); above; above = object_prototype(vm, above)) {
        const Shape *shape = object_shape(vm, above);
        for (uint32_t slot = 0; slot < shape->count; slot++) {
            Key key = shape_property(shape, slot)->key;
            if (value_is_string(key) &&
                chars_equal(field_name(vm, field), string_chars(vm, AS(String, key))))
                return key;
        }
    }
    return VALUE_HOLE;
}
