/* stepping.h: the motions that go statement by statement. The program must be paused. */
#pragma once
#include "clients/cli/core/target/state.h"

/* Only the last stop of `count` is reported. A breakpoint ends them early. */
bool motion_step_into(Debugger *debugger, int count);
bool motion_step_over(Debugger *debugger, const Frame *frame, int count);

/* To a later line of the frame, or until it returns. */
bool motion_to_later_line(Debugger *debugger, const Frame *frame);

/* To the first statement that is not a library's or a bundler's, which may be this one. */
bool motion_to_own_code(Debugger *debugger);
