/* The jobs that an evaluation queues: see execution.h. */
#include "vm/core/runtime/promise.h"
#include "vm/debug/debugger.h"
#include "vm/debug/execution.h"

DebugTurn debug_turn_begin(Vm *vm, bool awaits)
{
    Jobs *jobs = &vm->jobs;
    if (!vm->top_frame && !jobs->running && !jobs_are_pending(vm) && !jobs->rejections.first)
        return (DebugTurn){ .kind = TURN_OWN };
    if (!awaits || !vm->debugger->pause)
        return (DebugTurn){ .kind = TURN_OF_PROGRAM };
    DebugTurn turn = { TURN_ASIDE,
                       { jobs->queue.first, jobs->queue.last },
                       { jobs->rejections.first, jobs->rejections.last } };
    jobs->queue = jobs->rejections = (JobList){ 0 };
    return turn;
}

static bool run_jobs(Vm *vm, TurnKind kind, TurnReporter *report, void *data)
{
    for (Value exception; !(kind == TURN_OWN ? jobs_run(vm) : jobs_run_queue(vm));) {
        NEED_OR(vm_catch(vm, &exception), false);
        report(data, exception, false);
    }
    for (Promise *promise; (promise = jobs_take_unhandled_rejection(vm));)
        report(data, promise->result, true);
    return true;
}

bool debug_turn_end(Vm *vm, const DebugTurn *turn, TurnReporter *report, void *data)
{
    if (turn->kind == TURN_OF_PROGRAM)
        return !vm->unwinding;
    bool is_complete = !vm->unwinding && run_jobs(vm, turn->kind, report, data);
    /* An endless chain of jobs would otherwise go on in the program's next turn. */
    vm->jobs.queue = (JobList){ turn->queue[0], turn->queue[1] };
    vm->jobs.rejections = (JobList){ turn->rejections[0], turn->rejections[1] };
    return is_complete;
}
