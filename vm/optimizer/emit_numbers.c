/* Emits conversions and arithmetic. */
#include "vm/optimizer/generator.h"

static void emit_allocate_number(Generator *g, Deferred *deferred)
{
#if !VALUE_IS_64_BIT
    Masm *m = MASM;
    x86_push_imm(ASM, 0);
    x86_push_imm(ASM, sizeof(HeapNumber));
    call_preserving(g, STUB_ALLOCATE, deferred->first, deferred->safepoint);
    masm_init_cell(m, deferred->first, KIND_HEAP_NUMBER, SHAPE_ID_NUMBER, 0);
    x86_sse(ASM, SSE_MOVSD_STORE, deferred->second, FIELD(deferred->first, HeapNumber, number));
#endif
}

static void box(Generator *g, Register to, SseRegister from)
{
    if (VALUE_IS_64_BIT) {
        masm_box_double(MASM, to, from, NULL);
        return;
    }
    Deferred *slow = defer_call(g, emit_allocate_number, to, from);
    masm_box_double(MASM, to, from, &slow->entry);
    masm_bind(MASM, &slow->back);
}

static void emit_large_integer(Generator *g, Deferred *deferred)
{
    Masm *m = MASM;
    Label no_memory = { 0 };
    masm_recover_integer(m, deferred->first);
    masm_double_from_integer(m, SSE_SCRATCH, reg(deferred->first));
    masm_box_double(m, deferred->first, SSE_SCRATCH, &no_memory);
    masm_jump(m, &deferred->back);
    masm_bind(m, &no_memory);
    emit_allocate_number(g, deferred);
}

static void emit_tag(Generator *g, Node *node)
{
    if (node->type == T_SMI) {
        Register from = use(g, INPUT(0));
        masm_tag_smi(MASM, define_over(g, INPUT(0)), from);
        return;
    }
    Register value = define_from(g, INPUT(0));
    Deferred *slow = defer_call(g, emit_large_integer, value, SSE_SCRATCH);
    masm_try_tag_integer(MASM, value, &slow->entry);
    masm_bind(MASM, &slow->back);
}

static void emit_box(Generator *g, Node *node)
{
    Masm *m = MASM;
    SseRegister from = use(g, INPUT(0));
    Register to = define(g);
    Label inexact = { 0 }, done = { 0 };
    if (node->aux) {
        masm_double_to_integer(m, to, from, &inexact);
        masm_branch_negative_zero(m, to, from, &inexact);
        masm_try_tag_integer(m, to, &inexact);
        masm_jump(m, &done);
        masm_bind(m, &inexact);
    }
    box(g, to, from);
    masm_bind(m, &done);
}

static void convert_exactly(Masm *m, const Node *node, Register to, SseRegister from, Label *exit)
{
    masm_double_to_integer(m, to, from, exit);
    if (!(node->aux & INT_FROM_NEGATIVE_ZERO))
        masm_branch_negative_zero(m, to, from, exit);
}

static void emit_truncate_slowly(Generator *g, Deferred *deferred)
{
    Masm *m = MASM;
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), 2 * WORD);
    x86_sse(ASM, SSE_MOVSD_STORE, deferred->second, mem(RSP, 0));
    call_preserving(g, STUB_TRUNCATE, deferred->first, deferred->safepoint);
}

static void truncate_double(Generator *g, Register to, SseRegister from)
{
    Deferred *slow = defer_call(g, emit_truncate_slowly, to, from);
    masm_truncate_double(MASM, to, from, &slow->entry);
    masm_bind(MASM, &slow->back);
}

static void emit_to_integer(Generator *g, Node *node)
{
    Masm *m = MASM;
    bool is_tagged = INPUT(0)->rep == REP_TAGGED,
         takes_doubles = node->op == N_TRUNCATE || (node->aux & INT_FROM_DOUBLE);
    int from = use(g, INPUT(0));
    if (is_tagged && !takes_doubles) {
        Register to = define_over(g, INPUT(0));
        if (node->state)
            masm_branch_smi(m, from, false, exit_label(g));
        masm_untag_smi(m, to, from);
        return;
    }
    SseRegister number = is_tagged ? take_sse(g) : from;
    Register to = define(g);
    Label *exit = node->state ? exit_label(g) : NULL, smi = { 0 }, done = { 0 };
    if (is_tagged) {
        masm_branch_smi(m, from, true, &smi);
        masm_unbox_double(m, number, from, exit);
    }
    if (node->op == N_TRUNCATE)
        truncate_double(g, to, number);
    else
        convert_exactly(m, node, to, number, exit);
    if (is_tagged) {
        masm_jump(m, &done);
        masm_bind(m, &smi);
        masm_untag_smi(m, to, from);
        masm_bind(m, &done);
    }
}

