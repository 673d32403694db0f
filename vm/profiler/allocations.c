#include "vm/profiler/allocations.h"

#include <math.h>

#include "vm/frames/frame_iterator.h"

/* Under a deferral the frames may be half rebuilt. */
static void capture_stack(Vm *vm, ProfileStack *stack)
{
    stack->depth = 0;
    if (heap_collection_is_deferred(vm))
        return profile_stack_push(stack, (ProfileFrame){ .label = "(engine)" });
    for (FrameIterator it = frames_begin(vm); it.frame && stack->depth < PROFILE_DEPTH_MAX;
         frames_next(&it)) {
        if (it.info)
            profile_stack_push(stack, (ProfileFrame){ .info = it.info });
        else if (it.type == FRAME_BUILTIN && native_builtin(VALUE(it.frame->callee)))
            profile_stack_push(stack, (ProfileFrame){ .native = it.frame->callee });
    }
}

/* Gaps vary around the interval, so that they do not fall in step with the program. */
static void on_allocation(Vm *vm, Cell *cell, size_t size)
{
    AllocationProfile *profile = vm->allocation_profile;
    profile->unsampled += size;
    if ((double)profile->unsampled < profile->threshold)
        return;
    capture_stack(vm, &profile->stack);
    VEC_PUSH(&profile->samples, (AllocationSample){ cell, profile->unsampled,
                                                    call_tree_add(&profile->tree, &profile->stack),
                                                    ++profile->last_ordinal });
    profile->unsampled = 0;
    profile->threshold = 2 * profile->options.interval * fmod(profile->last_ordinal * M_SQRT2, 1);
}

static void forget_garbage(Vm *vm, void *data)
{
    AllocationProfile *profile = data;
    bool keeps = heap_collection_is_full(vm) ? profile->options.keeps_major_garbage
                                             : profile->options.keeps_minor_garbage;
    uint32_t kept = 0;
    VEC_FOR_EACH (sample, &profile->samples) {
        bool has_died = sample->cell && !heap_is_live(VALUE(sample->cell));
        if (has_died)
            sample->cell = NULL;
        if (!has_died || keeps)
            profile->samples.items[kept++] = *sample;
    }
    profile->samples.count = kept;
}

void allocation_profile_start(Vm *vm, AllocationOptions options)
{
    AllocationProfile *profile = vm->allocation_profile = MEM_NEW(AllocationProfile);
    profile->options = options;
    profile->threshold = options.interval;
    call_tree_init(vm, &profile->tree);
    heap_add_roots(vm, (RootSet){ .clear_weak = forget_garbage, .data = profile });
    vm->allocation_handler = on_allocation;
}

void allocation_profile_stop(Vm *vm)
{
    AllocationProfile *profile = vm->allocation_profile;
    heap_remove_roots(vm, profile);
    call_tree_free(vm, &profile->tree);
    VEC_FREE(&profile->samples);
    free(profile);
    vm->allocation_profile = NULL;
    vm->allocation_handler = NULL;
}
