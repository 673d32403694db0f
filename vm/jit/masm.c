/* The macro-assembler's half that both CPUs share. */
#include "vm/jit/masm.h"

#include "vm/jit/code.h"

void masm_branch_word(Masm *m, Operand operand, Condition condition, uintptr_t word, Label *label)
{
    if (!word && operand.is_register)
        x86_test(ASM, WORD, operand, operand.base);
    else
        masm_compare_word(m, operand, word);
    x86_jump(ASM, condition, label);
}

void masm_branch_imm(Masm *m, Width width, Operand operand, Condition condition, int32_t value,
                     Label *label)
{
    if (!value && operand.is_register)
        x86_test(ASM, width, operand, operand.base);
    else
        x86_alu_imm(ASM, ALU_CMP, width, operand, value);
    x86_jump(ASM, condition, label);
}

void masm_branch(Masm *m, Width width, Operand left, Condition condition, Operand right,
                 Label *label)
{
    x86_alu(ASM, ALU_CMP, width, left, right);
    x86_jump(ASM, condition, label);
}

void masm_branch_bits(Masm *m, Width width, Operand operand, int32_t mask, bool any_set,
                      Label *label)
{
    x86_test_imm(ASM, width, operand, mask);
    x86_jump(ASM, condition_if(IF_NOT_ZERO, any_set), label);
}

void masm_branch_kind(Masm *m, Register cell, Condition condition, CellKind kind, Label *label)
{
    masm_branch_imm(m, W8, FIELD(cell, Cell, kind), condition, kind, label);
}

static void branch_cell_of_kind(Masm *m, Register value, Condition condition, CellKind kind,
                                bool sense, Label *label)
{
    Label done = { 0 };
    masm_branch_cell(m, value, false, sense ? &done : label);
    masm_branch_kind(m, value, condition_if(condition, sense), kind, label);
    masm_bind(m, &done);
}

void masm_branch_object(Masm *m, Register value, bool sense, Label *label)
{
    branch_cell_of_kind(m, value, IF_ABOVE_EQUAL, KIND_OBJECT, sense, label);
}

static void branch_object_by_callable(Masm *m, Register value, bool callable, bool sense,
                                      Label *label)
{
    Label done = { 0 };
    masm_branch_object(m, value, false, sense ? &done : label);
    masm_branch_bits(m, W8, FIELD(value, Cell, flags), OBJECT_CALLABLE, callable == sense, label);
    masm_bind(m, &done);
}

void masm_branch_callable(Masm *m, Register value, bool sense, Label *label)
{
    branch_object_by_callable(m, value, true, sense, label);
}

static void branch_twins(Masm *m, Register value, Value first, bool sense, Label *label)
{
    Label done = { 0 };
    masm_branch_word(m, reg(value), IF_EQUAL, first | VALUE_TWIN_BIT, sense ? label : &done);
    masm_branch_word(m, reg(value), condition_if(IF_EQUAL, sense), first, label);
    masm_bind(m, &done);
}

void masm_branch_nullish(Masm *m, Register value, bool sense, Label *label)
{
    branch_twins(m, value, VALUE_NULL, sense, label);
}

void masm_branch_type(Masm *m, Register value, TypeTest test, bool sense, Label *label)
{
    static const uint8_t kinds[] = {
        [TYPE_STRING] = KIND_STRING, [TYPE_SYMBOL] = KIND_SYMBOL, [TYPE_BIGINT] = KIND_BIGINT
    };
    Label done = { 0 };
    switch (test) {
    case TYPE_UNDEFINED:
        masm_branch_word(m, reg(value), condition_if(IF_EQUAL, sense), VALUE_UNDEFINED, label);
        break;
    case TYPE_OBJECT:
        masm_branch_word(m, reg(value), IF_EQUAL, VALUE_NULL, sense ? label : &done);
        branch_object_by_callable(m, value, false, sense, label);
        break;
    case TYPE_BOOLEAN:
        branch_twins(m, value, VALUE_FALSE, sense, label);
        break;
    case TYPE_NUMBER:
        masm_branch_number(m, value, sense, label);
        break;
    case TYPE_FUNCTION:
        masm_branch_callable(m, value, sense, label);
        break;
    case TYPE_ANY_OBJECT:
        masm_branch_object(m, value, sense, label);
        break;
    case TYPE_SMI:
        masm_branch_smi(m, value, sense, label);
        break;
    default:
        branch_cell_of_kind(m, value, IF_EQUAL, kinds[test], sense, label);
    }
    masm_bind(m, &done);
}

