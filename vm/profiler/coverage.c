#include "vm/profiler/coverage.h"

#include "vm/compiler/instrumentation.h"
#include "vm/core/interpreter/interpreter.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/runtime/feedback.h"

/* In the flags of Bytes that hold a CoverageRange. */
enum { BYTES_ARE_COUNTER = 1 };

static CoverageRange *counter_in(Value constant)
{
    return value_is_kind(constant, KIND_BYTES) && AS(Cell, constant)->flags & BYTES_ARE_COUNTER
               ? (CoverageRange *)AS(Bytes, constant)->data
               : NULL;
}

Value op_count(Vm *vm, Value counter)
{
    counter_in(counter)->count++;
    return VALUE_UNDEFINED;
}

static void add_script(Coverage *coverage, Script *script)
{
    uint32_t low = 0, high = coverage->scripts.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (coverage->scripts.items[middle] == script)
            return;
        if (coverage->scripts.items[middle]->id < script->id)
            low = middle + 1;
        else
            high = middle;
    }
    VEC_PUSH(&coverage->scripts, script);
    Script **place = &coverage->scripts.items[low];
    memmove(place + 1, place, (coverage->scripts.count - 1 - low) * sizeof(Script *));
    *place = script;
}

bool coverage_counts_blocks(const Vm *vm)
{
    return vm->coverage->has_blocks;
}

Value coverage_new_counter(Vm *vm, Script *script, uint32_t start, uint32_t end)
{
    add_script(vm->coverage, script);
    Bytes *counter = bytes_new(vm, &(CoverageRange){ start, end, 0 }, sizeof(CoverageRange));
    counter->cell.flags = BYTES_ARE_COUNTER;
    return VALUE(counter);
}

static void trace(Tracer *tracer, void *data)
{
    const Coverage *coverage = data;
    tracer_visit_range(tracer, coverage->scripts.items, coverage->scripts.count);
    VEC_FOR_EACH (earlier, &coverage->earlier)
        tracer_visit(tracer, VALUE(earlier->info));
}

static bool lacks_counters(const FunctionInfo *info)
{
    if (!info->bytecode || !info->constants || !info->script ||
        info->script->kind == SCRIPT_BUILTIN)
        return false;
    for (uint32_t i = 0; i < info->constants->cell.size; i++) {
        if (counter_in(info->constants->values[i]))
            return false;
    }
    return true;
}

static void adopt_cell(Cell *cell, void *data)
{
    Coverage *coverage = data;
    CoverageRange *counter = counter_in(VALUE(cell));
    if (counter)
        counter->count = 0;
    else if (cell->kind == KIND_SCRIPT && ((Script *)cell)->kind != SCRIPT_BUILTIN)
        add_script(coverage, (Script *)cell);
    else if (cell->kind == KIND_FUNCTION_INFO && lacks_counters((FunctionInfo *)cell))
        VEC_PUSH(&coverage->earlier, (EarlierFunction){ .info = (FunctionInfo *)cell });
}

static void hold_earlier_functions(Vm *vm, Coverage *coverage)
{
    vm_discard_optimized_code(vm);
    for (uint32_t i = 0; i < coverage->earlier.count; i++) {
        FunctionInfo *info = coverage->earlier.items[i].info;
        if (!info->feedback && !function_prepare(vm, info))
            UNREACHABLE(); /* only compiling can fail */
        FeedbackVector *feedback = info->feedback;
        coverage->earlier.items[i] =
            (EarlierFunction){ info, feedback->call_count, feedback->cannot_optimize,
                               feedback->cannot_inline };
        feedback->cannot_optimize = feedback->cannot_inline = true;
        *index_map_at(&coverage->earlier_places, info, 0) = i + 1;
    }
}

static void count_calls_under_way(Vm *vm, Coverage *coverage)
{
    for (FrameIterator it = frames_begin_all(vm); it.frame; frames_next(&it)) {
        uint32_t place = it.info ? *index_map_at(&coverage->earlier_places, it.info, 0) : 0;
        if (place)
            coverage->earlier.items[place - 1].call_count--;
    }
}

const Coverage *coverage_of(const Vm *vm)
{
    return vm->coverage;
}

void coverage_start(Vm *vm, bool has_blocks, bool has_counts)
{
    if (vm->coverage)
        coverage_stop(vm);
    Coverage *coverage = vm->coverage = MEM_NEW(Coverage);
    coverage->has_blocks = has_blocks;
    coverage->has_counts = has_counts;
    heap_add_roots(vm, (RootSet){ .trace = trace, .data = coverage });
    heap_for_each_cell(vm, adopt_cell, coverage);
    hold_earlier_functions(vm, coverage);
    count_calls_under_way(vm, coverage);
}

void coverage_stop(Vm *vm)
{
    Coverage *coverage = vm->coverage;
    VEC_FOR_EACH (earlier, &coverage->earlier) {
        FeedbackVector *feedback = earlier->info->feedback;
        feedback->cannot_optimize = earlier->cannot_optimize;
        feedback->cannot_inline = earlier->cannot_inline;
        if (feedback->baseline)
            feedback->budget = 0;
    }
    heap_remove_roots(vm, coverage);
    VEC_FREE(&coverage->scripts);
    VEC_FREE(&coverage->earlier);
    index_map_free(&coverage->earlier_places);
    free(coverage);
    vm->coverage = NULL;
}

