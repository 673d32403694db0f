#include "clients/cli/motion.h"

#include <limits.h>

#include "clients/cli/breakpoints.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/places.h"
#include "clients/cli/requests.h"
#include "clients/cli/stops.h"
#include "clients/cli/target.h"
#include "clients/cli/values.h"

static const double pause_patience = 0.25; /* seconds */
enum { MOST_PAUSE_REQUESTS = 3 };

static bool is_paused(const Session *session)
{
    return session->target.state == TARGET_PAUSED;
}

/* Whether the command under way may move the program again. */
static bool may_go_on(const Session *session, const Stop *stop)
{
    return is_paused(session) && stop->reason <= STOP_STEP;
}

static const Frame *top_frame(const Session *session)
{
    return session->target.frames.items;
}

static int stack_depth(const Session *session)
{
    return cJSON_GetArraySize(json_get(session->target.pause, "callFrames"));
}

bool motion_has_news(Session *session)
{
    return session->target.state != TARGET_GONE &&
           (session->target.pause_is_new || target_is_over(session) ||
            breakpoints_have_new_scripts(session));
}

static bool take_news(Session *session, Stop *stop)
{
    if (target_is_over(session))
        return target_settle(session);
    if (session->target.pause_is_new)
        return stop_examine(session, stop);
    VEC_FOR_EACH (breakpoint, &session->breakpoints) {
        if (!breakpoint_bind_new_scripts(session, *breakpoint))
            return false;
    }
    return true;
}

static void ask_to_pause(Session *session)
{
    session->target.pause_was_requested = true;
    request_later(session, "Debugger.pause", "");
}

/* The first Ctrl-C asks for a pause; a program that is waiting for events cannot give one yet.
 * The request is repeated, since Node can leave one unanswered while it runs its own code. */
static bool await_stop(Session *session, Stop *stop)
{
    double timeout = session->options->timeout;
    uint64_t start = uv_hrtime();
    int pause_requests = 0;
    while (session->target.state == TARGET_RUNNING || session->target.pause_is_new) {
        double left = timeout ? MAX(timeout - (uv_hrtime() - start) / 1e9, 1e-3) : 0;
        WaitResult result =
            wait_until(session, motion_has_news, pause_requests ? pause_patience : left);
        if (result == WAIT_MET) {
            if (!take_news(session, stop))
                return false;
        } else if (pause_requests == MOST_PAUSE_REQUESTS) {
            return fail(session, "The program is idle; it will pause when it next runs JavaScript");
        } else if ((pause_requests || result == WAIT_INTERRUPTED) && !session->is_leaving) {
            pause_requests++;
            ask_to_pause(session);
        } else {
            return wait_failed(session, result, "the program to stop");
        }
    }
    return true;
}

static bool resume(Session *session, const char *method, const char *members)
{
    evaluation_release(session);
    session->target.state = TARGET_RUNNING;
    session->target.is_at_start = false;
    if (request_done(session, method, members))
        return true;
    if (session->target.state == TARGET_RUNNING && !session_is_cut_off(session))
        session->target.state = TARGET_PAUSED;
    return session->target.has_exited;
}

static bool advance(Session *session, const char *method, Stop *stop)
{
    if (session->is_interrupted) {
        session->is_interrupted = false;
        stop->reason = STOP_PAUSE;
        return true;
    }
    return resume(session, method, "") && await_stop(session, stop);
}

static bool conclude(Session *session, const Stop *stop)
{
    if (is_paused(session))
        stop_report(session, stop);
    return true;
}

/* With no step under way, a pause that nothing explains is someone else's request. */
static bool conclude_unstepped(Session *session, Stop *stop)
{
    if (stop->reason <= STOP_STEP)
        stop->reason = STOP_PAUSE;
    return conclude(session, stop);
}

bool motion_continue(Session *session)
{
    AUTO_STOP(stop);
    Target *target = &session->target;
    bool cancels_pause = target->pause_was_requested; /* one that an idle program still owes */
    target->pause_was_requested = false;
    /* The first statement has not run, so a breakpoint set on it since is still to be hit. */
    target->pause_is_new |= is_paused(session) && target->is_at_start;
    if (!await_stop(session, &stop))
        return false;
    if (cancels_pause && stop.reason == STOP_STEP)
        stop.reason = STOP_PASSING;
    while (is_paused(session) && (stop.reason == STOP_PASSING || stop.reason == STOP_START)) {
        if (!advance(session, "Debugger.resume", &stop))
            return false;
    }
    return conclude_unstepped(session, &stop);
}

