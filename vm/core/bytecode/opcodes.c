#include "vm/core/bytecode/opcodes.h"

/* Each is defined with the parameters that its row implies. The caller cleans up in both C
 * conventions, so calling one with spare arguments is harmless. */
#define X(name, format, feedback, effect, function) \
    Value function##_entry(Vm *, Value, Value, Value, Value, Value) __asm__(#function);
RUNTIME_OPCODES(X)
#undef X

_Static_assert(OPCODE_COUNT <= 256, "an opcode is one byte");

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define X(name, format, feedback, effect) \
    { #name, format, sizeof(format), FEEDBACK_##feedback, EFFECT_##effect, NULL },
    CORE_OPCODES(X)
#undef X
#define X(name, format, feedback, effect, function) \
    { #name, format, sizeof(format), FEEDBACK_##feedback, EFFECT_##effect, function##_entry },
        RUNTIME_OPCODES(X)
#undef X
};
