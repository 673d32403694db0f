#include "clients/cli/requests.h"

#include <poll.h>

#include "clients/cli/events.h"
#include "clients/cli/progress.h"
#include "clients/cli/target.h"

enum { UNKNOWN_METHOD = -32601 };

static bool handle_next_message(Session *session)
{
    AUTO_BUFFER(text);
    const char *error;
    if (session->target.state == TARGET_GONE || !connection_take(session->connection, &text))
        return false;
    cJSON *message = json_parse(buffer_text(&text), text.size, SIZE_MAX, &error);
    if (!message) {
        fail_with(session, STATUS_CONNECTION, "The target sent a bad message: %s", error);
        connection_hang_up(session->connection);
    } else if (json_get_int(message, "id", -1) == session->last_request) {
        cJSON_Delete(session->reply);
        session->reply = message;
    } else {
        events_handle(session, message);
        cJSON_Delete(message);
    }
    return true;
}

static void prepare_to_block(Session *session)
{
    if (session->connection)
        connection_acknowledge(session->connection);
    if (!output_flush())
        session->is_leaving = session->is_interrupted = true;
}

static void on_deadline(uv_timer_t *timer)
{
    uv_stop(timer->loop);
}

WaitResult wait_until(Session *session, WaitCondition *is_met, double seconds)
{
    WaitResult result = WAIT_MET;
    if (seconds) {
        uv_update_time(&session->loop);
        uv_timer_start(&session->timer, on_deadline, (uint64_t)(seconds * 1000) + 1, 0);
    }
    /* A closed connection meets most conditions, but only after its last message. */
    for (;;) {
        if (session->connection)
            progress_follow_connection(session);
        while (handle_next_message(session))
            continue;
        if (is_met(session))
            break;
        prepare_to_block(session);
        if (session->is_interrupted || (seconds && !uv_is_active((uv_handle_t *)&session->timer))) {
            result = session->is_interrupted ? WAIT_INTERRUPTED : WAIT_TIMED_OUT;
            session->is_interrupted = false;
            break;
        }
        uv_run(&session->loop, UV_RUN_ONCE);
    }
    uv_timer_stop(&session->timer);
    progress_erase(session);
    return result;
}

bool wait_failed(Session *session, WaitResult result, const char *what)
{
    if (result == WAIT_INTERRUPTED && session->is_leaving)
        return fail(session, "Standard output was closed");
    if (result == WAIT_INTERRUPTED)
        return fail(session, "Interrupted while waiting for %s", what);
    return fail_with(session, STATUS_CONNECTION, "Timed out waiting for %s", what);
}

bool wait_for(Session *session, WaitCondition *is_met, const char *what)
{
    WaitResult result = wait_until(session, is_met, session->options->timeout);
    return result == WAIT_MET || wait_failed(session, result, what);
}

void wait_briefly(Session *session)
{
    uv_run(&session->loop, UV_RUN_NOWAIT);
    while (handle_next_message(session))
        continue;
}

/* uv_poll would make `fd` non-blocking, and with it a terminal's standard output. */
bool wait_beside(Session *session, int fd)
{
    struct pollfd watched[] = {
        { .fd = fd, .events = POLLIN },
        { .fd = uv_backend_fd(&session->loop), .events = POLLIN },
    };
    prepare_to_block(session);
    poll(watched, COUNT_OF(watched), uv_backend_timeout(&session->loop));
    wait_briefly(session);
    return watched[0].revents != 0;
}

void request_later(Session *session, const char *method, const char *members)
{
    AUTO_BUFFER(message);
    json_begin_object(&message, NULL);
    json_int(&message, "id", ++session->last_request);
    json_text(&message, "method", method);
    json_begin_object(&message, "params");
    buffer_append_text(&message, members);
    json_end_object(&message);
    json_end_object(&message);
    connection_send(session->connection, message.bytes, message.size);
    json_release(&session->reply);
    session->reply = NULL;
}

static bool has_reply(Session *session)
{
    return session->reply || target_is_over(session);
}

static bool has_last_reply(Session *session)
{
    return session->reply || connection_state(session->connection) != CONNECTION_OPEN;
}

static void fail_with_reply(Session *session, const char *method, const cJSON *error)
{
    bool is_unknown = json_get_int(error, "code", 0) == UNKNOWN_METHOD;
    const char *data = json_get_text(error, "data");
    if (is_unknown && text_starts_with(method, "Machine."))
        fail(session, "The target lacks %s: this command needs vitro", method);
    else if (is_unknown)
        fail(session, "The target lacks %s", method);
    else
        fail(session, "%s%s%s", member_text(error, "message"), data ? ": " : "", data ?: "");
    session->failure.is_unknown_method = is_unknown;
}

/* Only an evaluation can keep a sound target from answering. For any other request the first Ctrl-C
 * is kept for the next wait, so that it pauses a program that is just being resumed. */
static bool await_reply(Session *session, const char *method, WaitCondition *is_over)
{
    bool is_evaluation = strcasestr(method, ".evaluate");
    WaitResult result = wait_until(session, is_over, session->options->timeout);
    if (result == WAIT_INTERRUPTED && !is_evaluation && !session->is_leaving) {
        result = wait_until(session, is_over, session->options->timeout);
        session->is_interrupted = result == WAIT_MET;
    }
    if (result != WAIT_MET && is_evaluation)
        request_later(session, "Runtime.terminateExecution", "");
    return result == WAIT_MET || wait_failed(session, result, method);
}

static cJSON *take_result(Session *session, const char *method)
{
    AUTO_JSON *reply = session->reply;
    session->reply = NULL;
    if (json_get(reply, "error")) {
        fail_with_reply(session, method, json_get(reply, "error"));
        return NULL;
    }
    return cJSON_DetachItemFromObjectCaseSensitive(reply, "result") ?: cJSON_CreateObject();
}

cJSON *request(Session *session, const char *method, const char *members)
{
    if (session_is_cut_off(session) || !target_require(session))
        return NULL;
    request_later(session, method, members);
    NEED_OR(await_reply(session, method, has_reply), NULL);
    if (session->reply)
        return take_result(session, method);
    target_require(session);
    return NULL;
}

cJSON *request_past_end(Session *session, const char *method)
{
    request_later(session, method, "");
    NEED_OR(await_reply(session, method, has_last_reply), NULL);
    if (session->reply)
        return take_result(session, method);
    fail(session, "The target left without answering %s", method);
    return NULL;
}

bool request_done(Session *session, const char *method, const char *members)
{
    AUTO_JSON *result = request(session, method, members);
    return result != NULL;
}

cJSON *request_with(Session *session, const char *method, const char *key, const char *text)
{
    AUTO_BUFFER(params);
    json_text(&params, key, text);
    return request(session, method, buffer_text(&params));
}
