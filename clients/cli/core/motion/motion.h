/* motion.h: running and pausing the program.
 *
 * A motion returns as soon as the program is on its way. It may take many of the target's own
 * steps, and each pause between them is news that `motion_catch_up` acts on. So a front end calls
 * that whenever `motion_has_news`, and is free to make other requests meanwhile. The motion ends
 * with EVENT_STOP or EVENT_EXIT. A new one replaces any that is under way. */
#pragma once
#include "clients/cli/core/target/state.h"

bool motion_continue(Debugger *debugger);

/* A program that is waiting for events pauses only when it next runs. */
void motion_pause(Debugger *debugger);

bool motion_has_news(Debugger *debugger);

/* Acts on one piece of news, if there is any. */
bool motion_catch_up(Debugger *debugger);

/* For a front end that has nothing else to do: catches up until the program has stopped or ended.
 * An interrupt pauses it. */
bool motion_await(Debugger *debugger);

/* Gives up the motion under way, and leaves the program as it is. */
void motion_cancel(Debugger *debugger);
