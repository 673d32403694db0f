/* Global variables: the properties of the global object, behind top-level let and const. */
#include "vm/core/objects/storage.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/runtime/errors.h"
#include "vm/core/runtime/operations.h"
#include "vm/core/runtime/realm.h"

Object *global_object_new(Vm *vm, Object *prototype)
{
    Object *global =
        object_new_with_shape(vm, shape_root(vm, KIND_OBJECT, prototype, 0), sizeof(Object));
    object_make_dictionary(vm, global, 96);
    object_shape(vm, global)->cell.flags |= SHAPE_GLOBAL | SHAPE_HAS_SPECIAL_PROPERTIES;
    return global;
}

Binding *realm_find_lexical(Vm *vm, Realm *realm, Key name)
{
    int32_t slot = realm->lexicals ? shape_find(object_shape(vm, realm->lexicals), name) : -1;
    return slot < 0 ? NULL : AS(Binding, object_slot(vm, realm->lexicals, (uint32_t)slot));
}

static Binding *property_binding(Vm *vm, Object *global, Key name, OwnProperty *own)
{
    if (!storage_find(vm, global, name, own) || !(own->flags & PROPERTY_BINDING))
        return NULL;
    return AS(Binding, object_slot(vm, global, (uint32_t)own->slot));
}

Binding *realm_declare_lexical(Vm *vm, Realm *realm, Key name, bool is_const)
{
    OwnProperty own;
    Binding *hidden = property_binding(vm, realm->global, name, &own);
    if (hidden) {
        /* The property moves to a new Binding, so that sites which cached the old one miss. */
        Binding *moved = binding_new(vm, hidden->value, hidden->cell.flags);
        object_set_slot(vm, realm->global, (uint32_t)own.slot, VALUE(moved));
        binding_remove(vm, hidden);
    }
    if (!realm->lexicals) {
        HEAP_SET(vm, realm, lexicals, object_new_with_prototype(vm, NULL));
        object_make_dictionary(vm, realm->lexicals, 8);
    }
    Binding *binding = binding_new(vm, VALUE_HOLE, is_const ? BINDING_READ_ONLY : 0);
    /* A console may declare a name again. */
    int32_t slot = shape_find(object_shape(vm, realm->lexicals), name);
    if (slot < 0) {
        object_add(vm, realm->lexicals, name, VALUE(binding), PROPERTY_DEFAULT);
    } else {
        binding_remove(vm, AS(Binding, object_slot(vm, realm->lexicals, (uint32_t)slot)));
        object_set_slot(vm, realm->lexicals, (uint32_t)slot, VALUE(binding));
    }
    return binding;
}

/* A watched property is left to the object's own methods, which report it. */
static bool is_watched(Vm *vm, Object *global, Key name)
{
    return object_shape(vm, global)->cell.flags & SHAPE_WATCHED &&
           (!vm->debug_hooks || vm->debug_hooks->watches_property(vm, global, name));
}

Binding *global_find_binding(Vm *vm, Realm *realm, Key name)
{
    OwnProperty own;
    Binding *lexical = realm_find_lexical(vm, realm, name);
    if (lexical || is_watched(vm, realm->global, name))
        return lexical;
    return property_binding(vm, realm->global, name, &own);
}

static Binding *site_binding(Vm *vm, FeedbackSlot *slot, Key name)
{
    Binding *binding = slot->target;
    if (binding && binding->value)
        return binding;
    binding = global_find_binding(vm, vm_realm(vm), name);
    feedback_set_target(vm, slot, binding);
    slot->state = binding ? CACHE_MONOMORPHIC : CACHE_MEGAMORPHIC;
    return binding;
}

Value op_check_initialized(Vm *vm, Value value, Value name)
{
    if (value)
        return value;
    if (name == KEY(vm, this))
        return throw_reference_error(vm, "Must call super constructor in derived class before "
                                         "accessing 'this' or returning from derived constructor");
    return throw_reference_error(vm, "Cannot access '%K' before initialization", name);
}

static Value get_global(Vm *vm, FeedbackSlot *slot, Key name, bool must_exist)
{
    const Binding *binding = site_binding(vm, slot, name);
    if (binding)
        return op_check_initialized(vm, binding->value, name);
    Object *global = vm_realm(vm)->global;
    if (ASK(object_has(vm, global, name)))
        return object_get(vm, global, name);
    return must_exist ? throw_reference_error(vm, "%K is not defined", name) : VALUE_UNDEFINED;
}

Value op_get_global(Vm *vm, FeedbackSlot *slot, Value name)
{
    return get_global(vm, slot, name, true);
}

Value op_get_global_if_defined(Vm *vm, FeedbackSlot *slot, Value name)
{
    return get_global(vm, slot, name, false);
}

Value op_set_global(Vm *vm, FeedbackSlot *slot, Value name, Value value)
{
    Binding *binding = site_binding(vm, slot, name);
    if (binding) {
        TRY(op_check_initialized(vm, binding->value, name));
        if (!(binding->cell.flags & BINDING_READ_ONLY)) {
            binding_set(vm, binding, value);
            return VALUE_UNDEFINED;
        }
        if (realm_find_lexical(vm, vm_realm(vm), name))
            return throw_type_error(vm, "Assignment to constant variable.");
    }
    Object *global = vm_realm(vm)->global;
    bool is_strict = slot->kind & SLOT_STRICT;
    if (is_strict && !ASK(object_has(vm, global, name)))
        return throw_reference_error(vm, "%K is not defined", name);
    ASK(object_set_for(vm, global, name, value, VALUE(global), is_strict));
    return VALUE_UNDEFINED;
}

Value op_set_binding(Vm *vm, Value binding, Value value)
{
    binding_set(vm, AS(Binding, binding), value);
    return VALUE_UNDEFINED;
}
