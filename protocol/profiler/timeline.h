/* timeline.h: the allocation timeline. Time is cut into spans, each of which owns the ids that the
 * census gave out at its end, and a client is told how much of each span is still alive. */
#pragma once
#include "vm/base/buffer.h"
#include "vm/profiler/census.h"

typedef struct TimelineSpan {
    double end_time; /* as monotonic_ms */
    uint32_t last_id;
    uint32_t count;
    uint64_t size;
} TimelineSpan;

/* A zeroed one is empty. */
typedef struct Timeline {
    VEC(TimelineSpan) spans;
    double due;      /* when the next span should end */
    bool has_stacks; /* the VM's allocation profile is the timeline's, and has every cell */
} Timeline;

/* Ends a span, and appends the index, count and size of each that has changed to an open array. */
void timeline_advance(Vm *vm, Timeline *timeline, Census *census, Buffer *changes);
