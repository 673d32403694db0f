/* progress.h: a bar on standard error for long work, if that is a terminal and a person reads it.
 */
#pragma once
#include "clients/cli/session.h"

void progress_draw(Session *session, double share, const char *stage);

/* Draws the bar while a long message is arriving, and erases it afterwards. */
void progress_follow_connection(Session *session);

void progress_erase(Session *session);