/* Comparing with NaN sets the zero flag too. */
void masm_branch_double_truthy(Masm *m, SseRegister number, bool sense, Label *label)
{
    static const double zero;
    x86_sse(ASM, SSE_COMPARE, number, masm_absolute(m, &zero));
    x86_jump(ASM, condition_if(IF_NOT_ZERO, sense), label);
}

void masm_branch_truthy(Masm *m, Register value, bool sense, Label *label)
{
    Label done = { 0 }, *truthy = sense ? label : &done, *falsy = sense ? &done : label;
    masm_branch_word(m, reg(value), IF_EQUAL, VALUE_TRUE, truthy);
    /* On ia32 small smis are below true as well. */
    if (VALUE_IS_64_BIT)
        x86_jump(ASM, IF_BELOW, falsy);
    else
        masm_branch_word(m, reg(value), IF_EQUAL, VALUE_FALSE, falsy);
    Label other = { 0 };
    masm_branch_cell(m, value, false, &other);
    masm_branch_kind(m, value, IF_ABOVE_EQUAL, KIND_OBJECT, truthy);
    masm_bind(m, &other);
    x86_push(ASM, reg(value));
    x86_call_to(ASM, m->vm->jit->stubs[STUB_TEST_TRUTHY]);
    x86_pop(ASM, reg(value));
    x86_jump(ASM, condition_if(IF_NOT_ZERO, sense), label);
    masm_bind(m, &done);
}

Condition masm_integer_condition(Opcode opcode)
{
    static const uint8_t conditions[] = { IF_EQUAL,      IF_EQUAL,   IF_LESS,
                                          IF_LESS_EQUAL, IF_GREATER, IF_GREATER_EQUAL };
    return conditions[opcode - OP_BranchStrictEqual];
}

/* "Above" is false for NaN, so each order is tested as that. */
void masm_branch_doubles(Masm *m, Opcode opcode, SseRegister left, SseRegister right, bool sense,
                         Label *label)
{
    bool swaps = opcode == OP_BranchLess || opcode == OP_BranchLessEqual;
    x86_sse(ASM, SSE_COMPARE, swaps ? right : left, reg(swaps ? left : right));
    Label done = { 0 };
    Condition condition =
        opcode == OP_BranchLess || opcode == OP_BranchGreater ? IF_ABOVE : IF_ABOVE_EQUAL;
    if (masm_integer_condition(opcode) == IF_EQUAL) {
        x86_jump(ASM, IF_PARITY, sense ? &done : label);
        condition = IF_EQUAL;
    }
    x86_jump(ASM, condition_if(condition, sense), label);
    masm_bind(m, &done);
}

void masm_try_strict_equality(Masm *m, Register left, Register right, Label *equal,
                              Label *different)
{
    Label unknown = { 0 }, not_same = { 0 }, not_cell = { 0 };
    masm_branch(m, WORD, reg(left), IF_NOT_EQUAL, reg(right), &not_same);
    masm_branch_number(m, left, false, equal);
    masm_branch_smi(m, left, true, equal);
    masm_jump(m, &unknown);

    masm_bind(m, &not_cell);
    masm_branch_number(m, left, false, different);
    masm_branch_number(m, right, false, different);
    masm_branch_smi(m, left, false, &unknown);
    masm_branch_smi(m, right, true, different);
    masm_jump(m, &unknown);

    masm_bind(m, &not_same);
    masm_branch_cell(m, left, false, &not_cell);
    masm_branch_kind(m, left, IF_ABOVE_EQUAL, KIND_OBJECT, different);
    masm_branch_kind(m, left, IF_NOT_EQUAL, KIND_STRING, &unknown);
    masm_branch_type(m, right, TYPE_STRING, false, different);
    masm_branch_bits(m, W8, FIELD(left, Cell, flags), STRING_INTERNED, false, &unknown);
    masm_branch_bits(m, W8, FIELD(right, Cell, flags), STRING_INTERNED, true, different);
    masm_bind(m, &unknown);
}

