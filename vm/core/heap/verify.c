/* Walks the heap, and checks the collector's invariants when asked to. */
#include <stdio.h>

#include "vm/core/heap/heap_state.h"

enum { POISON = 0xd8 };

static void walk_large(const LargeVec *cells, void (*visit)(Cell *cell, void *data), void *data)
{
    VEC_FOR_EACH (large, cells) {
        if ((*large)->is_marked)
            visit((*large)->cell, data);
    }
}

void heap_walk(Vm *vm, void (*visit)(Cell *cell, void *data), void *data)
{
    HeapState *heap = vm->heap.state;
    FOR_EACH_BLOCK (block, heap) {
        for (size_t word = 0; word < MARK_WORDS; word++) {
            for (uintptr_t bits = block->marks[word]; bits; bits &= bits - 1) {
                size_t granule = word * MARK_WORD_BITS + __builtin_ctzl(bits);
                visit((Cell *)((char *)block + granule * HEAP_GRANULE), data);
            }
        }
    }
    walk_large(&heap->old_large, visit, data);
    walk_large(&heap->young_large, visit, data);
}

void heap_for_each_cell(Vm *vm, void (*visit)(Cell *cell, void *data), void *data)
{
    heap_collect(vm, COLLECT_FULL);
    heap_walk(vm, visit, data);
}

void heap_for_each_of_kind(Vm *vm, CellKind kind, size_t size, void (*visit)(Vm *vm, Cell *cell))
{
    size = heap_rounded_size(size);
    FOR_EACH_BLOCK (block, vm->heap.state) {
        for (char *cell = block->cells; block->cell_size == size && cell < block->end;
             cell += size) {
            bool in_use = cell < block->frontier || block_has_mark(block, cell);
            if (in_use && ((Cell *)cell)->kind == kind)
                visit(vm, (Cell *)cell);
        }
    }
}

typedef struct Check {
    Vm *vm;
    Cell *owner;
} Check;

static _Noreturn void fail(const Cell *owner, const char *fault, const Cell *target)
{
    fprintf(stderr, "vitro: heap verification: %s %p %s %s %p\n", cell_classes[owner->kind]->name,
            (const void *)owner, fault,
            target->kind < KIND_COUNT ? cell_classes[target->kind]->name : "cell",
            (const void *)target);
    abort();
}

static void expect_old(Cell *target, void *data)
{
    if (target->kind >= KIND_COUNT || !(target->gc & GC_OLD))
        fail(((Check *)data)->owner, "was written without a barrier to point to", target);
}

static void check_cards(Check *check, ValueArray *array)
{
    for (uint32_t i = 0; i < array->cell.size; i++) {
        if (!large_cards(large_of(array))[i / CARD_VALUES] && value_is_cell(array->values[i]))
            expect_old(AS(Cell, array->values[i]), check);
    }
}

static void check_barriers(Cell *cell, void *vm)
{
    Check check = { vm, cell };
    if (!(cell->gc & GC_NEEDS_BARRIER))
        return;
    if ((cell->gc & GC_LARGE) && cell->kind == KIND_VALUE_ARRAY)
        check_cards(&check, (ValueArray *)cell);
    else
        heap_for_each_reference(vm, cell, expect_old, &check);
}

/* Walking all old cells is the cost, so with many of them only some collections are checked. */
static bool is_due(const HeapState *heap)
{
    uint32_t interval = heap->options.stress_interval;
    uint32_t period = interval ? (uint32_t)(heap->old_bytes / 65536 / interval) + 1 : 1;
    return heap->minor_collections % period == 0;
}

void heap_verify_barriers(Vm *vm)
{
    if (is_due(vm->heap.state))
        heap_walk(vm, check_barriers, vm);
}

static void expect_marked(Cell *target, void *data)
{
    if (target->kind >= KIND_COUNT || !cell_is_marked(target))
        fail(((Check *)data)->owner, "points to a dead", target);
}

static void check_marks(Cell *cell, void *vm)
{
    heap_for_each_reference(vm, cell, expect_marked, &(Check){ vm, cell });
}

static void poison_dead(Block *block, const char *end)
{
    for (char *cell = block->cells; cell < end; cell += block->cell_size) {
        if (!block_has_mark(block, cell))
            memset(cell, POISON, block->cell_size);
    }
}

void heap_verify_marks(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    if (!heap->is_full) {
        for (Block *block = heap->young_blocks; block; block = block->next)
            poison_dead(block, block->frontier);
        return;
    }
    heap_walk(vm, check_marks, vm);
    FOR_EACH_BLOCK (block, heap)
        poison_dead(block, block->end);
}
