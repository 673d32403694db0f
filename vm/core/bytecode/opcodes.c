#include "vm/core/bytecode/opcodes.h"

/* Each is defined with the parameters that its row implies. The caller cleans up in both C
 * conventions, so calling one with spare arguments is harmless. */
#define X(name, format, feedback, effect, function, ...) \
    Value function##_entry(Vm *, Value, Value, Value, Value, Value) __asm__(#function);
RUNTIME_OPCODES(X)
#undef X

_Static_assert(OPCODE_COUNT <= 256, "an opcode is one byte");

#define BRANCHES .branches = true
#define LEAVES .leaves = true
#define THROWS .leaves = true, .throws = true
#define NEEDS_FRAME .needs_frame = true
#define ONLY_ALLOCATES .only_allocates = true
#define GIVES(kind) .result = RESULT_##kind

#define ROW(name, format, feedback, effect_, ...) \
    { #name, format, sizeof(format), FEEDBACK_##feedback, .effect = EFFECT_##effect_, __VA_ARGS__ },
#define RUNTIME_ROW(name, format, feedback, effect, function_, ...) \
    ROW(name, format, feedback, effect, .function = function_##_entry, __VA_ARGS__)

const OpcodeInfo opcode_table[OPCODE_COUNT] = { CORE_OPCODES(ROW) RUNTIME_OPCODES(RUNTIME_ROW) };
