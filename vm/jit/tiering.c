/* Decides when a function moves up a tier, and moves frames into generated code. */
#include "vm/core/tiers.h"
#include "vm/jit/baseline.h"
#include "vm/jit/break_sites.h"
#include "vm/optimizer/optimizer.h"

enum {
    BASELINE_BUDGET = 16 * BUDGET_CALL,
    OPTIMIZER_BUDGET = 600 * BUDGET_CALL,
    OPTIMIZER_BUDGET_PER_BRANCH = 1600,
    EAGER_OPTIMIZER_BUDGET = 3 * BUDGET_CALL,
    /* After a failure to get baseline code: enough that trying again costs little in all. */
    RETRY_BUDGET = 20000,
    RETRY_BUDGET_PER_WORD = 64,
};

const void *jit_default_entry(const Vm *vm, unsigned function_flags)
{
    if (!vm->jit)
        return NULL;
    if (function_flags & FUNCTION_CALL_METHOD)
        return vm->jit->stubs[STUB_ENTER_CALL_METHOD];
    bool is_direct = function_flags & FUNCTION_NATIVE && !vm->watches_memory;
    return vm->jit->stubs[is_direct ? STUB_ENTER_NATIVE : STUB_ENTER_INTERPRETER];
}

static void set_default_entry(Vm *vm, Cell *info)
{
    ((FunctionInfo *)info)->entry = jit_default_entry(vm, info->flags);
}

bool jit_start(Vm *vm)
{
    if (vm->jit || vm->options.tier == TIER_INTERPRETER)
        return vm->jit;
    heap_defer_collection(vm);
    if (code_region_open(vm) && !stubs_generate(vm))
        code_region_close(vm);
    heap_allow_collection(vm);
    if (vm->jit)
        heap_for_each_of_kind(vm, KIND_FUNCTION_INFO, sizeof(FunctionInfo), set_default_entry);
    else
        vm->options.tier = TIER_INTERPRETER;
    return vm->jit;
}

void jit_destroy(Vm *vm)
{
    if (vm->jit)
        code_region_close(vm);
}

int32_t jit_initial_budget(const Vm *vm)
{
    if (vm->options.tier == TIER_INTERPRETER)
        return INT32_MAX;
    return vm->options.jit_eager ? 0 : BASELINE_BUDGET;
}

static uint32_t count_branches(const Bytecode *bytecode)
{
    uint32_t count = 0;
    for (const Instruction *pc = bytecode->instructions, *end = pc + bytecode->length; pc < end;
         pc += instruction_length(pc))
        count += instruction_opcode(pc) >= OP_BranchTruthy && instruction_opcode(pc) <= OP_Switch;
    return count;
}

/* Branches make a function wait: a call runs only part of it, and its feedback settles later. */
void jit_refill_budget(const Vm *vm, FeedbackVector *feedback)
{
    int64_t budget =
        OPTIMIZER_BUDGET + (int64_t)feedback->branch_count * OPTIMIZER_BUDGET_PER_BRANCH;
    if (vm->options.jit_eager)
        budget = EAGER_OPTIMIZER_BUDGET;
    /* Each two failed attempts double the wait for the next. */
    budget <<= MIN(feedback->optimization_count / 2, 8);
    if (!feedback->baseline)
        budget = RETRY_BUDGET + (int64_t)feedback->info->bytecode->length * RETRY_BUDGET_PER_WORD;
    bool is_final = feedback->baseline
                        ? vm->options.tier < TIER_OPTIMIZED || feedback->cannot_optimize
                        : vm->options.tier == TIER_INTERPRETER;
    feedback->budget = is_final ? INT32_MAX : (int32_t)MIN(budget, INT32_MAX);
}

static void set_on_stack(Vm *vm, bool is_on_stack)
{
    for (FrameIterator it = frames_begin(vm); it.frame; frames_next(&it)) {
        if (it.code)
            it.code->is_on_stack = is_on_stack;
    }
}

/* Sends back to the interpreter each function that is neither running nor under a breakpoint.
 * Those that are hot earn their code again. */
static void evict_idle_code(Vm *vm)
{
    optimizer_evict_all(vm);
    set_on_stack(vm, true);
    VEC_FOR_EACH (each, &vm->jit->map) {
        const Code *code = *each;
        FeedbackVector *feedback = code->info ? code->info->feedback : NULL;
        if (!feedback || feedback->baseline != code || code->is_on_stack || feedback->armed_count)
            continue;
        HEAP_SET(vm, feedback, baseline, NULL);
        feedback->budget = jit_initial_budget(vm);
        set_default_entry(vm, &code->info->cell);
    }
    set_on_stack(vm, false);
}

static bool room_is_wanted(const Vm *vm)
{
    return vm->jit && vm->jit->used >= vm->jit->collect_at && !heap_collection_is_deferred(vm);
}

void jit_make_room(Vm *vm)
{
    if (!room_is_wanted(vm))
        return;
    heap_collect(vm, COLLECT_FULL);
    if (vm->jit->used <= vm->jit->pages.size / 4 * 3)
        return;
    evict_idle_code(vm);
    heap_collect(vm, COLLECT_FULL);
}

/* A refusal may itself show that it is time to make room. */
static Code *compile_baseline(Vm *vm, FeedbackVector *feedback)
{
    Code *code;
    do {
        jit_make_room(vm);
        code = baseline_compile(vm, feedback);
    } while (!code && room_is_wanted(vm));
    return code;
}

