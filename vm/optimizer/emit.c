/* Emits tests, memory accesses and calls. */
#include "vm/optimizer/generator.h"

Deferred *defer(Generator *g, void (*emit)(Generator *, Deferred *), int first, int second)
{
    Deferred *deferred = ARENA_NEW(g->graph->arena, Deferred);
    *deferred = (Deferred){ .emit = emit, .node = g->node, .first = first, .second = second };
    if (g->is_final)
        ARENA_PUSH(g->graph->arena, &g->deferred, deferred);
    return deferred;
}

Deferred *defer_call(Generator *g, void (*emit)(Generator *, Deferred *), int first, int second)
{
    Deferred *deferred = defer(g, emit, first, second);
    deferred->safepoint = describe_point(g, false);
    g->fresh = NULL;
    return deferred;
}

Label *exit_label(Generator *g)
{
    Deferred *exit = defer(g, NULL, 0, 0);
    exit->safepoint = describe_point(g, true);
    return &exit->entry;
}

/* Leaves the flags as a test of the result against zero. */
void call_preserving(Generator *g, Stub stub, Register result, Safepoint safepoint)
{
    Masm *m = MASM;
    x86_call_to(ASM, stub_address(m, stub));
    add_safepoint(g, safepoint);
    if (result != NO_REGISTER)
        masm_load(m, result, mem(RSP, WORD));
    masm_compare_word(m, mem(RSP, WORD), 0);
    x86_lea(ASM, WORD, RSP, mem(RSP, 2 * WORD));
}

static void call_preserving_here(Generator *g, Stub stub, Register result, Operand first,
                                 Operand second)
{
    x86_push(&g->masm.assembler, second);
    x86_push(&g->masm.assembler, first);
    call_preserving(g, stub, result, describe_point(g, false));
    g->fresh = NULL;
}

static bool compares_with_constant(const Node *node)
{
    return (node->detail == TEST_INT || node->detail == TEST_SAME) && INPUT(1)->op == N_CONSTANT;
}

TestOperands prepare_test(Generator *g, const Node *node)
{
    if (node->inputs.count == 1)
        return (TestOperands){ reg(use(g, INPUT(0))), reg(RAX) };
    if (compares_with_constant(node))
        return (TestOperands){ use_any(g, INPUT(0)), reg(RAX) };
    Operand first = reg(use(g, INPUT(0)));
    bool takes_memory = node->detail == TEST_INT || node->detail == TEST_SAME;
    return (TestOperands){ first, takes_memory ? use_any(g, INPUT(1)) : reg(use(g, INPUT(1))) };
}

static void emit_strict_equality(Generator *g, const Node *node, TestOperands operands, bool sense,
                                 Label *label)
{
    Masm *m = MASM;
    Label done = { 0 }, *equal = sense ? label : &done, *different = sense ? &done : label;
    Register left = (uint8_t)operands.first.base;
    if (INPUT(1)->op == N_CONSTANT && value_is_string(INPUT(1)->value) &&
        (AS(Cell, INPUT(1)->value)->flags & STRING_INTERNED)) {
        masm_branch(m, WORD, operands.first, IF_EQUAL, operands.second, equal);
        if (node->type != T_STRING)
            masm_branch_type(m, left, TYPE_STRING, false, different);
        masm_branch_bits(m, W8, FIELD(left, Cell, flags), STRING_INTERNED, true, different);
        masm_branch_imm(m, W32, FIELD(left, String, length), IF_NOT_EQUAL,
                        (int32_t)AS(String, INPUT(1)->value)->length, different);
    } else {
        masm_try_strict_equality(m, left, operands.second.base, equal, different);
    }
    call_preserving_here(g, STUB_STRICT_EQUALS, NO_REGISTER, operands.first, operands.second);
    x86_jump(ASM, condition_if(IF_NOT_ZERO, sense), label);
    masm_bind(m, &done);
}

