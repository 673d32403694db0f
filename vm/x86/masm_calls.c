/* Calls within generated code, for ia32 and x64 alike. A return address is on the native stack. */
#include "vm/x86/masm.h"

enum { PASSED_SIZE = 2 * WORD, SAVED_SIZE = offsetof(SavedRegisters, return_address) };

void masm_call(Masm *m, const void *target)
{
    x86_call_to(ASM, target);
}

void masm_call_indirect(Masm *m, Operand target)
{
    x86_call_indirect(ASM, target);
}

static void push(Masm *m, Operand from)
{
    if (operand_is_immediate(from))
        x86_push_imm(ASM, from.displacement);
    else
        x86_push(ASM, from);
}

void masm_take_return_address(Masm *m, Operand to)
{
    x86_pop(ASM, to);
}

void masm_put_return_address(Masm *m, Operand from)
{
    push(m, from);
}

void masm_ret(Masm *m)
{
    x86_ret(ASM);
}

void masm_open_scratch(Masm *m)
{
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), sizeof(double));
}

void masm_close_scratch(Masm *m)
{
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RSP), sizeof(double));
}

__attribute__((no_sanitize("address"))) const void *
masm_pending_return_address(const SignalContext *context)
{
    return *(const void *const *)signal_context_stack(context);
}

/* A move leaves the flags alone, so one register is enough. */
void masm_load_new_target(Masm *m, Register to)
{
    Label done = { 0 };
    masm_load(m, to, FIELD(R_FRAME, Frame, caller));
    x86_alu_imm(ASM, ALU_CMP, W8, FIELD(to, Frame, type), FRAME_CONSTRUCT);
    masm_load(m, to, FIELD(to, Frame, new_target));
    x86_jump(ASM, CC_EQUAL, &done);
    x86_mov_word(ASM, to, VALUE_UNDEFINED);
    masm_bind(m, &done);
}

void masm_pass_words(Masm *m, Operand first, Operand second)
{
    push(m, second);
    push(m, first);
}

void masm_pass_double(Masm *m, FloatRegister number)
{
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), PASSED_SIZE);
    masm_store_float(m, W64, mem(RSP, 0), number);
}

/* No register is free, so the owner's own holds the address for a moment. */
void masm_pass_field(Masm *m, Register owner, Operand field)
{
    masm_pass_words(m, reg(owner), reg(owner));
    x86_lea(ASM, WORD, owner, field);
    masm_store(m, mem(RSP, WORD), owner);
    masm_load(m, owner, mem(RSP, 0));
}

/* This leaves the flags alone. */
static void drop_passed(Masm *m)
{
    x86_lea(ASM, WORD, RSP, mem(RSP, PASSED_SIZE));
}

void masm_take_answer(Masm *m, Register to)
{
    if (to != NO_REGISTER)
        masm_load(m, to, mem(RSP, WORD));
    drop_passed(m);
}

void masm_branch_answer(Masm *m, bool is_nonzero, Label *label)
{
    x86_alu_imm(ASM, ALU_CMP, WORD, mem(RSP, WORD), 0);
    drop_passed(m);
    x86_branch(m, x86_condition_if(CC_NOT_ZERO, is_nonzero), label);
}

static Operand saved_float(FloatRegister number)
{
    return mem(RSP, (int32_t)(offsetof(SavedRegisters, floats) + number * sizeof(double)));
}

static Operand saved_general(Register number)
{
    return mem(RSP, (int32_t)offsetof(SavedRegisters, general) + number * WORD);
}

void masm_save_registers(Masm *m)
{
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), SAVED_SIZE);
    for (FloatRegister number = 0; number < FLOAT_REGISTER_COUNT; number++)
        masm_store_float(m, W64, saved_float(number), number);
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        if (ALLOCATABLE_REGISTERS & REGISTER_BIT(number))
            masm_store(m, saved_general(number), number);
    }
    masm_load(m, R_VECTOR, reg(RSP));
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), NATIVE_SCRATCH_SIZE);
    x86_alu_imm(ASM, ALU_AND, WORD, reg(RSP), -16);
}

void masm_restore_and_return(Masm *m)
{
    masm_load(m, RSP, reg(R_VECTOR));
    for (FloatRegister number = 0; number < FLOAT_REGISTER_COUNT; number++)
        masm_load_float(m, W64, number, saved_float(number));
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        if (ALLOCATABLE_REGISTERS & REGISTER_BIT(number))
            masm_load(m, number, saved_general(number));
    }
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RSP), SAVED_SIZE);
    x86_ret(ASM);
}

void masm_drop_saved_registers(Masm *m)
{
    x86_lea(ASM, WORD, RSP, FIELD(R_VECTOR, SavedRegisters, passed));
}

/* The answer comes back in the zero flag, which is clear for yes. */
void masm_branch_predicate(Masm *m, const void *stub, Register value, bool sense, Label *label)
{
    x86_push(ASM, reg(value));
    x86_call_to(ASM, stub);
    x86_pop(ASM, reg(value));
    x86_branch(m, x86_condition_if(CC_NOT_ZERO, sense), label);
}

void masm_begin_predicate(Masm *m)
{
    x86_push(ASM, reg(R_FIRST));
    masm_load(m, R_FIRST, mem(RSP, 2 * WORD));
}

void masm_return_predicate(Masm *m, bool answer)
{
    if (answer)
        x86_test(ASM, WORD, reg(RSP), RSP);
    else
        x86_alu(ASM, ALU_XOR, W32, reg(R_FIRST), reg(R_FIRST));
    x86_pop(ASM, reg(R_FIRST));
    x86_ret(ASM);
}
