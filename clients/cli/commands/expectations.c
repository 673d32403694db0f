#include "clients/cli/commands/expectations.h"

#include "clients/cli/core/motion/motion.h"
#include "clients/cli/core/values/evaluation.h"
#include "clients/cli/core/values/values.h"
#include "clients/cli/syntax/tokens.h"

static void describe_state(Session *session, Buffer *found, bool with_column)
{
    const Target *target = &session->debugger->target;
    if (target->state == TARGET_PAUSED) {
        Place place = frame_place(session->debugger, target->frames.items);
        AUTO_TEXT *name = call_frame_title(session->debugger, target->frames.items->json);
        buffer_printf(found, "a stop at %s:%d", file_label(session->debugger, place.file),
                      place.position.line + 1);
        if (with_column)
            buffer_printf(found, ":%d", place.position.column + 1);
        buffer_printf(found, "%s%s", *name ? " in " : "", name);
    } else if (target->has_exited) {
        buffer_printf(found, "that the program exited with code %d", target->exit_code);
    } else {
        buffer_append_text(found,
                           target->state == TARGET_RUNNING ? "the program running" : "no program");
    }
}

static bool is_stopped_at(Debugger *debugger, const Spec *spec)
{
    if (!target_is_paused(debugger))
        return false;
    Location location = frame_location(debugger, target_top_frame(debugger));
    AUTO_TEXT *name = call_frame_title(debugger, target_top_frame(debugger)->json);
    /* A bare file's name reads as a function's path. */
    if (spec->function &&
        !text_equals(function_last_name(name), function_last_name(spec->function)) &&
        !source_file_is_named(place_of(debugger, location).file, spec->function))
        return false;
    return spec_matches_place(spec, place_of(debugger, location)) ||
           spec_matches_place(
               spec, (Place){ location.script, &location.script->file, location.position });
}

/* Adds "OPERAND = VALUE", unless it is a literal or evaluating it again could change it. */
static void describe_operand(Session *session, const char *start, const char *end, Buffer *found)
{
    AUTO_TEXT *operand = text_trimmed(start, end);
    AUTO_BUFFER(text);
    Tokens first = tokens_first(operand);
    if (!*operand || (first.kind == TOKEN_LITERAL && !*first.end))
        return;
    AUTO_JSON *value =
        evaluate(session->debugger, session_frame(session), operand, EVALUATE_PURELY);
    if (value)
        value_format(session->debugger, value, DETAIL_BRIEF, 10, &text);
    if (value && !text_equals(buffer_text(&text), operand))
        buffer_printf(found, "%s%s = %s", found->size ? ", " : "", operand, buffer_text(&text));
}

static void describe_operands(Session *session, const char *expression, Buffer *found)
{
    const char *start = expression;
    for (Tokens tokens = tokens_first(expression);; tokens_skip_group(&tokens)) {
        if (tokens.kind != TOKEN_END &&
            !slice_is_among(tokens_slice(&tokens), "=== !== == != < > <= >= && ||"))
            continue;
        describe_operand(session, start, tokens.start, found);
        start = tokens.end;
        if (tokens.kind == TOKEN_END)
            break;
    }
    if (!found->size)
        buffer_append_text(found, "it false");
}

/* For an expectation, a throw is an answer rather than a mistake, unless it is of syntax. */
static bool test_expression(Session *session, const char *expression, bool *holds, Buffer *found)
{
    if (!evaluate_truth(session->debugger, session_frame(session), expression, EVALUATE_PLAINLY,
                        holds)) {
        const char *message = session->debugger->failure.message;
        if (!found || failure_is_final(session->debugger) ||
            text_starts_with(message, "SyntaxError"))
            return false;
        buffer_append_text(found, message);
    } else if (found && !*holds) {
        describe_operands(session, expression, found);
    }
    return true;
}

bool expectation_test(Session *session, const char *condition, bool *holds, Buffer *found)
{
    const char *location = condition, *code_text = condition;
    AUTO_SPEC(spec);
    int code;
    if (!motion_catch_up(session->debugger))
        return false;
    if (text_take_word(&location, "stop") && text_take_word(&location, "at")) {
        if (!*location)
            return fail(session->debugger, "'stop at' needs a location");
        if (!spec_parse(session->debugger, location, session_bearings(session), &spec))
            return false;
        *holds = is_stopped_at(session->debugger, &spec);
    } else if (text_take_word(&code_text, "exit") && text_to_number(code_text, &code)) {
        *holds =
            session->debugger->target.has_exited && session->debugger->target.exit_code == code;
        session->exit_is_a_failure &= !(found && *holds);
    } else if (text_equals(condition, "$stopped") || text_equals(condition, "!$stopped")) {
        *holds = (session->debugger->target.state == TARGET_PAUSED) == (*condition != '!');
    } else if (found && session->debugger->target.state == TARGET_GONE) {
        *holds = false;
    } else {
        return test_expression(session, condition, holds, found);
    }
    if (found && !*holds)
        describe_state(session, found, spec.has_column);
    return true;
}
