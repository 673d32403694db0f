/* masm.h: the macro-assembler that both compilers and all stubs are written over.
 * It alone knows how values are tagged and how C is called. The first half is implemented once
 * for each CPU, and the second once for both.
 *
 * Generated code keeps the native stack level and aligned for a call to C. */
#pragma once
#include "vm/core/frames/frame.h"

#if VALUE_IS_64_BIT
#include "vm/x64/cpu.h"
#else
#include "vm/ia32/cpu.h"
#endif

#define R_FRAME RBP
#define R_RESULT RAX

/* At a call. The callee's entry needs all but the vector and the slot. */
#define R_CALLEE RDI
#define R_VECTOR RBX /* baseline code keeps its feedback vector here */
#define R_SLOT RDX   /* a smi */
#define R_ARGUMENT_COUNT RAX
#define R_NEW_FRAME RSI

/* At a call of an instruction's stub: its sources, and the address of its FeedbackSlot. */
#define R_FIRST RAX
#define R_SECOND RDX
#define R_THIRD RCX
#define R_FOURTH RDI
#define R_SITE RSI

enum { SSE_SCRATCH = SSE_REGISTER_COUNT - 1 };

typedef struct Masm {
    Assembler assembler;
    Vm *vm;
} Masm;

/* For code with a `Masm *m` at hand. */
#define ASM (&m->assembler)
#define VM_FIELD(field) masm_vm_field(m, (int32_t)offsetof(Vm, field))

Operand masm_vm_field(const Masm *m, int32_t offset);

/* The operand may be in memory. */
void masm_store_word(Masm *m, Operand to, uintptr_t word);
void masm_compare_word(Masm *m, Operand operand, uintptr_t word);

/* The memory at a fixed address. Valid until the next macro. */
Operand masm_absolute(Masm *m, const void *address);

/* Each jumps when the test's answer equals `sense`. The hole counts as a cell. */
void masm_branch_smi(Masm *m, Register value, bool sense, Label *label);
void masm_branch_cell(Masm *m, Register value, bool sense, Label *label);
void masm_branch_number(Masm *m, Register value, bool sense, Label *label);

/* An integer in a register always has its upper half clear. */
void masm_untag_smi(Masm *m, Register to, Register from);
void masm_tag_smi(Masm *m, Register to, Register from); /* the integer is known to fit */

/* In place. At `too_large`, masm_recover_integer brings the integer back. */
void masm_try_tag_integer(Masm *m, Register integer, Label *too_large);
void masm_recover_integer(Masm *m, Register integer);

/* For a value that is not a smi. Leaves it unchanged. */
void masm_unbox_double(Masm *m, SseRegister to, Register value, Label *not_double);

/* Never gives a smi. A NaN must be one that arithmetic makes. `to` is spoiled at `no_memory`. */
void masm_box_double(Masm *m, Register to, SseRegister from, Label *no_memory);

void masm_load_double(Masm *m, SseRegister to, double number);
void masm_double_from_unsigned(Masm *m, SseRegister to, Register from);

/* ToInt32 of the doubles that the CPU can convert. */
void masm_truncate_double(Masm *m, Register to, SseRegister from, Label *out_of_range);

/* Calls a C function with the VM and then these arguments; spoils what C may. */
void masm_call_c(Masm *m, const void *function, const Register *arguments, uint32_t count);
void masm_call_c_indirect(Masm *m, Register function, const Register *arguments, uint32_t count);

/* Calls a C function of the doubles in SSE registers 0 and 1; its result comes in register 0. */
void masm_call_math(Masm *m, const void *function);

/* Begin and end a C function `Value (Vm *, Value)` that runs generated code. The second argument
 * arrives in R_RESULT. */
void masm_enter_from_c(Masm *m);
void masm_leave_to_c(Masm *m);

/* Shared by both CPUs. */

static inline void masm_load(Masm *m, Register to, Operand from)
{
    if (!from.is_register || from.base != to)
        x86_mov(ASM, WORD, reg(to), from);
}

static inline void masm_store(Masm *m, Operand to, Register from)
{
    x86_mov(ASM, WORD, to, reg(from));
}

static inline void masm_bind(Masm *m, Label *label)
{
    x86_bind(ASM, label);
}

static inline void masm_jump(Masm *m, Label *label)
{
    x86_jump(ASM, ALWAYS, label);
}

static inline Operand masm_frame_register(int32_t index)
{
    return mem(R_FRAME, -(index + 1) * (int32_t)WORD);
}

static inline Operand masm_array_value(Register array, Register index)
{
    return mem_index(array, index, WORD_SHIFT, offsetof(ValueArray, values));
}

void masm_branch_word(Masm *m, Operand operand, Condition condition, uintptr_t word, Label *label);
void masm_branch_imm(Masm *m, Width width, Operand operand, Condition condition, int32_t value,
                     Label *label);
