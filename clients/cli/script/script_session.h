/* script_session.h: --script, a module that drives the debugger from vitro's own engine.
 * It sees the same records as --json; script_api.js turns them into the `dbg` object. */
#pragma once
#include "clients/cli/commands/session.h"

/* Sets the session's status itself if the script fails, since the engine has printed why. */
bool script_session_run(Session *session, const char *path);
