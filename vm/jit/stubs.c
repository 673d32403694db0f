/* The stubs that lead between generated code and C, and the order in which all are made. */
#include "vm/core/interpreter/interpreter.h"
#include "vm/core/objects/bigint.h"
#include "vm/core/objects/storage.h"
#include "vm/core/runtime/operations.h"
#include "vm/jit/code.h"
#include "vm/jit/helpers.h"
#include "vm/optimizer/optimizer.h"

static const char *const stub_names[] = {
#define X(NAME, ...) #NAME,
    RUNTIME_STUBS(X) PRESERVING_STUBS(X) OTHER_STUBS(X)
#undef X
};

const void *stub_finish(Masm *m, const char *name)
{
    const Code *code = code_install(m->vm, ASM, CODE_STUB, NULL, name);
    m->vm->jit->stub_count = m->vm->jit->map.count;
    return code->start;
}

void stub_define(Masm *m, Stub stub)
{
    m->vm->jit->stubs[stub] = stub_finish(m, stub_names[stub]);
}

const void *stub_address(const Masm *m, Stub stub)
{
    return m->vm->jit->stubs[stub];
}

/* Picks up where the interpreter, or the C that called STUB_RUN, said to. */
static void emit_continue(Masm *m)
{
    Label leave = { 0 };
    masm_load(m, R_FRAME, VM_FIELD(top_frame));
    masm_load(m, R_VECTOR, FIELD(R_FRAME, Frame, feedback));
    masm_load(m, RCX, VM_FIELD(continuation));
    masm_branch_word(m, reg(RCX), IF_EQUAL, 0, &leave);
    x86_jump_indirect(ASM, reg(RCX));
    masm_bind(m, &leave);
    masm_leave_to_c(m);
}

static void emit_interpret(Masm *m)
{
    masm_call_c(m, interpreter_run, (Register[]){ RDX, R_RESULT }, 2);
    emit_continue(m);
}

static void generate_interpreter_stubs(Masm *m)
{
    masm_enter_from_c(m);
    emit_continue(m);
    stub_define(m, STUB_RUN);

    masm_return(m);
    stub_define(m, STUB_RETURN);

    masm_store(m, VM_FIELD(top_frame), R_FRAME);
    emit_interpret(m);
    stub_define(m, STUB_INTERPRET);

    x86_mov_word(ASM, RDX, TASK_UNWIND);
    emit_interpret(m);
    stub_define(m, STUB_UNWIND);
}

void stub_call_c_checked(Masm *m, const void *function, const Register *arguments, uint32_t count)
{
    masm_store(m, VM_FIELD(top_frame), R_FRAME);
    masm_call_c(m, function, arguments, count);
    masm_compare_word(m, reg(R_RESULT), VALUE_EXCEPTION);
    x86_jump_to(ASM, IF_EQUAL, stub_address(m, STUB_UNWIND));
}

/* The return address waits in the VM, where marking an optimized frame may replace it. */
void stub_tail_call_runtime(Masm *m, const void *function, bool has_slot, uint32_t source_count)
{
    static const Register arguments[] = { R_SITE, R_FIRST, R_SECOND, R_THIRD, R_FOURTH };
    x86_pop(ASM, VM_FIELD(top_pc));
    stub_call_c_checked(m, function, arguments + !has_slot, source_count + has_slot);
    x86_push(ASM, VM_FIELD(top_pc));
    x86_ret(ASM);
}

static Operand saved_general(int number)
{
    return mem(RSP, (int32_t)offsetof(SavedRegisters, general) + number * WORD);
}

static void transfer_registers(Masm *m, bool saves)
{
    for (int number = 0; number < SSE_REGISTER_COUNT; number++)
        x86_sse(ASM, saves ? SSE_MOVSD_STORE : SSE_MOVSD_LOAD, number,
                mem(RSP, number * (int32_t)sizeof(double)));
    for (int number = 0; number < REGISTER_COUNT; number++) {
        if (ALLOCATABLE_REGISTERS >> number & 1)
            x86_mov(ASM, WORD, saves ? saved_general(number) : reg(number),
                    saves ? reg(number) : saved_general(number));
    }
}

/* Leaves RBX at the SavedRegisters, which the return address follows, and the stack ready for C. */
static void save_registers(Masm *m)
{
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), sizeof(SavedRegisters));
    transfer_registers(m, true);
    masm_load(m, RBX, reg(RSP));
    x86_alu_imm(ASM, ALU_SUB, WORD, reg(RSP), NATIVE_SCRATCH_SIZE);
    x86_alu_imm(ASM, ALU_AND, WORD, reg(RSP), -16);
    masm_load(m, RAX, mem(RBX, sizeof(SavedRegisters)));
    masm_store(m, VM_FIELD(top_pc), RAX);
    masm_store(m, VM_FIELD(top_frame), R_FRAME);
}

