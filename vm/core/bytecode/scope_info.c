#include "vm/core/bytecode/scope_info.h"

#include "vm/core/objects/function.h"
#include "vm/core/objects/string.h"

enum { MAX_UNINDEXED_VARIABLES = 8 };

static void trace_scope_info(Tracer *tracer, Cell *cell)
{
    const ScopeInfo *scope = (const ScopeInfo *)cell;
    for (uint32_t i = 0; i < cell->size; i++)
        tracer_visit(tracer, VALUE(scope->variables[i].name));
}

const CellClass scope_info_class = {
    .name = "ScopeInfo",
    CELL_FIELDS(ScopeInfo, parent, function),
    .trace = trace_scope_info,
};

ScopeInfo *scope_info_new(Vm *vm, uint32_t variable_count)
{
    uint32_t index_size = 0;
    if (variable_count > MAX_UNINDEXED_VARIABLES)
        index_size = 2u << (32 - __builtin_clz(variable_count));
    ScopeInfo *scope = heap_alloc(vm, KIND_SCOPE_INFO,
                                  sizeof *scope + variable_count * sizeof(VariableInfo) +
                                      index_size * sizeof(uint32_t));
    scope->cell.size = variable_count;
    scope->index_mask = index_size ? index_size - 1 : 0;
    return scope;
}

/* An entry is a variable's place plus one; this finds the name's, or the empty one for it. */
static uint32_t *index_entry(const ScopeInfo *scope, const String *name)
{
    uint32_t *index = (uint32_t *)(scope->variables + scope->cell.size);
    for (uint32_t probe = name->hash;; probe++) {
        uint32_t *entry = &index[probe & scope->index_mask];
        if (!*entry || scope->variables[*entry - 1].name == name)
            return entry;
    }
}

void scope_info_index(ScopeInfo *scope)
{
    for (uint32_t i = 0; scope->index_mask && i < scope->cell.size; i++)
        *index_entry(scope, scope->variables[i].name) = i + 1;
}

const VariableInfo *scope_info_find(const ScopeInfo *scope, const String *name)
{
    if (scope->index_mask) {
        uint32_t entry = *index_entry(scope, name);
        return entry ? &scope->variables[entry - 1] : NULL;
    }
    for (uint32_t i = 0; i < scope->cell.size; i++) {
        if (scope->variables[i].name == name)
            return &scope->variables[i];
    }
    return NULL;
}

Key variable_property_key(Vm *vm, const Context *context, const VariableInfo *variable)
{
    return variable->flags & VARIABLE_HAS_KEY
               ? key_from_string(vm, AS(String, context->slots[variable->index + 1]))
               : VALUE(variable->name);
}

Value variable_peek(Vm *vm, const Context *context, const VariableInfo *variable)
{
    Value held = context->slots[variable->index];
    if (!(variable->flags & VARIABLE_IN_PROPERTY))
        return value_is_kind(held, KIND_BINDING) ? AS(Binding, held)->value : held;
    return value_is_object(held)
               ? object_peek(vm, AS(Object, held), variable_property_key(vm, context, variable))
               : VALUE_HOLE;
}
