/* Runs the optimizer, and keeps track of which of its code is in use. */
#include "vm/optimizer/optimizer.h"

#include "vm/core/interpreter/interpreter.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/tiers.h"
#include "vm/jit/machine.h"
#include "vm/optimizer/analysis.h"
#include "vm/optimizer/ir.h"
#include "vm/optimizer/tables.h"

enum { OPTIMIZATIONS_MAX = 16, BREAKPOINT_RETIREMENTS_MAX = 4, LOG_MAX = 32, LOOP_ENTRIES_MAX = 8 };

static Code *loop_entry(const FeedbackVector *feedback, uint32_t offset)
{
    for (uint32_t i = 0; feedback->loop_entries && i < LOOP_ENTRIES_MAX; i++) {
        Code *code = AS(Code, feedback->loop_entries->values[i]);
        if (code && code->tables->entry_offset == offset)
            return code;
    }
    return NULL;
}

bool optimizer_has_loop_entry(const FeedbackVector *feedback, uint32_t offset)
{
    return loop_entry(feedback, offset);
}

/* The latest comes first, and the oldest makes way. */
static void add_loop_entry(Vm *vm, FeedbackVector *feedback, Code *code)
{
    if (!feedback->loop_entries)
        HEAP_SET(vm, feedback, loop_entries, value_array_new(vm, LOOP_ENTRIES_MAX));
    value_array_copy(vm, feedback->loop_entries, 1, feedback->loop_entries->values,
                     LOOP_ENTRIES_MAX - 1);
    value_array_set(vm, feedback->loop_entries, 0, VALUE(code));
}

static void install(Vm *vm, const Graph *graph, Code *code)
{
    FeedbackVector *feedback = graph->info->feedback;
    VEC_FOR_EACH (assumption, &graph->assumptions)
        validity_add_dependent(vm, *assumption, code);
    VEC_FOR_EACH (info, &graph->functions)
        (*info)->feedback->is_in_optimized_code = true;
    if (graph->entry_offset != AT_FUNCTION_START) {
        add_loop_entry(vm, feedback, code);
        return;
    }
    HEAP_SET(vm, feedback, optimized, code);
    graph->info->entry = code->start;
}

/* A function that is being stepped through has every location armed. */
bool optimizer_is_held_by_debugger(const FeedbackVector *feedback)
{
    return feedback->armed_count &&
           (feedback->breakpoint_retirements >= BREAKPOINT_RETIREMENTS_MAX ||
            (feedback->armed_count > 2 &&
             feedback->armed_count * 2 > feedback->info->bytecode->location_count));
}

bool optimizer_compile(Vm *vm, FeedbackVector *feedback, uint32_t offset)
{
    if (offset == AT_FUNCTION_START ? feedback->optimized : loop_entry(feedback, offset))
        return true;
    if (optimizer_is_held_by_debugger(feedback) || native_stack_exhausted(vm))
        return false;
    /* Optimized code leaves at each suspension, so it pays only in a loop that has none. */
    if ((feedback->info->cell.flags & (FUNCTION_GENERATOR | FUNCTION_ASYNC)) &&
        (offset == AT_FUNCTION_START || loop_may_suspend(feedback->info->bytecode, offset)))
        return feedback->loop_entries;
    Arena arena = { 0 };
    Graph graph = { .vm = vm,
                    .arena = &arena,
                    .info = feedback->info,
                    .entry_offset = offset,
                    .is_specialized = feedback->info->closure_count < 2 };
    Code *code = NULL;
    heap_defer_collection(vm);
    if (graph_build(&graph, vm->top_frame->callee)) {
        graph_find_dominators(&graph);
        graph_remove_allocations(&graph);
        graph_schedule(&graph);
        code = graph_generate(&graph);
    }
    if (code)
        install(vm, &graph, code);
    feedback->cannot_optimize = !code && !graph.lacked_stack && !graph.lacked_room;
    heap_allow_collection(vm);
    arena_free(&arena);
    return code;
}

bool jit_continue_in_optimized(Vm *vm, Frame *frame)
{
    const FeedbackVector *feedback = frame->feedback;
    const Code *code =
        loop_entry(feedback, (uint32_t)(frame->pc - feedback->info->bytecode->instructions));
    if (!code || atomic_load(&vm->interrupts) ||
        !stack_has_room(vm, frame, code->tables->frame_words))
        return false;
    jit_continue_at(vm, frame, code->start);
    return true;
}

