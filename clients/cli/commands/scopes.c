/* The commands that list a frame's variables. */
#include "clients/cli/commands/filter.h"
#include "clients/cli/commands/handlers.h"
#include "clients/cli/core/values/evaluation.h"
#include "clients/cli/core/values/variables.h"
#include "clients/cli/output/show.h"

/* Of one scope, as text. The top level of a bundle without a map may have thousands. */
enum { MOST_VARIABLES_SHOWN = 50 };

static void show_variable(Call *call, const char *indent, const Variable *variable)
{
    Record *result = call->result;
    json_begin_object(&result->json, NULL);
    json_text(&result->json, "name", variable->name);
    say(result, "%s", indent);
    say_styled(result, STYLE_NAME, "%s", variable->name);
    say(result, " = ");
    if (variable->value) {
        show_value(call->debugger, result, "value", variable->value, DETAIL_BRIEF);
    } else {
        json_text(&result->json, "absent", variable->absence);
        say_styled(result, STYLE_FAINT, "<%s>", variable->absence);
    }
    say(result, "\n");
    json_end_object(&result->json);
}

static bool show_variables(Call *call, VariableScope scope, const Filter *filter,
                           const char *indent)
{
    AUTO_VARIABLES(variables);
    NEED_OR(scope_variables(call->debugger, call->frame, scope, &variables), false);
    bool shows_all = *call->arguments || output_is_structured(call->result->output);
    int count = 0;
    VEC_FOR_EACH (variable, &variables) {
        if (filter_accepts(filter, variable->name) &&
            (++count <= MOST_VARIABLES_SHOWN || shows_all))
            show_variable(call, indent, variable);
    }
    if (count > MOST_VARIABLES_SHOWN && !shows_all) {
        say_styled(call->result, STYLE_FAINT, "%s(%d more; `%s REGEX` picks by name)\n", indent,
                   count - MOST_VARIABLES_SHOWN, call->command->name);
    }
    return true;
}

static bool show_own_scopes(Call *call, const VariableScopes *scopes, const Filter *filter)
{
    json_begin_array(&call->result->json, "variables");
    VEC_FOR_EACH (scope, scopes) {
        if (text_equals(scope->kind, "closure"))
            break;
        NEED_OR(show_variables(call, *scope, filter, ""), false);
        if (text_equals(scope->kind, "local"))
            break;
    }
    json_end_array(&call->result->json);
    if (!call->result->text.size)
        say(call->result, "No locals.\n");
    return true;
}

static bool show_all_scopes(Call *call, const VariableScopes *scopes, const Filter *filter)
{
    Record *result = call->result;
    say_styled(result, STYLE_NAME, "this");
    say(result, " = ");
    AUTO_JSON *receiver = evaluate(call->debugger, call->frame, "this", EVALUATE_PURELY);
    show_value(call->debugger, result, "this", receiver ?: json_get(call->frame->json, "this"),
               DETAIL_BRIEF);
    say(result, "\n");
    json_begin_array(&result->json, "scopes");
    VEC_FOR_EACH (scope, scopes) {
        json_begin_object(&result->json, NULL);
        json_text(&result->json, "kind", scope->kind);
        say_styled(result, STYLE_STRONG, "%s:\n", scope->kind);
        json_begin_array(&result->json, "variables");
        NEED_OR(show_variables(call, *scope, filter, "  "), false);
        json_end_array(&result->json);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
    return true;
}

static bool list(Call *call, bool (*show)(Call *, const VariableScopes *, const Filter *))
{
    AUTO_FILTER(filter);
    NEED_OR(filter_compile(call->debugger, call->arguments, &filter), false);
    VariableScopes scopes = { 0 };
    frame_scopes(call->debugger, call->frame, &scopes);
    bool ok = show(call, &scopes, &filter);
    VEC_FREE(&scopes);
    return ok;
}

bool command_info_locals(Call *call)
{
    return list(call, show_own_scopes);
}

bool command_info_scopes(Call *call)
{
    return list(call, show_all_scopes);
}
