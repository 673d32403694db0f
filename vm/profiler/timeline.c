/* The allocation timeline: see heap_profile.h. */
#include "vm/platform/clock.h"
#include "vm/profiler/census.h"

/* A span costs a full collection, so a large heap gets longer ones. */
enum { SPAN_MS_MIN = 50, RUNNING_TIME_PER_COUNTING_TIME = 4 };

static uint32_t span_of(const Timeline *timeline, uint32_t id)
{
    uint32_t low = 0, high = timeline->spans.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (timeline->spans.items[middle].last_id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void timeline_advance(Vm *vm, Timeline *timeline, Census *census, SpanVisitor *visit, void *data)
{
    double start = monotonic_ms();
    census_update(vm, census);
    VEC_PUSH(&timeline->spans,
             (TimelineSpan){ .end_time = start, .last_id = census->next_id - CENSUS_ID_STEP });
    TimelineSpan *alive = mem_zeroed(timeline->spans.count * sizeof *alive);
    for (uint32_t i = 0; i < census->cells.count; i++) {
        TimelineSpan *span = &alive[span_of(timeline, census->ids[i])];
        span->count++;
        span->size += heap_cell_size(census->cells.items[i]);
    }
    for (uint32_t i = 0; i < timeline->spans.count; i++) {
        TimelineSpan *span = &timeline->spans.items[i];
        if (span->count == alive[i].count)
            continue;
        span->count = alive[i].count;
        span->size = alive[i].size;
        visit(data, i, span);
    }
    free(alive);
    double end = monotonic_ms();
    timeline->due = end + MAX(SPAN_MS_MIN, RUNNING_TIME_PER_COUNTING_TIME * (end - start));
}
