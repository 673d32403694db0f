#include "clients/cli/evaluation.h"

#include "clients/cli/requests.h"
#include "clients/cli/source/tokens.h"
#include "clients/cli/target.h"
#include "clients/cli/values.h"

#define PAUSE_GROUP "vitro-dbg"

enum { TIMEOUT_SLACK_MS = 500 };

static Variable *variable_at(Session *session, const Tokens *tokens)
{
    VEC_FOR_EACH (variable, &session->variables) {
        if (tokens_at(tokens, variable->name))
            return variable;
    }
    return NULL;
}

char *variables_expand(Session *session, const char *expression)
{
    Buffer expanded = { 0 };
    bool is_property = false;
    for (Tokens tokens = tokens_first(expression); tokens.kind != TOKEN_END; tokens_next(&tokens)) {
        const Variable *variable = is_property ? NULL : variable_at(session, &tokens);
        if (variable) {
            buffer_append(&expanded, expression, tokens.start - expression);
            buffer_printf(&expanded, "(%s)", variable->literal);
            expression = tokens.end;
        }
        is_property = tokens_at(&tokens, ".") || tokens_at(&tokens, "?.");
    }
    buffer_append_text(&expanded, expression);
    return buffer_text(&expanded);
}

bool variable_assign(Session *session, const char *name, const char *expression)
{
    AUTO_JSON *value = evaluate(session, expression, EVALUATE_BY_VALUE);
    if (!value)
        return false;
    Buffer literal = { 0 };
    if (json_get(value, "value"))
        json_tree(&literal, NULL, json_get(value, "value"));
    else
        buffer_append_text(&literal, json_get_text(value, "unserializableValue") ?: "undefined");
    Tokens token = tokens_first(name);
    if (!variable_at(session, &token))
        VEC_PUSH(&session->variables, (Variable){ .name = mem_copy_text(name) });
    Variable *variable = variable_at(session, &token);
    free(variable->literal);
    variable->literal = buffer_text(&literal);
    return true;
}

void variables_free(Session *session)
{
    VEC_FOR_EACH (variable, &session->variables) {
        free(variable->name);
        free(variable->literal);
    }
    VEC_FREE(&session->variables);
}

static bool fail_if_thrown(Session *session, const cJSON *reply)
{
    const cJSON *details = json_get(reply, "exceptionDetails");
    if (!details)
        return reply != NULL;
    const cJSON *exception = json_get(details, "exception");
    AUTO_BUFFER(text);
    if (!exception)
        return fail(session, "%s", member_text(details, "text"));
    value_format_summary(exception, &text);
    bool is_error = text_equals(json_get_text(exception, "subtype"), "error");
    return fail(session, "%s%s", is_error ? "" : "Uncaught ", buffer_text(&text));
}

static cJSON *run(Session *session, const char *method, Buffer *params, EvaluationFlags flags)
{
    json_text(params, "objectGroup", flags & EVALUATE_TO_KEEP ? PAUSE_GROUP "-kept" : PAUSE_GROUP);
    json_bool(params, "silent", true);
    json_bool(params, "throwOnSideEffect", flags & EVALUATE_PURELY);
    json_bool(params, "returnByValue", flags & EVALUATE_BY_VALUE);
    AUTO_JSON *reply = request(session, method, buffer_text(params));
    session->target.holds_objects |= json_get(json_get(reply, "result"), "objectId") != NULL;
    if (!fail_if_thrown(session, reply))
        return NULL;
    return cJSON_DetachItemFromObjectCaseSensitive(reply, "result") ?: cJSON_CreateObject();
}

/* Text in braces is an object here, not a block. */
static bool looks_like_object(const char *expression)
{
    Tokens tokens = tokens_first(expression);
    if (!tokens_at(&tokens, "{"))
        return false;
    tokens_skip_group(&tokens);
    return tokens.kind == TOKEN_END;
}

cJSON *evaluate(Session *session, const char *expression, EvaluationFlags flags)
{
    AUTO_BUFFER(params);
    AUTO_TEXT *expanded = variables_expand(session, expression);
    json_format(&params, "expression", looks_like_object(expanded) ? "(%s\n)" : "%s", expanded);
    /* Just after the debugger gives up, so that an attached program is not left stuck. */
    if (session->options->timeout)
        json_int(&params, "timeout",
                 (int64_t)(session->options->timeout * 1000) + TIMEOUT_SLACK_MS);
    if (session->target.state != TARGET_PAUSED || flags & EVALUATE_GLOBALLY) {
        json_bool(&params, "disableBreaks", true);
        return run(session, "Runtime.evaluate", &params, flags);
    }
    json_text(&params, "callFrameId", member_text(target_frame(session)->json, "callFrameId"));
    return run(session, "Debugger.evaluateOnCallFrame", &params, flags);
}

bool evaluate_truth(Session *session, const char *expression, bool *truth)
{
    AUTO_TEXT *test = text_format("!!(%s\n)", expression);
    AUTO_JSON *value = evaluate(session, test, EVALUATE_PLAINLY);
    *truth = json_get_bool(value, "value");
    return value != NULL;
}

cJSON *evaluate_on(Session *session, const cJSON *object, const char *declaration,
                   EvaluationFlags flags)
{
    AUTO_BUFFER(params);
    json_text(&params, "objectId", member_text(object, "objectId"));
    json_text(&params, "functionDeclaration", declaration);
    return run(session, "Runtime.callFunctionOn", &params, flags);
}

cJSON *properties_of(Session *session, const cJSON *object)
{
    AUTO_BUFFER(params);
    json_text(&params, "objectId", member_text(object, "objectId"));
    json_bool(&params, "ownProperties", true);
    return request(session, "Runtime.getProperties", buffer_text(&params));
}

const cJSON *property_named(const cJSON *properties, const char *list, const char *name)
{
    const cJSON *property;
    cJSON_ArrayForEach (property, json_get(properties, list)) {
        if (text_equals(json_get_text(property, "name"), name))
            return property;
    }
    return NULL;
}

bool expression_check(Session *session, const char *expression)
{
    /* These are errors outside the class that the expression will run in. */
    if (strchr(expression, '#') || strstr(expression, "super"))
        return true;
    AUTO_BUFFER(params);
    json_format(&params, "expression", "(function () { return [%s\n]; })", expression);
    json_text(&params, "sourceURL", "");
    json_bool(&params, "persistScript", false);
    AUTO_JSON *reply = request(session, "Runtime.compileScript", buffer_text(&params));
    if (json_get(reply, "exceptionDetails"))
        return fail(session, "SyntaxError: '%s' is not an expression", expression);
    return reply || session->failure.is_unknown_method;
}

void evaluation_release(Session *session)
{
    if (session->target.holds_objects)
        request_later(session, "Runtime.releaseObjectGroup", "\"objectGroup\":\"" PAUSE_GROUP "\"");
    session->target.holds_objects = false;
}
