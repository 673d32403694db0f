#include "vm/profiler/heap_edges.h"

#include "vm/core/bytecode/scope_info.h"
#include "vm/core/objects/collection.h"
#include "vm/core/runtime/realm.h"

typedef struct Walk {
    Vm *vm;
    Cell *cell;
    EdgeVisitor *visit;
    void *data;
    uint32_t count;
} Walk;

static void report(Walk *walk, Value value, Edge edge)
{
    if (!value_is_cell(value) || value == VALUE(walk->vm->empty_array))
        return;
    edge.target = cell_or_window_base(AS(Cell, value));
    walk->visit(&edge, walk->data);
}

static void report_internal(Walk *walk, const void *target, const char *label)
{
    report(walk, VALUE(target), (Edge){ EDGE_INTERNAL, .label = label });
}

/* A variable's Binding is shown beside its value, not in front of it. */
static void report_stored(Walk *walk, Value value, Edge edge)
{
    if (value_is_kind(value, KIND_BINDING)) {
        report(walk, value, (Edge){ EDGE_HIDDEN, .index = walk->count++ });
        value = AS(Binding, value)->value;
    }
    report(walk, value, edge);
}

static void visit_members(Walk *walk, const Object *object)
{
    const Shape *shape = object_shape(walk->vm, object);
    for (uint32_t slot = 0; shape && slot < shape->count; slot++) {
        Key key = shape_property(shape, slot)->key;
        Value value = *object_slot_address(object, shape, slot);
        if (value_is_smi(key))
            report_stored(walk, value, (Edge){ EDGE_ELEMENT, .index = (uint32_t)value_smi(key) });
        else if (key != VALUE_HOLE)
            report_stored(walk, value, (Edge){ EDGE_PROPERTY, .key = AS(Cell, key) });
    }
    for (uint32_t i = 0; i < object->elements->cell.size; i++)
        report(walk, object->elements->values[i], (Edge){ EDGE_ELEMENT, .index = i });
    if (shape)
        report(walk, VALUE(shape->prototype), (Edge){ EDGE_PROPERTY, .label = "__proto__" });
}

static void visit_weak_entries(Walk *walk, const Collection *collection)
{
    Value key, value;
    for (Cursor at = { 0 }; collection_next(collection, &at, &key, &value);) {
        report(walk, key, (Edge){ EDGE_WEAK, .label = "key" });
        if (value != key)
            report(walk, value, (Edge){ EDGE_INTERNAL, .label = "value" });
    }
}

/* Slots that no variable claims, such as a debugger's copies, follow as hidden edges. */
static void visit_context(Walk *walk, const Context *context)
{
    const ScopeInfo *scope = context->scope;
    bool *is_named = mem_zeroed(context->cell.size + 1);
    for (uint32_t i = 0; scope && i < scope->cell.size; i++) {
        const VariableInfo *variable = &scope->variables[i];
        uint32_t slot =
            variable->flags & VARIABLE_IN_CONTEXT ? variable->index : variable->copy - 1U;
        if (slot < context->cell.size) {
            is_named[slot] = true;
            report_stored(walk, context->slots[slot],
                          (Edge){ EDGE_CONTEXT, .key = &variable->name->cell });
        }
    }
    for (uint32_t slot = 0; slot < context->cell.size; slot++) {
        if (!is_named[slot])
            report(walk, context->slots[slot], (Edge){ EDGE_HIDDEN, .index = slot });
    }
    free(is_named);
    report_internal(walk, context->parent, "previous");
    report_internal(walk, scope, "scope_info");
}

static const char *role_of(const Cell *owner, const Cell *target)
{
    if (owner->kind >= KIND_OBJECT) {
        const Object *object = (const Object *)owner;
        if (target == &object->slots->cell)
            return "properties";
        if (target == cell_or_window_base(&object->elements->cell))
            return "elements";
    }
    switch (target->kind) {
    case KIND_SHAPE:
        return "map";
    case KIND_CONTEXT:
        return "context";
    case KIND_FUNCTION_INFO:
        return "shared";
    case KIND_VALUE_ARRAY:
        return "table";
    default:
        return cell_classes[target->kind]->name;
    }
}

static void visit_reference(Cell *target, void *data)
{
    Walk *walk = data;
    const Cell *owner = walk->cell;
    if (!owner || owner->kind == KIND_VALUE_ARRAY)
        report(walk, VALUE(target), (Edge){ EDGE_ELEMENT, .index = walk->count++ });
    else if (owner->kind == KIND_BINDING)
        report(walk, VALUE(target), (Edge){ EDGE_HIDDEN, .index = walk->count++ });
    else
        report_internal(walk, target, role_of(owner, target));
}

void heap_edges_visit(Vm *vm, Cell *cell, EdgeVisitor *visit, void *data)
{
    Walk walk = { vm, cell, visit, data, 0 };
    CellKind kind = cell ? cell->kind : KIND_VALUE_ARRAY;
    const Object *object = (const Object *)cell;
    if (kind == KIND_CONTEXT)
        return visit_context(&walk, (const Context *)cell);
    if (kind >= KIND_OBJECT)
        visit_members(&walk, object);
    if (kind == KIND_WEAK_MAP || kind == KIND_WEAK_SET)
        visit_weak_entries(&walk, (const Collection *)cell);
    if (kind != KIND_OBJECT)
        return heap_for_each_reference(vm, cell, visit_reference, &walk);
    report_internal(&walk, object->slots, "properties");
    report_internal(&walk, object->elements, "elements");
    report_internal(&walk, object_shape(vm, object), "map");
}
