/* What keeps cells alive from outside the heap: registered roots, and the native stack. */
#include "vm/core/heap/heap_state.h"

void root_hold(Vm *vm, Root *root, Value value)
{
    Root *head = &vm->heap.state->roots;
    *root = (Root){ value, head, head->next };
    head->next = head->next->previous = root;
}

void root_release(Root *root)
{
    if (root->next) {
        root->next->previous = root->previous;
        root->previous->next = root->next;
    }
    *root = (Root){ 0 };
}

void heap_add_roots(Vm *vm, RootSet roots)
{
    VEC_PUSH(&vm->heap.state->root_sets, roots);
}

void heap_remove_roots(Vm *vm, void *data)
{
    HeapState *heap = vm->heap.state;
    for (uint32_t i = heap->root_sets.count; i--;) {
        if (heap->root_sets.items[i].data == data)
            VEC_REMOVE(&heap->root_sets, i);
    }
}

void heap_defer_collection(Vm *vm)
{
    vm->heap.state->deferrals++;
}

void heap_allow_collection(Vm *vm)
{
    vm->heap.state->deferrals--;
}

bool heap_collection_is_deferred(const Vm *vm)
{
    return vm->heap.state->deferrals;
}

void heap_finalize_later(Vm *vm, void *cell)
{
    VEC_PUSH(&vm->heap.state->young_finalizable, cell);
}

/* Of sorted items that begin with an address, the last whose is not above `address`, or NULL. */
static inline void *floor_item(void *items, uint32_t count, size_t item_size, uintptr_t address)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (*(uintptr_t *)((char *)items + middle * item_size) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (char *)items + (low - 1) * item_size : NULL;
}

static Cell *large_cell_at(const LargeVec *cells, uintptr_t address)
{
    LargeCell **item = floor_item(cells->items, cells->count, sizeof(LargeCell *), address);
    return item && address - (uintptr_t)(*item)->cell < (*item)->size ? (*item)->cell : NULL;
}

static Cell *cell_at(const HeapState *heap, uintptr_t address)
{
    const Chunk *chunk = floor_item(heap->chunks.items, heap->chunks.count, sizeof(Chunk), address);
    if (!chunk || address >= (uintptr_t)chunk->end) {
        Cell *cell = large_cell_at(&heap->young_large, address);
        return cell || !heap->is_full ? cell : large_cell_at(&heap->old_large, address);
    }
    Block *block = block_of((void *)address);
    if (!block->cell_size || (char *)address < block->cells || (char *)address >= block->end)
        return NULL;
    char *cell = (char *)address - (uint32_t)((char *)address - block->cells) % block->cell_size;
    return cell < block->frontier || block_has_mark(block, cell) ? (Cell *)cell : NULL;
}

Cell *heap_small_cell_at(const Vm *vm, const void *address)
{
    Cell *cell = cell_at(vm->heap.state, (uintptr_t)address);
    return cell && cell == address && !(cell->gc & GC_LARGE) ? cell : NULL;
}

typedef struct Scan {
    const HeapState *heap;
    CellVec *found;
} Scan;

/* A word may point into a cell, or just past its end. */
static void scan_words(const uintptr_t *word, const uintptr_t *end, void *data)
{
    const Scan *scan = data;
    for (; word < end; word++) {
        if (*word < BLOCK_SIZE)
            continue;
        Cell *cell = cell_at(scan->heap, *word);
        if (cell)
            VEC_PUSH(scan->found, cell);
        if ((!cell || (uintptr_t)cell == *word) && (cell = cell_at(scan->heap, *word - 1)))
            VEC_PUSH(scan->found, cell);
    }
}

static void scan_stack(const StackInUse *stack, void *scan)
{
    stack_scan(stack, scan_words, scan);
}

int compare_addresses(const void *a, const void *b)
{
    uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

static void sort_large(LargeVec *cells)
{
    if (cells->count)
        qsort(cells->items, cells->count, sizeof(LargeCell *), compare_addresses);
}

void heap_scan_native_stack(Vm *vm, CellVec *found)
{
    sort_large(&vm->heap.state->young_large);
    if (vm->heap.state->is_full)
        sort_large(&vm->heap.state->old_large);
    Scan scan = { vm->heap.state, found };
    stack_spill(vm->native_stack_top, scan_stack, &scan);
    LIST_FOR_EACH (NativeStack, stack, &vm->stacks.suspended, in_suspended)
        scan_stack(&stack->in_use, &scan);
}