/* A test's `type` is what is known of its first operand. */
void emit_test(Generator *g, const Node *node, TestOperands operands, bool sense, Label *label)
{
    Masm *m = MASM;
    Register value = (uint8_t)operands.first.base;
    Condition equal = condition_if(IF_EQUAL, sense);
    switch ((Test)node->detail) {
    case TEST_INT:
        if (compares_with_constant(node))
            masm_branch_imm(m, W32, operands.first, condition_if((Condition)node->aux, sense),
                            (int32_t)INPUT(1)->aux, label);
        else
            masm_branch(m, W32, operands.first, condition_if((Condition)node->aux, sense),
                        operands.second, label);
        break;
    case TEST_DOUBLE:
        masm_branch_doubles(m, (Opcode)node->aux, value, operands.second.base, sense, label);
        break;
    case TEST_SAME:
        if (compares_with_constant(node))
            masm_branch_word(m, operands.first, equal, INPUT(1)->value, label);
        else
            masm_branch(m, WORD, operands.first, equal, operands.second, label);
        break;
    case TEST_STRICT_EQUAL:
        emit_strict_equality(g, node, operands, sense, label);
        break;
    case TEST_TYPE:
        if (node->aux == TYPE_ANY_OBJECT && !(node->type & ~T_CELL))
            masm_branch_kind(m, value, condition_if(IF_ABOVE_EQUAL, sense), KIND_OBJECT, label);
        else
            masm_branch_type(m, value, (TypeTest)node->aux, sense, label);
        break;
    case TEST_CELL:
        masm_branch_cell(m, value, sense, label);
        break;
    case TEST_NULLISH:
        masm_branch_nullish(m, value, sense, label);
        break;
    case TEST_TRUTHY:
        if (INPUT(0)->rep == REP_DOUBLE)
            masm_branch_double_truthy(m, value, sense, label);
        else
            masm_branch_truthy(m, value, sense, label);
        break;
    case TEST_SHAPE:
        masm_branch_imm(m, W32, FIELD(value, Cell, shape_id), equal, (int32_t)node->aux, label);
        break;
    case TEST_KIND:
        masm_branch_kind(m, value, equal, (CellKind)node->aux, label);
        break;
    case TEST_THROWN:
        masm_branch_word(m, operands.first, equal, VALUE_EXCEPTION, label);
        break;
    }
}

static void emit_check(Generator *g, Node *node)
{
    TestOperands operands = prepare_test(g, node);
    emit_test(g, node, operands, !node->sense, exit_label(g));
}

static void emit_poll(Generator *g, Node *node)
{
    Masm *m = MASM;
    if (node->reason == DEOPT_INTERRUPT) {
        masm_branch(m, WORD, reg(R_FRAME), IF_BELOW, VM_FIELD(stack_limit), exit_label(g));
        return;
    }
    x86_alu_imm(ASM, ALU_SUB, W32, masm_absolute(m, &m->vm->jit->deopt_countdown), 1);
    x86_jump(ASM, IF_LESS_EQUAL, exit_label(g));
}

static Operand element_operand(Generator *g, const Node *node)
{
    Register elements = use(g, INPUT(0));
    if (is_immediate(INPUT(1)) && (uintptr_t)INPUT(1)->aux < VALUE_ARRAY_CAPACITY_MAX)
        return mem(elements, (int32_t)(offsetof(ValueArray, values) + INPUT(1)->aux * WORD));
    return masm_array_value(elements, use(g, INPUT(1)));
}

static void emit_load(Generator *g, Node *node)
{
    Operand field =
        node->op == N_LOAD ? mem(use(g, INPUT(0)), (int32_t)node->aux) : element_operand(g, node);
    Register to = define_over(g, VEC_LAST(&node->inputs));
    x86_mov(&g->masm.assembler, node->rep == REP_INT ? W32 : WORD, reg(to), field);
}

static void emit_barrier(Generator *g, Deferred *deferred)
{
    masm_barrier(MASM, deferred->field.base, deferred->field, deferred->first, &deferred->back);
}

