/* The commands that make, change and list breakpoints of every kind. */
#include "clients/cli/breakpoints.h"
#include "clients/cli/commands/handlers.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/places.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/statements.h"

static const struct {
    const char *name, *title;
} kinds[] = {
    [BREAKPOINT_STOP] = { "breakpoint", "Breakpoint" },
    [BREAKPOINT_LOG] = { "logpoint", "Logpoint" },
    [BREAKPOINT_WATCH] = { "watchpoint", "Watchpoint" },
    [BREAKPOINT_CATCH] = { "catchpoint", "Catchpoint" },
};

/* The first word `if`, or the end. A path may hold any character, so this scans no JavaScript. */
static const char *find_if_after_path(const char *text)
{
    const char *word = text;
    for (const char *rest = word; *word && !text_take_word(&rest, "if"); rest = word)
        word = text_skip_blanks(word + strcspn(word, " \t"));
    return word;
}

static const char *find_if_after_code(const char *text)
{
    Tokens tokens = tokens_first(text);
    while (tokens.kind != TOKEN_END &&
           !(tokens_at(&tokens, "if") && tokens.start > text && tokens.start[-1] != '.'))
        tokens_skip_group(&tokens);
    return tokens.start;
}

/* Puts code that the target will run later into `field`, if it can be right. */
static bool set_code(Session *session, char **field, const char *text)
{
    char *code = *text ? variables_expand(session, text) : NULL;
    if (code && session->target.state != TARGET_GONE && !expression_check(session, code)) {
        free(code);
        return false;
    }
    free(*field);
    *field = code;
    return true;
}

/* `clause` is empty or starts with `if`. */
static bool read_condition(Call *call, Breakpoint *breakpoint, const char *clause)
{
    if (!*clause)
        return true;
    clause = text_skip_blanks(clause + strlen("if"));
    return *clause ? set_code(call->session, &breakpoint->condition, clause) : fail_usage(call);
}

static bool is_in_code(const Breakpoint *breakpoint)
{
    return breakpoint->kind == BREAKPOINT_STOP || breakpoint->kind == BREAKPOINT_LOG;
}

static void show_locations(Session *session, Record *record, const Breakpoint *breakpoint)
{
    json_begin_array(&record->json, "locations");
    VEC_FOR_EACH (location, &breakpoint->locations) {
        Place place = place_of(session, *location);
        say(record, "%s", location == breakpoint->locations.items ? "at " : ", ");
        json_begin_object(&record->json, NULL);
        place_show(session, record, place);
        json_end_object(&record->json);
        if (breakpoint->spec.has_column)
            say(record, ":%d", place.position.column + 1);
    }
    json_end_array(&record->json);
    if (!breakpoint->locations.count)
        say(record, "pending on %s", breakpoint->what);
}

/* Says one line without its end, and writes the members of an object. */
static void show_breakpoint(Session *session, Record *record, const Breakpoint *breakpoint)
{
    json_int(&record->json, "number", breakpoint->number);
    json_text(&record->json, "kind", kinds[breakpoint->kind].name);
    json_text(&record->json, "what", breakpoint->what);
    json_bool(&record->json, "enabled", breakpoint->is_enabled);
    json_bool(&record->json, "temporary", breakpoint->is_temporary);
    json_int(&record->json, "hits", breakpoint->hits);
    json_int(&record->json, "ignoreCount", breakpoint->ignore_count);
    say_styled(record, STYLE_STRONG, "%s %d ",
               breakpoint->is_temporary ? "Temporary breakpoint" : kinds[breakpoint->kind].title,
               breakpoint->number);
    if (is_in_code(breakpoint))
        show_locations(session, record, breakpoint);
    else if (breakpoint->kind == BREAKPOINT_WATCH)
        say(record, "on %s (%s)", breakpoint->what, breakpoint->watch.access);
    else
        say(record, "on %s", breakpoint->catches_all ? "every exception" : "uncaught exceptions");
    if (breakpoint->condition) {
        json_text(&record->json, "condition", breakpoint->condition);
        say(record, " if %s", breakpoint->condition);
    }
}

/* A loaded file has all the code that it will ever have. */
static bool check_reachable(Session *session, const Breakpoint *breakpoint)
{
    if (!is_in_code(breakpoint) || breakpoint->locations.count || breakpoint->spec.function ||
        session->target.state == TARGET_GONE || !spec_find_file(session, &breakpoint->spec).file)
        return true;
    return fail(session, "There is no code at or after %s", breakpoint->what);
}

