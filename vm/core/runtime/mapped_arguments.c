/* mapped_arguments.c: the `arguments` of a sloppy function whose elements alias its parameters.
 * The compiler asks for one only where the aliasing could be seen. */
#include "vm/core/runtime/realm.h"

typedef struct MappedArguments {
    Object object;
    HEAP_REF(Context) context;
    HEAP_REF(ValueArray) slots; /* for each index, its parameter's slot, or the hole */
} MappedArguments;

/* -1 if the key is not aliased. */
static int32_t slot_of(const Object *object, Key key)
{
    const ValueArray *slots = ((const MappedArguments *)object)->slots;
    if (!value_is_smi(key) || (uint32_t)value_smi(key) >= slots->cell.size)
        return -1;
    Value slot = slots->values[value_smi(key)];
    return slot ? value_smi(slot) : -1;
}

static Context *context_of(const Object *object)
{
    return ((const MappedArguments *)object)->context;
}

static void unmap(Vm *vm, Object *object, Key key)
{
    value_array_set(vm, ((MappedArguments *)object)->slots, (uint32_t)value_smi(key), VALUE_HOLE);
}

static int mapped_get_own(Vm *vm, Object *object, Key key, Descriptor *out)
{
    int32_t slot = slot_of(object, key);
    bool exists = ordinary_get_own(vm, object, key, out);
    if (slot >= 0)
        out->value = context_of(object)->slots[slot];
    return exists;
}

static int mapped_define_own(Vm *vm, Object *object, Key key, const Descriptor *wanted,
                             bool should_throw)
{
    int32_t slot = slot_of(object, key);
    if (slot < 0)
        return ordinary_define_own(vm, object, key, wanted, should_throw);
    Descriptor descriptor = *wanted;
    bool freezes = wanted->fields & HAS_WRITABLE && !(wanted->attributes & PROPERTY_WRITABLE);
    if (freezes && !(wanted->fields & HAS_VALUE)) {
        descriptor.value = context_of(object)->slots[slot];
        descriptor.fields |= HAS_VALUE;
    }
    int defined = ordinary_define_own(vm, object, key, &descriptor, should_throw);
    if (defined > 0 && wanted->fields & HAS_VALUE)
        HEAP_SET(vm, context_of(object), slots[slot], wanted->value);
    if (defined > 0 && (freezes || descriptor_is_accessor(wanted)))
        unmap(vm, object, key);
    return defined;
}

static int mapped_delete(Vm *vm, Object *object, Key key, bool should_throw)
{
    int deleted = ordinary_delete(vm, object, key, should_throw);
    if (deleted > 0 && slot_of(object, key) >= 0)
        unmap(vm, object, key);
    return deleted;
}

static const ExoticMethods mapped_methods = {
    .get_own = mapped_get_own,
    .define_own = mapped_define_own,
    .delete = mapped_delete,
};

const CellClass mapped_arguments_class = {
    .name = "Arguments",
    CELL_FIELDS(MappedArguments, context, slots),
    .exotic = &mapped_methods,
};

/* The named properties of `plain`, and then as many indexes. Most such objects share a few. */
static Shape *mapped_shape(Vm *vm, const Shape *plain, uint32_t index_count)
{
    Shape *shape = shape_root(vm, KIND_MAPPED_ARGUMENTS, plain->prototype, 0);
    for (uint32_t slot = 0; slot < plain->count; slot++)
        shape = shape_add(vm, shape, shape_property(plain, slot)->key,
                          shape_property(plain, slot)->flags);
    for (uint32_t i = 0; i < index_count; i++)
        shape = shape_add(vm, shape, value_from_smi((int32_t)i), PROPERTY_DEFAULT);
    return shape;
}

/* `plain` is the function's unmapped arguments object, which no script has seen. */
Value op_map_arguments(Vm *vm, Value plain, Value context, Value slots)
{
    enum { MAX_SHARED_INDEXES = 16 };
    Object *source = AS(Object, plain);
    const Shape *named = object_shape(vm, source);
    const ValueArray *all = AS(ValueArray, slots);
    uint32_t given = (uint32_t)value_smi(object_get(vm, source, KEY(vm, length)));
    uint32_t aliased = MIN(given, all->cell.size), shared = MIN(given, MAX_SHARED_INDEXES);
    ValueArray *mapped = NEED(value_array_try_new(vm, aliased, all->values, aliased));
    MappedArguments *arguments =
        object_new_with_shape(vm, mapped_shape(vm, named, shared), sizeof *arguments);
    Object *object = &arguments->object;
    HEAP_SET(vm, arguments, context, AS(Context, context));
    HEAP_SET(vm, arguments, slots, mapped);
    value_array_copy(vm, object->slots, 0, source->slots->values, named->count);
    value_array_copy(vm, object->slots, named->count, source->elements->values, shared);
    for (uint32_t i = shared; i < given; i++)
        object_add(vm, object, value_from_smi((int32_t)i), source->elements->values[i],
                   PROPERTY_DEFAULT);
    return VALUE(arguments);
}
