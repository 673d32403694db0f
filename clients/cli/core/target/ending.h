/* ending.h: every way that the debugged program can end or be lost. */
#pragma once
#include "clients/cli/core/target/state.h"

/* Whether the program has ended or the connection has closed, reported yet or not. */
bool target_is_over(Debugger *debugger);

/* Reports an end that has not been reported. Fails if it was a lost connection. */
bool target_settle(Debugger *debugger);

/* Settles, and fails unless the program is still there. */
bool target_require(Debugger *debugger);

/* For an operation that lets the program run, and so has done its job if that has ended: clears
 * a failure that says no more than that. */
bool target_forgive_exit(Debugger *debugger);

/* Closes the connection, which lets the program run on. */
void target_disconnect(Debugger *debugger);

/* Waits for the end of a launched program, and reports it. */
bool target_await_exit(Debugger *debugger);

/* Passes on what a launched program has written so far. */
void target_drain_output(Debugger *debugger);
