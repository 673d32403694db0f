/* profiler.h: profiles in the protocol's forms, which are also those of their files. */
#pragma once
#include "protocol/dispatch.h"
#include "vm/profiler/allocations.h"
#include "vm/profiler/cpu_profile.h"
#include "vm/profiler/heap_profile.h"

/* A Profiler.Profile, of a profile that has stopped. */
void cpu_profile_write(Vm *vm, Buffer *out, const char *key, const CpuProfile *profile);

/* A HeapProfiler.SamplingHeapProfile, of the VM's allocation profile so far. */
void allocation_profile_write(Vm *vm, Buffer *out, const char *key);

/* The member `result`: the VM's coverage since this was last called. */
void coverage_write(Vm *vm, Buffer *out);

/* Sends the news of each allocation timeline that is due, and sets the alarm for the next. */
void profiler_check_timelines(Inspector *inspector);

/* console.profile, or console.profileEnd. */
void profiler_on_console(Inspector *inspector, bool starts, Value title);
