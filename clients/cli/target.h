/* target.h: the life of the debugged program: launch or attach, and every way it can end. */
#pragma once
#include "clients/cli/session.h"

/* Launches or attaches, as the options say. A program that waited for a debugger is then paused. */
bool target_start(Session *session);

/* Whether the program has ended or the connection has closed, noticed yet or not. */
bool target_is_over(Session *session);

/* Reports an end that has not been reported. Fails if it was a lost connection. */
bool target_settle(Session *session);

/* Settles, and fails unless the program is still there. */
bool target_require(Session *session);

/* Lets the program run on. A launched one cannot outlive the debugger, so this waits for its end.
 */
bool target_detach(Session *session);

/* Kills a launched program or leaves an attached one, and forgets all about it. */
void target_release(Session *session);

void target_drop_old_pauses(Session *session);

/* Prints what a launched program has written so far. */
void target_show_output(Session *session);

static inline const Frame *target_frame(const Session *session)
{
    return &session->target.frames.items[session->target.selected_frame];
}
