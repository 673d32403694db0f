/* Hands out cells from size-class blocks, decides when to collect, and takes space back. */
#include "vm/core/heap/heap_state.h"
#include "vm/core/runtime/errors.h"
#include "vm/platform/pages.h"

enum {
    MEGABYTE = 1024 * 1024,
    NURSERY_MIN = MEGABYTE,
    NURSERY_STEADY = 4 * MEGABYTE,
    NURSERY_MAX = 32 * MEGABYTE,
    /* A run is zeroed just before use, so it should fit the first-level cache. */
    RUN_MAX = 4096,
    /* With less free than this, a block's runs are too short to be worth finding. */
    USEFUL_FREE_BYTES = BLOCK_SIZE / 4 * 3,
    STRESS_FULL_PERIOD = 16,
    HUGE_PAGE_SIZE = 2 * MEGABYTE,
    /* With 32 bits, address space limits how many small VMs there can be. */
    FIRST_CHUNKS_SIZE = VALUE_IS_64_BIT ? HUGE_PAGE_SIZE : HUGE_PAGE_SIZE / 8,
};

#define DEFAULT_LIMIT ((size_t)(VALUE_IS_64_BIT ? 4096 : 1024) * MEGABYTE)

/* Above the exact sizes there are four classes to each doubling. */
unsigned heap_size_class(size_t size)
{
    if (size <= HEAP_EXACT_SIZE_MAX)
        return (unsigned)((size + HEAP_GRANULE - 1) / HEAP_GRANULE);
    unsigned power = 31 - (unsigned)__builtin_clz((unsigned)size - 1);
    return 17 + (power - 7) * 4 + (unsigned)((size - 1) >> (power - 2) & 3);
}

static size_t size_of_class(unsigned size_class)
{
    if (size_class <= 16)
        return (size_t)size_class * HEAP_GRANULE;
    return (size_t)(5 + (size_class - 17) % 4) << (5 + (size_class - 17) / 4);
}

size_t heap_rounded_size(size_t size)
{
    return size > SMALL_CELL_MAX ? ALIGN_UP(size, HEAP_GRANULE)
                                 : size_of_class(heap_size_class(size));
}

size_t heap_cell_size(const void *cell)
{
    return ((const Cell *)cell)->gc & GC_LARGE ? large_of(cell)->size : block_of(cell)->cell_size;
}

uint32_t heap_cell_identity(const void *cell)
{
    if (((const Cell *)cell)->gc & GC_LARGE)
        return large_of(cell)->serial * (BLOCK_SIZE / HEAP_GRANULE);
    return block_of(cell)->serial * (BLOCK_SIZE / HEAP_GRANULE) + (uint32_t)granule_of(cell);
}

static size_t nursery_max(const HeapState *heap)
{
    return MIN((size_t)NURSERY_MAX, heap->options.limit / 16);
}

void heap_init(Vm *vm, const HeapOptions *options)
{
    HeapState *heap = vm->heap.state = MEM_NEW(HeapState);
    heap->options = *options;
    heap->options.limit = options->limit ? options->limit : DEFAULT_LIMIT;
    heap->nursery_size = MIN((size_t)NURSERY_MIN, nursery_max(heap));
    heap->full_threshold = MIN((size_t)8 * MEGABYTE, heap->options.limit);
    heap->stress_countdown = options->stress_interval;
    heap->run_limit = options->stress_interval ? 0 : RUN_MAX;
    heap->roots.next = heap->roots.previous = &heap->roots;
}

void heap_set_limit(Vm *vm, size_t limit)
{
    HeapState *heap = vm->heap.state;
    heap->options.limit = limit ? limit : DEFAULT_LIMIT;
    heap->nursery_size = MIN(heap->nursery_size, nursery_max(heap));
    heap->full_threshold = MIN(heap->full_threshold, heap->options.limit);
    heap->size_at_error = 0;
}

void heap_limit_runs(Vm *vm, uint32_t size)
{
    HeapState *heap = vm->heap.state;
    uint32_t earlier = heap->run_limit;
    heap->run_limit = heap->options.stress_interval ? 0 : MIN(size, RUN_MAX);
    if (heap->run_limit < earlier)
        heap_collect(vm, COLLECT_MINOR); /* ends the runs that are in use */
}

