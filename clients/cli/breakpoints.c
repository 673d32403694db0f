#include "clients/cli/breakpoints.h"

#include <ctype.h>

#include "clients/cli/logpoints.h"
#include "clients/cli/places.h"
#include "clients/cli/requests.h"
#include "clients/cli/statements.h"
#include "vm/base/utf8.h"

Breakpoint *breakpoint_create(Session *session, BreakpointKind kind, const char *what)
{
    Breakpoint *breakpoint = MEM_NEW(Breakpoint);
    breakpoint->kind = kind;
    breakpoint->what = mem_copy_text(what);
    VEC_PUSH(&session->breakpoints, breakpoint);
    return breakpoint;
}

void breakpoint_set_actions(Breakpoint *breakpoint, Statement *actions)
{
    statement_release(breakpoint->actions);
    breakpoint->actions = actions ? statement_retain(actions) : NULL;
}

void breakpoint_delete(Session *session, Breakpoint *breakpoint)
{
    breakpoint_enable(session, breakpoint, false);
    uint32_t index = 0;
    while (session->breakpoints.items[index] != breakpoint)
        index++;
    VEC_REMOVE(&session->breakpoints, index);
    VEC_FOR_EACH (anchor, &breakpoint->anchors)
        free(anchor->url_pattern);
    VEC_FREE(&breakpoint->anchors);
    VEC_FREE(&breakpoint->locations);
    breakpoint_set_actions(breakpoint, NULL);
    spec_free(&breakpoint->spec);
    free(breakpoint->watch.object_id);
    free(breakpoint->watch.property);
    free(breakpoint->what);
    free(breakpoint->condition);
    free(breakpoint->logged);
    free(breakpoint);
}

Breakpoint *breakpoint_numbered(Session *session, int number)
{
    VEC_FOR_EACH (breakpoint, &session->breakpoints) {
        if (number && (*breakpoint)->number == number)
            return *breakpoint;
    }
    return NULL;
}

/* Matches each character as it is, or percent-encoded as a URL may have it. */
static void append_path_pattern(Buffer *out, const char *cursor, const char *end)
{
    while (cursor < end) {
        const char *start = cursor;
        int32_t code = utf8_decode(&cursor, end);
        bool is_ascii = code >= 0 && code < 0x80;
        if (is_ascii && (isalnum(code) || code == '_' || code == '/')) {
            buffer_append_byte(out, *start);
            continue;
        }
        bool is_special = is_ascii && strchr("^$\\.*+?()[]{}|", code);
        buffer_printf(out, "(?:%s%.*s|", is_special ? "\\" : "", (int)(cursor - start), start);
        for (; start < cursor; start++)
            buffer_printf(out, "%%%02X", (uint8_t)*start);
        buffer_append_byte(out, ')');
    }
}

static char *url_pattern(const char *path, const char *end, const char *suffix)
{
    Buffer pattern = { 0 };
    buffer_append_text(&pattern, "(?:^|/)");
    append_path_pattern(&pattern, path, end);
    buffer_printf(&pattern, "%s(?:$|\\?)", suffix);
    return buffer_text(&pattern);
}

static void add_named_anchor(Breakpoint *breakpoint, const char *path, Position position)
{
    char *pattern = url_pattern(path, strchr(path, 0), "");
    VEC_FOR_EACH (anchor, &breakpoint->anchors) {
        if (text_equals(anchor->url_pattern, pattern) &&
            !position_compare(anchor->position, position)) {
            free(pattern);
            return;
        }
    }
    VEC_PUSH(&breakpoint->anchors, (Anchor){ .url_pattern = pattern, .position = position });
}

void breakpoint_add_anchor(Breakpoint *breakpoint, Location location)
{
    if (*location.script->url)
        add_named_anchor(breakpoint, location.script->file.path, location.position);
    else
        VEC_PUSH(&breakpoint->anchors,
                 (Anchor){ .script = location.script, .position = location.position });
}

static void add_anchors(Breakpoint *breakpoint, Locations *locations)
{
    VEC_FOR_EACH (location, locations)
        breakpoint_add_anchor(breakpoint, *location);
    VEC_FREE(locations);
}

static bool searches_maps(const Breakpoint *breakpoint)
{
    return breakpoint->spec.file && !breakpoint->spec.function;
}

