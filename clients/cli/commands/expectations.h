/* expectations.h: what `expect`, `if` and `while` test: JavaScript, `stop at LOCATION`, `exit CODE`
 * or `$stopped`. */
#pragma once
#include "clients/cli/commands/session.h"

/* Fails only if the condition is malformed or cannot be evaluated. If it does not hold and `found`
 * is not NULL, `found` says what was there instead. */
bool expectation_test(Session *session, const char *condition, bool *holds, Buffer *found);