/* A store's `sense` says whether the value may be a young cell. */
static void emit_store(Generator *g, Node *node)
{
    Masm *m = MASM;
    Operand field =
        node->op == N_STORE ? mem(use(g, INPUT(0)), (int32_t)node->aux) : element_operand(g, node);
    Node *value = VEC_LAST(&node->inputs);
    if (is_immediate(value)) {
        x86_mov_imm(ASM, W32, field, (int32_t)value->aux);
        return;
    }
    if (value->op == N_CONSTANT && value->reg < 0) {
        masm_store_word(m, field, value->value);
        return;
    }
    Register from = use(g, value);
    x86_mov(ASM, value->rep == REP_INT ? W32 : WORD, field, reg(from));
    if (!node->sense || g->fresh == INPUT(0))
        return;
    Deferred *barrier = defer(g, emit_barrier, from, 0);
    barrier->field = field;
    masm_branch_needs_barrier(m, field.base, true, &barrier->entry);
    masm_bind(m, &barrier->back);
}

static void emit_load_typed(Generator *g, Node *node)
{
    Register data = use(g, INPUT(0)), index = use(g, INPUT(1));
    masm_load_typed(MASM, (CellKind)node->aux,
                    node->rep == REP_INT ? define_over(g, INPUT(1)) : define(g), data, index);
}

static void emit_store_typed(Generator *g, Node *node)
{
    int value = node->aux <= KIND_UINT8_CLAMPED_ARRAY ? use_among(g, INPUT(2), BYTE_REGISTERS)
                                                      : use(g, INPUT(2));
    Register data = use(g, INPUT(0)), index = use(g, INPUT(1));
    masm_store_typed(MASM, (CellKind)node->aux, data, index, value);
}

static void emit_flatten(Generator *g, Deferred *deferred)
{
    Masm *m = MASM;
    x86_push_imm(ASM, 0);
    x86_push(ASM, reg(deferred->second));
    call_preserving(g, STUB_FLATTEN, NO_REGISTER, deferred->safepoint);
    masm_load(m, deferred->first, FIELD(deferred->second, String, chars));
}

static void emit_wide_unit(Generator *g, Deferred *deferred)
{
    x86_movzx(&g->masm.assembler, W16, deferred->first,
              mem_index(deferred->first, deferred->second, 1, 0));
}

static void emit_string_unit(Generator *g, Node *node)
{
    Masm *m = MASM;
    Register string = use(g, INPUT(0)), index = use(g, INPUT(1)), to = define(g);
    Deferred *rope = defer_call(g, emit_flatten, to, string),
             *wide = defer(g, emit_wide_unit, to, index);
    masm_load(m, to, FIELD(string, String, chars));
    masm_branch_word(m, reg(to), IF_EQUAL, 0, &rope->entry);
    masm_bind(m, &rope->back);
    masm_branch_bits(m, W8, FIELD(string, Cell, flags), STRING_WIDE, true, &wide->entry);
    x86_movzx(ASM, W8, to, mem_index(to, index, 0, 0));
    masm_bind(m, &wide->back);
}

static void emit_wide_string(Generator *g, Deferred *deferred)
{
    x86_push_imm(&g->masm.assembler, 0);
    x86_push(&g->masm.assembler, reg(deferred->second));
    call_preserving(g, STUB_UNIT_STRING, deferred->first, deferred->safepoint);
}

static void emit_unit_string(Generator *g, Node *node)
{
    Masm *m = MASM;
    Register unit = use(g, INPUT(0)), to = define(g);
    Deferred *wide = defer_call(g, emit_wide_string, to, unit);
    Operand table = VM_FIELD(unit_strings);
    masm_branch_imm(m, W32, reg(unit), IF_ABOVE, UINT8_MAX, &wide->entry);
    masm_load(m, to, mem_index(table.base, unit, WORD_SHIFT, table.displacement));
    masm_bind(m, &wide->back);
}