bool motion_resume_in_background(Session *session)
{
    return !is_paused(session) || session->target.pause_is_new ||
           resume(session, "Debugger.resume", "");
}

bool motion_pause(Session *session)
{
    AUTO_STOP(stop);
    if (is_paused(session) && !session->target.pause_is_new)
        return true;
    if (!is_paused(session))
        ask_to_pause(session);
    return await_stop(session, &stop) && conclude_unstepped(session, &stop);
}

bool motion_catch_up(Session *session)
{
    while (motion_has_news(session)) {
        AUTO_STOP(stop);
        bool is_pause = session->target.pause_is_new;
        if (!take_news(session, &stop))
            return false;
        if (is_pause && stop.reason != STOP_PASSING)
            conclude_unstepped(session, &stop);
        else if (is_pause && !motion_resume_in_background(session))
            return false;
    }
    return true;
}

/* Steps out until the frame at `depth` has returned, or has reached `trap`, which may be NULL.
 * The trap is armed only while that frame is on top, so deep recursion does not keep hitting it. */
static bool leave_frame(Session *session, int depth, Breakpoint *trap, Stop *stop, bool *is_trapped)
{
    for (;;) {
        bool is_on_top = stack_depth(session) == depth;
        if ((trap && !breakpoint_enable(session, trap, is_on_top)) ||
            !advance(session, "Debugger.stepOut", stop))
            return false;
        if (!may_go_on(session, stop) || stack_depth(session) < depth ||
            (is_on_top && stop->reason == STOP_STEP))
            return true;
        if (trap && stack_depth(session) == depth) {
            if (!breakpoint_enable(session, trap, true))
                return false;
            *is_trapped = breakpoint_is_at(trap, frame_location(session, top_frame(session)));
            if (*is_trapped)
                return true;
        }
    }
}

static bool is_same_line(Place a, Place b)
{
    return a.file == b.file && a.position.line == b.position.line;
}

/* Code that a compiler added, or more of the same original expression. */
static bool is_between_statements(Place from, Place to, bool is_same_frame)
{
    bool is_generated = to.file == &to.script->file;
    if (is_generated)
        return to.script->map.mappings.count > 0;
    return is_same_frame && is_same_line(from, to) && from.position.column == to.position.column;
}

static bool step_once(Session *session, bool enters_calls, Stop *stop)
{
    const Frame *frame = enters_calls ? top_frame(session) : target_frame(session);
    int depth = frame->depth, deepest = enters_calls ? INT_MAX : depth;
    Place from = frame_place(session, frame);
    for (;;) {
        bool is_returning = stack_depth(session) > deepest;
        const char *method = enters_calls ? "Debugger.stepInto" : "Debugger.stepOver";
        if (is_returning ? !leave_frame(session, depth + 1, NULL, stop, NULL)
                         : !advance(session, method, stop))
            return false;
        if (!may_go_on(session, stop))
            return true;
        if (stop->reason == STOP_PASSING && stack_depth(session) > deepest)
            continue;
        Place to = frame_place(session, top_frame(session));
        bool is_same_frame = stack_depth(session) == depth;
        bool is_unfinished = is_returning && is_same_frame && is_same_line(from, to);
        if (!is_unfinished && !is_between_statements(from, to, is_same_frame))
            return true;
        /* An await resumes on another stack. */
        if (!enters_calls)
            depth = deepest = stack_depth(session);
    }
}

bool motion_step(Session *session, bool enters_calls, int count)
{
    AUTO_STOP(stop);
    do {
        if (!step_once(session, enters_calls, &stop))
            return false;
    } while (--count > 0 && may_go_on(session, &stop));
    return conclude(session, &stop);
}

static bool step_past_line(Session *session, Stop *stop)
{
    Place from = frame_place(session, target_frame(session)), to;
    int depth = target_frame(session)->depth;
    do {
        if (!step_once(session, false, stop))
            return false;
        if (!may_go_on(session, stop))
            return true;
        to = frame_place(session, top_frame(session));
    } while (stack_depth(session) == depth && to.file == from.file &&
             to.position.line <= from.position.line);
    return true;
}