static void emit_widen_smi(Generator *g, Deferred *deferred)
{
    masm_double_from_smi(MASM, deferred->second, deferred->first);
}

static void emit_to_double(Generator *g, Node *node)
{
    Masm *m = MASM;
    Register from = use(g, INPUT(0));
    SseRegister to = define(g);
    if (INPUT(0)->rep == REP_TAGGED) {
        Deferred *smi = defer(g, emit_widen_smi, from, to);
        masm_branch_smi(m, from, true, &smi->entry);
        masm_unbox_double(m, to, from, node->state ? exit_label(g) : NULL);
        masm_bind(m, &smi->back);
    } else if (node->aux) {
        masm_double_from_unsigned(m, to, from);
    } else {
        masm_double_from_integer(m, to, reg(from));
    }
}

static bool dies_here(const Node *input, const Node *node)
{
    return input->reg >= 0 && input->last_use == node->position;
}

static void emit_integer_op(Generator *g, Node *node)
{
    Masm *m = MASM;
    bool swaps = node->aux != ALU_SUB && !dies_here(INPUT(0), node) && dies_here(INPUT(1), node);
    Node *left = INPUT(swaps), *right = INPUT(!swaps);
    if (is_immediate(right)) {
        x86_alu_imm(ASM, (AluOp)node->aux, W32, reg(define_from(g, left)), (int32_t)right->aux);
    } else {
        Operand operand = use_any(g, right);
        x86_alu(ASM, (AluOp)node->aux, W32, reg(define_from(g, left)), operand);
    }
    if (node->state)
        x86_jump(ASM, IF_OVERFLOW, exit_label(g));
}

static void emit_multiply(Generator *g, Node *node)
{
    Masm *m = MASM;
    Operand left = use_any(g, INPUT(0)),
            right = is_immediate(INPUT(1)) && !node->aux ? left : use_any(g, INPUT(1));
    Register to = define(g);
    if (is_immediate(INPUT(1))) {
        x86_imul_imm(ASM, W32, to, left, (int32_t)INPUT(1)->aux);
    } else {
        x86_mov(ASM, W32, reg(to), left);
        x86_imul(ASM, W32, to, right);
    }
    if (!node->state)
        return;
    Label *exit = exit_label(g), done = { 0 };
    x86_jump(ASM, IF_OVERFLOW, exit);
    if (node->aux) {
        masm_branch_imm(m, W32, reg(to), IF_NOT_ZERO, 0, &done);
        masm_branch_imm(m, W32, left, IF_LESS, 0, exit);
        masm_branch_imm(m, W32, right, IF_LESS, 0, exit);
        masm_bind(m, &done);
    }
}

/* Only positive divisors are done here, which leaves out zero, overflow and most negative zeros. */
static void emit_division(Generator *g, Node *node)
{
    Masm *m = MASM;
    int32_t known = is_immediate(INPUT(1)) ? (int32_t)INPUT(1)->aux : 0;
    take_among(g, 1U << RAX);
    take_among(g, 1U << RDX);
    Operand left = use_any(g, INPUT(0)), right = use_any(g, INPUT(1));
    define_at(g, node->op == N_INT_DIVIDE ? RAX : RDX);
    Label *exit = exit_label(g), general = { 0 }, done = { 0 };
    if (known <= 0)
        masm_branch_imm(m, W32, right, IF_LESS_EQUAL, 0, exit);
    if (node->op == N_INT_REMAINDER && known > 0 && !(known & (known - 1))) {
        masm_branch_imm(m, W32, left, IF_LESS, 0, &general);
        x86_mov(ASM, W32, reg(RDX), left);
        x86_alu_imm(ASM, ALU_AND, W32, reg(RDX), known - 1);
        masm_jump(m, &done);
        masm_bind(m, &general);
    }
    x86_mov(ASM, W32, reg(RAX), left);
    x86_cdq(ASM);
    x86_unary(ASM, UNARY_IDIV, W32, right);
    masm_branch_imm(m, W32, reg(RDX), IF_NOT_ZERO, 0, node->op == N_INT_DIVIDE ? exit : &done);
    if (node->op == N_INT_REMAINDER)
        masm_branch_imm(m, W32, left, IF_LESS, 0, exit);
    masm_bind(m, &done);
}

