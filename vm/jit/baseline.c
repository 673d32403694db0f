#include "vm/jit/baseline.h"

#include "vm/core/tiers.h"
#include "vm/jit/break_sites.h"

/* Outgoing arguments are written before any check, so they must fit the stack's reserve. */
enum { CALL_ARGUMENTS_COMPILED_MAX = 1024, UNROLLED_STORES_MAX = 24 };

typedef enum SlowKind { SLOW_STUB, SLOW_BARRIER, SLOW_LOOP, SLOW_SWITCH, SLOW_OVERFLOW } SlowKind;

typedef struct SlowPath {
    Label entry, back;
    const Instruction *pc;
    SlowKind kind;
    Operand field; /* SLOW_BARRIER: written with R_THIRD, in the cell in R_FIRST */
} SlowPath;

typedef struct Compiler {
    Masm masm;
    const Bytecode *bytecode;
    const Value *constants;
    const Instruction *pc;
    Label *labels; /* by offset */
    uint32_t *break_sites;
    uint32_t next_location;
    VEC(PcEntry) pcs;
    VEC(SlowPath) slow_paths;
} Compiler;

#define MASM (&c->masm)

static uint32_t offset_of(const Compiler *c)
{
    return (uint32_t)(c->pc - c->bytecode->instructions);
}

static Value constant(const Compiler *c, int operand)
{
    return c->pc[operand] < 0 ? c->constants[~c->pc[operand]] : VALUE_EXCEPTION;
}

static void load(Compiler *c, Register to, int operand)
{
    if (c->pc[operand] >= 0)
        masm_load(MASM, to, masm_frame_register(c->pc[operand]));
    else
        masm_store_word(MASM, reg(to), constant(c, operand));
}

static void copy(Compiler *c, Operand to, int operand, Register through)
{
    if (c->pc[operand] < 0) {
        masm_store_word(MASM, to, constant(c, operand));
        return;
    }
    load(c, through, operand);
    masm_store(MASM, to, through);
}

static void store_result(Compiler *c)
{
    masm_store(MASM, masm_frame_register(c->pc[1]), R_RESULT);
}

static Operand site_field(const Compiler *c, size_t field)
{
    return mem(R_VECTOR, (int32_t)(offsetof(FeedbackVector, slots) +
                                   instruction_slot(c->pc) * sizeof(FeedbackSlot) + field));
}

/* A Branch ends with its sense and its target. */
static bool branch_sense(const Compiler *c)
{
    return c->pc[instruction_length(c->pc) - 2];
}

static Label *branch_target(const Compiler *c)
{
    return &c->labels[c->pc[instruction_length(c->pc) - 1]];
}

/* Room for the few that one instruction adds is reserved, so the pointer lasts through it. */
static SlowPath *add_slow_path(Compiler *c, SlowKind kind)
{
    VEC_PUSH(&c->slow_paths, (SlowPath){ .pc = c->pc, .kind = kind });
    return &VEC_LAST(&c->slow_paths);
}

static bool is_at_location(const Compiler *c)
{
    return c->next_location < c->bytecode->location_count &&
           c->bytecode->locations[c->next_location].offset == offset_of(c);
}

static void emit_site(Compiler *c, BreakKind kind)
{
    if (is_at_location(c))
        c->break_sites[c->next_location++] = c->masm.assembler.size;
    site_emit(MASM, kind);
}

static void call_stub(Compiler *c, Stub stub)
{
    x86_call_to(&c->masm.assembler, stub_address(MASM, stub));
}