/* Returns whether any of the new maps has the file. */
static bool add_mapped_anchors(Session *session, Breakpoint *breakpoint)
{
    Locations found = { 0 };
    bool is_mapped = false;
    while (breakpoint->scripts_seen < session->target.scripts.count) {
        Script *script = session->target.scripts.items[breakpoint->scripts_seen++];
        is_mapped |= spec_find_mapped(session, &breakpoint->spec, script, &found);
    }
    add_anchors(breakpoint, &found);
    return is_mapped;
}

/* A compiler's output for name.ts is likely to be name.js. */
static void add_entry_anchor(Breakpoint *breakpoint)
{
    const char *name = path_base_name(breakpoint->spec.file), *dot = strrchr(name, '.');
    if (dot && !text_ends_with(dot, "js")) {
        char *pattern = url_pattern(name, dot, "\\.[cm]?js");
        VEC_PUSH(&breakpoint->anchors, (Anchor){ .url_pattern = pattern, .is_entry = true });
    }
}

bool breakpoint_locate(Session *session, Breakpoint *breakpoint)
{
    Spec *spec = &breakpoint->spec;
    if (!spec_parse(session, breakpoint->what, spec))
        return false;
    if (spec->function) {
        Locations found = { 0 };
        bool ok = spec_find_functions(session, spec, &found);
        add_anchors(breakpoint, &found);
        return ok;
    }
    if (add_mapped_anchors(session, breakpoint))
        return true;
    Place place = spec_find_file(session, spec);
    if (place.file && !*place.script->url)
        breakpoint_add_anchor(breakpoint, (Location){ place.script, place.position });
    else
        add_named_anchor(breakpoint, spec->file, spec->position);
    if (!place.file)
        add_entry_anchor(breakpoint);
    return true;
}

bool breakpoint_is_at(const Breakpoint *breakpoint, Location location)
{
    VEC_FOR_EACH (known, &breakpoint->locations) {
        if (location_equals(*known, location))
            return true;
    }
    return false;
}

static void add_location(Session *session, Breakpoint *breakpoint, const Anchor *anchor,
                         const cJSON *json)
{
    Location location = location_read(session, json);
    if (json && !anchor->is_entry && !breakpoint_is_at(breakpoint, location))
        VEC_PUSH(&breakpoint->locations, location);
}

static bool write_condition(Session *session, const Breakpoint *breakpoint, Buffer *params)
{
    bool is_log = breakpoint->kind == BREAKPOINT_LOG;
    AUTO_TEXT *logging = is_log ? logpoint_condition(session, breakpoint) : NULL;
    const char *code = is_log ? logging : breakpoint->condition;
    if (code)
        json_text(params, "condition", code);
    return code || !is_log;
}

static bool insert_anchor(Session *session, Breakpoint *breakpoint, Anchor *anchor)
{
    AUTO_BUFFER(params);
    if (!anchor->is_entry && !write_condition(session, breakpoint, &params))
        return false;
    if (anchor->script) {
        location_write(&params, "location", (Location){ anchor->script, anchor->position });
    } else {
        /* A target refuses two equal requests, so each ends in its own never-taken alternative. */
        json_format(&params, "urlRegex", "%s|$%d", anchor->url_pattern, ++session->last_pattern);
        json_int(&params, "lineNumber", anchor->position.line);
        json_int(&params, "columnNumber", anchor->position.column);
    }
    const char *method = anchor->script ? "Debugger.setBreakpoint" : "Debugger.setBreakpointByUrl";
    AUTO_JSON *reply = request(session, method, buffer_text(&params));
    if (!reply)
        return false;
    anchor->remote_id = mem_copy_text(member_text(reply, "breakpointId"));
    add_location(session, breakpoint, anchor, json_get(reply, "actualLocation"));
    const cJSON *location;
    cJSON_ArrayForEach (location, json_get(reply, "locations"))
        add_location(session, breakpoint, anchor, location);
    return true;
}

static bool insert_watch(Session *session, Breakpoint *breakpoint)
{
    Watch *watch = &breakpoint->watch;
    AUTO_BUFFER(params);
    if (!watch->object_id)
        return fail(session, "Watchpoint %d's object was in an earlier run", breakpoint->number);
    json_text(&params, "objectId", watch->object_id);
    json_text(&params, "property", watch->property);
    json_text(&params, "access", watch->access);
    write_condition(session, breakpoint, &params);
    AUTO_JSON *reply = request(session, "Machine.setWatchpoint", buffer_text(&params));
    if (reply)
        watch->remote_id = mem_copy_text(member_text(reply, "watchpointId"));
    return reply != NULL;
}

