/* The commands that move, start and leave the program. */
#include "clients/cli/breakpoints.h"
#include "clients/cli/commands/handlers.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/motion.h"
#include "clients/cli/target.h"

bool command_continue(Call *call)
{
    if (text_equals(call->arguments, "&"))
        return motion_resume_in_background(call->session);
    return *call->arguments ? fail_usage(call) : motion_continue(call->session);
}

static bool step(Call *call, bool enters_calls)
{
    int count = 1;
    return read_optional_number(call, &count) &&
           (!count || motion_step(call->session, enters_calls, count));
}

bool command_step(Call *call)
{
    return step(call, true);
}

bool command_next(Call *call)
{
    return step(call, false);
}

bool command_finish(Call *call)
{
    return motion_finish(call->session, NULL, call->result);
}

bool command_until(Call *call)
{
    return motion_until(call->session, call->arguments);
}

bool command_return(Call *call)
{
    const char *expression = *call->arguments ? call->arguments : "void 0";
    AUTO_JSON *value = evaluate(call->session, expression, EVALUATE_TO_KEEP);
    return value && motion_return(call->session, value, call->result);
}

bool command_restart(Call *call)
{
    return motion_restart_frame(call->session);
}

/* NEEDS_FRAME has paused it. */
bool command_pause(Call *call)
{
    return true;
}

bool command_run(Call *call)
{
    Session *session = call->session;
    if (!session->options->file)
        return fail(session, "An attached program cannot be started again");
    bool is_at_start = session->target.state == TARGET_PAUSED && session->target.is_at_start;
    if (!is_at_start && !(target_start(session) && breakpoints_restore(session)))
        return false;
    return motion_continue(session);
}

bool command_detach(Call *call)
{
    say(call->result, "%s", call->session->target.program ? "" : "Detached.\n");
    return target_detach(call->session);
}

bool command_quit(Call *call)
{
    Session *session = call->session;
    int status = -1;
    if (!read_optional_number(call, &status))
        return false;
    if (status > 255)
        return fail(session, "An exit status is from 0 to 255");
    if (status >= 0) {
        session->status = status;
        session->exit_is_a_failure = false;
    }
    session->is_leaving = true;
    return true;
}
