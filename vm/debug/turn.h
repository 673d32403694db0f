/* turn.h: the jobs that a debugger's evaluation queues.
 *
 * Between the program's turns an evaluation is a turn of its own, and runs them. Within a turn they
 * join the program's and wait, unless the evaluation awaits during a pause: then the program's jobs
 * are set aside, so that only the evaluation's run. */
#pragma once
#include "vm/core/vm.h"

typedef enum TurnKind { TURN_OF_PROGRAM, TURN_OWN, TURN_ASIDE } TurnKind;

/* Lives on the C stack, which keeps the jobs alive. */
typedef struct DebugTurn {
    TurnKind kind;
    JobList queue, rejections; /* the program's, for TURN_ASIDE */
} DebugTurn;

DebugTurn debug_turn_begin(Vm *vm, bool awaits);

/* What a job throws, and each rejection that stays unhandled, is reported rather than left to end
 * the program. False if the evaluation or a job was terminated; no job of the turn is left then. */
typedef void TurnReporter(void *data, Value exception, bool is_rejection);
bool debug_turn_end(Vm *vm, const DebugTurn *turn, TurnReporter *report, void *data);
