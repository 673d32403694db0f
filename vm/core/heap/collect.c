/* Marks what is reachable, then settles weak references and finalizers.
 * A minor collection leaves the marks of the last one standing, so it stops at old cells. */
#include "vm/core/heap/heap_state.h"
#include "vm/core/objects/object.h"
#include "vm/core/objects/string_layout.h"

#define X(NAME, class) extern const CellClass class;
CELL_KINDS(X)
#undef X

const CellClass *const cell_classes[KIND_COUNT] = {
#define X(NAME, class) &(class),
    CELL_KINDS(X)
#undef X
};

/* A value that waits for its key to be marked. The key lends its header's `size` to hold the index
 * of its newest ephemeron, and each keeps what was there before, so no table is needed. */
typedef struct Ephemeron {
    Cell *key; /* NULL once released */
    Value value;
    uint32_t displaced;
    bool is_oldest;
} Ephemeron;

struct Tracer {
    Vm *vm;
    HeapState *heap;
    /* Set when references are being listed, not marked. */
    void (*report)(Cell *target, void *data);
    void *data;
    VEC(Ephemeron) waiting;
};

typedef enum TraceMode { TRACE_MINOR, TRACE_FULL, TRACE_REPORT } TraceMode;

static TraceMode mode_of(const Tracer *tracer)
{
    if (tracer->report)
        return TRACE_REPORT;
    return tracer->heap->is_full ? TRACE_FULL : TRACE_MINOR;
}

/* A cell is queued without being read, and marked when it leaves the queue: by then the
 * prefetch has brought it in. */
static ALWAYS_INLINE void visit(Tracer *tracer, Value value, TraceMode mode)
{
    if (!value_is_cell(value))
        return;
    if (mode == TRACE_REPORT)
        tracer->report(cell_or_window_base(AS(Cell, value)), tracer->data);
    else
        VEC_PUSH(&tracer->heap->gray, AS(Cell, value));
}

static ALWAYS_INLINE void visit_range(Tracer *tracer, const Value *values, size_t count,
                                      TraceMode mode)
{
    if (mode == TRACE_REPORT) {
        for (size_t i = 0; i < count; i++)
            visit(tracer, values[i], mode);
        return;
    }
    CellVec *gray = &tracer->heap->gray;
    for (size_t end = count; end;) {
        size_t start = end - MIN(end, (size_t)1024);
        VEC_RESERVE(gray, gray->count + (end - start));
        Cell **top = gray->items + gray->count;
        for (; end > start; end--) {
            *top = AS(Cell, values[end - 1]);
            top += value_is_cell(values[end - 1]);
        }
        gray->count = (uint32_t)(top - gray->items);
    }
}

void tracer_visit(Tracer *tracer, Value value)
{
    visit(tracer, value, mode_of(tracer));
}

void tracer_visit_range(Tracer *tracer, const void *first, size_t count)
{
    visit_range(tracer, first, count, mode_of(tracer));
}

void tracer_visit_ephemeron(Tracer *tracer, Value key, Value value)
{
    if (heap_is_live(key)) {
        tracer_visit(tracer, value);
    } else if (value != key && !heap_is_live(value)) {
        Cell *cell = AS(Cell, key);
        VEC_PUSH(&tracer->waiting,
                 (Ephemeron){ cell, value, cell->size, !(cell->gc & GC_AWAITED) });
        cell->size = tracer->waiting.count - 1;
        cell->gc |= GC_AWAITED;
    }
}

/* Restores the key's header, and visits what waited for it if it is live. */
static NOINLINE void release_ephemerons(Tracer *tracer, Cell *key, bool is_live)
{
    Ephemeron *ephemeron;
    do {
        ephemeron = &tracer->waiting.items[key->size];
        key->size = ephemeron->displaced;
        ephemeron->key = NULL;
        if (is_live)
            tracer_visit(tracer, ephemeron->value);
    } while (!ephemeron->is_oldest);
    key->gc &= ~GC_AWAITED;
}

Vm *tracer_vm(const Tracer *tracer)
{
    return tracer->vm;
}

static ALWAYS_INLINE void trace_object_header(Tracer *tracer, Object *object, TraceMode mode)
{
    ValueArray *empty = tracer->vm->empty_array;
    if (object->slots != empty)
        visit(tracer, VALUE(object->slots), mode);
    if (object->elements != empty)
        visit(tracer, VALUE(object->elements), mode);
    if (mode == TRACE_MINOR)
        return;
    Shape *shape = object_shape(tracer->vm, object);
    if (shape && (mode == TRACE_REPORT || !cell_is_marked(&shape->cell)))
        visit(tracer, VALUE(shape), mode);
}

