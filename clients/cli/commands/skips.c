/* The commands that say which files steps pass over. */
#include "clients/cli/commands/handlers.h"
#include "clients/cli/core/motion/skipping.h"

static void show_rule(Record *record, const SkipRule *rule)
{
    json_int(&record->json, "number", rule->number);
    json_text(&record->json, "pattern", rule->pattern);
    json_bool(&record->json, "enabled", rule->is_enabled);
    say_styled(record, STYLE_STRONG, "Skip %d ", rule->number);
    say(record, "%s%s\n", rule->pattern, rule->is_enabled ? "" : ", disabled");
}

static void change_rule(Debugger *debugger, SkipRule *rule, const char *verb)
{
    if (text_equals(verb, "delete"))
        skip_rule_delete(debugger, rule);
    else
        rule->is_enabled = text_equals(verb, "enable");
}

static bool change_numbered(Debugger *debugger, int number, const char *verb)
{
    VEC_FOR_EACH (rule, &debugger->skip_rules) {
        if (rule->number == number) {
            change_rule(debugger, rule, verb);
            return true;
        }
    }
    return fail(debugger, "There is no skip %d", number);
}

static bool change_rules(Call *call, const char *verb)
{
    Debugger *debugger = call->debugger;
    for (uint32_t i = *call->arguments ? 0 : debugger->skip_rules.count; i--;)
        change_rule(debugger, &debugger->skip_rules.items[i], verb);
    for (int number; text_take_number(&call->arguments, &number);)
        NEED_OR(change_numbered(debugger, number, verb), false);
    return !*call->arguments || fail_usage(call);
}

bool command_skip(Call *call)
{
    static const char *const verbs[] = { "delete", "disable", "enable" };
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (text_take_word(&call->arguments, verbs[i]))
            return change_rules(call, verbs[i]);
    }
    text_take_word(&call->arguments, "file");
    if (!*call->arguments && !call->frame)
        return fail(call->debugger, "The program is not paused, so name the files to skip");
    AUTO_TEXT *pattern = *call->arguments
                             ? text_unquoted(call->arguments)
                             : mem_copy_text(frame_place(call->debugger, call->frame).file->path);
    if (text_ends_with(pattern, "/"))
        pattern[strlen(pattern) - 1] = 0;
    show_rule(call->result,
              skip_rule_add(call->debugger, pattern + (text_starts_with(pattern, "./") ? 2 : 0)));
    return true;
}

bool command_info_skip(Call *call)
{
    Record *result = call->result;
    json_begin_array(&result->json, "skips");
    VEC_FOR_EACH (rule, &call->debugger->skip_rules) {
        json_begin_object(&result->json, NULL);
        show_rule(result, rule);
        json_end_object(&result->json);
    }
    json_end_array(&result->json);
    if (!call->debugger->skip_rules.count)
        say(result, "Nothing is skipped.\n");
    return true;
}
