/* Lists an object's keys in the specification's order: indices, strings, then symbols. */
#include "vm/core/objects/storage.h"

typedef enum KeyClass { KEYS_INDEX, KEYS_STRING, KEYS_SYMBOL, KEYS_PRIVATE } KeyClass;

static KeyClass class_of(Key key)
{
    uint32_t index;
    if (value_is_symbol(key))
        return key_is_private(key) ? KEYS_PRIVATE : KEYS_SYMBOL;
    return key_to_array_index(key, &index) ? KEYS_INDEX : KEYS_STRING;
}

static bool append_table_keys(Vm *vm, const Shape *shape, KeyClass class, ValueList *keys)
{
    for (uint32_t slot = 0; slot < shape->count; slot++) {
        Key key = shape_property(shape, slot)->key;
        if (key && class_of(key) == class && !value_list_push(vm, keys, key))
            return false;
    }
    return true;
}

static int compare_indices(const void *a, const void *b)
{
    uint32_t left = 0, right = 0;
    key_to_array_index(*(const Key *)a, &left);
    key_to_array_index(*(const Key *)b, &right);
    return (left > right) - (left < right);
}

static bool append_indices(Vm *vm, const Object *object, const Shape *shape, ValueList *keys)
{
    for (uint32_t i = 0; i < object->elements->cell.size; i++) {
        if (object->elements->values[i] && !value_list_push(vm, keys, value_from_smi((int32_t)i)))
            return false;
    }
    if (!(shape->cell.flags & SHAPE_SPARSE))
        return true;
    uint32_t first = keys->count;
    NEED_OR(append_table_keys(vm, shape, KEYS_INDEX, keys), false);
    if (keys->count > first) {
        qsort((Key *)keys->array->values + first, keys->count - first, sizeof(Key),
              compare_indices);
        heap_barrier_range(vm, keys->array, keys->array->values + first, keys->count - first);
    }
    return true;
}

bool ordinary_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    if (object_shape(vm, object)->cell.flags & SHAPE_LAZY_FUNCTION)
        function_materialize(vm, (Function *)object);
    const Shape *shape = object_shape(vm, object);
    return append_indices(vm, object, shape, keys) &&
           (object->cell.kind != KIND_ARRAY || value_list_push(vm, keys, KEY(vm, length))) &&
           append_table_keys(vm, shape, KEYS_STRING, keys) &&
           append_table_keys(vm, shape, KEYS_SYMBOL, keys);
}

bool object_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    const ExoticMethods *exotic = cell_classes[object->cell.kind]->exotic;
    return (exotic && exotic->own_keys ? exotic->own_keys : ordinary_own_keys)(vm, object, keys);
}

bool object_private_keys(Vm *vm, Object *object, ValueList *keys)
{
    return append_table_keys(vm, object_shape(vm, object), KEYS_PRIVATE, keys);
}
