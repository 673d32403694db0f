/* Plain functions, which is what regular expressions become, in both CPUs' C conventions. */
#include "vm/x86/masm.h"

/* Of the registers that cpu.h names: those that C expects back, and those that it may spoil. On x64
 * the first two arguments of a C function are already in R_FOURTH and R_SITE. */
#if VALUE_IS_64_BIT
static const Register kept_for_c[] = { RBX, RBP };
static const Register kept_from_c[] = { RDI, RSI, RDX, RAX, R_SPARE };
#else
static const Register kept_for_c[] = { RBX, RBP, RSI, RDI };
static const Register kept_from_c[] = { RDX, RAX };
#endif

void masm_begin_plain_function(Masm *m)
{
    x86_push_all(ASM, kept_for_c, COUNT_OF(kept_for_c));
    if (VALUE_IS_64_BIT)
        return;
    masm_load(m, R_FOURTH, mem(RSP, (COUNT_OF(kept_for_c) + 1) * WORD));
    masm_load(m, R_SITE, mem(RSP, (COUNT_OF(kept_for_c) + 2) * WORD));
}

void masm_return_plain(Masm *m, Operand result)
{
    if (operand_is_immediate(result))
        masm_store_word(m, reg(RAX), (uintptr_t)result.displacement);
    else
        masm_load(m, RAX, result);
    x86_pop_all(ASM, kept_for_c, COUNT_OF(kept_for_c));
    x86_ret(ASM);
}

void masm_call_helper(Masm *m, Label *thunk, int32_t operand)
{
    x86_push_imm(ASM, operand);
    x86_call(ASM, thunk);
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RSP), WORD);
}

void masm_helper_thunk(Masm *m, const void *helper)
{
    Operand operand = mem(RBP, 2 * WORD);
    x86_push(ASM, reg(RBP));
    masm_load(m, RBP, reg(RSP));
    x86_push_all(ASM, kept_from_c, COUNT_OF(kept_from_c));
    x86_alu_imm(ASM, ALU_AND, WORD, reg(RSP), -16);
    if (VALUE_IS_64_BIT) {
        masm_load(m, RSI, reg(R_THIRD));
        masm_load(m, RDX, operand);
    } else {
        x86_push(ASM, operand); /* a fourth word keeps the alignment */
        x86_push(ASM, operand);
        x86_push(ASM, reg(R_THIRD));
        x86_push(ASM, reg(R_FOURTH));
    }
    x86_mov_word(ASM, RAX, (uintptr_t)helper);
    x86_call_indirect(ASM, reg(RAX));
    masm_load(m, R_THIRD, reg(RAX));
    x86_lea(ASM, WORD, RSP, mem(RBP, -(int32_t)(COUNT_OF(kept_from_c) * WORD)));
    x86_pop_all(ASM, kept_from_c, COUNT_OF(kept_from_c));
    x86_pop(ASM, reg(RBP));
    x86_ret(ASM);
}
