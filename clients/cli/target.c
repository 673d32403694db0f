#include "clients/cli/target.h"

#include <errno.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/cli/breakpoints.h"
#include "clients/cli/logpoints.h"
#include "clients/cli/places.h"
#include "clients/cli/profiles/recordings.h"
#include "clients/cli/requests.h"

/* In seconds. The protocol does not say whether a target is waiting to start, so `attach` gives it
 * this long to load its first script, and then this long to pause. */
static const double load_grace = 2, pause_grace = 0.1;
static const double connect_timeout = 10, exit_grace = 2, reminder_interval = 0.05;

static bool has_connected(Session *session)
{
    return connection_state(session->connection) != CONNECTION_OPENING;
}

static bool fail_to_connect(Session *session, const Endpoint *endpoint, const char *reason)
{
    AUTO_TEXT *name = endpoint_name(endpoint);
    return fail_with(session, STATUS_CONNECTION, "Cannot connect to %s: %s", name, reason);
}

static bool await_connection(Session *session, const Endpoint *endpoint)
{
    if (wait_until(session, has_connected, session->options->timeout ?: connect_timeout) !=
        WAIT_MET)
        return fail_to_connect(session, endpoint, "timed out");
    const char *error = connection_error(session->connection);
    return !error || fail_to_connect(session, endpoint, error);
}

/* Takes only the id from the answer: the host that a target names is not ours to trust, and is
 * wrong behind a tunnel. */
static bool discover(Session *session, Endpoint *endpoint)
{
    AUTO_BUFFER(body);
    const char *error;
    connection_fetch(session->connection, endpoint, "/json/list");
    if (!await_connection(session, endpoint))
        return false;
    connection_take(session->connection, &body);
    AUTO_JSON *list = json_parse(buffer_text(&body), body.size, SIZE_MAX, &error);
    if (!cJSON_IsArray(list))
        return fail_to_connect(session, endpoint, "it is not a JavaScript inspector");
    Endpoint found;
    if (endpoint_parse(&found, member_text(list->child, "webSocketDebuggerUrl")) && found.path)
        endpoint->path = mem_copy_text(found.path);
    endpoint_free(&found);
    return endpoint->path ||
           fail_to_connect(session, endpoint, "it withholds its id; give the whole ws:// URL");
}

static bool open_connection(Session *session, Endpoint *endpoint)
{
    if (!session->connection) {
        session->connection =
            connection_create(&session->loop, endpoint->is_secure, session->options->ca_file);
    }
    if (!endpoint->path && !discover(session, endpoint))
        return false;
    connection_open(session->connection, endpoint);
    return await_connection(session, endpoint);
}

static bool connect_to(Session *session, const char *address)
{
    __attribute__((cleanup(endpoint_free))) Endpoint endpoint;
    const char *ca_file = session->options->ca_file;
    if (!endpoint_parse(&endpoint, address))
        return fail(session, "'%s' is not HOST:PORT, a ws:// or wss:// URL, or unix:PATH", address);
    if (ca_file && access(ca_file, R_OK) != 0)
        return fail(session, "Cannot read %s: %s", ca_file, strerror(errno));
    if (!open_connection(session, &endpoint))
        return false;
    session->target.state = TARGET_RUNNING;
    request_later(session, "Runtime.enable", "");
    request_later(session, "Debugger.enable", "");
    request_later(session, "Debugger.setAsyncCallStackDepth", "\"maxDepth\":32");
    request_later(session, "Debugger.setBlackboxPatterns", "\"patterns\":[\"^node:\"]");
    session->target.is_ready = request_done(session, "Runtime.runIfWaitingForDebugger", "");
    return session->target.is_ready;
}

static bool has_paused(Session *session)
{
    return session->target.state == TARGET_PAUSED || target_is_over(session);
}

static bool has_loaded(Session *session)
{
    VEC_FOR_EACH (script, &session->target.scripts) {
        if (script_is_listed(*script))
            return true;
    }
    return has_paused(session);
}

/* Node listens before it waits, and forgets a go-ahead that comes in between, so this repeats it.
 */
static void await_first_script(Session *session, double seconds)
{
    for (; seconds > 0; seconds -= reminder_interval) {
        WaitResult result = wait_until(session, has_loaded, reminder_interval);
        session->is_interrupted = result == WAIT_INTERRUPTED; /* for the next wait */
        if (result != WAIT_TIMED_OUT)
            return;
        request_later(session, "Runtime.runIfWaitingForDebugger", "");
    }
}

static bool attach(Session *session)
{
    if (!connect_to(session, session->options->address))
        return false;
    await_first_script(session, load_grace);
    wait_until(session, has_paused, pause_grace);
    return true;
}

static char *find_vitro(void)
{
    char self[PATH_MAX];
    char *sibling =
        uv_exepath(self, &(size_t){ sizeof self }) == 0 ? path_resolve(self, "vitro") : NULL;
    if (sibling && access(sibling, X_OK) == 0)
        return sibling;
    free(sibling);
    return mem_copy_text("vitro");
}

static void on_program_output(void *data, const char *stream, const char *bytes, size_t size)
{
    Session *session = data;
    if (!logpoints_take_line(session, bytes, size))
        output_program_text(&session->output, stream, bytes, size);
}

static bool reads_commands_from_input(const Options *options)
{
    VEC_FOR_EACH (input, &options->inputs) {
        if (input->kind == INPUT_FILE && text_equals(input->text, "-"))
            return true;
    }
    return !options->batch;
}

