/* instrumentation.h: all that the compiler asks of the debugger and the profiler, which define
 * these functions. Each may be called only while its vm->debugger or vm->coverage is set. */
#pragma once
#include "vm/core/objects/function.h"

/* Holds true while code is to retain the scopes that it leaves; see vm/debug/retention.h. */
Binding *debug_retention_switch(const Vm *vm);

/* Whether blocks are counted, as well as calls. */
bool coverage_counts_blocks(const Vm *vm);

/* In place of an end: the code after a statement, up to the next range. */
enum { COVERAGE_OPEN_END = 0 };

/* The operand of a Count. A function's first counter is of its calls. */
Value coverage_new_counter(Vm *vm, Script *script, uint32_t start, uint32_t end);
