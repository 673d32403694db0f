#include "vm/core/objects/weak.h"

#include "vm/core/runtime/call.h"
#include "vm/core/runtime/errors.h"

bool require_weak_target(Vm *vm, Value value)
{
    if (value_is_object(value) ||
        (value_is_symbol(value) && !(AS(Cell, value)->flags & SYMBOL_REGISTERED)))
        return true;
    throw_type_error(vm, "%V cannot be held weakly: it is not an object or an unregistered symbol",
                     value);
    return false;
}

static void clear_weak_ref(Vm *vm, Cell *cell)
{
    WeakRef *reference = (WeakRef *)cell;
    if (!heap_is_live(reference->target))
        reference->target = VALUE_UNDEFINED;
}

const CellClass weak_ref_class = { .name = "WeakRef", .clear_weak = clear_weak_ref };

static void clear_registration(Vm *vm, Cell *cell)
{
    Registration *registration = (Registration *)cell;
    if (!heap_is_live(registration->target)) {
        registration->target = VALUE_HOLE;
        VEC_PUSH(&vm->jobs.finalizable, cell);
    }
}

const CellClass registry_class = {
    .name = "FinalizationRegistry",
    CELL_FIELDS(Registry, callback, groups),
};

const CellClass registration_class = {
    .name = "Registration",
    CELL_FIELDS(Registration, registry, held),
    .clear_weak = clear_registration,
};

bool registration_finalize(Vm *vm, Cell *cell)
{
    const Registration *registration = (Registration *)cell;
    const Registry *registry = registration->registry;
    if (!collection_delete(vm, registry->registrations, VALUE(cell)))
        return true;
    if (registration->group)
        collection_delete(vm, registration->group, VALUE(cell));
    return CALL(vm, registry->callback, VALUE_UNDEFINED, registration->held) != VALUE_EXCEPTION;
}
