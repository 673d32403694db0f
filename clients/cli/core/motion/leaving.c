/* Stepping out of a frame, which both steps and returns are built on. */
#include "clients/cli/core/breakpoints/breakpoints.h"
#include "clients/cli/core/motion/goal.h"

static Progress step_out(Debugger *debugger, Motion *motion)
{
    Leaving *leaving = &motion->leaving;
    leaving->was_on_top = target_stack_depth(debugger) == leaving->depth;
    if (motion->trap && !breakpoint_enable(debugger, motion->trap, leaving->was_on_top))
        return PROGRESS_FAILED;
    return motion_resume(debugger, "Debugger.stepOut", "");
}

Progress leaving_begin(Debugger *debugger, Motion *motion, int depth)
{
    motion->leaving = (Leaving){ .depth = depth };
    return step_out(debugger, motion);
}

Progress leaving_go_on(Debugger *debugger, Motion *motion, StopReason reason)
{
    Leaving *leaving = &motion->leaving;
    int depth = target_stack_depth(debugger);
    if (depth < leaving->depth || (leaving->was_on_top && reason == STOP_STEP))
        return PROGRESS_ARRIVED;
    if (motion->trap && depth == leaving->depth) {
        NEED_OR(breakpoint_enable(debugger, motion->trap, true), PROGRESS_FAILED);
        leaving->is_trapped = locations_have(&motion->trap->locations,
                                             frame_location(debugger, target_top_frame(debugger)));
    }
    return leaving->is_trapped ? PROGRESS_ARRIVED : step_out(debugger, motion);
}