static void add_to_log(Vm *vm, FeedbackVector *feedback, Deoptimization record)
{
    const Deoptimization *old;
    uint32_t count = machine_deoptimizations(feedback->info, &old);
    if (count == LOG_MAX)
        return;
    heap_defer_collection(vm);
    Bytes *log = bytes_new(vm, NULL, (count + 1) * sizeof record);
    if (count)
        memcpy(log->data, old, count * sizeof record);
    memcpy(log->data + count * sizeof record, &record, sizeof record);
    HEAP_SET(vm, feedback, deoptimizations, log);
    heap_allow_collection(vm);
}

void optimizer_retire(Vm *vm, Code *code, DeoptReason reason, const FunctionInfo *where,
                      uint32_t offset)
{
    static const char *const reasons[] = {
#define X(NAME, text) text,
        DEOPT_REASONS(X)
#undef X
    };
    FeedbackVector *feedback = code->info->feedback;
    if (code->is_discarded)
        return;
    code->is_discarded = true;
    if (feedback->optimized == code) {
        HEAP_SET(vm, feedback, optimized, NULL);
        code->info->entry = feedback->baseline->start;
    }
    for (uint32_t i = 0; feedback->loop_entries && i < LOOP_ENTRIES_MAX; i++) {
        if (feedback->loop_entries->values[i] == VALUE(code))
            value_array_set(vm, feedback->loop_entries, i, VALUE_HOLE);
    }
    /* A function and its loops are compiled apart, and one cause may retire them all. */
    if (reason != DEOPT_DEBUGGER && reason != DEOPT_BREAKPOINT && reason != DEOPT_EVICTED &&
        code->tables->generation == feedback->optimization_count)
        feedback->cannot_optimize |= ++feedback->optimization_count >= OPTIMIZATIONS_MAX;
    jit_refill_budget(vm, feedback);
    add_to_log(vm, feedback,
               (Deoptimization){ reasons[reason], where->script ? where->script->id : 0,
                                 function_position_at(where, offset) });
}

static void invalidate(Vm *vm, Code *code, DeoptReason reason)
{
    optimizer_retire(vm, code, reason, code->info, 0);
    code->is_invalid = true;
}

/* One walk of the stack serves however much code has just become invalid. */
static void mark_invalid_frames(Vm *vm)
{
    for (FrameIterator it = frames_begin_all(vm); it.frame; frames_next(&it)) {
        if (it.code && it.code->is_invalid)
            jit_mark_frame(&it);
    }
}

/* Collection would change the list, and could see a frame that is invalid but not yet marked. */
void jit_discard_code(Vm *vm, Code *const *codes, uint32_t count)
{
    heap_defer_collection(vm);
    for (uint32_t i = 0; i < count; i++)
        invalidate(vm, codes[i], DEOPT_ASSUMPTION);
    mark_invalid_frames(vm);
    heap_allow_collection(vm);
}

static bool contains(const Code *code, const FunctionInfo *info)
{
    VEC_FOR_EACH (function, &code->tables->functions) {
        if (*function == info)
            return true;
    }
    return false;
}

bool optimizer_has_code_for(const Vm *vm, const FunctionInfo *info)
{
    VEC_FOR_EACH (code, &vm->jit->map) {
        if (code_kind(*code) == CODE_OPTIMIZED && !(*code)->is_discarded && contains(*code, info))
            return true;
    }
    return false;
}

/* With no `info`, all of it. Retired code counts, since frames may still be in it. */
static void discard_matching(Vm *vm, const FunctionInfo *info, DeoptReason reason)
{
    if (!vm->jit)
        return;
    heap_defer_collection(vm);
    VEC_FOR_EACH (each, &vm->jit->map) {
        Code *code = *each;
        if (code_kind(code) != CODE_OPTIMIZED)
            continue;
        if (reason == DEOPT_ASSUMPTION ? code->info == info && code->tables->is_specialized
                                       : !info || contains(code, info))
            invalidate(vm, code, reason);
    }
    mark_invalid_frames(vm);
    heap_allow_collection(vm);
}

void optimizer_evict_all(Vm *vm)
{
    discard_matching(vm, NULL, DEOPT_EVICTED);
}

void optimizer_discard_containing(Vm *vm, FunctionInfo *info)
{
    if (info->feedback->is_in_optimized_code)
        discard_matching(vm, info, DEOPT_DEBUGGER);
    info->feedback->is_in_optimized_code = false;
}

void jit_discard_specialized_code(Vm *vm, FunctionInfo *info)
{
    if (info->feedback->is_in_optimized_code)
        discard_matching(vm, info, DEOPT_ASSUMPTION);
}

void vm_discard_optimized_code(Vm *vm)
{
    discard_matching(vm, NULL, DEOPT_DEBUGGER);
}
