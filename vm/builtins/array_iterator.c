/* array_iterator.c: the iterators of arrays, array-likes and typed arrays. */
#include "vm/builtins/typed_array.h"
#include "vm/core/runtime/iteration.h"

static bool current_length(Vm *vm, Object *source, uint64_t *length)
{
    if (source->cell.kind == KIND_ARRAY)
        *length = ((Array *)source)->length;
    else if (!kind_is_typed_array(source->cell.kind))
        return length_of_array_like(vm, source, length);
    else if (view_check_bounds(vm, (TypedArray *)source))
        *length = ((TypedArray *)source)->length;
    else
        return false;
    return true;
}

static Value array_iterator_step(Vm *vm, Object *object)
{
    ArrayIterator *iterator = (ArrayIterator *)object;
    Object *source = iterator->source;
    uint64_t length = 0, index = iterator->index;
    NEED(!source || current_length(vm, source, &length));
    if (index >= length) {
        HEAP_SET(vm, iterator, source, NULL);
        return VALUE_HOLE;
    }
    iterator->index = index + 1;
    if (iterator->iteration == ITERATE_VALUES)
        return element_get(vm, source, index);
    Value key = value_from_int64(vm, (int64_t)index);
    if (iterator->iteration == ITERATE_KEYS)
        return key;
    Value entry[] = { key, TRY(element_get(vm, source, index)) };
    return value_or_exception(array_from_values(vm, entry, COUNT_OF(entry)));
}

static Value array_iterate(Vm *vm, const Args *args)
{
    return VALUE(array_iterator_new(vm, NEED(to_object(vm, args->receiver)), args_variant(args)));
}

const Builtin array_iterator_methods[] = {
    METHOD("keys", array_iterate, 0, NONE, .variant = ITERATE_KEYS),
    METHOD("values", array_iterate, 0, NONE, .variant = ITERATE_VALUES),
    METHOD("entries", array_iterate, 0, NONE, .variant = ITERATE_ENTRIES),
    { 0 },
};

static const Builtin next_method[] = {
    NEXT_METHOD(KIND_ARRAY_ITERATOR, array_iterator_step),
    { 0 },
};

void build_array_iterator(Vm *vm)
{
    Object *prototype = iterator_prototype_new(vm, next_method, "Array Iterator");
    realm_set_intrinsic(vm, INTRINSIC_ARRAY_ITERATOR_PROTOTYPE, prototype);
    record_method(vm, INTRINSIC_ARRAY_ITERATOR_NEXT, prototype, KEY(vm, next));
}

static bool check_array_prototypes(Vm *vm, Validity *validity)
{
    Object *prototype = INTRINSIC(vm, ARRAY_PROTOTYPE);
    for (; prototype; prototype = object_prototype(vm, prototype)) {
        const Shape *shape = object_shape(vm, prototype);
        if (cell_classes[prototype->cell.kind]->exotic ||
            prototype_watch(vm, prototype, SYMBOL(vm, iterator), validity) == VALUE_EXCEPTION)
            return false;
        for (uint32_t slot = 0, index; slot < shape->count; slot++) {
            Key key = shape_property(shape, slot)->key;
            if (key && key_to_array_index(key, &index))
                return false;
        }
    }
    return true;
}

/* Without inherited elements, reading a plain array runs no script that could add a `return`. */
bool check_array_iteration(Vm *vm, Validity *validity)
{
    Object *arrays = INTRINSIC(vm, ARRAY_PROTOTYPE),
           *iterators = INTRINSIC(vm, ARRAY_ITERATOR_PROTOTYPE);
    return check_array_prototypes(vm, validity) &&
           prototype_watch(vm, arrays, SYMBOL(vm, iterator), validity) ==
               VALUE(INTRINSIC(vm, ARRAY_VALUES)) &&
           prototype_watch(vm, iterators, KEY(vm, next), validity) ==
               VALUE(INTRINSIC(vm, ARRAY_ITERATOR_NEXT)) &&
           prototype_watch(vm, iterators, KEY(vm, return ), validity) == VALUE_HOLE;
}
