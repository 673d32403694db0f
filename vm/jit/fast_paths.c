/* The parts of instructions' stubs that run inline caches and number arithmetic without C.
 * Each leaves its inputs as they were when it gives up, and R_VECTOR always. */
#include "vm/core/objects/typed_array.h"
#include "vm/core/runtime/property_cache.h"
#include "vm/jit/code.h"

#define R_CACHE RDI

static void note(Masm *m, unsigned seen)
{
    x86_alu_imm(ASM, ALU_OR, W8, FIELD(R_SITE, FeedbackSlot, seen), (int8_t)seen);
}

static void return_from(Masm *m, Operand result)
{
    masm_load(m, R_RESULT, result);
    x86_ret(ASM);
}

/* Stubs that borrow R_VECTOR end here. An optimized frame has no vector, and ignores it. */
static void restore_vector(Masm *m)
{
    masm_load(m, R_VECTOR, FIELD(R_FRAME, Frame, feedback));
}

static void branch_action(Masm *m, Condition condition, CacheAction action, Label *label)
{
    masm_branch_imm(m, W8, FIELD(R_CACHE, Cell, flags), condition, action, label);
}

static void probe_megamorphic(Masm *m, Register shape, Operand table, Label *miss)
{
    masm_branch_imm(m, W8, FIELD(R_SITE, FeedbackSlot, state), IF_NOT_EQUAL, CACHE_MEGAMORPHIC,
                    miss);
    x86_imul_imm(ASM, W32, R_CACHE, reg(shape), MEGAMORPHIC_SHAPE_MULTIPLIER);
    x86_alu(ASM, ALU_ADD, W32, reg(R_CACHE), FIELD(R_SECOND, String, hash));
    x86_alu_imm(ASM, ALU_AND, W32, reg(R_CACHE), MEGAMORPHIC_CACHE_SIZE - 1);
    x86_imul_imm(ASM, W32, R_CACHE, reg(R_CACHE), sizeof(PropertyCache));
    x86_alu(ASM, ALU_ADD, WORD, reg(R_CACHE), table);
    masm_branch(m, W32, reg(shape), IF_NOT_EQUAL, FIELD(R_CACHE, Cell, shape_id), miss);
    masm_branch(m, WORD, reg(R_SECOND), IF_NOT_EQUAL, FIELD(R_CACHE, PropertyCache, key), miss);
}

/* Leaves R_CACHE at the valid record for the cell in R_FIRST and the key in R_SECOND. */
static void find_cache(Masm *m, Opcode opcode, Register temporary, Label *miss)
{
    Label next = { 0 }, test = { 0 }, found = { 0 }, exhausted = { 0 };
    bool is_shared = opcode == OP_GetNamed || opcode == OP_SetNamed;
    x86_mov(ASM, W32, reg(temporary), FIELD(R_FIRST, Cell, shape_id));
    masm_load(m, R_CACHE, FIELD(R_SITE, FeedbackSlot, target));
    if (is_shared) {
        masm_branch_word(m, reg(R_CACHE), IF_NOT_EQUAL, 0, &test);
        masm_bind(m, &exhausted);
        probe_megamorphic(m, temporary,
                          opcode == OP_GetNamed ? VM_FIELD(megamorphic_loads)
                                                : VM_FIELD(megamorphic_stores),
                          miss);
        masm_jump(m, &found);
    } else {
        masm_branch_word(m, reg(R_CACHE), IF_NOT_EQUAL, 0, &test);
        masm_bind(m, &exhausted);
        masm_jump(m, miss);
    }
    masm_bind(m, &next);
    masm_load(m, R_CACHE, FIELD(R_CACHE, PropertyCache, next));
    masm_branch_word(m, reg(R_CACHE), IF_EQUAL, 0, &exhausted);
    masm_bind(m, &test);
    masm_branch(m, W32, reg(temporary), IF_NOT_EQUAL, FIELD(R_CACHE, Cell, shape_id), &next);
    if (opcode_table[opcode].feedback >= FEEDBACK_GET_KEYED)
        masm_branch(m, WORD, reg(R_SECOND), IF_NOT_EQUAL, FIELD(R_CACHE, PropertyCache, key),
                    &next);
    masm_bind(m, &found);
    masm_load(m, temporary, FIELD(R_CACHE, PropertyCache, validity));
    masm_branch_imm(m, W32, FIELD(temporary, Cell, size), IF_EQUAL, 0, miss);
}

