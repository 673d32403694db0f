/* prompt.h: the terminal: line editing, history and completion, by libedit. The program's events
 * are handled, and its output shown, while the user types. */
#pragma once
#include "clients/cli/commands/session.h"

/* Reads and runs commands until `quit` or Ctrl-D. */
void prompt_run(Session *session);
