/* What keeps cells alive from outside the heap: registered roots, and the native stack. */
#include "vm/core/heap/heap_state.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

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

/* The last of the sorted addresses that is not above `address`, or NULL. */
static void *floor_address(void *const *sorted, uint32_t count, uintptr_t address)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((uintptr_t)sorted[middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? sorted[low - 1] : NULL;
}

static Cell *large_cell_at(const LargeVec *cells, uintptr_t address)
{
    LargeCell *large = floor_address((void **)cells->items, cells->count, address);
    return large && address - (uintptr_t)large->cell < large->size ? large->cell : NULL;
}

static Cell *cell_at(const HeapState *heap, uintptr_t address)
{
    char *chunk = floor_address((void **)heap->chunks.items, heap->chunks.count, address);
    if (!chunk || address - (uintptr_t)chunk >= CHUNK_SIZE) {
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

/* A word may point into a cell, or just past its end. */
__attribute__((no_sanitize("address"))) static void
scan_words(const HeapState *heap, const uintptr_t *word, const uintptr_t *end, CellVec *found)
{
    for (; word < end; word++) {
        if (*word < BLOCK_SIZE)
            continue;
        Cell *cell = cell_at(heap, *word);
        if (cell)
            VEC_PUSH(found, cell);
        if ((!cell || (uintptr_t)cell == *word) && (cell = cell_at(heap, *word - 1)))
            VEC_PUSH(found, cell);
    }
}

__attribute__((no_sanitize("address"))) static NOINLINE void scan_from_here(Vm *vm, CellVec *found)
{
    const uintptr_t *start = __builtin_frame_address(0), *end = (uintptr_t *)vm->native_stack_top;
    scan_words(vm->heap.state, start, end, found);
#ifdef __SANITIZE_ADDRESS__
    void *fake_stack = __asan_get_current_fake_stack(), *first, *last;
    for (; fake_stack && start < end; start++) {
        if (__asan_addr_is_in_fake_stack(fake_stack, (void *)*start, &first, &last))
            scan_words(vm->heap.state, first, last, found);
    }
#endif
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

NOINLINE void heap_scan_native_stack(Vm *vm, CellVec *found)
{
    /* Saves every callee-saved register in this frame, where the scan finds it. */
    __builtin_unwind_init();
    sort_large(&vm->heap.state->young_large);
    if (vm->heap.state->is_full)
        sort_large(&vm->heap.state->old_large);
    scan_from_here(vm, found);
    KEEP_ALIVE(found); /* no tail call */
}