static void emit_shift(Generator *g, Node *node)
{
    Masm *m = MASM;
    if (is_immediate(INPUT(1))) {
        x86_shift_imm(ASM, (ShiftOp)node->aux, W32, reg(define_from(g, INPUT(0))),
                      (int)INPUT(1)->aux);
        return;
    }
    use_among(g, INPUT(1), 1U << RCX);
    x86_shift_cl(ASM, (ShiftOp)node->aux, W32, reg(define_from(g, INPUT(0))));
}

static void emit_select(Generator *g, Node *node)
{
    Masm *m = MASM;
    Operand second = use_any(g, INPUT(1));
    Register to = define_from(g, INPUT(0));
    x86_alu(ASM, ALU_CMP, W32, reg(to), second);
    x86_cmov(ASM, condition_if((Condition)node->aux, false), W32, to, second);
}

static void emit_leading_zeros(Generator *g, Node *node)
{
    Masm *m = MASM;
    Label found = { 0 };
    Register to = define_from(g, INPUT(0));
    x86_bsr(ASM, to, reg(to));
    x86_jump(ASM, IF_NOT_ZERO, &found);
    x86_mov_word(ASM, to, 63);
    masm_bind(m, &found);
    x86_alu_imm(ASM, ALU_XOR, W32, reg(to), 31);
}

static void emit_double_op(Generator *g, Node *node)
{
    Masm *m = MASM;
    SseOp op = (SseOp)node->aux;
    if (node->inputs.count == 1) {
        SseRegister to = define_from(g, INPUT(0));
        x86_sse(ASM, op, to, reg(to));
        if (op == SSE_TO_FLOAT)
            x86_sse(ASM, SSE_FROM_FLOAT, to, reg(to));
        return;
    }
    bool swaps =
        (op == SSE_ADD || op == SSE_MUL) && !dies_here(INPUT(0), node) && dies_here(INPUT(1), node);
    /* The bitwise ones would read 16 aligned bytes of memory. */
    Operand right =
        op == SSE_AND || op == SSE_OR ? reg(use(g, INPUT(1))) : use_any(g, INPUT(!swaps));
    x86_sse(ASM, op, define_from(g, INPUT(swaps)), right);
}

/* For a sampler, which cannot find the frame's register while C runs. */
static void publish_frame(Masm *m)
{
    Label here = { 0 };
    x86_call(&m->assembler, &here);
    masm_bind(m, &here);
    x86_pop(&m->assembler, VM_FIELD(top_pc));
    masm_store(m, VM_FIELD(top_frame), R_FRAME);
}

static void emit_math_call(Generator *g, Node *node)
{
    Moves moves = { 0 };
    for (uint32_t i = 0; i < node->inputs.count; i++)
        add_move(g, &moves, REGISTER_COUNT + (int)i, NULL, INPUT(i));
    emit_moves(g, &moves);
    spill_registers(g, ~(RegisterMask)PRESERVED_BY_C);
    if (node->origin)
        publish_frame(MASM);
    masm_call_math(MASM, node->pointer);
    define_at(g, 0);
}

void emit_number_node(Generator *g, Node *node)
{
    static void (*const emitters[])(Generator *, Node *) = {
        [N_TAG] = emit_tag,
        [N_BOX] = emit_box,
        [N_TO_INT] = emit_to_integer,
        [N_TRUNCATE] = emit_to_integer,
        [N_TO_DOUBLE] = emit_to_double,
        [N_INT_OP] = emit_integer_op,
        [N_INT_MULTIPLY] = emit_multiply,
        [N_INT_DIVIDE] = emit_division,
        [N_INT_REMAINDER] = emit_division,
        [N_INT_SHIFT] = emit_shift,
        [N_INT_SELECT] = emit_select,
        [N_INT_LEADING_ZEROS] = emit_leading_zeros,
        [N_DOUBLE_OP] = emit_double_op,
        [N_CALL_MATH] = emit_math_call,
    };
    if (node->op == N_DOUBLE_ROUND) {
        SseRegister to = define_from(g, INPUT(0));
        x86_sse_round(&g->masm.assembler, (Rounding)node->aux, to, reg(to));
    } else {
        emitters[node->op](g, node);
    }
}