static ALWAYS_INLINE void trace_cell(Tracer *tracer, Cell *cell, TraceMode mode)
{
    if (cell->kind == KIND_VALUE_ARRAY) {
        visit_range(tracer, ((ValueArray *)cell)->values, cell->size, mode);
        return;
    }
    if (cell->kind >= KIND_OBJECT) {
        trace_object_header(tracer, (Object *)cell, mode);
        if (cell->kind == KIND_OBJECT) {
            size_t inline_count = (block_of(cell)->cell_size - sizeof(Object)) / sizeof(Value);
            visit_range(tracer, (Value *)((Object *)cell + 1), inline_count, mode);
            return;
        }
    }
    const CellClass *class = cell_classes[cell->kind];
    visit_range(tracer, (Value *)((char *)cell + class->first_field), class->field_count, mode);
    if (class->trace)
        class->trace(tracer, cell);
    if (mode != TRACE_REPORT && (class->clear_weak || class->trace_ephemerons))
        VEC_PUSH(&tracer->heap->weak, cell);
}

static ALWAYS_INLINE void drain_as(Tracer *tracer, TraceMode mode)
{
    enum { QUEUE_SIZE = 32 };
    HeapState *heap = tracer->heap;
    Cell *queue[QUEUE_SIZE];
    size_t head = 0, tail = 0, marked_bytes = 0;
    for (;;) {
        while (tail - head < QUEUE_SIZE && heap->gray.count) {
            Cell *next = queue[tail++ % QUEUE_SIZE] = VEC_POP(&heap->gray);
            __builtin_prefetch(next, 1);
            __builtin_prefetch((char *)next + 56);
        }
        if (head == tail)
            break;
        Cell *cell = cell_or_window_base(queue[head++ % QUEUE_SIZE]);
        if (mode == TRACE_MINOR ? cell->gc & GC_OLD : cell_is_marked(cell))
            continue;
        if (UNLIKELY(cell->gc & GC_AWAITED))
            release_ephemerons(tracer, cell, true);
        marked_bytes += cell_set_mark(cell);
        cell->gc |= GC_OLD | GC_NEEDS_BARRIER;
        trace_cell(tracer, cell, mode);
    }
    heap->old_bytes += marked_bytes;
}

static void drain(Tracer *tracer)
{
    if (tracer->heap->is_full)
        drain_as(tracer, TRACE_FULL);
    else
        drain_as(tracer, TRACE_MINOR);
}

static bool has_cards(const Cell *cell)
{
    return (cell->gc & GC_LARGE) && cell->kind == KIND_VALUE_ARRAY;
}

void heap_remember(Vm *vm, Cell *owner, const void *field)
{
    assert(owner->gc & GC_NEEDS_BARRIER);
    owner = cell_or_window_base(owner);
    if (!(owner->gc & GC_NEEDS_BARRIER))
        return;
    if (has_cards(owner)) {
        LargeCell *large = large_of(owner);
        size_t index = (size_t)((const Value *)field - ((ValueArray *)owner)->values);
        large_cards(large)[index / CARD_VALUES] = true;
        if (large->is_remembered)
            return;
        large->is_remembered = true;
    } else {
        owner->gc &= (uint8_t)~GC_NEEDS_BARRIER;
    }
    VEC_PUSH(&vm->heap.state->remembered, owner);
}

void heap_barrier_range(Vm *vm, const void *owner, const void *first, size_t count)
{
    const Value *values = first;
    for (size_t i = 0; i < count && (((const Cell *)owner)->gc & GC_NEEDS_BARRIER); i++)
        heap_barrier(vm, owner, &values[i], values[i]);
}

void heap_barrier_moved(Vm *vm, const void *array, const void *first, size_t count)
{
    Cell *owner = cell_or_window_base((Cell *)array);
    if (!count || !has_cards(owner) || !large_of(owner)->is_remembered)
        return;
    size_t index = (size_t)((const Value *)first - ((ValueArray *)owner)->values);
    size_t card = index / CARD_VALUES, last_card = (index + count - 1) / CARD_VALUES;
    memset(large_cards(large_of(owner)) + card, true, last_card - card + 1);
}

static void trace_cards(Tracer *tracer, ValueArray *array)
{
    uint8_t *cards = large_cards(large_of(array));
    for (size_t start = 0; start < array->cell.size; start += CARD_VALUES, cards++) {
        if (*cards && !tracer->heap->is_full)
            tracer_visit_range(tracer, &array->values[start],
                               MIN((size_t)CARD_VALUES, array->cell.size - start));
        *cards = false;
    }
    large_of(array)->is_remembered = false;
}

/* A full collection only forgets them. */
static void trace_remembered(Tracer *tracer)
{
    VEC_FOR_EACH (entry, &tracer->heap->remembered) {
        Cell *cell = *entry;
        if (cell->gc & GC_NEEDS_BARRIER)
            trace_cards(tracer, (ValueArray *)cell);
        else if (!tracer->heap->is_full)
            trace_cell(tracer, cell, TRACE_MINOR);
        cell->gc |= GC_NEEDS_BARRIER;
    }
    tracer->heap->remembered.count = 0;
}

