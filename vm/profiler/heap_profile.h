/* heap_profile.h: what the heap holds: totals, queries, snapshots and the allocation timeline. */
#pragma once
#include "vm/base/vec.h"
#include "vm/inspect/values.h"

typedef struct HeapTotals {
    size_t used, reserved, external;
} HeapTotals;

HeapTotals heap_profile_totals(Vm *vm);
void heap_profile_collect(Vm *vm);

/* An array of the live objects that inherit from `prototype`. May fail. */
Value heap_profile_query(Vm *vm, Value prototype);

/* Gives each cell an id that it keeps for life, from the first snapshot or span that sees it. */
typedef struct Census Census;

Census *census_new(Vm *vm);
void census_free(Vm *vm, Census *census);

/* The hole if there is none, or it is one of the engine's own, which must never reach a script. */
Value census_find_object(const Vm *vm, const Census *census, uint32_t id);

/* 0 for a value that the census has not seen. */
uint32_t census_id_of(Census *census, Value value);

/* The timeline cuts time into spans, each of which owns the ids that were given out at its end. */
typedef struct TimelineSpan {
    double end_time; /* as monotonic_ms */
    uint32_t last_id;
    uint32_t count; /* with `size`: what is still alive */
    uint64_t size;
} TimelineSpan;

/* A zeroed one is empty. */
typedef struct Timeline {
    VEC(TimelineSpan) spans;
    double due;      /* when the next span should end */
    bool has_stacks; /* the VM's allocation profile is the timeline's, and has every cell */
} Timeline;

/* Ends a span, and visits each whose count has changed. */
typedef void SpanVisitor(void *data, uint32_t index, const TimelineSpan *span);
void timeline_advance(Vm *vm, Timeline *timeline, Census *census, SpanVisitor *visit, void *data);

/* Neither function may run script or allocate cells. */
typedef struct SnapshotSink {
    /* ASCII. */
    void (*write)(void *data, const char *text, size_t size);
    /* Ends with `done` equal to `total`, before any text. May be NULL. */
    void (*progress)(void *data, uint32_t done, uint32_t total);
    void *data;
} SnapshotSink;

/* Updates the census, and streams the text of a .heapsnapshot file. `timeline` may be NULL. */
void heap_snapshot_write(Vm *vm, Census *census, const Timeline *timeline, SnapshotSink sink);
