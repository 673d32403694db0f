/* heap.h: the garbage-collected heap.
 *
 * Cells never move. The collector is generational by sticky mark bits: a cell that survives one
 * collection is old. Any allocation may collect, and so may age a fresh cell. JavaScript frames
 * are scanned precisely and the C stack conservatively, interior pointers included, so C locals
 * need no handles. Memory from malloc is not scanned: keep values in a ValueList or a Root. */
#pragma once
#include "vm/base/vec.h"
#include "vm/core/heap/root.h"

/* Fields of a cell that refer to other cells. They read as usual and are written with HEAP_SET. */
typedef const Value HeapValue;
#define HEAP_REF(Type) Type *const

typedef struct Tracer Tracer;
typedef struct ExoticMethods ExoticMethods;

typedef struct CellClass {
    const char *name;
    /* A run of HeapValue and HEAP_REF fields, from CELL_FIELDS. An object's own part is implied. */
    uint16_t first_field, field_count;
    /* Visits any other strong references. */
    void (*trace)(Tracer *tracer, Cell *cell);
    /* Calls tracer_visit_ephemeron for what the cell holds on behalf of keys. */
    void (*trace_ephemerons)(Tracer *tracer, Cell *cell);
    /* After marking, forgets weak references that fail heap_is_live. Must not allocate cells.
     * A minor collection calls it only if the cell is young or was written with a barrier. */
    void (*clear_weak)(Vm *vm, Cell *cell);
    /* Frees C memory of a dead cell given to heap_finalize_later. Must not read other cells. */
    void (*finalize)(Vm *vm, Cell *cell);
    const ExoticMethods *exotic;
} CellClass;

#define CELL_FIELDS(Type, first, last)    \
    .first_field = offsetof(Type, first), \
    .field_count = (offsetof(Type, last) - offsetof(Type, first)) / sizeof(Value) + 1

extern const CellClass *const cell_classes[KIND_COUNT];

enum {
    GC_OLD = 1,
    GC_NEEDS_BARRIER = 2, /* old, and not yet remembered */
    GC_LARGE = 4,
    GC_AWAITED = 8, /* during marking: an unmarked key, whose ephemerons wait for it */
};

enum {
    HEAP_GRANULE = 8,
    HEAP_EXACT_SIZE_MAX = 128, /* up to here each multiple of the granule is a size class */
    HEAP_SIZE_CLASSES = 41,
};

/* A zeroed run of free cells of one size. */
typedef struct Allocator {
    char *cursor, *limit;
} Allocator;

typedef struct Heap {
    Allocator allocators[HEAP_SIZE_CLASSES];
    struct HeapState *state;
} Heap;

typedef struct HeapOptions {
    size_t limit;             /* in bytes; 0 for the default */
    uint32_t stress_interval; /* collect at every nth allocation; 0 for never */
    bool verify;              /* check the write barrier's work at each minor collection */
} HeapOptions;

void heap_init(Vm *vm, const HeapOptions *options);
void heap_destroy(Vm *vm);

/* Has the allocator take its slow path, which calls vm->allocation_handler, at least once for each
 * `size` bytes of a size class; with 0, for each cell. */
void heap_limit_runs(Vm *vm, uint32_t size);

/* As HeapOptions.limit. */
void heap_set_limit(Vm *vm, size_t limit);

void *heap_alloc_slow(Vm *vm, CellKind kind, size_t size) __attribute__((returns_nonnull));

/* A zeroed cell. Never fails: past the heap limit, the next interrupt check throws. */
static inline void *heap_alloc(Vm *vm, CellKind kind, size_t size)
{
    size = ALIGN_UP(size, HEAP_GRANULE);
    if (LIKELY(size <= HEAP_EXACT_SIZE_MAX)) {
        Allocator *allocator = &((Heap *)vm)->allocators[size / HEAP_GRANULE];
        Cell *cell = (Cell *)allocator->cursor;
        if (LIKELY(allocator->cursor != allocator->limit)) {
            allocator->cursor += size;
            cell->kind = kind;
            return cell;
        }
    }
    return heap_alloc_slow(vm, kind, size);
}

#define HEAP_NEW(vm, Type, kind) ((Type *)heap_alloc(vm, kind, sizeof(Type)))

/* For a size that a script chooses: throws a RangeError and returns NULL if it cannot be had. */
void *heap_try_alloc(Vm *vm, CellKind kind, uint64_t size);

bool heap_has_room(const Vm *vm, uint64_t size); /* within the limit, without collecting */
bool heap_make_room(Vm *vm, uint64_t size);      /* collects if it must, and throws if in vain */
Value throw_out_of_memory(Vm *vm);
Value throw_memory_refused(Vm *vm); /* by the system, below the limit */

/* Makes the next collection a full one, and near. */
void heap_collect_soon(Vm *vm);

/* A cell that is old from the start, so that only a full collection frees it. */
void *heap_alloc_old(Vm *vm, CellKind kind, size_t size) __attribute__((returns_nonnull));

/* Ages a cell now, so that a pointer to it can be stored without a barrier. */
void heap_make_old(Vm *vm, const void *cell);