/* Runs the instruction by its stub, leaving any result in R_RESULT. */
static void call_instruction_stub(Compiler *c)
{
    static const Register sources[] = { R_FIRST, R_SECOND, R_THIRD, R_FOURTH };
    Masm *m = MASM;
    const OpcodeInfo *info = &opcode_table[instruction_opcode(c->pc)];
    for (int i = 0, count = 0; info->format[i]; i++) {
        if (info->format[i] == 's')
            load(c, sources[count++], i + 1);
    }
    if (info->feedback != FEEDBACK_NONE)
        x86_lea(ASM, WORD, R_SITE, site_field(c, 0));
    x86_call_to(ASM, m->vm->jit->instruction_stubs[instruction_opcode(c->pc)]);
    if (info->feedback == FEEDBACK_COMPARE)
        masm_branch_word(m, reg(R_RESULT), condition_if(IF_EQUAL, branch_sense(c)), VALUE_TRUE,
                         branch_target(c));
}

static void load_integer(Compiler *c, Register to, int operand, Label *not_smi)
{
    if (value_is_smi(constant(c, operand))) {
        x86_mov_word(&c->masm.assembler, to, (uint32_t)value_smi(constant(c, operand)));
        return;
    }
    load(c, to, operand);
    masm_branch_smi(MASM, to, false, not_smi);
    masm_untag_smi(MASM, to, to);
}

/* Applies `op` to RAX and the source, which must be a smi. */
static void apply_integer(Compiler *c, AluOp op, int operand, Label *not_smi)
{
    Masm *m = MASM;
    if (value_is_smi(constant(c, operand))) {
        x86_alu_imm(ASM, op, W32, reg(RAX), value_smi(constant(c, operand)));
        return;
    }
    load_integer(c, RCX, operand, not_smi);
    x86_alu(ASM, op, W32, reg(RAX), reg(RCX));
}

static void note_smis(Compiler *c)
{
    x86_alu_imm(&c->masm.assembler, ALU_OR, W8, site_field(c, offsetof(FeedbackSlot, seen)),
                SEEN_SMI);
}

static void emit_shift(Compiler *c, ShiftOp op, Label *slow)
{
    Masm *m = MASM;
    if (value_is_smi(constant(c, 3))) {
        x86_shift_imm(ASM, op, W32, reg(RAX), value_smi(constant(c, 3)) & 31);
    } else {
        load_integer(c, RCX, 3, slow);
        x86_shift_cl(ASM, op, W32, reg(RAX));
    }
    if (op == SHIFT_SHR)
        masm_branch_imm(m, W32, reg(RAX), IF_SIGN, 0, slow);
}

static void emit_smi_arithmetic(Compiler *c, Opcode opcode, Label *slow)
{
    Masm *m = MASM;
    load_integer(c, RAX, 2, slow);
    switch (opcode) {
    case OP_Add:
    case OP_Subtract:
        apply_integer(c, opcode == OP_Add ? ALU_ADD : ALU_SUB, 3, slow);
        x86_jump(ASM, IF_OVERFLOW, slow);
        break;
    case OP_Increment:
    case OP_Decrement:
        x86_alu_imm(ASM, opcode == OP_Increment ? ALU_ADD : ALU_SUB, W32, reg(RAX), 1);
        x86_jump(ASM, IF_OVERFLOW, slow);
        break;
    case OP_Multiply: {
        Label done = { 0 };
        load_integer(c, RCX, 3, slow);
        x86_mov(ASM, W32, reg(RDX), reg(RAX));
        x86_imul(ASM, W32, RAX, reg(RCX));
        x86_jump(ASM, IF_OVERFLOW, slow);
        masm_branch_imm(m, W32, reg(RAX), IF_NOT_ZERO, 0, &done);
        x86_alu(ASM, ALU_OR, W32, reg(RDX), reg(RCX));
        x86_jump(ASM, IF_SIGN, slow);
        masm_bind(m, &done);
        break;
    }
    case OP_BitAnd:
    case OP_BitOr:
    case OP_BitXor:
        apply_integer(c, masm_bitwise_op(opcode), 3, slow);
        break;
    case OP_ShiftLeft:
    case OP_ShiftRight:
    case OP_ShiftRightUnsigned:
        emit_shift(c, masm_shift_op(opcode), slow);
        break;
    default:
        x86_unary(ASM, UNARY_NOT, W32, reg(RAX));
    }
    masm_try_tag_integer(m, RAX, slow);
}