static void finalize_all(Vm *vm, CellVec *cells)
{
    VEC_FOR_EACH (cell, cells)
        cell_classes[(*cell)->kind]->finalize(vm, *cell);
    VEC_FREE(cells);
}

static void free_all_large(LargeVec *cells)
{
    VEC_FOR_EACH (large, cells)
        free(*large);
    VEC_FREE(cells);
}

static void unmap_chunk(HeapState *heap, Chunk chunk)
{
    pages_unmap(chunk.start, (size_t)(chunk.end - chunk.start));
    heap->chunk_bytes -= (size_t)(chunk.end - chunk.start);
}

void heap_destroy(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    finalize_all(vm, &heap->young_finalizable);
    finalize_all(vm, &heap->old_finalizable);
    while (heap->roots.next != &heap->roots)
        root_release(heap->roots.next);
    free_all_large(&heap->young_large);
    free_all_large(&heap->old_large);
    VEC_FOR_EACH (chunk, &heap->chunks)
        unmap_chunk(heap, *chunk);
    VEC_FREE(&heap->chunks);
    VEC_FREE(&heap->remembered);
    VEC_FREE(&heap->gray);
    VEC_FREE(&heap->weak);
    VEC_FREE(&heap->root_sets);
    free(heap);
}

static bool add_chunk(HeapState *heap)
{
    /* A heap that has outgrown one huge page will fill the next too. */
    bool will_fill = heap->chunk_bytes >= HUGE_PAGE_SIZE;
    size_t size = will_fill ? HUGE_PAGE_SIZE : FIRST_CHUNKS_SIZE;
    char *start = NEED_OR(pages_map_aligned(size, will_fill ? size : BLOCK_SIZE), false);
    pages_expect_filling(start, size, will_fill);
    VEC_RESERVE(&heap->chunks, heap->chunks.count + 1);
    uint32_t index = heap->chunks.count++;
    for (; index && heap->chunks.items[index - 1].start > start; index--)
        heap->chunks.items[index] = heap->chunks.items[index - 1];
    heap->chunks.items[index] = (Chunk){ start, start + size };
    heap->chunk_bytes += size;
    heap->fresh = start;
    heap->fresh_end = start + size;
    return true;
}

static Block *take_empty_block(HeapState *heap, unsigned size_class)
{
    Block *block = heap->free_blocks;
    if (block) {
        heap->free_blocks = block->next;
    } else {
        if (!heap->fresh && !add_chunk(heap))
            return NULL;
        block = (Block *)heap->fresh;
        block->serial = ++heap->last_serial;
        heap->fresh += BLOCK_SIZE;
        if (heap->fresh == heap->fresh_end)
            heap->fresh = NULL;
    }
    size_t size = size_of_class(size_class);
    block->cell_size = (uint32_t)size;
    block->size_class = (uint8_t)size_class;
    block->is_released = false;
    block->frontier = block->cells;
    block->end = block->cells + (BLOCK_SIZE - sizeof(Block)) / size * size;
    return block;
}

static Block *take_block(HeapState *heap, unsigned size_class)
{
    Block *block = heap->available[size_class];
    if (block)
        heap->available[size_class] = block->next;
    else
        block = NEED_OR(take_empty_block(heap, size_class), NULL);
    block->next = heap->young_blocks;
    heap->young_blocks = block;
    return heap->current[size_class] = block;
}

/* The first marked cell at or after `from`, or `limit` if there is none before it. */
static char *next_marked(Block *block, char *from, char *limit)
{
    size_t granule = granule_of(from), word = granule / MARK_WORD_BITS;
    size_t last_word = granule_of(limit - 1) / MARK_WORD_BITS;
    uintptr_t bits = block->marks[word] & ~(uintptr_t)0 << granule % MARK_WORD_BITS;
    while (!bits) {
        if (word++ == last_word)
            return limit;
        bits = block->marks[word];
    }
    char *cell = (char *)block + (word * MARK_WORD_BITS + __builtin_ctzl(bits)) * HEAP_GRANULE;
    return MIN(cell, limit);
}