static void generate_preserving_stub(Masm *m, Stub stub, const void *function)
{
    Operand first = mem(RBX, sizeof(SavedRegisters) + WORD),
            second = mem(RBX, sizeof(SavedRegisters) + 2 * WORD);
    save_registers(m);
    masm_load(m, RAX, first);
    masm_load(m, RDX, second);
    masm_call_c(m, function, (Register[]){ RAX, RDX }, 2);
    masm_store(m, second, R_RESULT);
    masm_load(m, RSP, reg(RBX));
    transfer_registers(m, false);
    x86_alu_imm(ASM, ALU_ADD, WORD, reg(RSP), sizeof(SavedRegisters));
    x86_ret(ASM);
    stub_define(m, stub);
}

static void generate_deoptimization_stubs(Masm *m)
{
    save_registers(m);
    masm_call_c(m, deoptimize_eagerly, (Register[]){ RBX }, 1);
    x86_lea(ASM, WORD, RSP, mem(RBX, sizeof(SavedRegisters) + WORD));
    x86_mov_word(ASM, RDX, TASK_RESUME);
    emit_interpret(m);
    stub_define(m, STUB_DEOPTIMIZE_EAGER);

    masm_store(m, VM_FIELD(top_frame), R_FRAME);
    masm_call_c(m, deoptimize_lazily, (Register[]){ R_RESULT }, 1);
    x86_mov_word(ASM, RDX, TASK_RETURN);
    emit_interpret(m);
    stub_define(m, STUB_DEOPTIMIZE_LAZY);
}

static void generate_loop_stub(Masm *m)
{
    Label moved = { 0 };
    x86_pop(ASM, VM_FIELD(top_pc));
    stub_call_c_checked(m, jit_loop_slowly, NULL, 0);
    masm_branch_word(m, VM_FIELD(continuation), IF_NOT_EQUAL, 0, &moved);
    x86_push(ASM, VM_FIELD(top_pc));
    x86_ret(ASM);
    masm_bind(m, &moved);
    emit_continue(m);
    stub_define(m, STUB_LOOP_SLOWLY);
}

/* Spoils only the flags and SSE_SCRATCH. The value is neither true nor an object. */
static void generate_truthy_stub(Masm *m)
{
    Label done = { 0 }, not_smi = { 0 }, not_number = { 0 }, falsy = { 0 }, not_string = { 0 };
    x86_push(ASM, reg(RAX));
    masm_load(m, RAX, mem(RSP, 2 * WORD));
    masm_branch_smi(m, RAX, false, &not_smi);
    masm_compare_word(m, reg(RAX), value_from_smi(0));
    masm_bind(m, &done);
    x86_pop(ASM, reg(RAX));
    x86_ret(ASM);
    masm_bind(m, &not_smi);
    masm_unbox_double(m, SSE_SCRATCH, RAX, &not_number);
    masm_branch_double_truthy(m, SSE_SCRATCH, true, &done);
    masm_bind(m, &falsy);
    x86_alu(ASM, ALU_XOR, W32, reg(RAX), reg(RAX));
    masm_jump(m, &done);
    masm_bind(m, &not_number);
    masm_branch_cell(m, RAX, false, &falsy);
    masm_branch_kind(m, RAX, IF_NOT_EQUAL, KIND_STRING, &not_string);
    masm_branch_imm(m, W32, FIELD(RAX, String, length), ALWAYS, 0, &done);
    masm_bind(m, &not_string);
    masm_branch_kind(m, RAX, IF_NOT_EQUAL, KIND_BIGINT, &done);
    masm_branch_imm(m, W32, FIELD(RAX, BigInt, length), ALWAYS, 0, &done);
    stub_define(m, STUB_TEST_TRUTHY);
}

static void generate_instruction_stub(Masm *m, Opcode opcode)
{
    const OpcodeInfo *info = &opcode_table[opcode];
    if (!info->function && info->feedback != FEEDBACK_COMPARE)
        return;
    stubs_emit_fast_paths(m, opcode);
    if (info->function) {
        stub_tail_call_runtime(m, info->function, info->feedback != FEEDBACK_NONE,
                               info->fixed_length - 1U - (info->format[0] == 'd'));
    } else {
        masm_store_word(m, reg(R_THIRD), value_from_smi(opcode));
        x86_jump_to(ASM, ALWAYS, stub_address(m, STUB_COMPARE));
    }
    m->vm->jit->instruction_stubs[opcode] = stub_finish(m, info->name);
}

bool stubs_generate(Vm *vm)
{
    enum { STUBS_SIZE_MAX = 64 * 1024 };
    if (vm->jit->pages.size < STUBS_SIZE_MAX)
        return false;
    Masm *m = &(Masm){ .vm = vm };
    generate_interpreter_stubs(m);
#define X(NAME, function, has_slot, source_count)                \
    stub_tail_call_runtime(m, function, has_slot, source_count); \
    stub_define(m, STUB_##NAME);
    RUNTIME_STUBS(X)
#undef X
#define X(NAME, function) generate_preserving_stub(m, STUB_##NAME, function);
    PRESERVING_STUBS(X)
#undef X
    generate_deoptimization_stubs(m);
    generate_loop_stub(m);
    generate_truthy_stub(m);
    stubs_generate_calls(m);
    stubs_generate_breaks(m);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        generate_instruction_stub(m, opcode);
    return true;
}