/* Clearing first breaks the dependence on the register's old value. */
void masm_double_from_integer(Masm *m, SseRegister to, Operand from)
{
    x86_sse(ASM, SSE_XOR, to, reg(to));
    x86_sse(ASM, SSE_FROM_INTEGER, to, from);
}

void masm_double_from_smi(Masm *m, SseRegister to, Register smi)
{
    if (!VALUE_IS_64_BIT)
        masm_untag_smi(m, smi, smi);
    masm_double_from_integer(m, to, reg(smi));
    if (!VALUE_IS_64_BIT)
        masm_tag_smi(m, smi, smi);
}

void masm_unbox_number(Masm *m, SseRegister to, Register value, Label *not_number)
{
    Label not_smi = { 0 }, done = { 0 };
    masm_branch_smi(m, value, false, &not_smi);
    masm_double_from_smi(m, to, value);
    masm_jump(m, &done);
    masm_bind(m, &not_smi);
    masm_unbox_double(m, to, value, not_number);
    masm_bind(m, &done);
}

void masm_double_to_integer(Masm *m, Register to, SseRegister from, Label *inexact)
{
    x86_sse(ASM, SSE_TRUNCATE, to, reg(from));
    masm_double_from_integer(m, SSE_SCRATCH, reg(to));
    masm_branch_doubles(m, OP_BranchEqual, from, SSE_SCRATCH, false, inexact);
}

void masm_branch_negative_zero(Masm *m, Register integer, SseRegister number, Label *label)
{
    Label done = { 0 };
    masm_branch_imm(m, W32, reg(integer), IF_NOT_ZERO, 0, &done);
    x86_sse(ASM, SSE_SIGNS, integer, reg(number));
    x86_alu_imm(ASM, ALU_AND, W32, reg(integer), 1);
    x86_jump(ASM, IF_NOT_ZERO, label);
    masm_bind(m, &done);
}

static bool is_read_by_another(const Register *to, const Register *from, uint32_t count,
                               uint32_t move)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i != move && from[i] == to[move] && from[i] != to[i])
            return true;
    }
    return false;
}

void masm_shuffle(Masm *m, const Register *to, const Register *sources, uint32_t count)
{
    Register from[REGISTER_COUNT];
    for (uint32_t i = 0; i < count; i++)
        from[i] = sources[i];
    for (;;) {
        uint32_t blocked = count, move = 0;
        for (; move < count; move++) {
            if (from[move] == to[move])
                continue;
            if (!is_read_by_another(to, from, count, move))
                break;
            blocked = move;
        }
        if (move < count) {
            masm_load(m, to[move], reg(from[move]));
            from[move] = to[move];
            continue;
        }
        if (blocked == count)
            return;
        /* Only cycles are left. */
        Register first = to[blocked], second = from[blocked];
        x86_xchg(ASM, first, second);
        for (uint32_t i = 0; i < count; i++)
            from[i] = from[i] == first ? second : from[i] == second ? first : from[i];
    }
}

void masm_jump_table(Masm *m, Register index, Register temporary)
{
    Label table = { 0 };
    x86_load_label(ASM, temporary, &table);
    x86_lea(ASM, WORD, index, mem_index(index, index, 2, CALL_LENGTH));
    x86_alu(ASM, ALU_ADD, WORD, reg(temporary), reg(index));
    x86_movsx(ASM, W32, index, mem(temporary, -W32));
    x86_alu(ASM, ALU_ADD, WORD, reg(index), reg(temporary));
    x86_jump_indirect(ASM, reg(index));
    masm_bind(m, &table);
}

/* An entry is only read, but has the form of a jump so that all of the code disassembles. */
void masm_jump_table_entry(Masm *m, Label *target)
{
    x86_bytes(ASM, (const uint8_t[]){ 0xe9 }, 1);
    x86_label_distance(ASM, target);
}