/* A failure stands until the function has spent a long budget, since a debugger asks again for
 * each location that it arms. */
void jit_ensure_baseline(Vm *vm, FeedbackVector *feedback)
{
    if (feedback->baseline || feedback->cannot_compile)
        return;
    Code *code = jit_start(vm) ? compile_baseline(vm, feedback) : NULL;
    HEAP_SET(vm, feedback, baseline, code);
    feedback->cannot_compile = !code;
    feedback->branch_count = (uint16_t)MIN(count_branches(feedback->info->bytecode), UINT16_MAX);
    jit_refill_budget(vm, feedback);
    if (!code)
        return;
    feedback->info->entry = code->start;
    const Bytecode *bytecode = feedback->info->bytecode;
    for (uint32_t i = 0; feedback->armed_count && i < bytecode->location_count; i++) {
        if (bytecode->instructions[bytecode->locations[i].offset] & INSTRUCTION_ARMED)
            site_patch(vm, code, i, true);
    }
}

void jit_tier_up(Vm *vm, FeedbackVector *feedback, uint32_t offset)
{
    jit_make_room(vm);
    if (!feedback->baseline) {
        feedback->cannot_compile = false;
        jit_ensure_baseline(vm, feedback);
        return;
    }
    bool had_code = offset != AT_FUNCTION_START && optimizer_has_loop_entry(feedback, offset);
    bool has_code = vm->options.tier == TIER_OPTIMIZED && !feedback->cannot_optimize &&
                    !vm->checks_side_effects && optimizer_compile(vm, feedback, offset);
    jit_refill_budget(vm, feedback);
    /* The function's next call, or its next loop, need not earn its code all over again. One that
     * has come back to the same loop is compiled at its next call. */
    if (has_code)
        feedback->budget = had_code ? 0 : MIN(feedback->budget, BASELINE_BUDGET);
}

void jit_update_break(Vm *vm, FunctionInfo *info, uint32_t location, bool armed)
{
    if (info->feedback->baseline)
        site_patch(vm, info->feedback->baseline, location, armed);
    info->feedback->breakpoint_retirements = 0;
    optimizer_discard_containing(vm, info);
}

Tier jit_tier_of(const Vm *vm, const FunctionInfo *info)
{
    if (!info->feedback || !vm->jit)
        return TIER_INTERPRETER;
    if (optimizer_has_code_for(vm, info))
        return TIER_OPTIMIZED;
    return info->feedback->baseline ? TIER_BASELINE : TIER_INTERPRETER;
}

/* A baseline frame's calls all end as the interpreter's do: with the instruction's result. */
void jit_withdraw_code(Vm *vm, FunctionInfo *info)
{
    if (!vm->jit)
        return;
    optimizer_discard_containing(vm, info);
    bool is_under_break_stub = false;
    for (FrameIterator it = frames_begin(vm); it.frame; frames_next(&it)) {
        if (it.info == info && it.type == FRAME_JAVA_SCRIPT && !is_under_break_stub) {
            it.frame->type = FRAME_INTERPRETED;
            it.frame->pc = info->bytecode->instructions + it.offset;
            *it.pc_slot = vm->jit->resume_interpreter;
        }
        is_under_break_stub =
            it.type == FRAME_INTERNAL && VALUE(it.frame->callee) == VALUE_UNDEFINED;
    }
    HEAP_SET(vm, info->feedback, baseline, NULL);
    info->entry = jit_default_entry(vm, info->cell.flags);
}

void jit_continue_at(Vm *vm, Frame *frame, const void *address)
{
    vm->jit->target = address;
    vm->continuation = frame->return_address ? address : vm->jit->stubs[STUB_ADOPT_FRAME];
}

void jit_continue_in_baseline(Vm *vm, Frame *frame)
{
    uint32_t offset = (uint32_t)(frame->pc - frame->feedback->info->bytecode->instructions);
    frame->type = FRAME_JAVA_SCRIPT;
    jit_continue_at(vm, frame, baseline_address_of(frame->feedback->baseline, offset));
}

void jit_continue_with_call(Vm *vm)
{
    vm->continuation = vm->jit->stubs[STUB_CALL_PREPARED];
}

bool jit_continue_with_return(Vm *vm, Frame *frame)
{
    if (frame->return_address == vm->jit->resume_interpreter)
        return false;
    vm->top_frame = frame;
    vm->continuation = vm->jit->stubs[STUB_RETURN];
    return true;
}

Value jit_run(Vm *vm, Value value)
{
    return ((Value(*)(Vm *, Value))vm->jit->stubs[STUB_RUN])(vm, value);
}

/* A return address may be the first byte of the next instruction, so the byte before it counts. */
void jit_describe_frame(FrameIterator *it)
{
    CodeCacheEntry *entry = code_cache_lookup(it->vm, (const uint8_t *)it->pc - 1);
    Code *code = it->code = entry->code;
    if (!entry->is_described) {
        uint32_t pc = (uint32_t)((const uint8_t *)it->pc - code->start);
        if (code_kind(code) == CODE_BASELINE)
            entry->offset = baseline_offset_at(code, pc - 1);
        else
            entry->safepoint = optimized_safepoint_at(code, pc);
        entry->is_described = true;
    }
    it->info = code->info;
    it->offset = entry->offset;
    it->safepoint = entry->safepoint;
    if (it->safepoint)
        optimized_describe_innermost(it);
}