/* Outer ranges first, and an open one after the others that start with it. */
static int compare_ranges(const void *a, const void *b)
{
    const CoverageRange *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    if (left->end != right->end)
        return left->end > right->end ? -1 : 1;
    return (left->count > right->count) - (left->count < right->count);
}

typedef VEC(uint32_t) Nesting;

/* Leaves on top the range that holds `position`. */
static CoverageRange *enclosing(Nesting *nesting, CoverageRange *ranges, uint32_t position)
{
    while (nesting->count > 1 && ranges[VEC_LAST(nesting)].end <= position)
        nesting->count--;
    return &ranges[VEC_LAST(nesting)];
}

/* An open range never takes in the function's closing brace. */
static void close_open_ranges(FunctionCoverage *function)
{
    CoverageRange *ranges = function->ranges.items;
    Nesting nesting = { 0 };
    VEC_PUSH(&nesting, 0);
    for (uint32_t i = 1, count = function->ranges.count; i < count; i++) {
        CoverageRange *range = &ranges[i], *parent = enclosing(&nesting, ranges, range->start);
        if (range->end == COVERAGE_OPEN_END) {
            bool is_hidden =
                i > 1 && range[-1].start == range->start && range[-1].end > range->start;
            bool has_sibling = i + 1 < count && range[1].start < parent->end;
            range->end = is_hidden     ? range->start
                         : has_sibling ? range[1].start
                                       : parent->end - (parent == ranges);
        }
        VEC_PUSH(&nesting, i);
    }
    VEC_FREE(&nesting);
}

/* Drops the ranges that say nothing, and joins neighbours that say the same and hold no other. */
static void simplify(FunctionCoverage *function)
{
    CoverageRange *ranges = function->ranges.items;
    Nesting nesting = { 0 };
    VEC_PUSH(&nesting, 0);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < function->ranges.count; i++) {
        CoverageRange range = ranges[i];
        if (range.start >= range.end)
            continue;
        const CoverageRange *parent = enclosing(&nesting, ranges, range.start);
        CoverageRange *before = &ranges[kept - 1];
        if (range.count == parent->count)
            continue;
        if (before != parent && before->end == range.start && before->count == range.count) {
            before->end = range.end;
            VEC_PUSH(&nesting, kept - 1);
        } else {
            VEC_PUSH(&nesting, kept);
            ranges[kept++] = range;
        }
    }
    function->ranges.count = kept;
    VEC_FREE(&nesting);
}

typedef struct Pending {
    FunctionInfo *info;
    bool is_in_running_code;
} Pending;

typedef VEC(Pending) PendingVec;

static int compare_later_first(const void *a, const void *b)
{
    return (int)(((const Pending *)b)->info->body_start - ((const Pending *)a)->info->body_start);
}

/* Says whether anything has run. */
static bool take_counters(const Coverage *coverage, FunctionCoverage *function)
{
    const ValueArray *constants = function->info->constants;
    bool has_run = false;
    function->ranges.count = 0;
    for (uint32_t i = 0; constants && i < constants->cell.size; i++) {
        CoverageRange *counter = counter_in(constants->values[i]);
        if (!counter)
            continue;
        has_run |= counter->count > 0;
        if (!coverage->has_counts)
            counter->count = counter->count > 0;
        if (coverage->has_blocks || !function->ranges.count)
            VEC_PUSH(&function->ranges, *counter);
        counter->count = 0;
    }
    return has_run;
}

/* Of a function that has no counters. */
static CoverageRange take_calls(Coverage *coverage, FunctionInfo *info)
{
    uint32_t place = *index_map_at(&coverage->earlier_places, info, 0), calls = 0;
    if (place) {
        EarlierFunction *earlier = &coverage->earlier.items[place - 1];
        calls = info->feedback->call_count - earlier->call_count;
        earlier->call_count += calls;
    }
    return (CoverageRange){ info->body_start, info->body_end,
                            coverage->has_counts ? calls : calls > 0 };
}

static void push_inner_functions(PendingVec *pending, const FunctionInfo *info, bool has_run)
{
    uint32_t first = pending->count;
    for (uint32_t i = 0; info->constants && i < info->constants->cell.size; i++) {
        Value constant = info->constants->values[i];
        if (value_is_kind(constant, KIND_FUNCTION_INFO))
            VEC_PUSH(pending, (Pending){ AS(FunctionInfo, constant), has_run });
    }
    qsort(pending->items + first, pending->count - first, sizeof(Pending), compare_later_first);
}

void coverage_take(Vm *vm, Script *script, CoverageVisitor *visit, void *data)
{
    FunctionCoverage function = { 0 };
    PendingVec pending = { 0 };
    if (script->top_level)
        VEC_PUSH(&pending, (Pending){ script->top_level, false });
    while (pending.count) {
        Pending next = VEC_POP(&pending);
        FunctionInfo *info = function.info = next.info;
        bool has_run = take_counters(vm->coverage, &function);
        function.has_blocks = has_run && vm->coverage->has_blocks;
        if (!function.ranges.count) {
            VEC_PUSH(&function.ranges, take_calls(vm->coverage, info));
            has_run = function.ranges.items[0].count;
        }
        push_inner_functions(&pending, info, has_run);
        if (!(has_run || next.is_in_running_code) || info->body_start >= info->body_end)
            continue;
        qsort(function.ranges.items + 1, function.ranges.count - 1, sizeof(CoverageRange),
              compare_ranges);
        close_open_ranges(&function);
        simplify(&function);
        visit(&function, data);
    }
    VEC_FREE(&function.ranges);
    VEC_FREE(&pending);
}
