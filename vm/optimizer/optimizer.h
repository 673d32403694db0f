/* optimizer.h: the third tier, as the rest of the JIT sees it. */
#pragma once
#include "vm/core/frames/frame_iterator.h"
#include "vm/jit/code.h"

/* Compiles the function of the top frame, for entry at its start or at the loop header at
 * `offset`, and installs the code. True if the function has code that is worth looking for soon. */
bool optimizer_compile(Vm *vm, FeedbackVector *feedback, uint32_t offset);

bool optimizer_has_loop_entry(const FeedbackVector *feedback, uint32_t offset);

/* Would optimized code do little but leave at breakpoints? */
bool optimizer_is_held_by_debugger(const FeedbackVector *feedback);

/* Discards the code of a function, and all code that inlines it. */
void optimizer_discard_containing(Vm *vm, FunctionInfo *info);

/* Discards all optimized code, to make room. No function is blamed. */
void optimizer_evict_all(Vm *vm);

/* Is there code in use that is the function's own, or that inlines it? */
bool optimizer_has_code_for(const Vm *vm, const FunctionInfo *info);

void optimized_tables_free(struct OptimizedTables *tables);

/* `pc` is the offset of a return address. */
const struct Safepoint *optimized_safepoint_at(const Code *code, uint32_t pc);

/* Sets the iterator's inline depth, info and offset from its safepoint. */
void optimized_describe_innermost(FrameIterator *it);

/* Leaves both alone unless `pc` is at a safepoint. */
void optimized_source_at(const Code *code, uint32_t pc, FunctionInfo **info, uint32_t *offset);

/* Each replaces the optimized top frame with interpreted ones. */
void deoptimize_eagerly(Vm *vm, const SavedRegisters *registers);
Value deoptimize_lazily(Vm *vm, Value result); /* passes the result on */
