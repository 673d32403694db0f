/* The commands that change, list and save the breakpoints that there are. */
#include "clients/cli/commands/handlers.h"
#include "clients/cli/commands/statements.h"
#include "clients/cli/core/breakpoints/breakpoints.h"
#include "clients/cli/output/show.h"

static Breakpoint *find_numbered(Call *call, int number)
{
    Breakpoint *breakpoint = breakpoint_numbered(call->debugger, number);
    if (!breakpoint)
        fail(call->debugger, "There is no breakpoint %d", number);
    return breakpoint;
}

static Breakpoint *take_breakpoint(Call *call)
{
    int number = call->debugger->last_breakpoint;
    if (text_take_word(&call->arguments, "$bpnum") || text_take_number(&call->arguments, &number))
        return find_numbered(call, number);
    fail_usage(call);
    return NULL;
}

bool command_condition(Call *call)
{
    Breakpoint *breakpoint = take_breakpoint(call);
    if (!breakpoint || !breakpoint_set_condition(call->debugger, breakpoint, call->arguments))
        return false;
    show_breakpoint(call->debugger, call->result, breakpoint);
    say(call->result, "\n");
    return true;
}

bool command_ignore(Call *call)
{
    Breakpoint *breakpoint = NEED_OR(take_breakpoint(call), false);
    int count;
    if (!text_to_number(call->arguments, &count))
        return fail_usage(call);
    breakpoint->ignore_count = count;
    say(call->result, "%s %d will pass its next %d hit%s.\n",
        breakpoint_kind_title(breakpoint->kind), breakpoint->number, count, count == 1 ? "" : "s");
    return true;
}

bool command_commands(Call *call)
{
    int number = call->debugger->last_breakpoint;
    NEED_OR(read_optional_number(call, &number), false);
    if (NEED_OR(find_numbered(call, number), false)->kind == BREAKPOINT_LOG)
        return fail(call->debugger, "A logpoint never stops, so it cannot run commands");
    Statement **actions = session_actions(call->session, number);
    statement_release(*actions);
    *actions = call->statement->body.count ? statement_retain(call->statement) : NULL;
    return true;
}

/* The stop's report has already looked for it. */
bool command_silent(Call *call)
{
    return call->session->is_running_actions ||
           fail(call->debugger, "'silent' belongs first in a breakpoint's commands");
}

static bool for_each_named(Call *call, bool (*change)(Debugger *, Breakpoint *))
{
    Debugger *debugger = call->debugger;
    bool ok = true;
    for (uint32_t i = *call->arguments ? 0 : debugger->breakpoints.count; ok && i--;) {
        if (debugger->breakpoints.items[i]->number)
            ok = change(debugger, debugger->breakpoints.items[i]);
    }
    while (ok && *call->arguments) {
        Breakpoint *breakpoint = take_breakpoint(call);
        ok = breakpoint && change(debugger, breakpoint);
    }
    return ok;
}

static bool delete_one(Debugger *debugger, Breakpoint *breakpoint)
{
    breakpoint_delete(debugger, breakpoint);
    return true;
}

static bool disable_one(Debugger *debugger, Breakpoint *breakpoint)
{
    return breakpoint_enable(debugger, breakpoint, false);
}

