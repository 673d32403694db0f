#include "vm/profiler/cpu_profile.h"

#include "vm/base/clock.h"
#include "vm/profiler/ticker.h"
#include "vm/runtime/debug_hooks.h"
#if VITRO_JIT
#include "vm/optimizer/tables.h"
#endif

typedef struct Sampler {
    Vm *vm;
    Ticker *ticker;
    VEC(CpuProfile *) profiles;
    ProfileStack stack;
} Sampler;

static bool push_interpreted(ProfileStack *stack, FunctionInfo *info, const void *pc)
{
    const Bytecode *bytecode = info->bytecode;
    if (!bytecode)
        return false;
    uintptr_t offset = ((uintptr_t)pc - (uintptr_t)bytecode->instructions) / sizeof(Instruction);
    if (offset < bytecode->length)
        profile_stack_push_script(stack, info, (uint32_t)offset);
    return offset < bytecode->length;
}

#if VITRO_JIT
static bool push_optimized(ProfileStack *stack, const OptimizedTables *tables, uint32_t pc)
{
    uint32_t low = 0, high = tables->origin_runs.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (tables->origin_runs.items[middle].pc <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t innermost = low ? tables->origin_runs.items[low - 1].origin : 0;
    for (uint32_t index = innermost; index;) {
        const Origin *origin = &tables->origins.items[index - 1];
        profile_stack_push_script(stack, origin->info, origin->offset);
        index = origin->caller;
    }
    return innermost;
}
#endif

static bool push_generated(Vm *vm, ProfileStack *stack, FunctionInfo *info, const uint8_t *pc)
{
#if VITRO_JIT
    const Code *code = vm->jit ? code_cache_lookup(vm, pc)->code : NULL;
    if (code && code->info == info) {
        uint32_t offset = (uint32_t)(pc - code->start);
        if (code_kind(code) == CODE_OPTIMIZED)
            return push_optimized(stack, code->tables, offset);
        profile_stack_push_script(stack, info, baseline_offset_at(code, offset));
        return true;
    }
#endif
    return false;
}

/* A function whose pc tells nothing, as in a stub, is taken to be at its start. */
static void push_frame(Vm *vm, ProfileStack *stack, const TickFrame *frame)
{
    Function *callee = (Function *)heap_small_cell_at(vm, frame->callee);
    if (!callee || !value_is_callable(VALUE(callee)))
        return;
    FunctionInfo *info = callee->info;
    if (callee->object.cell.kind == KIND_NATIVE_FUNCTION)
        profile_stack_push(stack, (ProfileFrame){ .native = callee });
    else if (callee->object.cell.kind == KIND_FUNCTION &&
             !(frame->type == FRAME_INTERPRETED ? push_interpreted(stack, info, frame->pc)
                                                : push_generated(vm, stack, info, frame->pc)))
        profile_stack_push(stack, (ProfileFrame){ .info = info, .position = info->position });
}

static void record(const Tick *tick, void *data)
{
    Sampler *sampler = data;
    ProfileStack *stack = &sampler->stack;
    stack->depth = 0;
    for (uint32_t i = 0; i < tick->depth; i++)
        push_frame(sampler->vm, stack, &tick->frames[i]);
    if (!stack->depth) {
        const char *label = tick->is_idle ? "(idle)" : "(program)";
        profile_stack_push(
            stack, (ProfileFrame){ .label = tick->is_collecting ? "(garbage collector)" : label });
    }
    VEC_FOR_EACH (each, &sampler->profiles) {
        CpuProfile *profile = *each;
        if (tick->time >= profile->start_time)
            VEC_PUSH(&profile->samples,
                     (CpuSample){ tick->time, call_tree_add(&profile->tree, stack),
                                  stack->frames[0].position });
    }
}

static void read_ticks(Vm *vm)
{
    ticker_drain(vm->sampler->ticker, record, vm->sampler);
}

/* Only code that is optimized under a sampler says which inlined function each address is in. */
static bool start_sampler(Vm *vm, uint32_t interval_us)
{
    Ticker *ticker = ticker_start(vm, MAX(interval_us, SAMPLING_INTERVAL_MIN));
    if (!ticker)
        return false;
    vm->sampler = MEM_NEW(Sampler);
    vm->sampler->vm = vm;
    vm->sampler->ticker = ticker;
    vm->profiler_handler = read_ticks;
    vm_discard_optimized_code(vm);
    return true;
}

CpuProfile *cpu_profile_start(Vm *vm, uint32_t interval_us)
{
    if (!vm->sampler && !start_sampler(vm, interval_us))
        return NULL;
    CpuProfile *profile = MEM_NEW(CpuProfile);
    call_tree_init(vm, &profile->tree);
    profile->start_time = monotonic_ms();
    VEC_PUSH(&vm->sampler->profiles, profile);
    return profile;
}

void cpu_profile_stop(Vm *vm, CpuProfile *profile)
{
    if (profile->end_time)
        return;
    Sampler *sampler = vm->sampler;
    read_ticks(vm);
    profile->end_time = monotonic_ms();
    for (uint32_t i = sampler->profiles.count; i--;) {
        if (sampler->profiles.items[i] == profile)
            VEC_REMOVE(&sampler->profiles, i);
    }
    if (sampler->profiles.count)
        return;
    ticker_stop(sampler->ticker);
    VEC_FREE(&sampler->profiles);
    free(sampler);
    vm->sampler = NULL;
    vm->profiler_handler = NULL;
}

void cpu_profile_free(Vm *vm, CpuProfile *profile)
{
    cpu_profile_stop(vm, profile);
    call_tree_free(vm, &profile->tree);
    VEC_FREE(&profile->samples);
    free(profile);
}

void cpu_profile_set_idle(Vm *vm, bool is_idle)
{
    if (vm->sampler)
        ticker_set_idle(vm->sampler->ticker, is_idle);
}
