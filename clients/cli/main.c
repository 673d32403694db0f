/* vitro-dbg: a terminal debugger for any target that speaks the Chrome DevTools Protocol. */
#include <stdio.h>
#include <unistd.h>

#include "clients/cli/breakpoints.h"
#include "clients/cli/evaluation.h"
#include "clients/cli/interpreter.h"
#include "clients/cli/motion.h"
#include "clients/cli/prompt.h"
#include "clients/cli/script_session.h"
#include "clients/cli/target.h"

static void on_interrupt(uv_signal_t *handle, int number)
{
    Session *session = handle->data;
    session->is_interrupted = true;
    uv_stop(handle->loop);
}

static void session_open(Session *session, const Options *options)
{
    AUTO_TEXT *folder = getcwd(NULL, 0);
    *session = (Session){ .options = options, .output = output_create(options->json) };
    session->folder = text_format("%s/", folder && folder[1] ? folder : "");
    session->is_interactive =
        !options->batch && !options->json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    uv_loop_init(&session->loop);
    uv_timer_init(&session->loop, &session->timer);
    uv_signal_init(&session->loop, &session->interrupt_signal);
    session->interrupt_signal.data = session;
    if (!options->batch)
        uv_signal_start(&session->interrupt_signal, on_interrupt, SIGINT);
}

static void session_close(Session *session)
{
    target_release(session);
    while (session->breakpoints.count)
        breakpoint_delete(session, VEC_LAST(&session->breakpoints));
    VEC_FREE(&session->breakpoints);
    VEC_FOR_EACH (display, &session->displays)
        free(display->expression);
    VEC_FREE(&session->displays);
    variables_free(session);
    interpreter_drop_actions(session);
    session_clear_failure(session);
    cJSON_Delete(session->reply);
    free(session->folder);
    output_flush();
    uv_close((uv_handle_t *)&session->timer, NULL);
    uv_close((uv_handle_t *)&session->interrupt_signal, NULL);
    if (session->connection)
        connection_destroy(session->connection);
    while (uv_run(&session->loop, UV_RUN_DEFAULT))
        continue;
    uv_loop_close(&session->loop);
}

/* Neighbouring -ex options are the lines of one text, so that a block can span them. */
static bool run_command_options(Session *session, const Input **input, int *line)
{
    const Options *options = session->options;
    StreamReader stream = stream_reader(session, "-ex", -1);
    stream.reader.line = *line;
    for (;
         *input < options->inputs.items + options->inputs.count && (*input)->kind == INPUT_COMMAND;
         ++*input)
        buffer_printf(&stream.pending, "%s\n", (*input)->text);
    bool ok = interpreter_run_reader(&stream.reader);
    *line = stream.reader.line;
    stream_reader_free(&stream);
    return ok;
}

static bool run_inputs(Session *session)
{
    const Options *options = session->options;
    const Input *input = options->inputs.items;
    bool ok = true;
    for (int line = 0; ok && !session->is_leaving && input &&
                       input < options->inputs.items + options->inputs.count;) {
        if (input->kind == INPUT_COMMAND)
            ok = run_command_options(session, &input, &line);
        else if (input->kind == INPUT_SCRIPT)
            ok = script_session_run(session, input++->text);
        else
            ok = interpreter_run_file(session, input++->text);
    }
    return ok;
}

static void converse(Session *session)
{
    if (session->is_interactive) {
        prompt_run(session);
        return;
    }
    StreamReader stream = stream_reader(session, "<stdin>", STDIN_FILENO);
    interpreter_converse(&stream.reader);
    stream_reader_free(&stream);
}

static void run_session(Session *session)
{
    if (!target_start(session) || !motion_catch_up(session)) {
        session->is_interactive = false;
        session_report_failure(session);
        return;
    }
    if (session->target.state == TARGET_RUNNING)
        output_notice(&session->output, "Attached. The program is running.");
    if (!run_inputs(session))
        interpreter_report_failure(session);
    if (!session->options->batch && !session->is_leaving)
        converse(session);
}

static int debug(const Options *options)
{
    Session session;
    session_open(&session, options);
    run_session(&session);
    int status = session.status ?: session.exit_is_a_failure ? STATUS_UNMET : STATUS_OK;
    session_close(&session);
    return status;
}

int main(int count, char **arguments)
{
    __attribute__((cleanup(options_free))) Options options = { 0 };
    AUTO_TEXT *error = options_parse(&options, count, arguments);
    if (error) {
        Output output = output_create(options.json);
        AUTO_TEXT *message = text_format("%s (see vitro-dbg --help)", error);
        failure_print(&output, &(Failure){ .status = STATUS_BAD_COMMAND, .message = message },
                      "vitro-dbg: ");
        return STATUS_BAD_COMMAND;
    }
    if (options.wants_help)
        options_print_help();
    else if (options.wants_version)
        puts("vitro-dbg " VITRO_VERSION);
    else
        return debug(&options);
    return STATUS_OK;
}