/* Leaves the object in R_FIRST, and answers where its cached property is. */
static Operand check_cached_shape(Compiler *c, int operand, Label *slow)
{
    Masm *m = MASM;
    load(c, R_FIRST, operand);
    masm_branch_cell(m, R_FIRST, false, slow);
    x86_mov(ASM, W32, reg(RDX), FIELD(R_FIRST, Cell, shape_id));
    masm_branch(m, W32, reg(RDX), IF_NOT_EQUAL, site_field(c, offsetof(FeedbackSlot, shape_id)),
                slow);
    x86_movzx(ASM, W8, RDX, site_field(c, offsetof(FeedbackSlot, offset)));
    return mem_index(R_FIRST, RDX, WORD_SHIFT, 0);
}

static void emit_store(Compiler *c, Operand field, int operand)
{
    load(c, R_THIRD, operand);
    masm_store(MASM, field, R_THIRD);
    if (c->pc[operand] < 0 && !value_is_cell(constant(c, operand)))
        return;
    SlowPath *slow = add_slow_path(c, SLOW_BARRIER);
    slow->field = field;
    masm_branch_needs_barrier(MASM, R_FIRST, true, &slow->entry);
    masm_bind(MASM, &slow->back);
}

/* A named site that has warmed up on anything but an inline slot goes straight to its stub. */
static bool expects_inline_slot(const Compiler *c, const FeedbackVector *feedback)
{
    const FeedbackSlot *slot = &feedback->slots[instruction_slot(c->pc)];
    return slot->state == CACHE_UNINITIALIZED || slot->shape_id != NO_CACHED_SHAPE;
}

/* The inline part of an instruction that has a stub. False if it has none. */
static bool emit_fast_path(Compiler *c, const FeedbackVector *feedback, Label *slow)
{
    Masm *m = MASM;
    Opcode opcode = instruction_opcode(c->pc);
    /* What the site has recorded by now, its code need not record. */
    unsigned seen =
        opcode_table[opcode].feedback ? feedback->slots[instruction_slot(c->pc)].seen : SEEN_SMI;
    switch (opcode) {
    case OP_Add:
    case OP_Subtract:
    case OP_Multiply:
    case OP_BitAnd:
    case OP_BitOr:
    case OP_BitXor:
    case OP_ShiftLeft:
    case OP_ShiftRight:
    case OP_ShiftRightUnsigned:
    case OP_BitNot:
    case OP_Increment:
    case OP_Decrement:
        if (seen & SEEN_STRING)
            return false;
        emit_smi_arithmetic(c, opcode, slow);
        if (!(seen & SEEN_SMI))
            note_smis(c);
        return true;
    case OP_BranchStrictEqual:
    case OP_BranchEqual:
    case OP_BranchLess:
    case OP_BranchLessEqual:
    case OP_BranchGreater:
    case OP_BranchGreaterEqual:
        if (value_is_cell(constant(c, 2)))
            return false;
        load_integer(c, RAX, 1, slow);
        if (!(seen & SEEN_SMI)) {
            load_integer(c, RCX, 2, slow);
            note_smis(c);
        }
        apply_integer(c, ALU_CMP, 2, slow);
        x86_jump(ASM, condition_if(masm_integer_condition(opcode), branch_sense(c)),
                 branch_target(c));
        return true;
    case OP_ToNumber:
    case OP_ToNumeric:
    case OP_ToKey:
        load(c, R_RESULT, 2);
        masm_branch_smi(m, R_RESULT, false, slow);
        if (!(seen & SEEN_SMI))
            note_smis(c);
        return true;
    case OP_ToObject:
    case OP_ToSloppyThis:
    case OP_ToString:
        load(c, R_RESULT, 2);
        masm_branch_type(m, R_RESULT, opcode == OP_ToString ? TYPE_STRING : TYPE_ANY_OBJECT, false,
                         slow);
        return true;
    case OP_CheckInitialized:
        load(c, RAX, 1);
        masm_branch_word(m, reg(RAX), IF_EQUAL, VALUE_HOLE, slow);
        return true;
    case OP_GetNamed:
        if (!expects_inline_slot(c, feedback))
            return false;
        masm_load(m, R_RESULT, check_cached_shape(c, 2, slow));
        return true;
    case OP_SetNamed:
        if (!expects_inline_slot(c, feedback))
            return false;
        emit_store(c, check_cached_shape(c, 1, slow), 3);
        return true;
    case OP_GetGlobal:
    case OP_GetGlobalIfDefined:
        masm_load(m, RAX, site_field(c, offsetof(FeedbackSlot, target)));
        masm_branch_word(m, reg(RAX), IF_EQUAL, 0, slow);
        masm_load(m, R_RESULT, FIELD(RAX, Binding, value));
        masm_branch_word(m, reg(R_RESULT), IF_EQUAL, VALUE_HOLE, slow);
        return true;
    default:
        return false;
    }
}

