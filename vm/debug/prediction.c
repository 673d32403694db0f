#include "vm/debug/prediction.h"

#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/capability.h"
#include "vm/core/runtime/promise.h"
#include "vm/debug/guard.h"

static bool catches_at(const FunctionInfo *info, uint32_t offset)
{
    const Handler *handler = NULL;
    while ((handler = handler_covering(info->bytecode, offset, handler))) {
        if (handler->kind == HANDLER_CATCH)
            return true;
    }
    return false;
}

bool frame_catches(const FrameIterator *it)
{
    return function_is_debuggable(it->info) && catches_at(it->info, it->offset);
}

static bool is_builtin_named(const FrameIterator *it, const char *name)
{
    const Function *function = it->type == FRAME_BUILTIN ? frame_function(it) : NULL;
    return function && function->builtin->name && !strcmp(function->builtin->name, name);
}

static bool frame_reports(const FrameIterator *it)
{
    return it->type == FRAME_BUILTIN && (frame_function(it)->builtin->flags & BUILTIN_REPORTS);
}

bool frame_makes_rejection(const FrameIterator *it)
{
    return it->info ? it->info->cell.flags & FUNCTION_ASYNC
                    : is_builtin_named(it, "Promise") || is_builtin_named(it, "try");
}

typedef enum Fate { FATE_UNKNOWN, FATE_CAUGHT, FATE_RETURNED, FATE_DROPPED } Fate;

enum { LOOKAHEAD = 400, HOLDERS_MAX = 32 };

/* Follows a promise forward from the call that gives it. Whatever is computed from it is taken to
 * reject with it, which covers chains of `then` and the combinators. */
typedef struct Flow {
    Vm *vm;
    const FunctionInfo *info;
    /* Registers, the constants that name globals, and context slots past the registers. */
    Instruction holders[HOLDERS_MAX];
    uint32_t holder_count;
    Instruction then_method, all_settled; /* the registers that have those functions, or -1 */
} Flow;

static bool has_result(const Instruction *pc)
{
    return opcode_table[instruction_opcode(pc)].format[0] == 'd';
}

static bool holds(const Flow *flow, Instruction place)
{
    for (uint32_t i = 0; i < flow->holder_count; i++) {
        if (flow->holders[i] == place)
            return true;
    }
    return false;
}

static void set_holds(Flow *flow, Instruction place, bool has_promise)
{
    for (uint32_t i = flow->holder_count; i--;) {
        if (flow->holders[i] == place)
            flow->holders[i] = flow->holders[--flow->holder_count];
    }
    if (has_promise && flow->holder_count < HOLDERS_MAX)
        flow->holders[flow->holder_count++] = place;
}

static Instruction context_place(const Flow *flow, Instruction slot)
{
    return (Instruction)flow->info->bytecode->register_count + slot;
}

static bool reads_promise(const Flow *flow, const Instruction *pc)
{
    Opcode opcode = instruction_opcode(pc);
    if (opcode == OP_GetContext || opcode == OP_GetFinalContext)
        return holds(flow, context_place(flow, pc[4]));
    for (uint32_t i = 1; i < instruction_length(pc); i++) {
        if (instruction_operand_type(pc, i) == 's' && holds(flow, pc[i]))
            return true;
    }
    return false;
}

static bool names(const Flow *flow, Instruction constant, const char *name)
{
    Value key = flow->info->constants->values[~constant];
    return value_is_string(key) && string_equals_text(flow->vm, AS(String, key), name);
}

/* For an instruction that reads the promise. */
static Fate use_promise(Flow *flow, const Instruction *pc)
{
    switch (instruction_opcode(pc)) {
    case OP_GetNamed:
        return names(flow, pc[3], "catch") ? FATE_CAUGHT : FATE_UNKNOWN;
    case OP_Call:
        if (pc[2] < 0)
            return FATE_UNKNOWN;
        return pc[2] == flow->all_settled || (pc[2] == flow->then_method && pc[4] >= 2)
                   ? FATE_CAUGHT
                   : FATE_UNKNOWN;
    case OP_Await:
        return catches_at(flow->info, (uint32_t)(pc - flow->info->bytecode->instructions))
                   ? FATE_CAUGHT
                   : FATE_RETURNED;
    case OP_Return:
    case OP_AsyncResolve:
        return FATE_RETURNED;
    case OP_SetContext:
        set_holds(flow, context_place(flow, pc[3]), true);
        return FATE_UNKNOWN;
    case OP_SetGlobal:
    case OP_InitializeGlobal:
    case OP_AppendElement:
        set_holds(flow, pc[1], true);
        return FATE_UNKNOWN;
    default:
        return FATE_UNKNOWN;
    }
}

