/* motion.h: running and stepping the program. Each function returns with the program paused, ended,
 * or left running by Ctrl-C, and has reported the stop or the exit.
 *
 * A pause that the user is not to see (a trap, an ignored hit) cancels the target's own stepping,
 * so steps are completed here, by frame depth. */
#pragma once
#include "clients/cli/session.h"

bool motion_continue(Session *session);
bool motion_resume_in_background(Session *session);
bool motion_pause(Session *session);

/* Reports only the last stop of `count`. A breakpoint ends them early. */
bool motion_step(Session *session, bool enters_calls, int count);

/* To a later line of the selected frame, or to `location` in it; or until it returns. */
bool motion_until(Session *session, const char *location);

/* Runs until the selected frame has returned. `replacement`, a Runtime.RemoteObject or NULL,
 * becomes its result. If it did return, `result` says the value. */
bool motion_finish(Session *session, const cJSON *replacement, Record *result);

/* Drops the selected frame with `value` as its result. A target that cannot, finishes it. */
bool motion_return(Session *session, const cJSON *value, Record *result);
bool motion_restart_frame(Session *session);

/* Reports a pause or an end that came while no command waited for it. */
bool motion_catch_up(Session *session);
bool motion_has_news(Session *session);
