/* holding.h: makes the target wait before it runs a new script, while some breakpoint may belong in
 * it. Only then can the script's map or text be read in time for its first statement. */
#pragma once
#include "clients/cli/core/breakpoints/breakpoint.h"

/* Makes the target agree with the breakpoints. */
bool holding_update(Debugger *debugger);

/* Takes a Debugger.paused that is only such a wait. May be called during a wait of ours. */
bool holding_take_pause(Debugger *debugger, const cJSON *pause);

/* Once the breakpoints are bound: lets the script run, and a step under way go on. */
void holding_release(Debugger *debugger);

/* At an ordinary pause that `entry_id` is among the causes of. */
bool holding_note_entry(Debugger *debugger);

void holding_free(Debugger *debugger);