static void track_methods(Flow *flow, const Instruction *pc, bool reads)
{
    if (!has_result(pc))
        return;
    bool is_load = instruction_opcode(pc) == OP_GetNamed;
    if (pc[1] == flow->then_method)
        flow->then_method = -1;
    if (pc[1] == flow->all_settled)
        flow->all_settled = -1;
    if (is_load && reads && names(flow, pc[3], "then"))
        flow->then_method = pc[1];
    if (is_load && names(flow, pc[3], "allSettled"))
        flow->all_settled = pc[1];
}

/* Takes no branch and no backward jump. */
static Fate follow_result(const FrameIterator *it)
{
    const Bytecode *bytecode = it->info->bytecode;
    const Instruction *code = bytecode->instructions, *call = code + it->offset;
    if (!has_result(call))
        return FATE_DROPPED;
    Flow flow = {
        it->vm,           it->info, .holders = { call[1] }, .holder_count = 1, .then_method = -1,
        .all_settled = -1
    };
    /* A callee is loaded before the arguments, of which this call may be one. */
    const Instruction *pc = code;
    for (; pc <= call; pc += instruction_length(pc))
        track_methods(&flow, pc, false);
    for (int left = LOOKAHEAD; left && pc < code + bytecode->length; left--) {
        Opcode opcode = instruction_opcode(pc);
        bool reads = reads_promise(&flow, pc);
        Fate fate = reads ? use_promise(&flow, pc) : FATE_UNKNOWN;
        if (fate)
            return fate;
        if (opcode == OP_Return || opcode == OP_Suspend || opcode == OP_Throw)
            break;
        track_methods(&flow, pc, reads);
        if (has_result(pc))
            set_holds(&flow, pc[1], reads);
        pc = opcode == OP_Jump && code + pc[1] > pc ? code + pc[1] : pc + instruction_length(pc);
    }
    return FATE_DROPPED;
}

/* The promise that is rejected if the running job fails, or NULL. */
static Promise *promise_of_job(const Debugger *debugger)
{
    const Job *job = debugger->guard ? NULL : debugger->vm->jobs.running;
    if (job && job_awaiter(job))
        return coroutine_promise(job_awaiter(job));
    Value promise =
        job && job->type->passes_rejection ? capability_promise(job->data[0]) : VALUE_HOLE;
    return value_is_kind(promise, KIND_PROMISE) ? AS(Promise, promise) : NULL;
}

static bool job_failure_is_caught(const Debugger *debugger)
{
    Promise *promise = promise_of_job(debugger);
    return promise && promise_rejection_is_caught(debugger->vm, promise);
}

/* For the promise that the frame at `it` is about to return. */
static bool result_is_caught(const Debugger *debugger, FrameIterator it)
{
    for (frames_next(&it); debug_guard_covers(debugger->guard, it.frame); frames_next(&it)) {
        Fate fate = function_is_debuggable(it.info) ? follow_result(&it) : FATE_RETURNED;
        if (fate != FATE_RETURNED)
            return fate == FATE_CAUGHT;
    }
    return job_failure_is_caught(debugger);
}

Prediction debug_predict_throw(Debugger *debugger)
{
    for (FrameIterator it = frames_begin(debugger->vm);
         debug_guard_covers(debugger->guard, it.frame); frames_next(&it)) {
        if (frame_catches(&it))
            return (Prediction){ .is_caught = true };
        if (frame_reports(&it))
            return (Prediction){ 0 };
        if (frame_makes_rejection(&it))
            return (Prediction){ result_is_caught(debugger, it), .is_rejection = true };
    }
    return (Prediction){ job_failure_is_caught(debugger), promise_of_job(debugger) != NULL };
}

/* With no reactions it may be a promise still being made, by Promise.reject or an executor. */
Prediction debug_predict_rejection(Debugger *debugger, Promise *promise)
{
    if (promise_is_handled(promise))
        return (Prediction){ promise_rejection_is_caught(debugger->vm, promise), true };
    FrameIterator it = frames_begin(debugger->vm);
    while (debug_guard_covers(debugger->guard, it.frame) && !is_builtin_named(&it, "reject") &&
           !is_builtin_named(&it, "Promise"))
        frames_next(&it);
    return (Prediction){
        debug_guard_covers(debugger->guard, it.frame) && result_is_caught(debugger, it), true
    };
}