/* Numbers and enables a new breakpoint if it is `well_formed`, and otherwise deletes it. */
static bool commit(Call *call, Breakpoint *breakpoint, bool well_formed)
{
    Session *session = call->session;
    breakpoint->number = session->last_breakpoint + 1;
    if (!well_formed || !breakpoint_enable(session, breakpoint, true) ||
        !check_reachable(session, breakpoint)) {
        breakpoint_delete(session, breakpoint);
        return false;
    }
    session->last_breakpoint++;
    show_breakpoint(session, call->result, breakpoint);
    say(call->result, "\n");
    return true;
}

static Breakpoint *create(Call *call, BreakpointKind kind, const char *end)
{
    AUTO_TEXT *what = text_trimmed(call->arguments, end);
    return breakpoint_create(call->session, kind, what);
}

static bool add_breakpoint(Call *call, bool is_temporary)
{
    const char *clause = find_if_after_path(call->arguments);
    Breakpoint *breakpoint = create(call, BREAKPOINT_STOP, clause);
    breakpoint->is_temporary = is_temporary;
    return commit(call, breakpoint,
                  read_condition(call, breakpoint, clause) &&
                      breakpoint_locate(call->session, breakpoint));
}

bool command_break(Call *call)
{
    return add_breakpoint(call, false);
}

bool command_tbreak(Call *call)
{
    return add_breakpoint(call, true);
}

bool command_logpoint(Call *call)
{
    const char *text = call->arguments;
    const char *end = *text == '"' || *text == '\'' ? tokens_first(text).end : text;
    end += strcspn(end, " \t");
    const char *clause = find_if_after_code(end);
    AUTO_TEXT *logged = text_trimmed(end, clause);
    if (!*logged)
        return fail_usage(call);
    Breakpoint *breakpoint = create(call, BREAKPOINT_LOG, end);
    return commit(call, breakpoint,
                  set_code(call->session, &breakpoint->logged, logged) &&
                      read_condition(call, breakpoint, clause) &&
                      breakpoint_locate(call->session, breakpoint));
}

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

static bool find_watched(Call *call, Breakpoint *breakpoint)
{
    Session *session = call->session;
    AUTO_TEXT *object_code = NULL;
    AUTO_TEXT *key_code = NULL;
    if (!split_member(breakpoint->what, &object_code, &key_code))
        return fail_usage(call);
    AUTO_JSON *object = evaluate(session, object_code, EVALUATE_TO_KEEP);
    AUTO_JSON *key = object ? evaluate(session, key_code, EVALUATE_PLAINLY) : NULL;
    if (!key)
        return false;
    if (!json_get_text(object, "objectId"))
        return fail(session, "'%s' is not a property of an object, so it cannot be watched",
                    breakpoint->what);
    breakpoint->watch.object_id = mem_copy_text(json_get_text(object, "objectId"));
    breakpoint->watch.property = mem_copy_text(member_text(key, "value"));
    return true;
}

static bool add_watchpoint(Call *call, const char *access)
{
    const char *clause = find_if_after_code(call->arguments);
    Breakpoint *breakpoint = create(call, BREAKPOINT_WATCH, clause);
    breakpoint->watch.access = access;
    return commit(call, breakpoint,
                  read_condition(call, breakpoint, clause) && find_watched(call, breakpoint));
}

bool command_watch(Call *call)
{
    return add_watchpoint(call, "write");
}

bool command_rwatch(Call *call)
{
    return add_watchpoint(call, "read");
}

bool command_awatch(Call *call)
{
    return add_watchpoint(call, "any");
}

bool command_catch(Call *call)
{
    const char *what = *call->arguments ? call->arguments : "throw";
    Breakpoint *breakpoint = breakpoint_create(call->session, BREAKPOINT_CATCH, what);
    breakpoint->catches_all = text_equals(what, "throw");
    return commit(call, breakpoint,
                  breakpoint->catches_all || text_equals(what, "uncaught") || fail_usage(call));
}

static Breakpoint *find_numbered(Call *call, int number)
{
    Breakpoint *breakpoint = breakpoint_numbered(call->session, number);
    if (!breakpoint)
        fail(call->session, "There is no breakpoint %d", number);
    return breakpoint;
}

static Breakpoint *take_breakpoint(Call *call)
{
    int number;
    if (text_take_number(&call->arguments, &number))
        return find_numbered(call, number);
    fail_usage(call);
    return NULL;
}

