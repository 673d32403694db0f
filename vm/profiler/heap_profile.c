#include "vm/profiler/heap_profile.h"

#include "vm/core/runtime/realm.h"
#include "vm/debug/retention.h"
#include "vm/profiler/census.h"

HeapTotals heap_profile_totals(Vm *vm)
{
    HeapUsage usage = heap_usage(vm);
    return (HeapTotals){ usage.used, usage.reserved, usage.external };
}

void heap_profile_collect(Vm *vm)
{
    heap_collect(vm, COLLECT_FULL);
}

typedef struct Query {
    Vm *vm;
    Object *prototype;
    VEC(Value) found;
} Query;

static void match_cell(Cell *cell, void *data)
{
    Query *query = data;
    if (cell->kind < KIND_OBJECT)
        return;
    Object *above = object_prototype(query->vm, (Object *)cell);
    while (above && above != query->prototype)
        above = object_prototype(query->vm, above);
    if (above)
        VEC_PUSH(&query->found, VALUE(cell));
}

Value heap_profile_query(Vm *vm, Value prototype)
{
    Query query = { .vm = vm, .prototype = AS(Object, prototype) };
    debug_drop_retained(vm);
    heap_for_each_cell(vm, match_cell, &query);
    heap_defer_collection(vm);
    Array *objects = array_from_values(vm, query.found.items, query.found.count);
    heap_allow_collection(vm);
    VEC_FREE(&query.found);
    return value_or_exception(objects);
}

Value census_find_object(const Vm *vm, const Census *census, uint32_t id)
{
    const Cell *cell = census_find_id(census, id);
    bool is_scripts = value_is_object(VALUE(cell)) && cell->kind != KIND_EVAL_VARIABLES &&
                      cell != &vm->realm->lexicals->cell;
    return is_scripts ? VALUE(cell) : VALUE_HOLE;
}

uint32_t census_id_of(Census *census, Value value)
{
    uint32_t index =
        value_is_cell(value) ? census_index_of(census, AS(Cell, value)) : CENSUS_ABSENT;
    return index == CENSUS_ABSENT ? 0 : census->ids[index];
}
