/* Keeps track of which prototypes have anything at an index. Where none in a chain has, a missing
 * element is undefined, and a new one can be stored without a search.
 *
 * For arrays, strings and arguments one pair of assumptions says so, which generated code can rely
 * on. It covers only the prototypes that those inherit from, so that a table or a class with
 * numbered members slows nothing but its own heirs. */
#include "vm/core/objects/storage.h"

void note_inherited_element(Vm *vm, Shape *prototype, unsigned flags)
{
    prototype->cell.flags |= SHAPE_PASSES_ELEMENTS;
    if (!(prototype->cell.flags & SHAPE_ARRAYS_INHERIT))
        return;
    validity_break(vm, vm->no_inherited_elements);
    if (!(flags & PROPERTY_WRITABLE))
        validity_break(vm, vm->no_inherited_setters);
}

static bool has_exotic_elements(const Object *object)
{
    if (object->cell.kind == KIND_STRING_WRAPPER) {
        Value text = ((const PrimitiveWrapper *)object)->primitive;
        return text && AS(String, text)->length;
    }
    return cell_classes[object->cell.kind]->exotic;
}

static void note_present_elements(Vm *vm, Object *prototype)
{
    Shape *shape = object_shape(vm, prototype);
    if (has_exotic_elements(prototype))
        note_inherited_element(vm, shape, 0);
    for (uint32_t slot = 0, index; slot < shape->count; slot++) {
        const Property *property = shape_property(shape, slot);
        if (property->key && key_to_array_index(property->key, &index))
            note_inherited_element(vm, shape, property->flags);
    }
}

/* Feature tests add an element to Array.prototype or Object.prototype, and then remove it. */
void note_removed_element(Vm *vm, Object *prototype)
{
    enum { RESCANNED_MAX = 256 };
    Shape *shape = object_shape(vm, prototype);
    if (shape->count > RESCANNED_MAX)
        return;
    shape->cell.flags &= ~SHAPE_PASSES_ELEMENTS;
    note_present_elements(vm, prototype);
}

void object_make_prototype(Vm *vm, Object *object)
{
    if (object_shape(vm, object)->cell.flags & SHAPE_INHERITED)
        return;
    object_make_sparse(vm, object);
    object_report_changes(vm, object);
    object_shape(vm, object)->cell.flags |= SHAPE_INHERITED;
    note_present_elements(vm, object);
}

void prototype_serve_arrays(Vm *vm, Object *prototype)
{
    for (; prototype; prototype = object_prototype(vm, prototype)) {
        object_make_prototype(vm, prototype);
        Shape *shape = object_shape(vm, prototype);
        if (shape->cell.flags & SHAPE_ARRAYS_INHERIT)
            return;
        shape->cell.flags |= SHAPE_ARRAYS_INHERIT;
        if (shape->cell.flags & SHAPE_PASSES_ELEMENTS)
            note_present_elements(vm, prototype);
    }
}

bool object_inherits_no_elements(const Vm *vm, const Object *object)
{
    while ((object = object_prototype(vm, object))) {
        unsigned flags = object_shape(vm, object)->cell.flags;
        if ((flags & SHAPE_ARRAYS_INHERIT) && validity_holds(vm->no_inherited_elements))
            return true;
        if (flags & SHAPE_PASSES_ELEMENTS)
            return false;
    }
    return true;
}