static void emit_inherits(Generator *g, Node *node)
{
    Masm *m = MASM;
    Register shape = take(g), object = define_from(g, INPUT(0));
    Label *exit = exit_label(g), next = { 0 }, no = { 0 }, done = { 0 };
    masm_branch_object(m, object, false, &no);
    masm_bind(m, &next);
    masm_branch_kind(m, object, IF_EQUAL, KIND_PROXY, exit);
    x86_mov(ASM, W32, reg(object), FIELD(object, Cell, shape_id));
    masm_load(m, shape, VM_FIELD(shapes.by_id));
    masm_load(m, shape, mem_index(shape, object, WORD_SHIFT, 0));
    masm_load(m, object, FIELD(shape, Shape, prototype));
    masm_branch_word(m, reg(object), IF_EQUAL, 0, &no);
    masm_branch_word(m, reg(object), IF_NOT_EQUAL, INPUT(1)->value, &next);
    x86_mov_word(ASM, object, VALUE_TRUE);
    masm_jump(m, &done);
    masm_bind(m, &no);
    x86_mov_word(ASM, object, VALUE_FALSE);
    masm_bind(m, &done);
}

static void emit_allocate_slowly(Generator *g, Deferred *deferred)
{
    x86_push_imm(&g->masm.assembler, 0);
    x86_push_imm(&g->masm.assembler, (int32_t)deferred->node->aux);
    call_preserving(g, STUB_ALLOCATE, deferred->first, deferred->safepoint);
}

/* The first word of the header is written by a store that follows. */
static void emit_allocate(Generator *g, Node *node)
{
    Masm *m = MASM;
    Register cell = define(g);
    Deferred *slow = defer_call(g, emit_allocate_slowly, cell, 0);
    masm_allocate(m, cell, (uint32_t)node->aux, &slow->entry);
    masm_bind(m, &slow->back);
    if (node->detail)
        x86_mov_imm(ASM, W32, FIELD(cell, Cell, kind), node->detail);
    g->fresh = node;
}

static void emit_preserving(Generator *g, Node *node)
{
    Register first = use(g, INPUT(0)), second = use(g, INPUT(1));
    Register result = node->rep == REP_NONE ? NO_REGISTER : define(g);
    call_preserving_here(g, (Stub)node->aux, result, reg(first), reg(second));
}

static void emit_frame_value(Generator *g, Node *node)
{
    Masm *m = MASM;
    if (node->op == N_NEW_TARGET) {
        masm_load_new_target(m, define(g));
    } else if (node->op == N_ARGUMENT_COUNT) {
        x86_mov(ASM, W32, reg(define(g)), FIELD(R_FRAME, Frame, argument_count));
    } else if (node->op == N_ARGUMENT) {
        Register index = use(g, INPUT(0));
        masm_load(m, define_over(g, INPUT(0)),
                  mem_index(R_FRAME, index, WORD_SHIFT, offsetof(Frame, arguments)));
    } else {
        node->is_spilled = true;
        node->slot = (int32_t)node->aux;
    }
}

/* Precedes the call instruction. */
static Safepoint begin_call(Generator *g)
{
    spill_registers(g, ~(RegisterMask)0);
    g->fresh = NULL;
    return describe_point(g, true);
}

static void end_call(Generator *g, Safepoint safepoint)
{
    safepoint.catches = g->node->catches;
    add_safepoint(g, safepoint);
    define_at(g, R_RESULT);
}

static void emit_stub_call(Generator *g, Node *node)
{
    static const Register sources[] = { R_FIRST, R_SECOND, R_THIRD, R_FOURTH };
    Masm *m = MASM;
    Moves moves = { 0 };
    for (uint32_t i = 0; i < node->inputs.count; i++)
        add_move(g, &moves, sources[i], NULL, INPUT(i));
    emit_moves(g, &moves);
    Safepoint safepoint = begin_call(g);
    if (node->site)
        x86_mov_word(ASM, R_SITE, (uintptr_t)node->site);
    x86_call_to(ASM, node->pointer);
    end_call(g, safepoint);
}

static void enter_callee(Generator *g, const Node *node, Safepoint safepoint)
{
    Masm *m = MASM;
    const FunctionInfo *info = node->pointer;
    Label checked = { 0 };
    if (node->op == N_CONSTRUCT) {
        x86_call_to(ASM, stub_address(m, (Stub)node->aux));
    } else if (info && (info->cell.flags & FUNCTION_NATIVE)) {
        x86_call_to(ASM, info->entry);
    } else if (info) {
        x86_call_indirect(ASM, masm_absolute(m, &info->entry));
    } else {
        /* Each site has its own indirect call, for the CPU to predict apart. */
        masm_branch_callable(m, R_CALLEE, true, &checked);
        x86_call_to(ASM, stub_address(m, STUB_CALL_UNKNOWN));
        add_safepoint(g, safepoint);
        masm_bind(m, &checked);
        masm_call_function(m);
    }
    end_call(g, safepoint);
}