/* The size that a request for `size` bytes really gets, and that a cell really has. */
size_t heap_rounded_size(size_t size);
unsigned heap_size_class(size_t size); /* of a small cell: its index in `allocators` */
size_t heap_cell_size(const void *cell);

/* A number for hashing that is fixed for the cell's life and does not depend on addresses. */
uint32_t heap_cell_identity(const void *cell);

void heap_remember(Vm *vm, Cell *owner, const void *field);

/* Follows a store of `value` into `field` of `owner`, or into C memory that `owner` traces. */
static inline void heap_barrier(Vm *vm, const void *owner, const void *field, Value value)
{
    if (UNLIKELY(((const Cell *)owner)->gc & GC_NEEDS_BARRIER) && value_is_cell(value) &&
        !(AS(Cell, value)->gc & GC_OLD))
        heap_remember(vm, (Cell *)owner, field);
}

static inline void heap_store(Vm *vm, const void *owner, const void *field, Value value)
{
    *(Value *)field = value;
    heap_barrier(vm, owner, field, value);
}

/* HEAP_SET(vm, map, table, new_table) stores to map->table. `owner` is evaluated twice. */
#define HEAP_SET(vm, owner, field, value)                       \
    ({                                                          \
        __typeof__((owner)->field) stored_ = (value);           \
        heap_store(vm, owner, &(owner)->field, (Value)stored_); \
    })

/* Skips the barrier: only for a cell from heap_alloc with no allocation since, `value` included. */
#define HEAP_INIT(owner, field, value)                \
    ({                                                \
        __typeof__((owner)->field) stored_ = (value); \
        *(Value *)&(owner)->field = (Value)stored_;   \
    })

/* Follows a bulk store, such as memmove, into `count` fields from `first`. */
void heap_barrier_range(Vm *vm, const void *owner, const void *first, size_t count);

/* The same, when the values have only changed places within their array. */
void heap_barrier_moved(Vm *vm, const void *array, const void *first, size_t count);

void heap_finalize_later(Vm *vm, void *cell);

/* Accounts for C memory that cells own. Growth may collect, and past the heap limit it is
 * refused with a RangeError, unless collection is deferred. */
bool heap_add_external(Vm *vm, size_t size);
void heap_remove_external(Vm *vm, size_t size);

void tracer_visit(Tracer *tracer, Value value);
void tracer_visit_range(Tracer *tracer, const void *first, size_t count);
/* Visits the value if the key is live, or as soon as it turns out to be. */
void tracer_visit_ephemeron(Tracer *tracer, Value key, Value value);
Vm *tracer_vm(const Tracer *tracer);

/* During a collection: has the value been marked so far? True for one that is not a cell. */
bool heap_is_live(Value value);
bool heap_collection_is_full(const Vm *vm);

/* From clear_weak: keeps an old cell that has no strong references of its own. */
void heap_keep_leaf(Vm *vm, void *cell);

/* C structures that take part in every collection. Either function may be NULL. */
typedef struct RootSet {
    void (*trace)(Tracer *tracer, void *data);
    void (*clear_weak)(Vm *vm, void *data);
    void *data;
} RootSet;

void heap_add_roots(Vm *vm, RootSet roots);
void heap_remove_roots(Vm *vm, void *data);

/* No collection starts between these; they nest. */
void heap_defer_collection(Vm *vm);
void heap_allow_collection(Vm *vm);
bool heap_collection_is_deferred(const Vm *vm);

typedef enum CollectionKind { COLLECT_MINOR, COLLECT_FULL } CollectionKind;
void heap_collect(Vm *vm, CollectionKind kind);

/* Makes a value and the young cells that it leads to old, without a collection. */
void heap_promote(Vm *vm, Value value);

/* Collects fully, then visits each live cell. The visitor must not allocate cells. */
void heap_for_each_cell(Vm *vm, void (*visit)(Cell *cell, void *data), void *data);

/* Visits the small cells of one kind and size without collecting, so dead ones too. */
void heap_for_each_of_kind(Vm *vm, CellKind kind, size_t size, void (*visit)(Vm *vm, Cell *cell));

/* Reports each strong reference of a cell, or each root if `cell` is NULL, without marking. */
void heap_for_each_reference(Vm *vm, Cell *cell, void (*visit)(Cell *target, void *data),
                             void *data);

/* The small cell in use that starts at any address, or NULL. Not during a collection. */
Cell *heap_small_cell_at(const Vm *vm, const void *address);

/* For qsort, on an array of pointers. */
int compare_addresses(const void *a, const void *b);

/* Safe from a signal handler. */
bool heap_is_collecting(const Vm *vm);

typedef struct HeapUsage {
    size_t used, reserved, external, limit;
    uint32_t minor_collections, full_collections;
    bool is_collecting;
} HeapUsage;

HeapUsage heap_usage(const Vm *vm);

/* Keeps a cell alive up to this point, for code that uses C memory which the cell owns. */
#define KEEP_ALIVE(cell) __asm__ volatile("" : : "g"(cell))
