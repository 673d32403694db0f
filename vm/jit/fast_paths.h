/* fast_paths.h: the parts of instructions' stubs that need no C. Each leaves its inputs as they
 * were when it gives up, by jumping to `miss` or by falling through. */
#pragma once
#include "vm/jit/code.h"

/* Each answers false, having emitted nothing, for an instruction that is not its business. */
bool stubs_emit_operator(Masm *m, Opcode opcode, Label *miss);
bool stubs_emit_access(Masm *m, Opcode opcode, Label *miss);

/* Adds SEEN_* bits to the site's feedback. */
static inline void stub_note(Masm *m, unsigned seen)
{
    masm_update(m, INT_OR, W8, FIELD(R_SITE, FeedbackSlot, seen), imm((int8_t)seen));
}

static inline void stub_return(Masm *m, Operand result)
{
    masm_load(m, R_RESULT, result);
    masm_ret(m);
}

/* Stubs that borrow R_VECTOR end here. An optimized frame has no vector, and ignores it. */
static inline void stub_restore_vector(Masm *m)
{
    masm_load(m, R_VECTOR, FIELD(R_FRAME, Frame, feedback));
}