/* Values in registers are stored first, which frees a register to copy the others through. */
static void emit_call(Generator *g, Node *node)
{
    Masm *m = MASM;
    bool constructs = node->op == N_CONSTRUCT;
    uint32_t count = node->inputs.count - 2 - constructs;
    int32_t above = -(int32_t)(g->tables->frame_words * WORD + constructs * sizeof(Frame));
    int32_t frame = above - (int32_t)(count * WORD + sizeof(Frame));
    g->outgoing_words = MAX(g->outgoing_words, count + 2 * sizeof(Frame) / WORD);
    for (int in_registers = true; in_registers >= 0; in_registers--) {
        for (uint32_t i = 1; i < node->inputs.count; i++) {
            Operand to =
                mem(R_FRAME, i > count + 1
                                 ? above + (int32_t)offsetof(Frame, new_target)
                                 : frame + (int32_t)(offsetof(Frame, receiver) + (i - 1) * WORD));
            if (in_registers != (INPUT(i)->reg >= 0))
                continue;
            if (INPUT(i)->op == N_CONSTANT && !in_registers) {
                masm_store_word(m, to, INPUT(i)->value);
                continue;
            }
            if (!in_registers)
                load_value(g, RAX, INPUT(i));
            masm_store(m, to, in_registers ? INPUT(i)->reg : RAX);
        }
        Moves moves = { 0 };
        if (in_registers)
            add_move(g, &moves, R_CALLEE, NULL, INPUT(0));
        emit_moves(g, &moves);
    }
    Safepoint safepoint = begin_call(g);
    x86_lea(ASM, WORD, R_NEW_FRAME, mem(R_FRAME, frame));
    x86_mov_word(ASM, R_ARGUMENT_COUNT, count);
    enter_callee(g, node, safepoint);
}

static void emit_overflow(Generator *g, Deferred *deferred)
{
    x86_call_to(&g->masm.assembler, stub_address(MASM, STUB_STACK_OVERFLOW));
    add_safepoint(g, deferred->safepoint);
}

static void emit_forward(Generator *g, Node *node)
{
    Moves moves = { 0 };
    add_move(g, &moves, R_CALLEE, NULL, INPUT(0));
    add_move(g, &moves, RBX, NULL, INPUT(1));
    emit_moves(g, &moves);
    Deferred *overflow = defer(g, emit_overflow, 0, 0);
    overflow->safepoint = begin_call(g);
    masm_forward_arguments(MASM, g->tables->frame_words, &overflow->entry);
    masm_bind(MASM, &overflow->back);
    masm_store(MASM, FIELD(R_NEW_FRAME, Frame, receiver), RBX);
    enter_callee(g, node, overflow->safepoint);
}

void emit_node(Generator *g, Node *node)
{
    static void (*const emitters[])(Generator *, Node *) = {
        [N_ENTRY_VALUE... N_ARGUMENT] = emit_frame_value,
        [N_LOAD] = emit_load,
        [N_LOAD_ELEMENT] = emit_load,
        [N_LOAD_TYPED] = emit_load_typed,
        [N_STRING_UNIT] = emit_string_unit,
        [N_UNIT_STRING] = emit_unit_string,
        [N_INHERITS] = emit_inherits,
        [N_ALLOCATE] = emit_allocate,
        [N_TAG... N_CALL_MATH] = emit_number_node,
        [N_CHECK] = emit_check,
        [N_POLL] = emit_poll,
        [N_STORE] = emit_store,
        [N_STORE_ELEMENT] = emit_store,
        [N_STORE_TYPED] = emit_store_typed,
        [N_PRESERVING] = emit_preserving,
        [N_CALL] = emit_call,
        [N_CONSTRUCT] = emit_call,
        [N_FORWARD] = emit_forward,
        [N_STUB] = emit_stub_call,
    };
    emitters[node->op](g, node);
}
