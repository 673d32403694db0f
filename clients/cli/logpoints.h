/* logpoints.h: breakpoints that report values without stopping the program.
 *
 * A logpoint is a condition that is never true and calls one function, installed under a hidden
 * global name. In a launched program that function writes a marked line to standard output, so logs
 * keep their order among its own; an attached one calls a binding, so its output stays clean. */
#pragma once
#include "clients/cli/session.h"

/* The code of its condition, which the caller frees. NULL if the function cannot be installed. */
char *logpoint_condition(Session *session, const Breakpoint *breakpoint);
void logpoints_uninstall(Session *session);

/* Returns whether this line of the program's output was a log, which is then printed. */
bool logpoints_take_line(Session *session, const char *line, size_t size);
void logpoints_on_binding(Session *session, const cJSON *params);
