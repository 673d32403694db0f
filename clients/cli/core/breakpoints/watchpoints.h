/* watchpoints.h: the target's side of a watchpoint, which needs vitro. */
#pragma once
#include "clients/cli/core/breakpoints/breakpoint.h"

/* Makes the target watch the place that `what` names, if the watchpoint is enabled and does not
 * wait. The place is found once in a run, so `disable` and `enable` keep to it. */
bool watch_update(Debugger *debugger, Breakpoint *breakpoint);

/* Removes it from the target. It then waits for the next run. */
void watch_forget(Debugger *debugger, Breakpoint *breakpoint);

void watchpoints_on_ended(Debugger *debugger, const cJSON *params);
