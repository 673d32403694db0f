/* heap_state.h: the heap's private structures, shared by the allocator and the collector. */
#pragma once
#include "vm/core/vm.h"

enum {
    BLOCK_SIZE = 32 * 1024,
    SMALL_CELL_MAX = 8192,
    MARK_WORD_BITS = sizeof(uintptr_t) * 8,
    MARK_WORDS = BLOCK_SIZE / HEAP_GRANULE / MARK_WORD_BITS,
    CARD_VALUES = 64,
};

/* Cells of one size. A cell is in use if it is marked, or lies below the frontier, so nothing is
 * ever swept: the allocator takes the runs between marks. */
typedef struct Block {
    uint32_t cell_size; /* 0 while the block is free */
    uint32_t live_bytes;
    uint32_t serial;
    uint8_t size_class;
    bool is_released; /* its pages went back to the system */
    char *frontier;
    char *end;
    struct Block *next;
    uintptr_t marks[MARK_WORDS]; /* a bit for each granule */
    _Alignas(16) char cells[];
} Block;

/* Precedes a cell that has an allocation to itself. An array's cards follow the cell. */
typedef struct LargeCell {
    size_t size;
    uint32_t serial;
    bool is_marked;
    bool is_remembered;
    _Alignas(8) Cell cell[];
} LargeCell;

/* Blocks that were mapped together. */
typedef struct Chunk {
    char *start, *end;
} Chunk;

typedef VEC(Cell *) CellVec;
typedef VEC(LargeCell *) LargeVec;

typedef struct HeapState {
    HeapOptions options;
    Block *current[HEAP_SIZE_CLASSES];
    Block *available[HEAP_SIZE_CLASSES];
    Block *free_blocks;
    Block *young_blocks; /* those allocated from since the last collection */
    VEC(Chunk) chunks;   /* sorted */
    size_t chunk_bytes;
    char *fresh, *fresh_end;
    LargeVec young_large, old_large;
    CellVec remembered;
    CellVec young_finalizable, old_finalizable;
    CellVec gray, weak;
    Root roots; /* the head of a ring */
    VEC(RootSet) root_sets;

    size_t size_at_error; /* when the heap passed its limit; 0 while it is within it */
    size_t young_bytes, nursery_size;
    size_t old_bytes, external_bytes, full_threshold;
    uint32_t last_serial, last_large_serial;
    uint32_t run_limit;
    uint32_t deferrals;
    uint32_t stress_countdown;
    uint32_t minor_collections, full_collections;
    bool is_collecting, is_full;
} HeapState;

static inline Block *block_of(const void *address)
{
    return (Block *)((uintptr_t)address & ~(uintptr_t)(BLOCK_SIZE - 1));
}

static inline LargeCell *large_of(const void *cell)
{
    return (LargeCell *)((char *)cell - offsetof(LargeCell, cell));
}

static inline uint8_t *large_cards(LargeCell *large)
{
    return (uint8_t *)large->cell + large->size;
}

static inline size_t granule_of(const void *cell)
{
    return ((uintptr_t)cell & (BLOCK_SIZE - 1)) / HEAP_GRANULE;
}

static inline bool cell_is_marked(const Cell *cell)
{
    if (UNLIKELY(cell->gc & GC_LARGE))
        return large_of(cell)->is_marked;
    size_t granule = granule_of(cell);
    return block_of(cell)->marks[granule / MARK_WORD_BITS] >> granule % MARK_WORD_BITS & 1;
}

static inline bool block_has_mark(const Block *block, const void *cell)
{
    size_t granule = granule_of(cell);
    return block->marks[granule / MARK_WORD_BITS] >> granule % MARK_WORD_BITS & 1;
}

/* Returns the cell's size. */
static inline size_t cell_set_mark(Cell *cell)
{
    if (UNLIKELY(cell->gc & GC_LARGE)) {
        large_of(cell)->is_marked = true;
        return large_of(cell)->size;
    }
    Block *block = block_of(cell);
    size_t granule = granule_of(cell);
    block->marks[granule / MARK_WORD_BITS] |= (uintptr_t)1 << granule % MARK_WORD_BITS;
    block->live_bytes += block->cell_size;
    return block->cell_size;
}

/* `block` is each block that holds cells. */
#define FOR_EACH_BLOCK(block, heap)                                                              \
    for (uint32_t chunk_ = 0; chunk_ < (heap)->chunks.count; chunk_++)                           \
        for (Block *block = (Block *)(heap)->chunks.items[chunk_].start;                         \
             (char *)block < (heap)->chunks.items[chunk_].end && (char *)block != (heap)->fresh; \
             block = (Block *)((char *)block + BLOCK_SIZE))                                      \
            if (block->cell_size)

/* Makes the space of unmarked cells available again. */
void heap_reclaim(Vm *vm);
void heap_resize_nursery(HeapState *heap, size_t survivors);

/* Adds the cells that the native stacks and the registers may point into. */
void heap_scan_native_stack(Vm *vm, CellVec *found);

/* Visits marked cells. */
void heap_walk(Vm *vm, void (*visit)(Cell *cell, void *data), void *data);

/* Aborts if an old cell points to a young one without being remembered. */
void heap_verify_barriers(Vm *vm);
/* Aborts if a live cell points to a dead one, and fills dead cells with a pattern. */
void heap_verify_marks(Vm *vm);

/* Defined by the VM: its own fields and frames. */
void vm_trace_roots(Vm *vm, Tracer *tracer);