void masm_branch(Masm *m, Width width, Operand left, Condition condition, Operand right,
                 Label *label);
void masm_branch_bits(Masm *m, Width width, Operand operand, int32_t mask, bool any_set,
                      Label *label);
void masm_branch_kind(Masm *m, Register cell, Condition condition, CellKind kind, Label *label);
void masm_branch_object(Masm *m, Register value, bool sense, Label *label);
void masm_branch_callable(Masm *m, Register value, bool sense, Label *label);
void masm_branch_nullish(Masm *m, Register value, bool sense, Label *label);
void masm_branch_type(Masm *m, Register value, TypeTest test, bool sense, Label *label);
void masm_branch_truthy(Masm *m, Register value, bool sense, Label *label);
void masm_branch_double_truthy(Masm *m, SseRegister number, bool sense, Label *label);

static inline AluOp masm_bitwise_op(Opcode opcode)
{
    return opcode == OP_BitAnd ? ALU_AND : opcode == OP_BitOr ? ALU_OR : ALU_XOR;
}

static inline ShiftOp masm_shift_op(Opcode opcode)
{
    return opcode == OP_ShiftLeft ? SHIFT_SHL : opcode == OP_ShiftRight ? SHIFT_SAR : SHIFT_SHR;
}

/* `opcode` is a Branch that compares. */
Condition masm_integer_condition(Opcode opcode);
void masm_branch_doubles(Masm *m, Opcode opcode, SseRegister left, SseRegister right, bool sense,
                         Label *label);

/* Jumps to `equal` or `different` if that can be told without C; else falls through. */
void masm_try_strict_equality(Masm *m, Register left, Register right, Label *equal,
                              Label *different);

void masm_double_from_integer(Masm *m, SseRegister to, Operand from);
void masm_double_from_smi(Masm *m, SseRegister to, Register smi);
void masm_unbox_number(Masm *m, SseRegister to, Register value, Label *not_number);

/* Succeeds for a whole number that fits 32 bits; negative zero passes as zero. */
void masm_double_to_integer(Masm *m, Register to, SseRegister from, Label *inexact);

/* Follows masm_double_to_integer. Spoils `integer` if it jumps. */
void masm_branch_negative_zero(Masm *m, Register integer, SseRegister number, Label *label);

/* Moves words between registers as if all at once. */
void masm_shuffle(Masm *m, const Register *to, const Register *from, uint32_t count);

/* Jumps through a table that follows, entry by entry. Spoils both registers. */
void masm_jump_table(Masm *m, Register index, Register temporary);
void masm_jump_table_entry(Masm *m, Label *target);

/* A zeroed cell of up to a few kilobytes, whose header the caller writes. */
void masm_allocate(Masm *m, Register to, uint32_t size, Label *no_memory);
void masm_init_cell(Masm *m, Register cell, CellKind kind, uint32_t shape_id_or_size,
                    unsigned flags);

/* A store's barrier is a test, and a slow part that is usually placed out of line. */
void masm_branch_needs_barrier(Masm *m, Register owner, bool sense, Label *label);
void masm_barrier(Masm *m, Register owner, Operand field, Register value, Label *done);

/* The element `index` of typed data. A float goes to or from the SSE register `value`. */
void masm_load_typed(Masm *m, CellKind kind, int value, Register data, Register index);
void masm_store_typed(Masm *m, CellKind kind, Register data, Register index, int value);

static inline bool kind_has_native_elements(CellKind kind)
{
    return kind >= KIND_INT8_ARRAY && kind <= KIND_FLOAT64_ARRAY;
}

static inline bool kind_has_float_elements(CellKind kind)
{
    return kind == KIND_FLOAT32_ARRAY || kind == KIND_FLOAT64_ARRAY;
}

/* At a function's entry: makes R_NEW_FRAME the current frame, and fills in its header. */
void masm_build_frame(Masm *m, FrameType type);
void masm_set_frame_type(Masm *m, Register frame, FrameType type);
void masm_return(Masm *m);

/* Leaves for the interpreter if the frame does not fit, or an interrupt waits. Spoils RCX. */
void masm_check_stack(Masm *m, uint32_t frame_words);

/* Undefined unless `index`, at most PARAMETERS_COMPILED_MAX, is below `count`. */
void masm_load_argument(Masm *m, Register to, int32_t index, Operand count);
void masm_load_new_target(Masm *m, Register to);

/* Enters R_CALLEE, which is callable. Spoils RCX. */
void masm_call_function(Masm *m);
void masm_jump_to_function(Masm *m);

/* Prepares R_NEW_FRAME and R_ARGUMENT_COUNT for a call that passes this frame's arguments on,
 * below `frame_words` words. Spoils RCX and RDX. */
void masm_forward_arguments(Masm *m, uint32_t frame_words, Label *overflow);