static void trace_roots(Tracer *tracer)
{
    HeapState *heap = tracer->heap;
    vm_trace_roots(tracer->vm, tracer);
    for (Root *root = heap->roots.next; root != &heap->roots; root = root->next)
        tracer_visit(tracer, root->value);
    VEC_FOR_EACH (set, &heap->root_sets) {
        if (set->trace)
            set->trace(tracer, set->data);
    }
}

static void trace_ephemerons(Tracer *tracer)
{
    HeapState *heap = tracer->heap;
    for (uint32_t i = 0; i < heap->weak.count; i++) {
        const CellClass *class = cell_classes[heap->weak.items[i]->kind];
        if (class->trace_ephemerons) {
            class->trace_ephemerons(tracer, heap->weak.items[i]);
            drain(tracer);
        }
    }
    VEC_FOR_EACH (ephemeron, &tracer->waiting)
        if (ephemeron->key)
            release_ephemerons(tracer, ephemeron->key, false);
    VEC_FREE(&tracer->waiting);
}

static void clear_weak(Vm *vm)
{
    HeapState *heap = vm->heap.state;
    VEC_FOR_EACH (cell, &heap->weak) {
        if (cell_classes[(*cell)->kind]->clear_weak)
            cell_classes[(*cell)->kind]->clear_weak(vm, *cell);
    }
    heap->weak.count = 0;
    VEC_FOR_EACH (set, &heap->root_sets) {
        if (set->clear_weak)
            set->clear_weak(vm, set->data);
    }
}

static void finalize_dead(Vm *vm, CellVec *from, CellVec *survivors)
{
    uint32_t count = from->count;
    from->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Cell *cell = from->items[i];
        if (cell_is_marked(cell))
            VEC_PUSH(survivors, cell);
        else
            cell_classes[cell->kind]->finalize(vm, cell);
    }
}

static void clear_marks(HeapState *heap)
{
    FOR_EACH_BLOCK (block, heap) {
        memset(block->marks, 0, sizeof block->marks);
        block->live_bytes = 0;
    }
    VEC_FOR_EACH (large, &heap->old_large)
        (*large)->is_marked = false;
    VEC_FOR_EACH (large, &heap->young_large)
        (*large)->is_marked = false;
    heap->old_bytes = 0;
}

void heap_collect(Vm *vm, CollectionKind kind)
{
    HeapState *heap = vm->heap.state;
    if (heap->deferrals || (!vm_is_on_its_stack(vm) && !stacks_try_arrive(vm)))
        return;
    USE_RESERVE(&vm->memory_reserve);
    bool was_in_script = vm_cross(vm, true); /* so that a profile sees the collection */
    if (vm->profiler_handler)
        vm->profiler_handler(vm);
    heap->is_collecting = true;
    heap->is_full = kind == COLLECT_FULL;
    if (heap->options.verify && !heap->is_full)
        heap_verify_barriers(vm);
    Tracer tracer = { .vm = vm, .heap = heap };
    size_t old_bytes = heap->old_bytes;
    /* This needs the last collection's marks to tell cells from free space. */
    heap_scan_native_stack(vm, &heap->gray);
    trace_remembered(&tracer);
    if (heap->is_full)
        clear_marks(heap);
    trace_roots(&tracer);
    drain(&tracer);
    trace_ephemerons(&tracer);
    clear_weak(vm);
    if (heap->is_full) {
        finalize_dead(vm, &heap->old_finalizable, &heap->old_finalizable);
        heap->full_collections++;
    } else {
        heap_resize_nursery(heap, heap->old_bytes - old_bytes);
        heap->minor_collections++;
    }
    finalize_dead(vm, &heap->young_finalizable, &heap->old_finalizable);
    if (heap->options.verify)
        heap_verify_marks(vm);
    heap_reclaim(vm);
    heap->is_collecting = heap->is_full = false;
    vm_cross(vm, was_in_script);
    if (kind == COLLECT_FULL)
        slices_rehouse(vm);
}

void heap_promote(Vm *vm, Value value)
{
    Tracer tracer = { .vm = vm, .heap = vm->heap.state };
    tracer_visit(&tracer, value);
    drain(&tracer);
}

void heap_keep_leaf(Vm *vm, void *cell)
{
    if (!cell_is_marked(cell))
        vm->heap.state->old_bytes += cell_set_mark(cell);
}

bool heap_is_live(Value value)
{
    return !value_is_cell(value) || cell_is_marked(AS(Cell, value));
}

bool heap_is_collecting(const Vm *vm)
{
    return vm->heap.state->is_collecting;
}

bool heap_collection_is_full(const Vm *vm)
{
    return vm->heap.state->is_full;
}

void heap_for_each_reference(Vm *vm, Cell *cell, void (*report)(Cell *target, void *data),
                             void *data)
{
    Tracer tracer = { .vm = vm, .heap = vm->heap.state, .report = report, .data = data };
    if (cell)
        trace_cell(&tracer, cell, TRACE_REPORT);
    else
        trace_roots(&tracer);
}
