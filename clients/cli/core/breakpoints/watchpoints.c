#include "clients/cli/core/breakpoints/watchpoints.h"

#include "clients/cli/core/breakpoints/conditions.h"
#include "clients/cli/core/target/requests.h"
#include "clients/cli/core/values/evaluation.h"
#include "clients/cli/syntax/tokens.h"

/* Splits OBJECT.NAME, OBJECT[KEY] or a global's name into two expressions. */
static bool split_member(const char *text, char **object, char **key)
{
    Tokens last = { 0 }, before = { 0 };
    for (Tokens tokens = tokens_first(text); tokens.kind != TOKEN_END; tokens_skip_group(&tokens)) {
        before = last;
        last = tokens;
    }
    if (is_identifier(text)) {
        *object = text_format("'%s' in globalThis && globalThis.%s === %s && globalThis", text,
                              text, text);
        *key = text_format("'%s'", text);
    } else if (last.kind == TOKEN_WORD && tokens_at(&before, ".")) {
        *object = text_trimmed(text, before.start);
        *key = text_format("'%s'", last.start);
    } else if (before.kind != TOKEN_END && tokens_at(&last, "[")) {
        *object = text_trimmed(text, last.start);
        *key = text_format("`${%s[0]}`", last.start);
    }
    return *object != NULL;
}

static bool find_place(Debugger *debugger, Breakpoint *breakpoint)
{
    Watch *watch = &breakpoint->watch;
    if (watch->frame_number >= (int)debugger->target.frames.count)
        return fail(debugger, "its frame is not on the stack");
    const Frame *frame =
        watch->frame_number < 0 ? NULL : target_top_frame(debugger) + watch->frame_number;
    AUTO_TEXT *object_code = NULL;
    AUTO_TEXT *key_code = NULL;
    if (!split_member(breakpoint->what, &object_code, &key_code))
        return fail(debugger, "'%s' names no place to watch", breakpoint->what);
    AUTO_JSON *object = NEED_OR(evaluate(debugger, frame, object_code, EVALUATE_TO_KEEP), false);
    AUTO_JSON *key = NEED_OR(evaluate(debugger, frame, key_code, EVALUATE_PLAINLY), false);
    if (!json_get_text(object, "objectId"))
        return fail(debugger, "'%s' is not a property of an object, so it cannot be watched",
                    breakpoint->what);
    watch->object_id = mem_copy_text(json_get_text(object, "objectId"));
    watch->property = mem_copy_text(member_text(key, "value"));
    return true;
}

bool watch_update(Debugger *debugger, Breakpoint *breakpoint)
{
    Watch *watch = &breakpoint->watch;
    request_removal(debugger, "Machine.removeWatchpoint", "watchpointId", &watch->remote_id);
    if (!breakpoint->is_enabled || watch->is_waiting)
        return true;
    if (!watch->object_id && !find_place(debugger, breakpoint))
        return false;
    AUTO_BUFFER(params);
    json_text(&params, "objectId", watch->object_id);
    json_text(&params, "property", watch->property);
    json_text(&params, "access", watch->access);
    watch->is_tested_there = condition_write_for_watch(debugger, breakpoint, &params);
    AUTO_JSON *reply =
        NEED_OR(request(debugger, "Machine.setWatchpoint", buffer_text(&params)), false);
    watch->remote_id = mem_copy_text(member_text(reply, "watchpointId"));
    return true;
}

void watch_forget(Debugger *debugger, Breakpoint *breakpoint)
{
    Watch *watch = &breakpoint->watch;
    request_removal(debugger, "Machine.removeWatchpoint", "watchpointId", &watch->remote_id);
    free(watch->object_id);
    free(watch->property);
    watch->object_id = watch->property = NULL;
    watch->is_waiting = true;
}