static bool update_exception_state(Session *session)
{
    bool any = false, all = false;
    VEC_FOR_EACH (breakpoint, &session->breakpoints) {
        bool is_active = (*breakpoint)->kind == BREAKPOINT_CATCH && (*breakpoint)->is_enabled;
        any |= is_active;
        all |= is_active && (*breakpoint)->catches_all;
    }
    const char *state = all ? "all" : any ? "uncaught" : "none";
    AUTO_JSON *reply = request_with(session, "Debugger.setPauseOnExceptions", "state", state);
    return reply != NULL;
}

static void remove_remote(Session *session, const char *method, const char *key, char **id)
{
    if (*id && session->target.state != TARGET_GONE)
        cJSON_Delete(request_with(session, method, key, *id));
    free(*id);
    *id = NULL;
}

static void remove_remotes(Session *session, Breakpoint *breakpoint)
{
    VEC_FOR_EACH (anchor, &breakpoint->anchors)
        remove_remote(session, "Debugger.removeBreakpoint", "breakpointId", &anchor->remote_id);
    remove_remote(session, "Machine.removeWatchpoint", "watchpointId",
                  &breakpoint->watch.remote_id);
}

/* Makes the target agree with the breakpoint. */
static bool synchronize(Session *session, Breakpoint *breakpoint)
{
    if (!breakpoint->is_enabled)
        remove_remotes(session, breakpoint);
    if (session->target.state == TARGET_GONE)
        return true;
    if (breakpoint->kind == BREAKPOINT_CATCH)
        return update_exception_state(session);
    if (!breakpoint->is_enabled)
        return true;
    if (breakpoint->kind == BREAKPOINT_WATCH)
        return breakpoint->watch.remote_id || insert_watch(session, breakpoint);
    VEC_FOR_EACH (anchor, &breakpoint->anchors) {
        if (!anchor->remote_id && !insert_anchor(session, breakpoint, anchor))
            return false;
    }
    return true;
}

bool breakpoint_enable(Session *session, Breakpoint *breakpoint, bool is_enabled)
{
    breakpoint->is_enabled = is_enabled;
    if (synchronize(session, breakpoint))
        return true;
    breakpoint->is_enabled = false;
    remove_remotes(session, breakpoint);
    return false;
}

bool breakpoint_bind_new_scripts(Session *session, Breakpoint *breakpoint)
{
    return !searches_maps(breakpoint) || !add_mapped_anchors(session, breakpoint) ||
           synchronize(session, breakpoint);
}

bool breakpoints_have_new_scripts(const Session *session)
{
    VEC_FOR_EACH (breakpoint, &session->breakpoints) {
        if (searches_maps(*breakpoint) &&
            (*breakpoint)->scripts_seen < session->target.scripts.count)
            return true;
    }
    return false;
}

const Anchor *breakpoint_anchor_with_id(const Breakpoint *breakpoint, const char *id)
{
    VEC_FOR_EACH (anchor, &breakpoint->anchors) {
        if (text_equals(anchor->remote_id, id))
            return anchor;
    }
    return NULL;
}

void breakpoints_on_resolved(Session *session, const cJSON *params)
{
    const char *id = json_get_text(params, "breakpointId");
    VEC_FOR_EACH (breakpoint, &session->breakpoints) {
        const Anchor *anchor = breakpoint_anchor_with_id(*breakpoint, id);
        if (anchor)
            add_location(session, *breakpoint, anchor, json_get(params, "location"));
    }
}

static void forget_target(Session *session, Breakpoint *breakpoint)
{
    remove_remotes(session, breakpoint);
    for (uint32_t i = breakpoint->anchors.count; i--;) {
        if (breakpoint->anchors.items[i].script)
            VEC_REMOVE(&breakpoint->anchors, i);
    }
    breakpoint->locations.count = breakpoint->scripts_seen = breakpoint->hits = 0;
    breakpoint->is_enabled &= breakpoint->kind != BREAKPOINT_WATCH;
    free(breakpoint->watch.object_id);
    breakpoint->watch.object_id = NULL;
}

void breakpoints_forget_target(Session *session)
{
    VEC_FOR_EACH (breakpoint, &session->breakpoints)
        forget_target(session, *breakpoint);
}

bool breakpoints_restore(Session *session)
{
    VEC_FOR_EACH (breakpoint, &session->breakpoints) {
        if (!synchronize(session, *breakpoint))
            return false;
    }
    return true;
}