static void emit_with_stub(Compiler *c, const FeedbackVector *feedback)
{
    SlowPath *slow = add_slow_path(c, SLOW_STUB);
    if (emit_fast_path(c, feedback, &slow->entry)) {
        masm_bind(MASM, &slow->back);
    } else {
        c->slow_paths.count--;
        call_instruction_stub(c);
    }
    if (opcode_table[instruction_opcode(c->pc)].format[0] == 'd')
        store_result(c);
}

static void finish_call(Compiler *c, BreakKind kind)
{
    Masm *m = MASM;
    load(c, R_CALLEE, 2);
    masm_store_word(m, reg(R_SLOT), value_from_smi((int32_t)instruction_slot(c->pc)));
    emit_site(c, kind);
    masm_load(m, R_VECTOR, FIELD(R_FRAME, Frame, feedback));
    store_result(c);
}

static void emit_call(Compiler *c, bool constructs)
{
    Masm *m = MASM;
    int32_t count = c->pc[4], bottom = -(int32_t)(c->bytecode->register_count * WORD);
    if (constructs) {
        bottom -= (int32_t)sizeof(Frame);
        copy(c, mem(R_FRAME, bottom + (int32_t)offsetof(Frame, new_target)), 3, RAX);
    }
    x86_lea(ASM, WORD, R_NEW_FRAME, mem(R_FRAME, bottom - count * WORD - (int32_t)sizeof(Frame)));
    if (constructs)
        masm_store_word(m, FIELD(R_NEW_FRAME, Frame, receiver), VALUE_UNDEFINED);
    else
        copy(c, FIELD(R_NEW_FRAME, Frame, receiver), 3, RAX);
    for (int32_t i = 0; i < count; i++)
        copy(c, mem(R_NEW_FRAME, (int32_t)offsetof(Frame, arguments) + i * WORD), 5 + i, RAX);
    x86_mov_word(ASM, R_ARGUMENT_COUNT, (uint32_t)count);
    finish_call(c, constructs ? BREAK_CONSTRUCT : BREAK_CALL);
}

static Operand context_slot(Compiler *c, int operand)
{
    load(c, R_FIRST, operand);
    for (int32_t depth = c->pc[operand + 1]; depth; depth--)
        masm_load(MASM, R_FIRST, FIELD(R_FIRST, Context, parent));
    return mem(R_FIRST, (int32_t)offsetof(Context, slots) + c->pc[operand + 2] * WORD);
}

static void emit_switch(Compiler *c)
{
    Masm *m = MASM;
    SlowPath *slow = add_slow_path(c, SLOW_SWITCH);
    load_integer(c, RAX, 1, &slow->entry);
    x86_alu_imm(ASM, ALU_SUB, W32, reg(RAX), c->pc[2]);
    masm_bind(m, &slow->back);
    masm_branch_imm(m, W32, reg(RAX), IF_ABOVE_EQUAL, c->pc[3],
                    &c->labels[offset_of(c) + instruction_length(c->pc)]);
    masm_jump_table(m, RAX, RCX);
    for (int32_t i = 0; i < c->pc[3]; i++)
        masm_jump_table_entry(m, &c->labels[c->pc[4 + i]]);
}