static void emit_cached_load(Masm *m, Opcode opcode, Label *miss)
{
    Label not_constant = { 0 }, not_inline = { 0 }, not_outer = { 0 }, not_array = { 0 };
    masm_branch_cell(m, R_FIRST, false, miss);
    find_cache(m, opcode, RCX, miss);
    branch_action(m, IF_NOT_EQUAL, CACHE_CONSTANT, &not_constant);
    return_from(m, FIELD(R_CACHE, PropertyCache, value));
    masm_bind(m, &not_constant);
    x86_mov(ASM, W32, reg(RCX), FIELD(R_CACHE, PropertyCache, offset));
    branch_action(m, IF_NOT_EQUAL, CACHE_INLINE_SLOT, &not_inline);
    return_from(m, mem_index(R_FIRST, RCX, 0, 0));
    masm_bind(m, &not_inline);
    branch_action(m, IF_NOT_EQUAL, CACHE_OUTER_SLOT, &not_outer);
    masm_load(m, R_FIRST, FIELD(R_FIRST, Object, slots));
    return_from(m, mem_index(R_FIRST, RCX, 0, 0));
    masm_bind(m, &not_outer);
    branch_action(m, IF_NOT_EQUAL, CACHE_ARRAY_LENGTH, &not_array);
    x86_mov(ASM, W32, reg(RCX), FIELD(R_FIRST, Array, length));
    masm_branch_imm(m, W32, reg(RCX), IF_ABOVE, SMI_MAX, miss);
    masm_tag_smi(m, R_RESULT, RCX);
    x86_ret(ASM);
    masm_bind(m, &not_array);
    branch_action(m, IF_NOT_EQUAL, CACHE_STRING_LENGTH, miss);
    x86_mov(ASM, W32, reg(RCX), FIELD(R_FIRST, String, length));
    masm_tag_smi(m, R_RESULT, RCX);
    x86_ret(ASM);
}

/* Stores R_THIRD, and returns. */
static void emit_store(Masm *m, Register owner, Operand field)
{
    Label done = { 0 }, barrier = { 0 };
    masm_store(m, field, R_THIRD);
    masm_branch_needs_barrier(m, owner, true, &barrier);
    masm_bind(m, &done);
    restore_vector(m);
    x86_ret(ASM);
    masm_bind(m, &barrier);
    masm_barrier(m, owner, field, R_THIRD, &done);
}

static void emit_cached_store(Masm *m, Opcode opcode, Label *miss)
{
    Label store = { 0 }, outer = { 0 }, add = { 0 };
    masm_branch_cell(m, R_FIRST, false, miss);
    find_cache(m, opcode, RBX, miss);
    x86_mov(ASM, W32, reg(RBX), FIELD(R_CACHE, PropertyCache, offset));
    branch_action(m, IF_EQUAL, CACHE_INLINE_SLOT, &store);
    branch_action(m, IF_EQUAL, CACHE_ADD_INLINE, &add);
    branch_action(m, IF_EQUAL, CACHE_OUTER_SLOT, &outer);
    branch_action(m, IF_NOT_EQUAL, CACHE_ADD_OUTER, miss);
    masm_load(m, RBX, FIELD(R_FIRST, Object, slots));
    x86_mov(ASM, W32, reg(RBX), FIELD(RBX, Cell, size));
    x86_lea(ASM, W32, RBX, mem_index(NO_REGISTER, RBX, WORD_SHIFT, sizeof(ValueArray)));
    masm_branch(m, W32, reg(RBX), IF_BELOW_EQUAL, FIELD(R_CACHE, PropertyCache, offset), miss);
    x86_mov(ASM, W32, reg(RBX), FIELD(R_CACHE, PropertyCache, offset));
    masm_bind(m, &add);
    x86_mov(ASM, W32, reg(R_SECOND), FIELD(R_CACHE, PropertyCache, new_shape_id));
    x86_mov(ASM, W32, FIELD(R_FIRST, Cell, shape_id), reg(R_SECOND));
    branch_action(m, IF_EQUAL, CACHE_ADD_INLINE, &store);
    masm_bind(m, &outer);
    masm_load(m, R_FIRST, FIELD(R_FIRST, Object, slots));
    masm_bind(m, &store);
    emit_store(m, R_FIRST, mem_index(R_FIRST, RBX, 0, 0));
}

