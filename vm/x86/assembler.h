/* assembler.h: encodes x86 instructions, for ia32 and x64 alike. It knows nothing of values. */
#pragma once
#include "vm/masm/code_buffer.h"
#include "vm/masm/operands.h"
#include "vm/x86/registers.h"

/* Flipping the low bit negates a condition. */
typedef enum X86Condition {
    CC_OVERFLOW,
    CC_NO_OVERFLOW,
    CC_BELOW,
    CC_ABOVE_EQUAL,
    CC_EQUAL,
    CC_NOT_EQUAL,
    CC_BELOW_EQUAL,
    CC_ABOVE,
    CC_SIGN,
    CC_NO_SIGN,
    CC_PARITY,
    CC_NO_PARITY,
    CC_LESS,
    CC_GREATER_EQUAL,
    CC_LESS_EQUAL,
    CC_GREATER,
    CC_ALWAYS,
    CC_ZERO = CC_EQUAL,
    CC_NOT_ZERO = CC_NOT_EQUAL,
} X86Condition;

static inline X86Condition x86_condition_if(X86Condition condition, bool sense)
{
    return sense ? condition : (X86Condition)(condition ^ 1);
}

typedef enum AluOp { ALU_ADD, ALU_OR, ALU_ADC, ALU_SBB, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP } AluOp;
typedef enum ShiftOp { SHIFT_ROR = 1, SHIFT_RCR = 3, SHIFT_SHL, SHIFT_SHR, SHIFT_SAR = 7 } ShiftOp;
typedef enum UnaryOp {
    UNARY_NOT = 2,
    UNARY_NEG,
    UNARY_MUL,
    UNARY_IMUL,
    UNARY_DIV,
    UNARY_IDIV
} UnaryOp;

/* The mandatory prefix in the high byte, then the opcode after 0F. */
typedef enum SseOp {
    SSE_MOVSD_LOAD = 0xf210,
    SSE_MOVSD_STORE = 0xf211,
    SSE_MOVSS_LOAD = 0xf310,
    SSE_MOVSS_STORE = 0xf311,
    SSE_MOVAPS = 0x0028,
    SSE_ADD = 0xf258,
    SSE_MUL = 0xf259,
    SSE_SUB = 0xf25c,
    SSE_MIN = 0xf25d,
    SSE_DIV = 0xf25e,
    SSE_MAX = 0xf25f,
    SSE_SQRT = 0xf251,
    SSE_AND = 0x6654,
    SSE_OR = 0x6656,
    SSE_XOR = 0x0057,
    SSE_COMPARE = 0x662e,
    SSE_FROM_INTEGER = 0xf22a,
    SSE_TRUNCATE = 0xf22c,
    SSE_TO_FLOAT = 0xf25a,
    SSE_FROM_FLOAT = 0xf35a,
    SSE_FROM_BITS = 0x666e,
    SSE_TO_BITS = 0x667e,
    SSE_SIGNS = 0x6650,
    SSE_INTERLEAVE = 0x6662,
    SSE_EQUAL_WORDS = 0x6676,
} SseOp;

typedef enum SseRounding {
    SSE_ROUND_NEAREST = 8,
    SSE_ROUND_DOWN,
    SSE_ROUND_UP,
    SSE_ROUND_TO_ZERO
} SseRounding;

enum { X86_TRAP = 0xcc };

/* Writes the code to `writable`, for it to run at `address`. */
void x86_link(const CodeBuffer *a, uint8_t *writable, const uint8_t *address);

void x86_bind(CodeBuffer *a, Label *label);
void x86_nop(CodeBuffer *a, uint32_t length);
void x86_trap(CodeBuffer *a);

/* No Operand is an immediate, and at most one is in memory: with neither base nor index, at an
 * absolute address, which is for ia32 only. On ia32 a byte register is one of the first four. */
void x86_mov(CodeBuffer *a, Width width, Operand to, Operand from);
void x86_alu(CodeBuffer *a, AluOp op, Width width, Operand to, Operand from);
void x86_test(CodeBuffer *a, Width width, Operand operand, Register mask);

/* An immediate is sign-extended to the width. */
void x86_mov_imm(CodeBuffer *a, Width width, Operand to, int32_t value);
void x86_alu_imm(CodeBuffer *a, AluOp op, Width width, Operand to, int32_t value);
void x86_test_imm(CodeBuffer *a, Width width, Operand operand, int32_t mask);

/* The shortest load of any word that leaves the flags alone. */
void x86_mov_word(CodeBuffer *a, Register to, uintptr_t value);

/* Widen a byte or a half word to 32 bits; the signed one also widens 32 bits to a word. */
void x86_movzx(CodeBuffer *a, Width from_width, Register to, Operand from);
void x86_movsx(CodeBuffer *a, Width from_width, Register to, Operand from);

void x86_lea(CodeBuffer *a, Width width, Register to, Operand address);
void x86_xchg(CodeBuffer *a, Register first, Register second);
void x86_cmov(CodeBuffer *a, X86Condition condition, Width width, Register to, Operand from);
void x86_setcc(CodeBuffer *a, X86Condition condition, Register to);
void x86_unary(CodeBuffer *a, UnaryOp op, Width width, Operand operand);
void x86_imul(CodeBuffer *a, Width width, Register to, Operand from);
void x86_imul_imm(CodeBuffer *a, Width width, Register to, Operand from, int32_t factor);
void x86_shift_imm(CodeBuffer *a, ShiftOp op, Width width, Operand operand, int count);
void x86_shift_cl(CodeBuffer *a, ShiftOp op, Width width, Operand operand);
void x86_bsr(CodeBuffer *a, Register to, Operand from);
void x86_cdq(CodeBuffer *a);
void x86_push(CodeBuffer *a, Operand from);
void x86_push_imm(CodeBuffer *a, int32_t value);
void x86_pop(CodeBuffer *a, Operand to);

/* The second undoes the first. */
void x86_push_all(CodeBuffer *a, const Register *registers, size_t count);
void x86_pop_all(CodeBuffer *a, const Register *registers, size_t count);

void x86_jump(CodeBuffer *a, X86Condition condition, Label *label);
void x86_jump_to(CodeBuffer *a, X86Condition condition, const void *target);
void x86_jump_indirect(CodeBuffer *a, Operand target);
void x86_call(CodeBuffer *a, Label *label);
void x86_call_to(CodeBuffer *a, const void *target);
void x86_call_indirect(CodeBuffer *a, Operand target);
void x86_ret(CodeBuffer *a);
void x86_load_label(CodeBuffer *a, Register to, Label *label);

/* Four bytes of data: the distance from their own end to the label. */
void x86_label_distance(CodeBuffer *a, Label *label);

/* `first` is the instruction's register field; `width` is that of an integer operand. */
void x86_sse(CodeBuffer *a, SseOp op, int first, Operand second);
void x86_sse_integer(CodeBuffer *a, SseOp op, Width width, int first, Operand second);
void x86_sse_shift(CodeBuffer *a, ShiftOp op, FloatRegister target, int count); /* 64-bit lanes */
void x86_sse_round(CodeBuffer *a, SseRounding mode, FloatRegister to, Operand from); /* SSE4.1 */

/* Stores the top of the x87 stack as a double, and pops it. */
void x86_x87_store(CodeBuffer *a, Operand to);

/* Replaces a double in memory with its whole part as 64 bits; SSE3. */
void x86_x87_truncate(CodeBuffer *a, Operand place);
