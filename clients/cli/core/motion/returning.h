/* returning.h: the motions that end when a frame does. The program must be paused. */
#pragma once
#include "clients/cli/core/breakpoints/specs.h"

/* Runs until the frame has returned. If it does, EVENT_RETURNING gives its result. */
bool motion_finish(Debugger *debugger, const Frame *frame);

/* To `location` in the bearings' frame, or until that returns. */
bool motion_until(Debugger *debugger, const char *location, Bearings bearings);

/* Drops the frame with `value` as its result. A target that cannot, finishes it first. */
bool motion_return(Debugger *debugger, const Frame *frame, const cJSON *value);

bool motion_restart_frame(Debugger *debugger, const Frame *frame);