bool command_condition(Call *call)
{
    Session *session = call->session;
    Breakpoint *breakpoint = take_breakpoint(call);
    if (breakpoint && breakpoint->kind == BREAKPOINT_CATCH)
        return fail(session, "A catchpoint cannot have a condition");
    if (!breakpoint || !set_code(session, &breakpoint->condition, call->arguments))
        return false;
    show_breakpoint(session, call->result, breakpoint);
    say(call->result, "\n");
    return !breakpoint->is_enabled || (breakpoint_enable(session, breakpoint, false) &&
                                       breakpoint_enable(session, breakpoint, true));
}

bool command_ignore(Call *call)
{
    Breakpoint *breakpoint = take_breakpoint(call);
    int count;
    if (!breakpoint)
        return false;
    if (!text_to_number(call->arguments, &count))
        return fail_usage(call);
    breakpoint->ignore_count = count;
    say(call->result, "%s %d will pass its next %d hit%s.\n", kinds[breakpoint->kind].title,
        breakpoint->number, count, count == 1 ? "" : "s");
    return true;
}

bool command_commands(Call *call)
{
    int number = call->session->last_breakpoint;
    if (!read_optional_number(call, &number))
        return false;
    Breakpoint *breakpoint = find_numbered(call, number);
    if (breakpoint && breakpoint->kind == BREAKPOINT_LOG)
        return fail(call->session, "A logpoint never stops, so it cannot run commands");
    if (breakpoint)
        breakpoint_set_actions(breakpoint, call->statement->body.count ? call->statement : NULL);
    return breakpoint != NULL;
}

/* The stop's report has already looked for it. */
bool command_silent(Call *call)
{
    return call->session->is_running_actions ||
           fail(call->session, "'silent' belongs first in a breakpoint's commands");
}

static bool for_each_named(Call *call, bool (*change)(Session *, Breakpoint *))
{
    Session *session = call->session;
    bool ok = true;
    for (uint32_t i = *call->arguments ? 0 : session->breakpoints.count; ok && i--;)
        ok = change(session, session->breakpoints.items[i]);
    while (ok && *call->arguments) {
        Breakpoint *breakpoint = take_breakpoint(call);
        ok = breakpoint && change(session, breakpoint);
    }
    return ok;
}

static bool delete_one(Session *session, Breakpoint *breakpoint)
{
    breakpoint_delete(session, breakpoint);
    return true;
}

static bool disable_one(Session *session, Breakpoint *breakpoint)
{
    return breakpoint_enable(session, breakpoint, false);
}

static bool enable_one(Session *session, Breakpoint *breakpoint)
{
    return breakpoint_enable(session, breakpoint, true);
}

bool command_delete(Call *call)
{
    return for_each_named(call, delete_one);
}

bool command_disable(Call *call)
{
    return for_each_named(call, disable_one);
}

bool command_enable(Call *call)
{
    return for_each_named(call, enable_one);
}

static void say_block(Record *record, const Block *block, int indent)
{
    VEC_FOR_EACH (item, block) {
        const Statement *statement = *item;
        say(record, "%*s%s\n", indent, "", statement->text);
        say_block(record, &statement->body, indent + 2);
        if (statement->otherwise.count)
            say(record, "%*selse\n", indent, "");
        say_block(record, &statement->otherwise, indent + 2);
        if (statement->body.count || statement->otherwise.count)
            say(record, "%*send\n", indent, "");
    }
}

static void say_state(Record *record, const Breakpoint *breakpoint)
{
    if (!breakpoint->is_enabled)
        say(record, ", disabled");
    if (breakpoint->hits)
        say(record, ", hit %d time%s", breakpoint->hits, breakpoint->hits == 1 ? "" : "s");
    if (breakpoint->ignore_count)
        say(record, ", ignoring the next %d", breakpoint->ignore_count);
    say(record, "\n");
    if (breakpoint->logged)
        say(record, "    logs %s\n", breakpoint->logged);
    if (breakpoint->actions)
        say_block(record, &breakpoint->actions->body, 4);
}

bool command_info_breakpoints(Call *call)
{
    Record *result = call->result;
    json_begin_array(&result->json, "breakpoints");
    VEC_FOR_EACH (breakpoint, &call->session->breakpoints) {
        json_begin_object(&result->json, NULL);
        show_breakpoint(call->session, result, *breakpoint);
        json_end_object(&result->json);
        say_state(result, *breakpoint);
    }
    json_end_array(&result->json);
    if (!call->session->breakpoints.count)
        say(result, "No breakpoints.\n");
    return true;
}
