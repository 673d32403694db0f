/* allocations.h: which stacks allocate memory, by sampling. Fast paths stay as they are: a sample
 * is a cell that begins a run of free space, and stands for the runs since the last sample. */
#pragma once
#include "vm/profiler/call_tree.h"

typedef struct AllocationOptions {
    double interval; /* in bytes; with 0, every cell is a sample */
    uint32_t depth;  /* how many of the innermost functions a sample has */
    bool keeps_minor_garbage, keeps_major_garbage;
} AllocationOptions;

typedef struct AllocationSample {
    const Cell *cell; /* weak; NULL once collected */
    size_t size;
    uint32_t node, ordinal;
} AllocationSample;

/* Of all the samples of one stack, dead ones too. */
typedef struct AllocationTotal {
    uint64_t count, size;
} AllocationTotal;

typedef struct AllocationProfile {
    CallTree tree;
    VEC(AllocationTotal) totals; /* by node */
    VEC(AllocationSample) samples;
    uint32_t old_sample_count; /* the first ones, which a minor collection cannot free */
    AllocationOptions options;
    size_t unsampled;
    double threshold;
    uint32_t last_ordinal;
    ProfileStack stack;
    struct StackCopy *copy;
} AllocationProfile;

/* A VM has one at a time; NULL if none. */
const AllocationProfile *allocation_profile_of(const Vm *vm);
void allocation_profile_start(Vm *vm, AllocationOptions options);
void allocation_profile_stop(Vm *vm);

/* While it is held nothing is sampled, so its tree can be written. The VM need not have one. */
void allocation_profile_hold(Vm *vm, bool is_held);
