#include "clients/cli/logpoints.h"

#include <stdio.h>
#include <unistd.h>

#include "clients/cli/breakpoints.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/requests.h"

typedef struct Name {
    char text[40];
} Name;

/* Sends [number, text, ...values]. What JSON cannot hold goes as its String. */
static const char installer[] =
    "((name, isLaunched) => {"
    "  const { stringify } = JSON, write = console.log;"
    "  const send = isLaunched ? text => write(name + text) : globalThis[name];"
    "  const plain = (key, value) => typeof value === 'bigint' || value instanceof Error ||"
    "    (typeof value === 'number' && !isFinite(value)) ? String(value) : value;"
    "  const encode = value => {"
    "    try { return stringify(value, plain) ?? stringify(String(value)); }"
    "    catch { return stringify(String(value)); }"
    "  };"
    "  const log = (number, values) => {"
    "    const parts = values.map(encode);"
    "    const text = parts.map(part => part[0] === '\"' ? JSON.parse(part) : part).join(' ');"
    "    send(`[${[number, stringify(text), ...parts]}]`);"
    "  };"
    "  Object.defineProperty(globalThis, name, { value: log, enumerable: false, configurable: true "
    "});"
    "})";

/* Differs between debuggers that share a program. */
static Name function_name(void)
{
    Name name;
    snprintf(name.text, sizeof name.text, "__vitro_dbg_log_%d", (int)getpid());
    return name;
}

static bool install(Session *session)
{
    Name name = function_name();
    bool is_launched = session->target.program;
    if (!is_launched) {
        AUTO_JSON *reply = request_with(session, "Runtime.addBinding", "name", name.text);
        if (!reply)
            return false;
    }
    AUTO_TEXT *call = text_format("%s('%s', %d)", installer, name.text, is_launched);
    AUTO_JSON *result = evaluate(session, call, EVALUATE_GLOBALLY);
    session->target.has_log_function = result != NULL;
    return result != NULL;
}

void logpoints_uninstall(Session *session)
{
    if (!session->target.has_log_function || session->target.state == TARGET_GONE ||
        session->status == STATUS_CONNECTION)
        return;
    AUTO_TEXT *removal = text_format("delete globalThis.%s", function_name().text);
    cJSON_Delete(evaluate(session, removal, EVALUATE_GLOBALLY));
}

char *logpoint_condition(Session *session, const Breakpoint *breakpoint)
{
    Name name = function_name();
    if (!session->target.has_log_function && !install(session))
        return NULL;
    return text_format("try { if (%s\n) %s(%d, [%s\n]); } catch (error) { %s(%d, [error]); } false",
                       breakpoint->condition ?: "true", name.text, breakpoint->number,
                       breakpoint->logged, name.text, breakpoint->number);
}

static bool print_log(Session *session, const char *payload, size_t size)
{
    const char *error;
    AUTO_JSON *log = json_parse(payload, size, SIZE_MAX, &error);
    const cJSON *number = cJSON_GetArrayItem(log, 0), *text = cJSON_GetArrayItem(log, 1);
    if (!json_is_int(number) || !cJSON_IsString(text))
        return false;
    Breakpoint *breakpoint = breakpoint_numbered(session, number->valueint);
    if (breakpoint)
        breakpoint->hits++;
    if (breakpoint && breakpoint->ignore_count) {
        breakpoint->ignore_count--;
        return true;
    }
    Record record = record_begin(&session->output, "log");
    json_int(&record.json, "breakpoint", number->valueint);
    json_begin_array(&record.json, "values");
    for (const cJSON *value = text->next; value; value = value->next)
        json_tree(&record.json, NULL, value);
    json_end_array(&record.json);
    say(&record, "%s\n", text->valuestring);
    record_end(&record);
    return true;
}

bool logpoints_take_line(Session *session, const char *line, size_t size)
{
    if (!session->target.has_log_function)
        return false;
    Name name = function_name();
    const char *mark = memmem(line, size, name.text, strlen(name.text));
    if (!mark)
        return false;
    /* What comes before is an unfinished line of the program's, or a console group's indent. */
    if (text_skip_blanks(line) != mark)
        output_program_text(&session->output, "stdout", line, mark - line);
    const char *payload = mark + strlen(name.text);
    if (!print_log(session, payload, line + size - payload))
        output_program_text(&session->output, "stdout", mark, line + size - mark);
    return true;
}

void logpoints_on_binding(Session *session, const cJSON *params)
{
    const char *payload = member_text(params, "payload");
    if (text_equals(json_get_text(params, "name"), function_name().text))
        print_log(session, payload, strlen(payload));
}