/* False if the system refuses a chunk. */
static bool refill(HeapState *heap, Allocator *allocator, unsigned size_class)
{
    Block *block = heap->current[size_class];
    char *start;
    for (;; block = NULL) {
        block = block ? block : NEED_OR(take_block(heap, size_class), false);
        start = block->frontier;
        while (start < block->end && block_has_mark(block, start))
            start += block->cell_size;
        if (start < block->end)
            break;
    }
    size_t size = block->cell_size;
    /* A block's first run ends within its first page: a small heap touches one page a class. */
    size_t room = RUN_MAX - (start == block->cells ? sizeof(Block) : 0);
    size_t most = MAX(MIN(room, heap->run_limit) / size * size, size);
    char *end = start + MIN(most, (size_t)(block->end - start));
    if (block->live_bytes)
        end = next_marked(block, start, end);
    block->frontier = end;
    heap->young_bytes += (size_t)(end - start);
    *allocator = (Allocator){ memset(start, 0, (size_t)(end - start)), end };
    return true;
}

static bool old_space_is_full(const HeapState *heap)
{
    return heap->old_bytes + heap->external_bytes > heap->full_threshold;
}

static void collect_if_due(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    assert(!heap->is_collecting);
    if (heap->deferrals)
        return;
    if (UNLIKELY(heap->options.stress_interval) && !--heap->stress_countdown) {
        heap->stress_countdown = heap->options.stress_interval;
        uint32_t count = heap->minor_collections + heap->full_collections + 1;
        bool full = count % STRESS_FULL_PERIOD == 0 || old_space_is_full(heap);
        heap_collect(vm, full ? COLLECT_FULL : COLLECT_MINOR);
    } else if (heap->young_bytes >= heap->nursery_size) {
        heap_collect(vm, COLLECT_MINOR);
        if (old_space_is_full(heap))
            heap_collect(vm, COLLECT_FULL);
    }
}

static Cell *allocate_large(Vm *vm, CellKind kind, size_t size)
{
    HeapState *heap = vm->heap.state;
    size_t cards = kind == KIND_VALUE_ARRAY ? size / sizeof(Value) / CARD_VALUES + 1 : 0;
    LargeCell *large = calloc(1, sizeof(LargeCell) + size + cards);
    if (!large)
        return NULL;
    large->size = size;
    large->serial = ++heap->last_large_serial;
    large->cell->kind = kind;
    large->cell->gc = GC_LARGE;
    heap->young_bytes += size;
    VEC_PUSH(&heap->young_large, large);
    if (vm->allocation_handler)
        vm->allocation_handler(vm, large->cell, size);
    return large->cell;
}

/* After the system has refused memory: garbage goes first, and then the reserve. */
static void find_memory(Vm *vm, int refusals)
{
    if (refusals)
        reserve_spend(&vm->memory_reserve);
    else
        heap_collect(vm, COLLECT_FULL);
}

void *heap_alloc_slow(Vm *vm, CellKind kind, size_t size)
{
    USE_RESERVE(&vm->memory_reserve);
    int refusals = 0;
    if (size > SMALL_CELL_MAX) {
        collect_if_due(vm);
        Cell *cell;
        while (!(cell = allocate_large(vm, kind, ALIGN_UP(size, HEAP_GRANULE))))
            find_memory(vm, refusals++);
        return cell;
    }
    unsigned size_class = heap_size_class(size);
    Allocator *allocator = &vm->heap.allocators[size_class];
    if (allocator->cursor == allocator->limit) {
        collect_if_due(vm);
        while (!refill(vm->heap.state, allocator, size_class))
            find_memory(vm, refusals++);
        if (vm->allocation_handler)
            vm->allocation_handler(vm, (Cell *)allocator->cursor,
                                   (size_t)(allocator->limit - allocator->cursor));
    }
    Cell *cell = (Cell *)allocator->cursor;
    allocator->cursor += size_of_class(size_class);
    cell->kind = kind;
    return cell;
}

