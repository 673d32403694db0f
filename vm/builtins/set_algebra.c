/* The methods of Set.prototype that take a second set, or anything with size, has and keys. */
#include "vm/builtins/collections.h"

typedef struct Operands {
    Collection *set;
    Value other, has, keys;
    double other_size;
} Operands;

static Value read_method(Vm *vm, Value other, Key name)
{
    Value method = TRY(value_get(vm, other, name));
    if (!value_is_callable(method))
        return throw_type_error(vm, "The set-like argument has no '%K' method", name);
    return method;
}

static Value read_operands(Vm *vm, const Args *args, Operands *out)
{
    out->set = NEED(receiver_of_kind(vm, args, KIND_SET));
    out->other = arg(args, 0);
    if (!value_is_object(out->other))
        return throw_type_error(vm, "%V is not a set-like object", out->other);
    NEED(to_double(vm, TRY(value_get(vm, out->other, KEY(vm, size))), &out->other_size));
    if (isnan(out->other_size))
        return throw_type_error(vm, "The size of the set-like argument is not a number");
    out->other_size = trunc(out->other_size);
    if (out->other_size < 0)
        return throw_range_error(vm, "The size of the set-like argument is negative");
    out->has = TRY(read_method(vm, out->other, KEY(vm, has)));
    out->keys = TRY(read_method(vm, out->other, KEY(vm, keys)));
    return out->other;
}

static int other_has(Vm *vm, const Operands *operands, Value key)
{
    NEED_OR(vm_poll(vm), -1);
    return to_boolean(TRY_OR(CALL(vm, operands->has, operands->other, key), -1));
}

static bool open_other(Vm *vm, const Operands *operands, Iterator *iterator)
{
    return iterator_open_with(vm, operands->other, operands->keys, iterator);
}

static Collection *new_set(Vm *vm)
{
    return collection_new(vm, KIND_SET, INTRINSIC(vm, SET_PROTOTYPE));
}

static Collection *copy_of(Vm *vm, const Collection *set)
{
    Collection *copy = new_set(vm);
    return collection_copy(vm, copy, set) ? copy : NULL;
}

/* With `is_exclusive`, a key of both is left out. */
static Value merge(Vm *vm, const Operands *operands, bool is_exclusive)
{
    Iterator iterator;
    NEED(open_other(vm, operands, &iterator));
    Collection *result = NEED(copy_of(vm, operands->set));
    for (Value key; (key = TRY(iterator_step(vm, &iterator)));) {
        if (is_exclusive && collection_get(vm, operands->set, key))
            collection_delete(vm, result, key);
        else
            NEED(collection_set(vm, result, key, key));
    }
    return VALUE(result);
}

static Value set_union(Vm *vm, const Operands *operands)
{
    return merge(vm, operands, false);
}

static Value symmetric_difference(Vm *vm, const Operands *operands)
{
    return merge(vm, operands, true);
}

static Value intersection(Vm *vm, const Operands *operands)
{
    Collection *set = operands->set, *result = new_set(vm);
    Value key;
    if (set->size <= operands->other_size) {
        for (Cursor at = { 0 }; collection_next(set, &at, &key, &key);)
            NEED(!ASK(other_has(vm, operands, key)) || collection_set(vm, result, key, key));
        return VALUE(result);
    }
    Iterator iterator;
    NEED(open_other(vm, operands, &iterator));
    while ((key = TRY(iterator_step(vm, &iterator))))
        NEED(!collection_get(vm, set, key) || collection_set(vm, result, key, key));
    return VALUE(result);
}

static Value difference(Vm *vm, const Operands *operands)
{
    Collection *result = NEED(copy_of(vm, operands->set));
    Value key;
    if (result->size <= operands->other_size) {
        for (Cursor at = { 0 }; collection_next(result, &at, &key, &key);)
            if (ASK(other_has(vm, operands, key)))
                collection_delete(vm, result, key);
        return VALUE(result);
    }
    Iterator iterator;
    NEED(open_other(vm, operands, &iterator));
    while ((key = TRY(iterator_step(vm, &iterator))))
        collection_delete(vm, result, key);
    return VALUE(result);
}

/* Whether each key of the set is in the other, or none is. */
static Value own_keys_are_shared(Vm *vm, const Operands *operands, bool wanted)
{
    Value key;
    for (Cursor at = { 0 }; collection_next(operands->set, &at, &key, &key);)
        if (ASK(other_has(vm, operands, key)) != wanted)
            return VALUE_FALSE;
    return VALUE_TRUE;
}

static Value other_keys_are_shared(Vm *vm, const Operands *operands, bool wanted)
{
    Iterator iterator;
    NEED(open_other(vm, operands, &iterator));
    for (Value key; (key = TRY(iterator_step(vm, &iterator)));)
        if ((collection_get(vm, operands->set, key) != VALUE_HOLE) != wanted)
            return iterator_close(vm, &iterator) ? VALUE_FALSE : VALUE_EXCEPTION;
    return VALUE_TRUE;
}

static Value is_subset(Vm *vm, const Operands *operands)
{
    return operands->set->size > operands->other_size ? VALUE_FALSE
                                                      : own_keys_are_shared(vm, operands, true);
}

static Value is_superset(Vm *vm, const Operands *operands)
{
    return operands->set->size < operands->other_size ? VALUE_FALSE
                                                      : other_keys_are_shared(vm, operands, true);
}

static Value is_disjoint(Vm *vm, const Operands *operands)
{
    return operands->set->size <= operands->other_size ? own_keys_are_shared(vm, operands, false)
                                                       : other_keys_are_shared(vm, operands, false);
}

static Value set_operation(Vm *vm, const Args *args)
{
    Value (*operation)(Vm *, const Operands *) = args->callee->builtin->detail;
    Operands operands;
    TRY(read_operands(vm, args, &operands));
    return operation(vm, &operands);
}

const Builtin set_algebra_methods[] = {
    METHOD("union", set_operation, 1, NONE, .detail = set_union),
    METHOD("intersection", set_operation, 1, NONE, .detail = intersection),
    METHOD("difference", set_operation, 1, NONE, .detail = difference),
    METHOD("symmetricDifference", set_operation, 1, NONE, .detail = symmetric_difference),
    METHOD("isSubsetOf", set_operation, 1, NONE, .detail = is_subset),
    METHOD("isSupersetOf", set_operation, 1, NONE, .detail = is_superset),
    METHOD("isDisjointFrom", set_operation, 1, NONE, .detail = is_disjoint),
    { 0 },
};
