/* No function is optimized yet, so no frame is ever of this tier. */
#include "vm/optimizer/optimizer.h"

#include "vm/jit/jit.h"
#include "vm/jit/machine.h"
#include "vm/runtime/debug_hooks.h"
#include "vm/runtime/feedback.h"

void optimizer_compile(Vm *vm, FeedbackVector *feedback, uint32_t offset) { feedback->cannot_optimize = true; }
void optimizer_discard_containing(Vm *vm, FunctionInfo *info) {}
void optimized_tables_free(struct OptimizedTables *tables) {}
bool jit_continue_in_optimized(Vm *vm, Frame *frame) { return false; }
void jit_discard_specialized_code(Vm *vm, FunctionInfo *info) {}
void vm_discard_optimized_code(Vm *vm) {}
const struct Safepoint *optimized_safepoint_at(const Code *code, uint32_t pc) { UNREACHABLE(); }
void optimized_describe_innermost(FrameIterator *it) { UNREACHABLE(); }
void optimized_source_at(const Code *code, uint32_t pc, FunctionInfo **info, uint32_t *offset) { UNREACHABLE(); }
void deoptimize_eagerly(Vm *vm, const SavedRegisters *registers) { UNREACHABLE(); }
void deoptimize_lazily(Vm *vm, Value result) { UNREACHABLE(); }
SafepointView machine_safepoint(const FrameIterator *it) { UNREACHABLE(); }
void jit_describe_inlined(FrameIterator *it) { UNREACHABLE(); }
uint32_t jit_optimized_frame_size(const FrameIterator *it) { UNREACHABLE(); }
void jit_trace_optimized_frame(const FrameIterator *it, Tracer *tracer) { UNREACHABLE(); }
Value jit_read_optimized(const FrameIterator *it, int32_t part) { UNREACHABLE(); }
void jit_write_optimized(const FrameIterator *it, int32_t index, Value value) { UNREACHABLE(); }
void jit_mark_frame(const FrameIterator *it) { UNREACHABLE(); }
void jit_convert_for_unwinding(const FrameIterator *it) { UNREACHABLE(); }
void jit_discard_code(Vm *vm, Code *code) { UNREACHABLE(); }