bool heap_has_room(const Vm *vm, uint64_t size)
{
    const HeapState *heap = vm->heap.state;
    uint64_t used = (uint64_t)heap->old_bytes + heap->young_bytes + heap->external_bytes;
    return size <= heap->options.limit && used <= heap->options.limit - size;
}

bool heap_make_room(Vm *vm, uint64_t size)
{
    HeapState *heap = vm->heap.state;
    collect_if_due(vm);
    /* Small requests are left to the interrupt, so that an error can always be made. */
    if (size <= SMALL_CELL_MAX || heap_has_room(vm, size))
        return true;
    if (size <= heap->options.limit && !heap->deferrals)
        heap_collect(vm, COLLECT_FULL);
    if (heap_has_room(vm, size))
        return true;
    vm_withdraw_interrupt(vm, INTERRUPT_HEAP_LIMIT);
    throw_out_of_memory(vm);
    return false;
}

void *heap_try_alloc(Vm *vm, CellKind kind, uint64_t size)
{
    if (size <= SMALL_CELL_MAX)
        return heap_alloc(vm, kind, (size_t)size);
    if (!heap_make_room(vm, size))
        return NULL;
    Cell *cell = allocate_large(vm, kind, ALIGN_UP((size_t)size, HEAP_GRANULE));
    if (!cell)
        throw_memory_refused(vm);
    return cell;
}

Value throw_memory_refused(Vm *vm)
{
    return throw_range_error(vm, "Out of memory: the system has refused more");
}

void heap_collect_soon(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    heap->full_threshold = 0;
    heap->nursery_size = MIN((size_t)NURSERY_MIN, nursery_max(heap));
}

Value throw_out_of_memory(Vm *vm)
{
    return throw_range_error(vm, "Out of memory: the heap limit is %u MB",
                             (unsigned)(vm->heap.state->options.limit / MEGABYTE));
}

void heap_make_old(Vm *vm, const void *young)
{
    Cell *cell = (Cell *)young;
    if (cell->gc & GC_OLD)
        return;
    vm->heap.state->old_bytes += cell_set_mark(cell);
    cell->gc |= GC_OLD;
    VEC_PUSH(&vm->heap.state->remembered, cell);
}

void *heap_alloc_old(Vm *vm, CellKind kind, size_t size)
{
    Cell *cell = heap_alloc(vm, kind, size);
    heap_make_old(vm, cell);
    return cell;
}

bool heap_add_external(Vm *vm, size_t size)
{
    /* Without a collection, garbage could be all that is in the way. The next one judges. */
    if (!vm->heap.state->deferrals && !heap_make_room(vm, size))
        return false;
    vm->heap.state->external_bytes += size;
    vm->heap.state->young_bytes += size;
    return true;
}

void heap_remove_external(Vm *vm, size_t size)
{
    vm->heap.state->external_bytes -= size;
}

static void file_block(HeapState *heap, Block *block)
{
    block->frontier = block->cells;
    Block **list = &heap->available[block->size_class];
    if (!block->live_bytes) {
        block->cell_size = 0;
        list = &heap->free_blocks;
    } else if ((size_t)(block->end - block->cells) - block->live_bytes < USEFUL_FREE_BYTES) {
        return;
    }
    block->next = *list;
    *list = block;
}

static void keep_marked_large(LargeVec *from, LargeVec *to)
{
    uint32_t count = from->count;
    from->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (from->items[i]->is_marked)
            VEC_PUSH(to, from->items[i]);
        else
            free(from->items[i]);
    }
}

/* Keeps as many free blocks as will be used before the next full collection. */
static void release_spare_blocks(HeapState *heap)
{
    size_t kept = heap->old_bytes;
    for (Block *block = heap->free_blocks; block; block = block->next) {
        kept += BLOCK_SIZE;
        if (kept > heap->full_threshold + heap->nursery_size && !block->is_released) {
            pages_discard(block->cells, BLOCK_SIZE - sizeof(Block));
            block->is_released = true;
        }
    }
}

static bool chunk_is_free(const HeapState *heap, Chunk chunk)
{
    for (const char *block = chunk.start; block < chunk.end; block += BLOCK_SIZE) {
        if (block == heap->fresh || ((const Block *)block)->cell_size)
            return false;
    }
    return true;
}