static Program *start_program(Session *session, const char *engine)
{
    const Options *options = session->options;
    AUTO_LIST(arguments);
    VEC_PUSH(&arguments, mem_copy_text(engine));
    VEC_PUSH(&arguments, mem_copy_text("--inspect-brk=127.0.0.1:0"));
    VEC_FOR_EACH (argument, &options->engine_arguments)
        VEC_PUSH(&arguments, mem_copy_text(*argument));
    VEC_PUSH(&arguments, text_format("%s%s", *options->file == '-' ? "./" : "", options->file));
    for (char **argument = options->file_arguments; *argument; argument++)
        VEC_PUSH(&arguments, mem_copy_text(*argument));
    VEC_PUSH(&arguments, NULL);
    return program_start(&session->loop, arguments.items, !reads_commands_from_input(options),
                         on_program_output, session);
}

static bool has_program_ended(Session *session)
{
    return session->target.program->has_ended;
}

static bool is_listening(Session *session)
{
    return session->target.program->url || has_program_ended(session);
}

static bool launch(Session *session)
{
    const Options *options = session->options;
    AUTO_TEXT *engine = options->engine ? mem_copy_text(options->engine) : find_vitro();
    if (access(options->file, R_OK) != 0)
        return fail(session, "Cannot read %s: %s", options->file, strerror(errno));
    Program *program = session->target.program = start_program(session, engine);
    if (!program)
        return fail(session, "Cannot run %s: %s", engine, strerror(errno));
    if (!session->connection) /* while the engine starts */
        session->connection = connection_create(&session->loop, false, NULL);
    if (!wait_for(session, is_listening, "the engine to listen"))
        return false;
    if (program->has_ended) {
        program_drain(program);
        return fail_with(session, STATUS_CONNECTION, "%s ended before a debugger could attach",
                         engine);
    }
    if (!connect_to(session, program->url))
        return false;
    await_first_script(session, options->timeout ?: connect_timeout);
    return wait_for(session, has_paused, "the first statement");
}

bool target_start(Session *session)
{
    target_release(session);
    return session->options->file ? launch(session) : attach(session);
}

bool target_is_over(Session *session)
{
    return session->target.is_ending || connection_state(session->connection) != CONNECTION_OPEN;
}

void target_show_output(Session *session)
{
    if (session->target.program)
        program_drain(session->target.program);
}

static void disconnect(Session *session)
{
    session->target.state = TARGET_GONE;
    session->target.pause_is_new = false;
    if (session->connection)
        connection_hang_up(session->connection);
}

static void report_exit(Session *session, int code)
{
    Record record = record_begin(&session->output, "exit");
    json_int(&record.json, "code", code);
    if (code)
        say(&record, "The program exited with code %d.\n", code);
    else
        say(&record, "The program exited normally.\n");
    record_end(&record);
    session->target.has_exited = true;
    session->target.exit_code = code;
    session->exit_is_a_failure = code != 0;
}

static bool report_program_end(Session *session)
{
    int status = session->target.program->wait_status;
    target_show_output(session);
    if (WIFSIGNALED(status)) {
        return fail_with(session, STATUS_CONNECTION,
                         "Lost the connection: the program was killed by signal %d (%s)",
                         WTERMSIG(status), strsignal(WTERMSIG(status)));
    }
    report_exit(session, WEXITSTATUS(status));
    return true;
}

static bool await_program_end(Session *session)
{
    return wait_for(session, has_program_ended, "the program to exit") &&
           report_program_end(session);
}

bool target_settle(Session *session)
{
    Target *target = &session->target;
    if (target->state == TARGET_GONE || !target_is_over(session))
        return true;
    if (target->is_ending)
        recordings_rescue(session);
    disconnect(session);
    if (target->is_ending && target->program)
        return await_program_end(session);
    if (target->is_ending) {
        report_exit(session, target->threw_uncaught);
        return true;
    }
    if (target->program && wait_until(session, has_program_ended, exit_grace) == WAIT_MET)
        return report_program_end(session);
    return fail_with(session, STATUS_CONNECTION, "Lost the connection: %s",
                     connection_error(session->connection) ?: "the target closed it");
}

bool target_require(Session *session)
{
    if (!target_settle(session))
        return false;
    if (session->target.state != TARGET_GONE)
        return true;
    bool offers_run = session->is_interactive && session->options->file;
    return fail(session, "%s%s",
                session->target.has_exited ? "The program has exited"
                                           : "No program is being debugged",
                offers_run ? "; 'run' starts it again" : "");
}

bool target_detach(Session *session)
{
    logpoints_uninstall(session);
    disconnect(session);
    return !session->target.program || await_program_end(session);
}

void target_drop_old_pauses(Session *session)
{
    while (session->target.old_pauses.count)
        cJSON_Delete(VEC_POP(&session->target.old_pauses));
}

void target_release(Session *session)
{
    Target *target = &session->target;
    if (!target->program)
        logpoints_uninstall(session);
    else /* before the connection closes, or it would run on for a moment */
        program_destroy(target->program);
    disconnect(session);
    breakpoints_forget_target(session);
    scripts_free(session);
    recordings_free(session);
    target_drop_old_pauses(session);
    VEC_FREE(&target->old_pauses);
    cJSON_Delete(target->pause);
    VEC_FREE(&target->frames);
    *target = (Target){ 0 };
    session->next_listed = (Place){ 0 };
    session->exit_is_a_failure = false;
}