/* A long body with few branches does the work of many iterations. */
static int32_t iteration_cost(const Compiler *c)
{
    enum { SCANNED_MAX = 4096, WORDS_PER_UNIT = 24 };
    const Instruction *start = c->bytecode->instructions;
    const Instruction *end = MIN(start + c->bytecode->length, c->pc + SCANNED_MAX);
    int32_t branches = 0;
    for (const Instruction *pc = c->pc; pc < end; pc += instruction_length(pc)) {
        uint32_t last = instruction_length(pc) - 1;
        if (!last || instruction_operand_type(pc, last) != 'j')
            continue;
        branches++;
        if (start + pc[last] == c->pc)
            return BUDGET_LOOP + (int32_t)(pc - c->pc) / (WORDS_PER_UNIT * branches);
    }
    return BUDGET_LOOP;
}

static void emit_loop_header(Compiler *c)
{
    Masm *m = MASM;
    SlowPath *slow = add_slow_path(c, SLOW_LOOP);
    x86_alu_imm(ASM, ALU_SUB, W32, FIELD(R_VECTOR, FeedbackVector, budget), iteration_cost(c));
    x86_jump(ASM, IF_SIGN, &slow->entry);
    masm_branch(m, WORD, reg(R_FRAME), IF_BELOW, VM_FIELD(stack_limit), &slow->entry);
    masm_bind(m, &slow->back);
}

static void emit_new_array(Compiler *c)
{
    Masm *m = MASM;
    masm_store_word(m, reg(R_FIRST), value_from_smi(c->pc[2]));
    call_stub(c, STUB_NEW_ARRAY);
    masm_load(m, RDX, FIELD(R_RESULT, Object, elements));
    for (int32_t i = 0; i < c->pc[2]; i++)
        copy(c, mem(RDX, (int32_t)offsetof(ValueArray, values) + i * WORD), 3 + i, RCX);
}

/* The instructions that only make a value, which they leave in R_RESULT. False for another. */
static bool emit_value(Compiler *c, Opcode opcode)
{
    Masm *m = MASM;
    switch (opcode) {
    case OP_Catch:
        call_stub(c, STUB_CATCH);
        break;
    case OP_GetReceiver:
        masm_load(m, R_RESULT, FIELD(R_FRAME, Frame, receiver));
        break;
    case OP_GetCallee:
        masm_load(m, R_RESULT, FIELD(R_FRAME, Frame, callee));
        break;
    case OP_GetNewTarget:
        masm_load_new_target(m, R_RESULT);
        break;
    case OP_GetArgumentCount:
        x86_mov(ASM, W32, reg(RAX), FIELD(R_FRAME, Frame, argument_count));
        masm_tag_smi(m, R_RESULT, RAX);
        break;
    case OP_GetFunctionContext:
        masm_load(m, RAX, FIELD(R_FRAME, Frame, callee));
        masm_load(m, R_RESULT, FIELD(RAX, Function, context));
        break;
    case OP_GetContext:
    case OP_GetFinalContext:
        masm_load(m, R_RESULT, context_slot(c, 2));
        break;
    case OP_GetBinding:
        load(c, RAX, 2);
        masm_load(m, R_RESULT, FIELD(RAX, Binding, value));
        break;
    case OP_NewArray:
        emit_new_array(c);
        break;
    default:
        return false;
    }
    return true;
}

