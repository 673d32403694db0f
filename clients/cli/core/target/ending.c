#include "clients/cli/core/target/ending.h"

#include <sys/wait.h>

#include "clients/cli/core/target/waiting.h"

/* In seconds: how long a launched program may outlive its connection and still have ended well. */
static const double exit_grace = 2;

bool target_is_over(Debugger *debugger)
{
    return debugger->target.is_ending || connection_state(debugger->connection) != CONNECTION_OPEN;
}

void target_drain_output(Debugger *debugger)
{
    if (debugger->target.program)
        program_drain(debugger->target.program);
}

void target_disconnect(Debugger *debugger)
{
    debugger->target.state = TARGET_GONE;
    debugger->target.pause_is_new = false;
    if (debugger->connection)
        connection_hang_up(debugger->connection);
}

static bool report_exit(Debugger *debugger, int code)
{
    debugger->target.has_exited = true;
    debugger->target.exit_code = code;
    listeners_notify(debugger, (Event){ EVENT_EXIT, .number = code });
    return true;
}

static bool has_program_ended(Debugger *debugger)
{
    return debugger->target.program->has_ended;
}

bool target_await_exit(Debugger *debugger)
{
    if (!wait_for(debugger, has_program_ended, "the program to exit"))
        return false;
    int status = debugger->target.program->wait_status;
    target_drain_output(debugger);
    if (WIFSIGNALED(status)) {
        return fail_with(debugger, STATUS_CONNECTION,
                         "Lost the connection: the program was killed by signal %d (%s)",
                         WTERMSIG(status), strsignal(WTERMSIG(status)));
    }
    return report_exit(debugger, WEXITSTATUS(status));
}

bool target_settle(Debugger *debugger)
{
    Target *target = &debugger->target;
    if (target->state == TARGET_GONE || !target_is_over(debugger))
        return true;
    if (target->is_ending)
        listeners_notify(debugger, (Event){ .kind = EVENT_ENDING });
    target_disconnect(debugger);
    if (target->is_ending && !target->program)
        return report_exit(debugger, target->threw_uncaught);
    if (target->program &&
        (target->is_ending || wait_until(debugger, has_program_ended, exit_grace) == WAIT_MET))
        return target_await_exit(debugger);
    return fail_with(debugger, STATUS_CONNECTION, "Lost the connection: %s",
                     connection_error(debugger->connection) ?: "the target closed it");
}

bool target_require(Debugger *debugger)
{
    if (!target_settle(debugger) || failure_is_final(debugger))
        return false;
    if (debugger->target.state != TARGET_GONE)
        return true;
    fail(debugger,
         debugger->target.has_exited ? "The program has exited" : "No program is being debugged");
    debugger->failure.cause = CAUSE_NO_PROGRAM;
    return false;
}

bool target_forgive_exit(Debugger *debugger)
{
    return debugger->target.has_exited && failure_dismiss(debugger);
}