/* For the object in R_FIRST and the index in RDI. Leaves the data in RBX. */
static void check_typed_access(Masm *m, Label *miss)
{
    x86_movzx(ASM, W8, RBX, FIELD(R_SITE, FeedbackSlot, offset));
    masm_branch(m, W8, FIELD(R_FIRST, Cell, kind), IF_NOT_EQUAL, reg(RBX), miss);
    masm_branch(m, W32, reg(RDI), IF_ABOVE_EQUAL, FIELD(R_FIRST, TypedArray, length), miss);
    masm_load(m, RBX, FIELD(R_FIRST, TypedArray, data));
}

static void emit_typed_load(Masm *m, Label *miss)
{
    check_typed_access(m, miss);
    for (CellKind kind = KIND_INT8_ARRAY; kind_has_native_elements(kind); kind++) {
        Label other = { 0 };
        masm_branch_kind(m, R_FIRST, IF_NOT_EQUAL, kind, &other);
        masm_load_typed(m, kind, kind_has_float_elements(kind) ? 0 : RCX, RBX, RDI);
        if (kind_has_float_elements(kind)) {
            masm_box_double(m, RCX, 0, miss);
        } else {
            if (kind == KIND_UINT32_ARRAY)
                masm_branch_imm(m, W32, reg(RCX), IF_SIGN, 0, miss);
            masm_try_tag_integer(m, RCX, miss);
        }
        restore_vector(m);
        return_from(m, reg(RCX));
        masm_bind(m, &other);
    }
    masm_jump(m, miss);
}

static void emit_typed_store(Masm *m, Label *miss)
{
    check_typed_access(m, miss);
    for (CellKind kind = KIND_INT8_ARRAY; kind_has_native_elements(kind); kind++) {
        Label other = { 0 };
        masm_branch_kind(m, R_FIRST, IF_NOT_EQUAL, kind, &other);
        if (kind_has_float_elements(kind)) {
            masm_unbox_number(m, 0, R_THIRD, miss);
        } else {
            masm_branch_smi(m, R_THIRD, false, miss);
            if (kind == KIND_UINT8_CLAMPED_ARRAY)
                masm_branch_word(m, reg(R_THIRD), IF_ABOVE, value_from_smi(UINT8_MAX), miss);
            masm_untag_smi(m, R_THIRD, R_THIRD);
        }
        masm_store_typed(m, kind, RBX, RDI, kind_has_float_elements(kind) ? 0 : R_THIRD);
        restore_vector(m);
        x86_ret(ASM);
        masm_bind(m, &other);
    }
    masm_jump(m, miss);
}

/* Leaves the index in RDI, and the elements, which reach that far, in `elements`. */
static void find_element(Masm *m, Register elements, Label *named, Label *outside, Label *miss)
{
    masm_branch_smi(m, R_SECOND, false, named);
    masm_branch_object(m, R_FIRST, false, miss);
    masm_untag_smi(m, RDI, R_SECOND);
    masm_load(m, elements, FIELD(R_FIRST, Object, elements));
    masm_branch(m, W32, reg(RDI), IF_ABOVE_EQUAL, FIELD(elements, Cell, size), outside);
}

static void emit_keyed_load(Masm *m, Label *miss)
{
    Label named = { 0 }, outside = { 0 };
    find_element(m, RCX, &named, &outside, miss);
    masm_load(m, RCX, masm_array_value(RCX, RDI));
    masm_branch_word(m, reg(RCX), IF_EQUAL, VALUE_HOLE, miss);
    note(m, SEEN_ARRAY_ELEMENT);
    return_from(m, reg(RCX));
    masm_bind(m, &outside);
    emit_typed_load(m, miss);
    masm_bind(m, &named);
    emit_cached_load(m, OP_GetKeyed, miss);
}

