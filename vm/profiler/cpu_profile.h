/* cpu_profile.h: where a VM spends its time, by sampling. Profiles may overlap: they share the
 * ticker, and so the interval, of the first. Start and stop them on the thread that runs the VM. */
#pragma once
#include "vm/profiler/call_tree.h"

/* In microseconds. */
enum { SAMPLING_INTERVAL_DEFAULT = 1000, SAMPLING_INTERVAL_MIN = 50 };

typedef struct CpuSample {
    double time; /* as monotonic_ms */
    uint32_t node;
    uint32_t position; /* in the source of the node's function */
} CpuSample;

typedef struct CpuProfile {
    CallTree tree;
    VEC(CpuSample) samples;
    double start_time, end_time; /* the end is 0 while it records */
} CpuProfile;

/* NULL, with errno set, if the system has no thread to give. */
CpuProfile *cpu_profile_start(Vm *vm, uint32_t interval_us);

/* May be repeated. Freeing stops it too. */
void cpu_profile_stop(Vm *vm, CpuProfile *profile);
void cpu_profile_free(Vm *vm, CpuProfile *profile);

/* For a host to call around its waits. */
void cpu_profile_set_idle(Vm *vm, bool is_idle);