/* Once the reserve has been spent, the heap may hold the memory that would fill it again. The
 * blocks that are about to go are told by a null frontier. */
static void unmap_free_chunks(HeapState *heap)
{
    VEC_FOR_EACH (chunk, &heap->chunks) {
        if (chunk_is_free(heap, *chunk))
            for (char *block = chunk->start; block < chunk->end; block += BLOCK_SIZE)
                ((Block *)block)->frontier = NULL;
    }
    for (Block **link = &heap->free_blocks; *link;) {
        if ((*link)->frontier)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    for (uint32_t i = heap->chunks.count; i--;) {
        if (chunk_is_free(heap, heap->chunks.items[i])) {
            unmap_chunk(heap, heap->chunks.items[i]);
            VEC_REMOVE(&heap->chunks, i);
        }
    }
}

static void set_full_threshold(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    size_t live = heap->old_bytes + heap->external_bytes, limit = heap->options.limit;
    size_t growth = MAX(live, MIN((size_t)128 * MEGABYTE, 2 * live + (size_t)8 * MEGABYTE));
    heap->full_threshold = MIN(live + growth, limit);
    if (live <= limit) {
        heap->size_at_error = 0;
        return;
    }
    /* A script that catches the error and goes on growing is stopped. */
    if (!heap->size_at_error || (atomic_load(&vm->interrupts) & INTERRUPT_HEAP_LIMIT))
        heap->size_at_error = live;
    vm_request_interrupt(vm, live > heap->size_at_error + limit / 2 ? INTERRUPT_TERMINATE
                                                                    : INTERRUPT_HEAP_LIMIT);
}

void heap_reclaim(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    memset(vm->heap.allocators, 0, sizeof vm->heap.allocators);
    memset(heap->current, 0, sizeof heap->current);
    if (heap->is_full) {
        memset(heap->available, 0, sizeof heap->available);
        /* In order of creation, not of address, so that a run repeats exactly. */
        Block **blocks = mem_zeroed((heap->last_serial + 1) * sizeof(Block *));
        FOR_EACH_BLOCK (block, heap)
            blocks[block->serial] = block;
        for (uint32_t serial = heap->last_serial; serial; serial--) {
            if (blocks[serial])
                file_block(heap, blocks[serial]);
        }
        free(blocks);
        keep_marked_large(&heap->old_large, &heap->old_large);
        set_full_threshold(vm);
        release_spare_blocks(heap);
    } else {
        for (Block *block = heap->young_blocks, *next; block; block = next) {
            next = block->next;
            file_block(heap, block);
        }
    }
    keep_marked_large(&heap->young_large, &heap->old_large);
    heap->young_blocks = NULL;
    heap->young_bytes = 0;
    if (heap->is_full && vm->memory_reserve.count < RESERVE_PARTS) {
        unmap_free_chunks(heap);
        reserve_fill(&vm->memory_reserve);
    }
}

/* Every survivor is promoted, so a program with many gets longer for its cells to die. */
void heap_resize_nursery(HeapState *heap, size_t survivors)
{
    if (heap->young_bytes < heap->nursery_size)
        return;
    if (survivors > heap->nursery_size / 32 || heap->nursery_size < NURSERY_STEADY)
        heap->nursery_size = MIN(heap->nursery_size * 2, nursery_max(heap));
    else if (survivors < heap->nursery_size / 256 && heap->nursery_size > NURSERY_STEADY)
        heap->nursery_size /= 2;
}

HeapUsage heap_usage(const Vm *vm)
{
    const HeapState *heap = vm->heap.state;
    size_t used = heap->old_bytes + heap->young_bytes;
    size_t reserved = heap->chunk_bytes;
    VEC_FOR_EACH (large, &heap->old_large)
        reserved += (*large)->size;
    return (HeapUsage){ used,
                        MAX(used, reserved),
                        heap->external_bytes,
                        heap->options.limit,
                        heap->minor_collections,
                        heap->full_collections,
                        heap->is_collecting };
}
