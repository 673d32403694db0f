/* mapped_arguments.c: the `arguments` of a sloppy function whose elements alias its parameters.
 * The compiler asks for one only where the aliasing could be seen. */
#include "vm/runtime/realm.h"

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

/* `plain` is the function's unmapped arguments object, which no script has seen. */
Value op_map_arguments(Vm *vm, Value plain, Value context, Value slots)
{
    Object *source = AS(Object, plain);
    const ValueArray *all = AS(ValueArray, slots);
    uint32_t given = (uint32_t)value_smi(object_get(vm, source, KEY(vm, length)));
    uint32_t count = MIN(given, all->cell.size);
    ValueArray *mapped = NEED(value_array_try_new(vm, count, all->values, count));
    MappedArguments *arguments =
        OBJECT_NEW(vm, MappedArguments, KIND_MAPPED_ARGUMENTS, object_prototype(vm, source));
    HEAP_SET(vm, arguments, context, AS(Context, context));
    HEAP_SET(vm, arguments, slots, mapped);
    ValueList keys = { 0 };
    NEED(object_own_keys(vm, source, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        Descriptor own;
        ordinary_get_own(vm, source, value_list_get(&keys, i), &own);
        object_add(vm, &arguments->object, value_list_get(&keys, i), own.value, own.attributes);
    }
    return VALUE(arguments);
}
