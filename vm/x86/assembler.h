/* assembler.h: encodes x86 instructions, for ia32 and x64 alike. It knows nothing of values. */
#pragma once
#include "vm/base/vec.h"

/* The 64-bit names serve both CPUs. SSE registers are numbered from 0 as well. */
typedef enum Register {
    NO_REGISTER = -1,
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
} Register;

typedef int SseRegister;

/* In bytes. */
typedef enum Width { W8 = 1, W16 = 2, W32 = 4, W64 = 8, WORD = sizeof(void *) } Width;

enum { WORD_SHIFT = sizeof(void *) == 8 ? 3 : 2 };

typedef struct Operand {
    int32_t displacement;
    int8_t base, index; /* with neither, an absolute address: ia32 only */
    uint8_t shift;
    bool is_register;
} Operand;

static inline Operand reg(int number)
{
    return (Operand){ 0, (int8_t)number, NO_REGISTER, 0, true };
}

static inline Operand mem_index(Register base, Register index, int shift, int32_t displacement)
{
    return (Operand){ displacement, (int8_t)base, (int8_t)index, (uint8_t)shift, false };
}

static inline Operand mem(Register base, int32_t displacement)
{
    return mem_index(base, NO_REGISTER, 0, displacement);
}

#define FIELD(base, Type, field) mem(base, (int32_t)offsetof(Type, field))

/* Flipping the low bit negates a condition. */
typedef enum Condition {
    IF_OVERFLOW,
    IF_NO_OVERFLOW,
    IF_BELOW,
    IF_ABOVE_EQUAL,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_BELOW_EQUAL,
    IF_ABOVE,
    IF_SIGN,
    IF_NO_SIGN,
    IF_PARITY,
    IF_NO_PARITY,
    IF_LESS,
    IF_GREATER_EQUAL,
    IF_LESS_EQUAL,
    IF_GREATER,
    ALWAYS,
    IF_ZERO = IF_EQUAL,
    IF_NOT_ZERO = IF_NOT_EQUAL,
} Condition;

static inline Condition condition_if(Condition condition, bool sense)
{
    return sense ? condition : (Condition)(condition ^ 1);
}

/* Zeroed, it is unbound and unused. */
typedef struct Label {
    uint32_t position; /* once bound; before that, the end of its latest use, or 0 */
    bool is_bound;
} Label;

/* A 32-bit field, ending at `end`, that can be filled only when the code's address is known. */
typedef struct Relocation {
    uint32_t end;
    const void *target; /* of a relative jump or call; NULL to make a label's use absolute */
} Relocation;

typedef struct Assembler {
    uint8_t *bytes;
    uint32_t size, capacity;
    VEC(Relocation) relocations;
} Assembler;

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

typedef enum Rounding { ROUND_NEAREST = 8, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO } Rounding;

enum { CALL_LENGTH = 5 };

void x86_free(Assembler *a);

/* Writes the code to `writable`, for it to run at `address`. */
void x86_link(const Assembler *a, uint8_t *writable, const uint8_t *address);

void x86_bytes(Assembler *a, const void *bytes, uint32_t count);
void x86_bind(Assembler *a, Label *label);
void x86_nop(Assembler *a, uint32_t length);
void x86_align(Assembler *a, uint32_t boundary);
void x86_trap(Assembler *a);

/* At most one operand is in memory. On ia32 a byte register is one of the first four. */
void x86_mov(Assembler *a, Width width, Operand to, Operand from);
void x86_alu(Assembler *a, AluOp op, Width width, Operand to, Operand from);
void x86_test(Assembler *a, Width width, Operand operand, Register mask);

/* An immediate is sign-extended to the width. */
void x86_mov_imm(Assembler *a, Width width, Operand to, int32_t value);
void x86_alu_imm(Assembler *a, AluOp op, Width width, Operand to, int32_t value);
void x86_test_imm(Assembler *a, Width width, Operand operand, int32_t mask);

/* The shortest load of any word that leaves the flags alone. */
void x86_mov_word(Assembler *a, Register to, uintptr_t value);

/* Widen a byte or a half word to 32 bits; the signed one also widens 32 bits to a word. */
void x86_movzx(Assembler *a, Width from_width, Register to, Operand from);
void x86_movsx(Assembler *a, Width from_width, Register to, Operand from);

void x86_lea(Assembler *a, Width width, Register to, Operand address);
void x86_xchg(Assembler *a, Register first, Register second);
void x86_cmov(Assembler *a, Condition condition, Width width, Register to, Operand from);
void x86_setcc(Assembler *a, Condition condition, Register to);
void x86_unary(Assembler *a, UnaryOp op, Width width, Operand operand);
void x86_imul(Assembler *a, Width width, Register to, Operand from);
void x86_imul_imm(Assembler *a, Width width, Register to, Operand from, int32_t factor);
void x86_shift_imm(Assembler *a, ShiftOp op, Width width, Operand operand, int count);
void x86_shift_cl(Assembler *a, ShiftOp op, Width width, Operand operand);
void x86_bsr(Assembler *a, Register to, Operand from);
void x86_cdq(Assembler *a);
void x86_push(Assembler *a, Operand from);
void x86_push_imm(Assembler *a, int32_t value);
void x86_pop(Assembler *a, Operand to);

void x86_jump(Assembler *a, Condition condition, Label *label);
void x86_jump_to(Assembler *a, Condition condition, const void *target);
void x86_jump_indirect(Assembler *a, Operand target);
void x86_call(Assembler *a, Label *label);
void x86_call_to(Assembler *a, const void *target);
void x86_call_indirect(Assembler *a, Operand target);
void x86_ret(Assembler *a);
void x86_load_label(Assembler *a, Register to, Label *label);

/* Four bytes of data: the distance from their own end to the label. */
void x86_label_distance(Assembler *a, Label *label);

/* `first` is the instruction's register field; `width` is that of an integer operand. */
void x86_sse(Assembler *a, SseOp op, int first, Operand second);
void x86_sse_integer(Assembler *a, SseOp op, Width width, int first, Operand second);
void x86_sse_shift(Assembler *a, ShiftOp op, SseRegister target, int count);   /* 64-bit lanes */
void x86_sse_round(Assembler *a, Rounding mode, SseRegister to, Operand from); /* SSE4.1 */

/* Stores the top of the x87 stack as a double, and pops it. */
void x86_x87_store(Assembler *a, Operand to);

/* Replaces a double in memory with its whole part as 64 bits; SSE3. */
void x86_x87_truncate(Assembler *a, Operand place);
