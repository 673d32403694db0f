/* Floating point in SSE registers, for ia32 and x64 alike. */
#include "vm/x86/masm.h"

static const uint16_t sse_ops[] = {
    [FLOAT_ADD] = SSE_ADD,          [FLOAT_SUBTRACT] = SSE_SUB,
    [FLOAT_MULTIPLY] = SSE_MUL,     [FLOAT_DIVIDE] = SSE_DIV,
    [FLOAT_LESSER] = SSE_MIN,       [FLOAT_GREATER] = SSE_MAX,
    [FLOAT_AND] = SSE_AND,          [FLOAT_OR] = SSE_OR,
    [FLOAT_SQUARE_ROOT] = SSE_SQRT, [FLOAT_NARROW] = SSE_TO_FLOAT,
    [FLOAT_WIDEN] = SSE_FROM_FLOAT,
};

void masm_move_float(Masm *m, FloatRegister to, FloatRegister from)
{
    if (to != from)
        x86_sse(ASM, SSE_MOVAPS, to, reg(from));
}

void masm_load_float(Masm *m, Width width, FloatRegister to, Operand from)
{
    x86_sse(ASM, width == W64 ? SSE_MOVSD_LOAD : SSE_MOVSS_LOAD, to, from);
}

void masm_store_float(Masm *m, Width width, Operand to, FloatRegister from)
{
    x86_sse(ASM, width == W64 ? SSE_MOVSD_STORE : SSE_MOVSS_STORE, from, to);
}

void masm_float(Masm *m, FloatOp op, FloatRegister to, FloatRegister left, Operand right)
{
    assert(to == left || !operand_is(right, to));
    masm_move_float(m, to, left);
    x86_sse(ASM, sse_ops[op], to, right);
}

/* These write half of `to`, so working in place is what keeps them from waiting for its old value.
 */
void masm_float_unary(Masm *m, FloatOp op, FloatRegister to, FloatRegister from)
{
    masm_move_float(m, to, from);
    x86_sse(ASM, sse_ops[op], to, reg(to));
}

bool masm_can_round(void)
{
    return __builtin_cpu_supports("sse4.1");
}

void masm_round(Masm *m, Rounding mode, FloatRegister to, FloatRegister from)
{
    static const uint8_t modes[] = { [ROUND_DOWN] = SSE_ROUND_DOWN,
                                     [ROUND_UP] = SSE_ROUND_UP,
                                     [ROUND_TO_ZERO] = SSE_ROUND_TO_ZERO };
    masm_move_float(m, to, from);
    x86_sse_round(ASM, modes[mode], to, reg(to));
}

/* NaN sets the zero, carry and parity flags. "Above" is then false, so each order is tested as
 * that; equality needs the parity flag. */
void masm_branch_doubles(Masm *m, FloatRegister left, Condition condition, FloatRegister right,
                         bool sense, Label *label)
{
    bool swaps = condition == IF_LESS || condition == IF_LESS_EQUAL;
    bool is_strict = condition == IF_LESS || condition == IF_GREATER;
    X86Condition code = condition == IF_EQUAL ? CC_EQUAL : is_strict ? CC_ABOVE : CC_ABOVE_EQUAL;
    Label done = { 0 };
    x86_sse(ASM, SSE_COMPARE, swaps ? right : left, reg(swaps ? left : right));
    if (condition == IF_EQUAL)
        x86_branch(m, CC_PARITY, sense ? &done : label);
    x86_branch(m, x86_condition_if(code, sense), label);
    masm_bind(m, &done);
}

void masm_branch_nan(Masm *m, FloatRegister number, bool sense, Label *label)
{
    x86_sse(ASM, SSE_COMPARE, number, reg(number));
    x86_branch(m, x86_condition_if(CC_PARITY, sense), label);
}

void masm_branch_double_truthy(Masm *m, FloatRegister number, bool sense, Label *label)
{
    static const double zero;
    x86_sse(ASM, SSE_COMPARE, number, masm_absolute(m, &zero));
    x86_branch(m, x86_condition_if(CC_NOT_ZERO, sense), label);
}

/* Clearing first breaks the dependence on the register's old value. */
void masm_double_from_integer(Masm *m, FloatRegister to, Register from)
{
    x86_sse(ASM, SSE_XOR, to, reg(to));
    x86_sse(ASM, SSE_FROM_INTEGER, to, reg(from));
}

void masm_double_to_integer(Masm *m, Register to, FloatRegister from, Label *inexact)
{
    x86_sse(ASM, SSE_TRUNCATE, to, reg(from));
    masm_double_from_integer(m, FLOAT_SCRATCH, to);
    masm_branch_doubles(m, from, IF_EQUAL, FLOAT_SCRATCH, false, inexact);
}

void masm_branch_negative_zero(Masm *m, Register integer, FloatRegister number, Label *label)
{
    Label done = { 0 };
    masm_branch_imm(m, W32, reg(integer), IF_NOT_EQUAL, 0, &done);
    x86_sse(ASM, SSE_SIGNS, integer, reg(number));
    masm_update_and_branch(m, INT_AND, W32, reg(integer), imm(1), IF_NOT_EQUAL, label);
    masm_bind(m, &done);
}