static bool enable_one(Debugger *debugger, Breakpoint *breakpoint)
{
    return breakpoint_enable(debugger, breakpoint, true);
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

bool command_clear(Call *call)
{
    Debugger *debugger = call->debugger;
    Record *result = call->result;
    AUTO_SPEC(spec);
    NEED_OR(spec_parse(debugger, call->arguments, session_bearings(call->session), &spec), false);
    json_begin_array(&result->json, "breakpoints");
    for (uint32_t i = 0; i < debugger->breakpoints.count;) {
        Breakpoint *breakpoint = debugger->breakpoints.items[i];
        if (!breakpoint_is_at_spec(debugger, breakpoint, &spec)) {
            i++;
            continue;
        }
        json_int(&result->json, NULL, breakpoint->number);
        say(result, "Deleted breakpoint %d\n", breakpoint->number);
        breakpoint_delete(debugger, breakpoint);
    }
    json_end_array(&result->json);
    return result->text.size || fail(debugger, "There is no breakpoint at %s",
                                     *call->arguments ? call->arguments : "this line");
}

static void say_state(Session *session, Record *record, const Breakpoint *breakpoint)
{
    const Statement *actions = *session_actions(session, breakpoint->number);
    AUTO_BUFFER(commands);
    if (!breakpoint->is_enabled)
        say(record, ", disabled");
    if (breakpoint->watch.has_ended)
        say(record, ", ended");
    if (breakpoint->kind == BREAKPOINT_WATCH && breakpoint->watch.is_waiting)
        say(record, ", waiting for %s:%d", path_label(session->debugger, breakpoint->spec.file),
            breakpoint->spec.position.line + 1);
    if (breakpoint->hits)
        say(record, ", hit %d time%s", breakpoint->hits, breakpoint->hits == 1 ? "" : "s");
    if (breakpoint->ignore_count)
        say(record, ", ignoring the next %d", breakpoint->ignore_count);
    say(record, "\n");
    if (breakpoint->logged)
        say(record, "    logs %s\n", breakpoint->logged);
    if (actions)
        block_append_text(&commands, &actions->body, 4);
    say(record, "%s", buffer_text(&commands));
}

bool command_info_breakpoints(Call *call)
{
    Record *result = call->result;
    json_begin_array(&result->json, "breakpoints");
    VEC_FOR_EACH (breakpoint, &call->debugger->breakpoints) {
        if (!(*breakpoint)->number)
            continue;
        json_begin_object(&result->json, NULL);
        show_breakpoint(call->debugger, result, *breakpoint);
        json_end_object(&result->json);
        say_state(call->session, result, *breakpoint);
    }
    json_end_array(&result->json);
    if (!result->text.size)
        say(result, "No breakpoints.\n");
    return true;
}

/* A line is spelled out, since it may have been typed relative to where the program was. */
static void append_location(const Debugger *debugger, Buffer *out, const Breakpoint *breakpoint)
{
    const Spec *spec = &breakpoint->spec;
    if (spec->function)
        return buffer_append_text(out, breakpoint->what);
    const char *file = path_label(debugger, spec->file);
    const char *quote = strpbrk(file, " \t") ? "\"" : "";
    buffer_printf(out, "%s%s:%d", quote, file, spec->position.line + 1);
    if (spec->position.column)
        buffer_printf(out, ":%d", spec->position.column + 1);
    buffer_append_text(out, quote);
}

static void append_commands(Session *session, Buffer *out, const Breakpoint *breakpoint)
{
    const Statement *actions = *session_actions(session, breakpoint->number);
    if (breakpoint->kind == BREAKPOINT_CATCH) {
        buffer_printf(out, "catch %s", breakpoint->what);
    } else {
        buffer_append_text(out, breakpoint->logged         ? "logpoint "
                                : breakpoint->is_temporary ? "tbreak "
                                                           : "break ");
        append_location(session->debugger, out, breakpoint);
    }
    if (breakpoint->logged)
        buffer_printf(out, " %s", breakpoint->logged);
    if (breakpoint->condition)
        buffer_printf(out, " if %s", breakpoint->condition);
    buffer_append_text(out, breakpoint->is_enabled ? "\n" : "\ndisable $bpnum\n");
    if (breakpoint->ignore_count)
        buffer_printf(out, "ignore $bpnum %d\n", breakpoint->ignore_count);
    if (actions) {
        buffer_append_text(out, "commands\n");
        block_append_text(out, &actions->body, 2);
        buffer_append_text(out, "end\n");
    }
}

bool command_save(Call *call)
{
    const char *rest = call->arguments;
    if (!text_take_word(&rest, "breakpoints") || !*rest)
        return fail_usage(call);
    AUTO_TEXT *path = text_unquoted(rest);
    AUTO_BUFFER(text);
    VEC_FOR_EACH (item, &call->debugger->breakpoints) {
        const Breakpoint *breakpoint = *item;
        const char *file = breakpoint->spec.file;
        if (breakpoint->kind == BREAKPOINT_WATCH)
            say(call->result, "Watchpoint %d is left out: it needs a live frame.\n",
                breakpoint->number);
        else if (file && strpbrk(file, "\r\n")) /* the program chose that name */
            say(call->result, "Breakpoint %d is left out: no line can hold its file's name.\n",
                breakpoint->number);
        else if (breakpoint->number)
            append_commands(call->session, &text, breakpoint);
    }
    return command_save_file(call, path, &text);
}