void masm_allocate(Masm *m, Register to, uint32_t size, Label *no_memory)
{
    size = (uint32_t)heap_rounded_size(size);
    int32_t allocator =
        (int32_t)(offsetof(Vm, heap.allocators) + heap_size_class(size) * sizeof(Allocator));
    Operand cursor = masm_vm_field(m, allocator + (int32_t)offsetof(Allocator, cursor));
    masm_load(m, to, cursor);
    masm_branch(m, WORD, reg(to), IF_EQUAL,
                masm_vm_field(m, allocator + (int32_t)offsetof(Allocator, limit)), no_memory);
    x86_alu_imm(ASM, ALU_ADD, WORD, cursor, (int32_t)size);
}

void masm_init_cell(Masm *m, Register cell, CellKind kind, uint32_t shape_id_or_size,
                    unsigned flags)
{
    x86_mov_imm(ASM, W32, FIELD(cell, Cell, shape_id), (int32_t)shape_id_or_size);
    if (kind || flags)
        x86_mov_imm(ASM, W32, FIELD(cell, Cell, kind), (int32_t)(kind | flags << 16));
}

void masm_branch_needs_barrier(Masm *m, Register owner, bool sense, Label *label)
{
    masm_branch_bits(m, W8, FIELD(owner, Cell, gc), GC_NEEDS_BARRIER, sense, label);
}

void masm_barrier(Masm *m, Register owner, Operand field, Register value, Label *done)
{
    masm_branch_cell(m, value, false, done);
    masm_branch_word(m, reg(value), IF_EQUAL, VALUE_HOLE, done);
    masm_branch_bits(m, W8, FIELD(value, Cell, gc), GC_OLD, true, done);
    x86_push(ASM, reg(owner));
    x86_push(ASM, reg(owner));
    x86_lea(ASM, WORD, owner, field);
    masm_store(m, mem(RSP, WORD), owner);
    masm_load(m, owner, mem(RSP, 0));
    x86_call_to(ASM, m->vm->jit->stubs[STUB_REMEMBER]);
    x86_lea(ASM, WORD, RSP, mem(RSP, 2 * WORD));
    masm_jump(m, done);
}

static Operand typed_element(CellKind kind, Register data, Register index, Width *width)
{
    static const uint8_t shifts[] = { 0, 0, 0, 1, 1, 2, 2, 2, 3 };
    int shift = shifts[kind - KIND_INT8_ARRAY];
    *width = (Width)(1 << shift);
    return mem_index(data, index, shift, 0);
}

void masm_load_typed(Masm *m, CellKind kind, int value, Register data, Register index)
{
    Width width;
    Operand element = typed_element(kind, data, index, &width);
    if (kind == KIND_FLOAT64_ARRAY) {
        x86_sse(ASM, SSE_MOVSD_LOAD, value, element);
    } else if (kind == KIND_FLOAT32_ARRAY) {
        x86_sse(ASM, SSE_MOVSS_LOAD, value, element);
        x86_sse(ASM, SSE_FROM_FLOAT, value, reg(value));
    } else if (width == W32) {
        x86_mov(ASM, W32, reg(value), element);
    } else {
        (kind == KIND_INT8_ARRAY || kind == KIND_INT16_ARRAY ? x86_movsx : x86_movzx)(
            ASM, width, value, element);
    }
    if (VALUE_IS_64_BIT && kind_has_float_elements(kind)) {
        /* A NaN with a payload would not box as a number. */
        Label done = { 0 };
        x86_sse(ASM, SSE_COMPARE, value, reg(value));
        x86_jump(ASM, IF_NO_PARITY, &done);
        masm_load_double(m, value, NAN);
        masm_bind(m, &done);
    }
}

void masm_store_typed(Masm *m, CellKind kind, Register data, Register index, int value)
{
    Width width;
    Operand element = typed_element(kind, data, index, &width);
    if (kind == KIND_FLOAT64_ARRAY) {
        x86_sse(ASM, SSE_MOVSD_STORE, value, element);
    } else if (kind == KIND_FLOAT32_ARRAY) {
        x86_sse(ASM, SSE_MOVAPS, SSE_SCRATCH, reg(value));
        x86_sse(ASM, SSE_TO_FLOAT, SSE_SCRATCH, reg(SSE_SCRATCH));
        x86_sse(ASM, SSE_MOVSS_STORE, SSE_SCRATCH, element);
    } else {
        x86_mov(ASM, width, element, reg(value));
    }
}

