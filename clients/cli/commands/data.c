/* The commands that read and change the program's values. */
#include "clients/cli/commands/handlers.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/requests.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/stops.h"
#include "clients/cli/target.h"
#include "clients/cli/values.h"

bool command_print(Call *call)
{
    AUTO_JSON *value = evaluate(call->session, call->arguments, EVALUATE_PLAINLY);
    if (!value)
        return false;
    value_show(call->session, call->result, "value", value, DETAIL_FULL);
    say(call->result, "\n");
    return true;
}

/* The = of an assignment or a compound one, or the end. */
static Tokens find_assignment(const char *text)
{
    Tokens tokens = tokens_first(text);
    while (tokens.kind != TOKEN_END && !tokens_at(&tokens, "="))
        tokens_skip_group(&tokens);
    return tokens;
}

bool command_set(Call *call)
{
    const char *text = call->arguments;
    bool is_programs = text_take_word(&text, "var") || text_take_word(&text, "variable");
    Tokens name = tokens_first(text), second = name, equals = find_assignment(text);
    if (equals.kind == TOKEN_END || equals.start == text)
        return fail_usage(call);
    tokens_next(&second);
    bool is_plain_name = second.kind == TOKEN_PUNCTUATOR && !strchr(".[(", *second.start);
    if (is_programs || *text != '$' || name.end == text + 1 || !is_plain_name) {
        AUTO_JSON *value = evaluate(call->session, text, EVALUATE_PLAINLY);
        return value != NULL;
    }
    AUTO_TEXT *variable = text_trimmed(name.start, name.end);
    int compound_length = second.start == equals.start ? 0 : equals.start - text;
    AUTO_TEXT *expression = text_format("%.*s(%s\n)", compound_length, text, equals.end);
    return variable_assign(call->session, variable, expression);
}

bool command_display(Call *call)
{
    Session *session = call->session;
    uint32_t first = *call->arguments ? session->displays.count : 0;
    if (*call->arguments) {
        if (!expression_check(session, call->arguments))
            return false;
        VEC_PUSH(&session->displays,
                 (Display){ ++session->last_display, mem_copy_text(call->arguments) });
    }
    json_begin_array(&call->result->json, "displays");
    for (uint32_t i = first; i < session->displays.count; i++)
        display_show(session, call->result, NULL, &session->displays.items[i]);
    json_end_array(&call->result->json);
    return true;
}

static bool remove_display(Session *session, int number)
{
    for (uint32_t i = 0; i < session->displays.count; i++) {
        if (session->displays.items[i].number == number) {
            free(session->displays.items[i].expression);
            VEC_REMOVE(&session->displays, i);
            return true;
        }
    }
    return fail(session, "There is no display %d", number);
}

bool command_undisplay(Call *call)
{
    Session *session = call->session;
    while (!*call->arguments && session->displays.count)
        free(VEC_POP(&session->displays).expression);
    for (int number; text_take_number(&call->arguments, &number);) {
        if (!remove_display(session, number))
            return false;
    }
    return !*call->arguments || fail_usage(call);
}

/* The protocol only leaves the value out; reading the name tells why. */
static const char *explain_absence(Session *session, const char *name)
{
    AUTO_JSON *value = evaluate(session, name, EVALUATE_PURELY);
    const char *error = value ? "" : session->failure.message;
    const char *reason = strstr(error, "before initialization") ? "uninitialized"
                         : strstr(error, "not retained")        ? "not retained"
                                                                : "unavailable";
    if (!session_is_cut_off(session))
        session_clear_failure(session);
    return reason;
}

static void show_variable(Call *call, const char *indent, const char *name, const cJSON *value)
{
    Record *result = call->result;
    json_begin_object(&result->json, NULL);
    json_text(&result->json, "name", name);
    say(result, "%s", indent);
    say_styled(result, STYLE_NAME, "%s", name);
    say(result, " = ");
    if (value) {
        value_show(call->session, result, "value", value, DETAIL_BRIEF);
    } else {
        const char *reason = explain_absence(call->session, name);
        json_text(&result->json, "absent", reason);
        say_styled(result, STYLE_FAINT, "<%s>", reason);
    }
    say(result, "\n");
    json_end_object(&result->json);
}

static bool show_variables(Call *call, const cJSON *scope, const char *indent)
{
    AUTO_JSON *properties = properties_of(call->session, json_get(scope, "object"));
    const cJSON *property;
    cJSON_ArrayForEach (property, json_get(properties, "result"))
        show_variable(call, indent, member_text(property, "name"), json_get(property, "value"));
    return properties != NULL;
}

static bool scope_is(const cJSON *scope, const char *type)
{
    return text_equals(json_get_text(scope, "type"), type);
}

bool command_info_locals(Call *call)
{
    const cJSON *scope, *frame = target_frame(call->session)->json;
    json_begin_array(&call->result->json, "variables");
    cJSON_ArrayForEach (scope, json_get(frame, "scopeChain")) {
        if (scope_is(scope, "global") || scope_is(scope, "closure"))
            break;
        if (!show_variables(call, scope, ""))
            return false;
        if (scope_is(scope, "local"))
            break;
    }
    json_end_array(&call->result->json);
    if (!call->result->text.size)
        say(call->result, "No locals.\n");
    return true;
}

bool command_info_scopes(Call *call)
{
    Record *result = call->result;
    const cJSON *scope, *frame = target_frame(call->session)->json;
    say_styled(result, STYLE_NAME, "this");
    say(result, " = ");
    value_show(call->session, result, "this", json_get(frame, "this"), DETAIL_BRIEF);
    say(result, "\n");
    json_begin_array(&result->json, "scopes");
    cJSON_ArrayForEach (scope, json_get(frame, "scopeChain")) {
        if (scope_is(scope, "global"))
            continue;
        json_begin_object(&result->json, NULL);
        json_text(&result->json, "kind", member_text(scope, "type"));
        say_styled(result, STYLE_STRONG, "%s:\n", member_text(scope, "type"));
        json_begin_array(&result->json, "variables");
        if (!show_variables(call, scope, "  "))
            return false;
        json_end_array(&result->json);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
    return true;
}

bool command_send(Call *call)
{
    const char *error, *rest = call->arguments + strcspn(call->arguments, " \t{");
    AUTO_TEXT *method = text_trimmed(call->arguments, rest);
    rest = *rest ? text_skip_blanks(rest) : "{}";
    AUTO_JSON *params = json_parse(rest, strlen(rest), SIZE_MAX, &error);
    if (!cJSON_IsObject(params))
        return fail(call->session, "The parameters must be a JSON object%s%s", error ? ": " : "",
                    error ?: "");
    AUTO_TEXT *members = text_trimmed(rest + 1, strrchr(rest, '}'));
    AUTO_JSON *reply = request(call->session, method, members);
    if (!reply)
        return false;
    AUTO_BUFFER(text);
    json_tree(&text, NULL, reply);
    json_raw(&call->result->json, "result", text.bytes, text.size);
    say(call->result, "%s\n", buffer_text(&text));
    return true;
}
