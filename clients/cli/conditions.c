#include "clients/cli/conditions.h"

#include "clients/cli/evaluation.h"
#include "clients/cli/motion.h"
#include "clients/cli/places.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/specs.h"
#include "clients/cli/values.h"

static void describe_state(Session *session, Buffer *found, bool with_column)
{
    const Target *target = &session->target;
    if (target->state == TARGET_PAUSED) {
        Place place = frame_place(session, target->frames.items);
        const char *name = member_text(target->frames.items->json, "functionName");
        buffer_printf(found, "a stop at %s:%d", file_label(session, place.file),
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

static bool place_matches(Place place, const Spec *spec)
{
    if (spec->file && !source_file_is_named(place.file, spec->file))
        return false;
    return spec->function ||
           (place.position.line == spec->position.line &&
            (!spec->has_column || place.position.column == spec->position.column));
}

static bool is_stopped_at(Session *session, const Spec *spec)
{
    if (session->target.state != TARGET_PAUSED)
        return false;
    const Frame *frame = session->target.frames.items;
    Location location = frame_location(session, frame);
    const char *name = member_text(frame->json, "functionName");
    const char *dot = spec->function ? strrchr(spec->function, '.') : NULL;
    if (spec->function && !text_equals(name, spec->function) &&
        !(dot && text_equals(name, dot + 1)))
        return false;
    return place_matches(place_of(session, location), spec) ||
           place_matches((Place){ location.script, &location.script->file, location.position },
                         spec);
}

static bool is_any_of(const Tokens *tokens, const char *const *choices)
{
    while (*choices && !tokens_at(tokens, *choices))
        choices++;
    return *choices != NULL;
}

/* Adds "OPERAND = VALUE", unless the operand is a literal or evaluating it again could change it.
 */
static void describe_operand(Session *session, const char *start, const char *end, Buffer *found)
{
    AUTO_TEXT *operand = text_trimmed(start, end);
    AUTO_BUFFER(text);
    Tokens first = tokens_first(operand);
    if (!*operand || (first.kind == TOKEN_LITERAL && !*first.end))
        return;
    AUTO_JSON *value = evaluate(session, operand, EVALUATE_PURELY);
    if (value)
        value_format(session, value, DETAIL_BRIEF, &text);
    if (value && !text_equals(buffer_text(&text), operand))
        buffer_printf(found, "%s%s = %s", found->size ? ", " : "", operand, buffer_text(&text));
}

static void describe_operands(Session *session, const char *expression, Buffer *found)
{
    static const char *const joints[] = { "===", "!==", "==", "!=", "<", ">",
                                          "<=",  ">=",  "&&", "||", NULL };
    const char *start = expression;
    for (Tokens tokens = tokens_first(expression);; tokens_skip_group(&tokens)) {
        if (tokens.kind != TOKEN_END && !is_any_of(&tokens, joints))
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
    if (!evaluate_truth(session, expression, holds)) {
        const char *message = session->failure.message;
        if (!found || session_is_cut_off(session) || text_starts_with(message, "SyntaxError"))
            return false;
        buffer_append_text(found, message);
    } else if (found && !*holds) {
        describe_operands(session, expression, found);
    }
    return true;
}

bool condition_test(Session *session, const char *condition, bool *holds, Buffer *found)
{
    const char *location = condition, *code_text = condition;
    AUTO_SPEC(spec);
    int code;
    if (!motion_catch_up(session))
        return false;
    if (text_take_word(&location, "stop") && text_take_word(&location, "at")) {
        if (!*location)
            return fail(session, "'stop at' needs a location");
        if (!spec_parse(session, location, &spec))
            return false;
        *holds = is_stopped_at(session, &spec);
    } else if (text_take_word(&code_text, "exit") && text_to_number(code_text, &code)) {
        *holds = session->target.has_exited && session->target.exit_code == code;
        session->exit_is_a_failure &= !(found && *holds);
    } else if (text_equals(condition, "$stopped") || text_equals(condition, "!$stopped")) {
        *holds = (session->target.state == TARGET_PAUSED) == (*condition != '!');
    } else if (found && session->target.state == TARGET_GONE) {
        *holds = false;
    } else {
        return test_expression(session, condition, holds, found);
    }
    if (found && !*holds)
        describe_state(session, found, spec.has_column);
    return true;
}