/* The type, the flags and the count of saved words are written as one. */
void masm_set_frame_type(Masm *m, Register frame, FrameType type)
{
    x86_mov_imm(ASM, W32, FIELD(frame, Frame, type), type);
}

void masm_build_frame(Masm *m, FrameType type)
{
    x86_pop(ASM, FIELD(R_NEW_FRAME, Frame, return_address));
    masm_store(m, FIELD(R_NEW_FRAME, Frame, caller), R_FRAME);
    masm_load(m, R_FRAME, reg(R_NEW_FRAME));
    masm_store(m, FIELD(R_FRAME, Frame, callee), R_CALLEE);
    x86_mov(ASM, W32, FIELD(R_FRAME, Frame, argument_count), reg(R_ARGUMENT_COUNT));
    masm_set_frame_type(m, R_FRAME, type);
}

void masm_return(Masm *m)
{
    x86_push(ASM, FIELD(R_FRAME, Frame, return_address));
    masm_load(m, R_FRAME, FIELD(R_FRAME, Frame, caller));
    x86_ret(ASM);
}

void masm_call_function(Masm *m)
{
    masm_load(m, RCX, FIELD(R_CALLEE, Function, info));
    x86_call_indirect(ASM, FIELD(RCX, FunctionInfo, entry));
}

void masm_jump_to_function(Masm *m)
{
    masm_load(m, RCX, FIELD(R_CALLEE, Function, info));
    x86_jump_indirect(ASM, FIELD(RCX, FunctionInfo, entry));
}

void masm_forward_arguments(Masm *m, uint32_t frame_words, Label *overflow)
{
    Label copy = { 0 }, test = { 0 };
    x86_mov(ASM, W32, reg(R_ARGUMENT_COUNT), FIELD(R_FRAME, Frame, argument_count));
    masm_load(m, RCX, reg(R_ARGUMENT_COUNT));
    x86_unary(ASM, UNARY_NEG, WORD, reg(RCX));
    x86_lea(ASM, WORD, R_NEW_FRAME,
            mem_index(R_FRAME, RCX, WORD_SHIFT, -(int32_t)(frame_words * WORD + sizeof(Frame))));
    masm_branch(m, WORD, reg(R_NEW_FRAME), IF_BELOW, VM_FIELD(stack_floor), overflow);
    masm_load(m, RCX, reg(R_ARGUMENT_COUNT));
    masm_jump(m, &test);
    masm_bind(m, &copy);
    masm_load(m, RDX, mem_index(R_FRAME, RCX, WORD_SHIFT, offsetof(Frame, arguments)));
    masm_store(m, mem_index(R_NEW_FRAME, RCX, WORD_SHIFT, offsetof(Frame, arguments)), RDX);
    masm_bind(m, &test);
    x86_alu_imm(ASM, ALU_SUB, W32, reg(RCX), 1);
    x86_jump(ASM, IF_NO_SIGN, &copy);
}

void masm_check_stack(Masm *m, uint32_t frame_words)
{
    x86_lea(ASM, WORD, RCX, mem(R_FRAME, -(int32_t)(frame_words * WORD)));
    x86_alu(ASM, ALU_CMP, WORD, reg(RCX), VM_FIELD(stack_limit));
    x86_jump_to(ASM, IF_BELOW, stub_address(m, STUB_ENTER_SLOWLY));
}

/* The stack has room above its first frame, so reading past the last argument is harmless. */
void masm_load_argument(Masm *m, Register to, int32_t index, Operand count)
{
    x86_mov_word(ASM, to, VALUE_UNDEFINED);
    x86_alu_imm(ASM, ALU_CMP, W32, count, index);
    x86_cmov(ASM, IF_ABOVE, WORD, to,
             mem(R_FRAME, (int32_t)offsetof(Frame, arguments) + index * WORD));
}

void masm_load_new_target(Masm *m, Register to)
{
    Label done = { 0 };
    masm_load(m, to, FIELD(R_FRAME, Frame, caller));
    x86_alu_imm(ASM, ALU_CMP, W8, FIELD(to, Frame, type), FRAME_CONSTRUCT);
    masm_load(m, to, FIELD(to, Frame, new_target));
    x86_jump(ASM, IF_EQUAL, &done);
    x86_mov_word(ASM, to, VALUE_UNDEFINED);
    masm_bind(m, &done);
}
