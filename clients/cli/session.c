#include "clients/cli/session.h"

void session_clear_failure(Session *session)
{
    free(session->failure.message);
    free(session->failure.file);
    session->failure = (Failure){ 0 };
}

bool fail_with(Session *session, Status status, const char *format, ...)
{
    if (session_is_cut_off(session))
        return false;
    Buffer message = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    session_clear_failure(session);
    session->failure = (Failure){ .status = status, .message = buffer_text(&message) };
    return false;
}

void failure_print(Output *output, const Failure *failure, const char *prefix)
{
    Record record = record_begin_answer(output, "error");
    record.to_stderr = true;
    json_int(&record.json, "status", failure->status);
    json_text(&record.json, "message", failure->message);
    if (failure->file) {
        json_text(&record.json, "file", failure->file);
        json_int(&record.json, "line", failure->line);
        say(&record, "%s:%d: ", failure->file, failure->line);
    } else {
        say(&record, "%s", prefix);
    }
    say_styled(&record, STYLE_ERROR, "%s", failure->message);
    say(&record, "\n");
    record_end(&record);
}

void session_report_failure(Session *session)
{
    Status status = session->failure.status;
    bool is_typo = session->is_interactive && status == STATUS_BAD_COMMAND;
    failure_print(&session->output, &session->failure,
                  session->is_interactive ? "" : "vitro-dbg: ");
    if (session->status == STATUS_OK && !is_typo)
        session->status = session->exit_is_a_failure ? STATUS_UNMET : status;
    session_clear_failure(session);
}