static void emit_keyed_store(Masm *m, Label *miss)
{
    Label named = { 0 }, outside = { 0 }, store = { 0 };
    find_element(m, RBX, &named, &outside, miss);
    note(m, SEEN_ARRAY_ELEMENT);
    masm_branch_word(m, masm_array_value(RBX, RDI), IF_NOT_EQUAL, VALUE_HOLE, &store);
    masm_branch_kind(m, R_FIRST, IF_NOT_EQUAL, KIND_ARRAY, miss);
    masm_branch_imm(m, W32, masm_absolute(m, &m->vm->no_inherited_setters->cell.size), IF_EQUAL, 0,
                    miss);
    note(m, SEEN_MISSING_ELEMENT);
    masm_branch(m, W32, reg(RDI), IF_BELOW, FIELD(R_FIRST, Array, length), &store);
    x86_lea(ASM, W32, R_SECOND, mem(RDI, 1));
    x86_mov(ASM, W32, FIELD(R_FIRST, Array, length), reg(R_SECOND));
    masm_bind(m, &store);
    emit_store(m, RBX, masm_array_value(RBX, RDI));
    masm_bind(m, &outside);
    emit_typed_store(m, miss);
    masm_bind(m, &named);
    emit_cached_store(m, OP_SetKeyed, miss);
}

static void unbox_operand(Masm *m, SseRegister to, Register value, Label *miss)
{
    Label is_smi = { 0 }, done = { 0 };
    masm_branch_smi(m, value, true, &is_smi);
    masm_unbox_double(m, to, value, miss);
    note(m, SEEN_NUMBER);
    masm_jump(m, &done);
    masm_bind(m, &is_smi);
    masm_double_from_smi(m, to, value);
    note(m, SEEN_SMI);
    masm_bind(m, &done);
}

/* Into the first two SSE registers. */
static void unbox_operands(Masm *m, Label *miss)
{
    unbox_operand(m, 0, R_FIRST, miss);
    unbox_operand(m, 1, R_SECOND, miss);
}

/* Whole results stay smis, so that the sites they reach go on seeing smis. */
static void return_double(Masm *m, Label *miss)
{
    Label inexact = { 0 };
    masm_double_to_integer(m, RCX, 0, &inexact);
    masm_branch_negative_zero(m, RCX, 0, &inexact);
    masm_try_tag_integer(m, RCX, &inexact);
    return_from(m, reg(RCX));
    masm_bind(m, &inexact);
    masm_box_double(m, RCX, 0, miss);
    note(m, SEEN_OVERFLOW);
    return_from(m, reg(RCX));
}

static void emit_double_arithmetic(Masm *m, SseOp op, Label *miss)
{
    unbox_operands(m, miss);
    x86_sse(ASM, op, 0, reg(1));
    return_double(m, miss);
}

static void emit_bitwise(Masm *m, Opcode opcode, Label *miss)
{
    Label too_large = { 0 };
    unbox_operands(m, miss);
    /* Truncation may use the words at the top of the stack. */
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), sizeof(double));
    masm_truncate_double(m, RDI, 0, &too_large);
    masm_truncate_double(m, RCX, 1, &too_large);
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RSP), sizeof(double));
    if (opcode <= OP_BitXor)
        x86_alu(ASM, masm_bitwise_op(opcode), W32, reg(RDI), reg(RCX));
    else
        x86_shift_cl(ASM, masm_shift_op(opcode), W32, reg(RDI));
    if (opcode == OP_ShiftRightUnsigned)
        masm_double_from_unsigned(m, 0, RDI);
    else
        masm_double_from_integer(m, 0, reg(RDI));
    return_double(m, miss);
    masm_bind(m, &too_large);
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RSP), sizeof(double));
}

static void emit_remainder(Masm *m, Label *miss)
{
    masm_branch_smi(m, R_FIRST, false, miss);
    masm_branch_smi(m, R_SECOND, false, miss);
    masm_untag_smi(m, RDI, R_FIRST);
    masm_untag_smi(m, RCX, R_SECOND);
    masm_branch_imm(m, W32, reg(RDI), IF_LESS, 0, miss);
    masm_branch_imm(m, W32, reg(RCX), IF_LESS_EQUAL, 0, miss);
    masm_load(m, RAX, reg(RDI));
    x86_mov_word(ASM, RDX, 0);
    x86_unary(ASM, UNARY_DIV, W32, reg(RCX));
    note(m, SEEN_SMI);
    masm_tag_smi(m, R_RESULT, RDX);
    x86_ret(ASM);
}