static void emit_test(Compiler *c, Opcode opcode)
{
    Masm *m = MASM;
    bool sense = branch_sense(c);
    Label *target = branch_target(c);
    load(c, RAX, 1);
    if (opcode == OP_BranchTruthy)
        masm_branch_truthy(m, RAX, sense, target);
    else if (opcode == OP_BranchNullish)
        masm_branch_nullish(m, RAX, sense, target);
    else if (opcode == OP_BranchType)
        masm_branch_type(m, RAX, (TypeTest)c->pc[2], sense, target);
    else if (c->pc[2] < 0)
        masm_branch_word(m, reg(RAX), condition_if(IF_EQUAL, sense), constant(c, 2), target);
    else
        masm_branch(m, WORD, reg(RAX), condition_if(IF_EQUAL, sense), masm_frame_register(c->pc[2]),
                    target);
}

static bool emit_instruction(Compiler *c, const FeedbackVector *feedback)
{
    Masm *m = MASM;
    Opcode opcode = instruction_opcode(c->pc);
    switch (opcode) {
    case OP_Nop:
        break;
    case OP_Move:
        copy(c, masm_frame_register(c->pc[1]), 2, RAX);
        break;
    case OP_Jump:
        masm_jump(m, &c->labels[c->pc[1]]);
        break;
    case OP_LoopHeader:
        emit_loop_header(c);
        break;
    case OP_BranchTruthy:
    case OP_BranchNullish:
    case OP_BranchSame:
    case OP_BranchType:
        emit_test(c, opcode);
        break;
    case OP_Switch:
        emit_switch(c);
        break;
    case OP_Return:
        load(c, R_RESULT, 1);
        emit_site(c, BREAK_RETURN);
        break;
    case OP_Suspend:
        load(c, R_FIRST, 1);
        masm_store_word(m, reg(R_SECOND),
                        value_from_smi((int32_t)(offset_of(c) + instruction_length(c->pc))));
        call_stub(c, STUB_SUSPEND);
        load(c, R_RESULT, 2);
        masm_return(m);
        break;
    case OP_Call:
    case OP_Construct:
        if (c->pc[4] > CALL_ARGUMENTS_COMPILED_MAX)
            return false;
        emit_call(c, opcode == OP_Construct);
        break;
    case OP_CallForward:
        masm_forward_arguments(m, c->bytecode->register_count,
                               &add_slow_path(c, SLOW_OVERFLOW)->entry);
        copy(c, FIELD(R_NEW_FRAME, Frame, receiver), 3, RCX);
        finish_call(c, BREAK_CALL);
        break;
    case OP_SetContext:
        emit_store(c, context_slot(c, 1), 4);
        break;
    default:
        if (emit_value(c, opcode))
            store_result(c);
        else
            emit_with_stub(c, feedback);
    }
    return true;
}

static void emit_slow_path(Compiler *c, SlowPath *slow)
{
    Masm *m = MASM;
    c->pc = slow->pc;
    VEC_PUSH(&c->pcs, (PcEntry){ ASM->size, offset_of(c) });
    masm_bind(m, &slow->entry);
    switch (slow->kind) {
    case SLOW_STUB:
        call_instruction_stub(c);
        break;
    case SLOW_BARRIER:
        masm_barrier(m, R_FIRST, slow->field, R_THIRD, &slow->back);
        return;
    case SLOW_LOOP:
        call_stub(c, STUB_LOOP_SLOWLY);
        break;
    case SLOW_SWITCH:
        x86_push_imm(ASM, c->pc[2]);
        x86_push(ASM, reg(RAX));
        call_stub(c, STUB_SWITCH_INDEX);
        x86_pop(ASM, reg(RAX));
        x86_pop(ASM, reg(RAX));
        break;
    case SLOW_OVERFLOW:
        call_stub(c, STUB_STACK_OVERFLOW);
        x86_trap(ASM);
        return;
    }
    masm_jump(m, &slow->back);
}

static void fill_registers(Compiler *c, uint32_t first)
{
    Masm *m = MASM;
    uint32_t count = c->bytecode->register_count;
    if (count - first <= UNROLLED_STORES_MAX) {
        for (uint32_t i = first; i < count; i++)
            masm_store(m, masm_frame_register((int32_t)i), RDX);
        return;
    }
    Label next = { 0 };
    x86_mov_imm(ASM, WORD, reg(RCX), -(int32_t)(count - first));
    masm_bind(m, &next);
    masm_store(m, mem_index(R_FRAME, RCX, WORD_SHIFT, -(int32_t)(first * WORD)), RDX);
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RCX), 1);
    x86_jump(ASM, IF_NOT_ZERO, &next);
}

