#include "vm/profiler/cpu_profile.h"

#include "vm/platform/clock.h"
#include "vm/profiler/ticker.h"

typedef struct Sampler {
    Vm *vm;
    Ticker *ticker;
    VEC(CpuProfile *) profiles;
    ProfileStack stack;
} Sampler;

static void record(Tick *tick, void *data)
{
    Sampler *sampler = data;
    ProfileStack *stack = &sampler->stack;
    const char *label = tick->is_idle ? "(idle)" : "(program)";
    profile_stack_read(sampler->vm, stack, &tick->stack,
                       tick->is_collecting ? "(garbage collector)" : label);
    VEC_FOR_EACH (each, &sampler->profiles) {
        CpuProfile *profile = *each;
        if (tick->end_time < profile->start_time)
            continue;
        uint32_t node = call_tree_add(&profile->tree, stack);
        for (uint32_t i = 0; i < tick->count; i++) {
            double time = tick->time + (tick->end_time - tick->time) * i / tick->count;
            if (time >= profile->start_time)
                VEC_PUSH(&profile->samples, (CpuSample){ time, node, stack->position });
        }
    }
}

static void read_ticks(Vm *vm)
{
    ticker_drain(vm->sampler->ticker, record, vm->sampler);
}

static void follow_crossing(Vm *vm)
{
    ticker_follow_crossing(vm->sampler->ticker);
}

static bool start_sampler(Vm *vm, uint32_t interval_us)
{
    Ticker *ticker = ticker_start(vm, MAX(interval_us, SAMPLING_INTERVAL_MIN));
    if (!ticker)
        return false;
    vm->sampler = MEM_NEW(Sampler);
    vm->sampler->vm = vm;
    vm->sampler->ticker = ticker;
    vm->profiler_handler = read_ticks;
    vm->crossing_handler = follow_crossing;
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
    vm->profiler_handler = vm->crossing_handler = NULL;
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