static void emit_comparison(Masm *m, Opcode opcode, Label *miss)
{
    Label yes = { 0 }, no = { 0 }, not_numbers = { 0 };
    unbox_operands(m, &not_numbers);
    masm_branch_doubles(m, opcode, 0, 1, false, &no);
    masm_bind(m, &yes);
    x86_mov_word(ASM, R_RESULT, VALUE_TRUE);
    x86_ret(ASM);
    masm_bind(m, &no);
    x86_mov_word(ASM, R_RESULT, VALUE_FALSE);
    x86_ret(ASM);
    masm_bind(m, &not_numbers);
    if (opcode == OP_BranchStrictEqual) {
        masm_branch_bits(m, W8, FIELD(R_SITE, FeedbackSlot, seen),
                         SEEN_ODDBALL | SEEN_STRING | SEEN_OBJECT, false, miss);
        masm_try_strict_equality(m, R_FIRST, R_SECOND, &yes, &no);
    } else if (opcode == OP_BranchEqual) {
        masm_branch_bits(m, W8, FIELD(R_SITE, FeedbackSlot, seen), SEEN_OBJECT, false, miss);
        masm_branch_object(m, R_FIRST, false, miss);
        masm_branch_object(m, R_SECOND, false, miss);
        masm_branch(m, WORD, reg(R_FIRST), IF_EQUAL, reg(R_SECOND), &yes);
        masm_jump(m, &no);
    }
}

static void emit_has_element(Masm *m, Label *miss)
{
    masm_branch_smi(m, R_FIRST, false, miss);
    masm_branch_object(m, R_SECOND, false, miss);
    masm_untag_smi(m, RDI, R_FIRST);
    masm_load(m, RCX, FIELD(R_SECOND, Object, elements));
    masm_branch(m, W32, reg(RDI), IF_ABOVE_EQUAL, FIELD(RCX, Cell, size), miss);
    masm_branch_word(m, masm_array_value(RCX, RDI), IF_EQUAL, VALUE_HOLE, miss);
    x86_mov_word(ASM, R_RESULT, VALUE_TRUE);
    x86_ret(ASM);
}

static void emit_set_global(Masm *m, Label *miss)
{
    masm_load(m, RDI, FIELD(R_SITE, FeedbackSlot, target));
    masm_branch_word(m, reg(RDI), IF_EQUAL, 0, miss);
    masm_branch_imm(m, W8, FIELD(RDI, Cell, flags), IF_NOT_EQUAL, BINDING_VOLATILE, miss);
    masm_load(m, R_THIRD, reg(R_SECOND));
    emit_store(m, RDI, FIELD(RDI, Binding, value));
}

void stubs_emit_fast_paths(Masm *m, Opcode opcode)
{
    static const uint16_t double_ops[] = { SSE_ADD, SSE_SUB, SSE_MUL, SSE_DIV };
    Label miss = { 0 };
    if (opcode >= OP_Add && opcode <= OP_Divide)
        emit_double_arithmetic(m, double_ops[opcode - OP_Add], &miss);
    else if (opcode >= OP_BitAnd && opcode <= OP_ShiftRightUnsigned)
        emit_bitwise(m, opcode, &miss);
    else if (opcode == OP_Remainder)
        emit_remainder(m, &miss);
    else if (opcode_table[opcode].feedback == FEEDBACK_COMPARE)
        emit_comparison(m, opcode, &miss);
    else if (opcode == OP_GetNamed)
        emit_cached_load(m, opcode, &miss);
    else if (opcode == OP_SetNamed || opcode == OP_DefineNamed || opcode == OP_DefineKeyed)
        emit_cached_store(m, opcode, &miss);
    else if (opcode == OP_GetKeyed)
        emit_keyed_load(m, &miss);
    else if (opcode == OP_SetKeyed)
        emit_keyed_store(m, &miss);
    else if (opcode == OP_In)
        emit_has_element(m, &miss);
    else if (opcode == OP_SetGlobal)
        emit_set_global(m, &miss);
    else
        return;
    masm_bind(m, &miss);
    restore_vector(m);
}