/* When a check fails, the interpreter begins the frame, and then comes back here. */
static void emit_prologue(Compiler *c, const FeedbackVector *feedback)
{
    Masm *m = MASM;
    masm_build_frame(m, FRAME_JAVA_SCRIPT);
    masm_check_stack(m, c->bytecode->register_count);
    masm_store_word(m, reg(R_VECTOR), VALUE(feedback));
    x86_alu_imm(ASM, ALU_SUB, W32, FIELD(R_VECTOR, FeedbackVector, budget), BUDGET_CALL);
    x86_jump_to(ASM, IF_SIGN, stub_address(m, STUB_ENTER_SLOWLY));
    masm_store(m, FIELD(R_FRAME, Frame, feedback), R_VECTOR);
    x86_alu_imm(ASM, ALU_ADD, W32, FIELD(R_VECTOR, FeedbackVector, call_count), 1);
    x86_mov_word(ASM, RDX, VALUE_UNDEFINED);
    fill_registers(c, c->bytecode->parameter_count);
    for (int32_t i = 0; i < (int32_t)c->bytecode->parameter_count; i++) {
        masm_load_argument(m, RCX, i, reg(R_ARGUMENT_COUNT));
        masm_store(m, masm_frame_register(i), RCX);
    }
}

static bool emit_body(Compiler *c, const FeedbackVector *feedback)
{
    Masm *m = MASM;
    const Instruction *end = c->bytecode->instructions + c->bytecode->length;
    for (c->pc = c->bytecode->instructions; c->pc < end; c->pc += instruction_length(c->pc)) {
        masm_bind(m, &c->labels[offset_of(c)]);
        VEC_PUSH(&c->pcs, (PcEntry){ ASM->size, offset_of(c) });
        VEC_RESERVE(&c->slow_paths, c->slow_paths.count + 2);
        if (is_at_location(c) &&
            !site_convention(c->bytecode->locations[c->next_location].kind)->roles)
            emit_site(c, BREAK_STATEMENT);
        if (!emit_instruction(c, feedback))
            return false;
    }
    masm_bind(m, &c->labels[c->bytecode->length]);
    assert(c->next_location == c->bytecode->location_count);
    return true;
}

Code *baseline_compile(Vm *vm, FeedbackVector *feedback)
{
    const Bytecode *bytecode = feedback->info->bytecode;
    if (bytecode->parameter_count > PARAMETERS_COMPILED_MAX)
        return NULL;
    Compiler *c = &(Compiler){
        .masm.vm = vm,
        .bytecode = bytecode,
        .constants = feedback->info->constants->values,
        .labels = mem_zeroed((bytecode->length + 1) * sizeof(Label)),
        .break_sites = mem_alloc(bytecode->location_count * sizeof(uint32_t)),
    };
    emit_prologue(c, feedback);
    bool is_whole = emit_body(c, feedback);
    uint32_t instruction_count = c->pcs.count;
    VEC_FOR_EACH (slow, &c->slow_paths)
        emit_slow_path(c, slow);
    Code *code =
        is_whole ? code_install(vm, &c->masm.assembler, CODE_BASELINE, feedback->info, NULL) : NULL;
    if (code) {
        code->pcs = mem_resize(c->pcs.items, c->pcs.count * sizeof(PcEntry));
        code->instruction_count = instruction_count;
        code->pc_count = c->pcs.count;
        code->break_sites = c->break_sites;
    } else {
        x86_free(&c->masm.assembler);
        VEC_FREE(&c->pcs);
        free(c->break_sites);
    }
    VEC_FREE(&c->slow_paths);
    free(c->labels);
    return code;
}