static bool run_to_location(Session *session, const char *location, Stop *stop)
{
    Breakpoint *trap = breakpoint_create(session, BREAKPOINT_TRAP, location);
    bool is_trapped;
    bool ok = breakpoint_locate(session, trap) && breakpoint_enable(session, trap, true) &&
              (trap->locations.count || fail(session, "There is no code at %s", location)) &&
              leave_frame(session, target_frame(session)->depth, trap, stop, &is_trapped);
    breakpoint_delete(session, trap);
    return ok;
}

bool motion_until(Session *session, const char *location)
{
    AUTO_STOP(stop);
    return (*location ? run_to_location(session, location, &stop)
                      : step_past_line(session, &stop)) &&
           conclude(session, &stop);
}

static Breakpoint *trap_returns(Session *session, const Frame *frame)
{
    Breakpoint *trap = breakpoint_create(session, BREAKPOINT_TRAP, "");
    const cJSON *site, *start = json_get(frame->json, "functionLocation");
    AUTO_JSON *sites =
        start ? function_break_locations(session, location_read(session, start)) : NULL;
    cJSON_ArrayForEach (site, json_get(sites, "locations")) {
        if (text_equals(json_get_text(site, "type"), "return"))
            breakpoint_add_anchor(trap, location_read(session, site));
    }
    return trap;
}

/* A Runtime.RemoteObject as a Runtime.CallArgument. */
static void write_argument(Buffer *params, const char *key, const cJSON *value)
{
    static const char *const forms[] = { "objectId", "unserializableValue", "value" };
    json_begin_object(params, key);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (json_get(value, forms[i]))
            json_tree(params, forms[i], json_get(value, forms[i]));
    }
    json_end_object(params);
}

static bool replace_result(Session *session, const cJSON *value)
{
    AUTO_BUFFER(params);
    write_argument(&params, "newValue", value);
    return request_done(session, "Debugger.setReturnValue", buffer_text(&params));
}

/* The protocol shows and changes a result only while its frame is paused at a return, and V8 only
 * while the trap is still there. */
static bool run_to_return(Session *session, const cJSON *replacement, Stop *stop,
                          bool *is_at_return)
{
    int depth = target_frame(session)->depth;
    *is_at_return = json_get(target_frame(session)->json, "returnValue") != NULL;
    Breakpoint *trap = trap_returns(session, target_frame(session));
    bool ok = *is_at_return ? breakpoint_enable(session, trap, true)
                            : leave_frame(session, depth, trap, stop, is_at_return);
    if (ok && *is_at_return && replacement)
        ok = replace_result(session, replacement);
    breakpoint_delete(session, trap);
    return ok;
}

static void say_returned(Session *session, Record *result, const cJSON *value)
{
    say(result, "Value returned = ");
    value_show(session, result, "value", value, DETAIL_FULL);
    say(result, "\n");
}

bool motion_finish(Session *session, const cJSON *replacement, Record *result)
{
    AUTO_STOP(stop);
    bool is_at_return;
    if (!run_to_return(session, replacement, &stop, &is_at_return))
        return false;
    if (!is_at_return || !is_paused(session))
        return conclude(session, &stop);
    say_returned(session, result, replacement ?: json_get(top_frame(session)->json, "returnValue"));
    return leave_frame(session, stack_depth(session), NULL, &stop, NULL) &&
           conclude(session, &stop);
}

bool motion_return(Session *session, const cJSON *value, Record *result)
{
    AUTO_STOP(stop);
    AUTO_BUFFER(params);
    json_text(&params, "callFrameId", member_text(target_frame(session)->json, "callFrameId"));
    write_argument(&params, "value", value);
    if (resume(session, "Machine.returnFromFrame", buffer_text(&params))) {
        if (!await_stop(session, &stop))
            return false;
        if (is_paused(session))
            say_returned(session, result, value);
        return conclude(session, &stop);
    }
    if (!session->failure.is_unknown_method)
        return false;
    session_clear_failure(session);
    output_notice(&session->output,
                  "This target cannot return early: the rest of the function runs.");
    return motion_finish(session, value, result);
}

bool motion_restart_frame(Session *session)
{
    AUTO_STOP(stop);
    AUTO_BUFFER(params);
    json_text(&params, "callFrameId", member_text(target_frame(session)->json, "callFrameId"));
    json_text(&params, "mode", "StepInto");
    return resume(session, "Debugger.restartFrame", buffer_text(&params)) &&
           await_stop(session, &stop) && conclude(session, &stop);
}
