/* allocations.h: which stacks allocate memory, by sampling. Fast paths stay as they are: a sample
 * is a cell that begins a run of free space, and stands for the runs since the last sample. */
#pragma once
#include "vm/profiler/call_tree.h"

typedef struct AllocationOptions {
    double interval; /* in bytes */
    bool keeps_minor_garbage, keeps_major_garbage;
} AllocationOptions;

typedef struct AllocationSample {
    const Cell *cell; /* weak; NULL once collected */
    size_t size;
    uint32_t node, ordinal;
} AllocationSample;

typedef struct AllocationProfile {
    CallTree tree;
    VEC(AllocationSample) samples;
    AllocationOptions options;
    size_t unsampled;
    double threshold;
    uint32_t last_ordinal;
    ProfileStack stack;
} AllocationProfile;

/* A VM has one at a time: vm->allocation_profile. */
void allocation_profile_start(Vm *vm, AllocationOptions options);
void allocation_profile_stop(Vm *vm);
