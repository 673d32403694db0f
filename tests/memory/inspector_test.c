/* What a program and its debugger's clients see when the system refuses memory. */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>
#include <vitro-server.h>

#include "tests/memory/system_memory.h"

#define REQUEST(method, params) "{\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}"
#define EVALUATE(expression) REQUEST("Runtime.evaluate", "\"expression\":\"" expression "\"")

static bool is_memory_error(const char *text)
{
    return strstr(text, "Out of memory") || strstr(text, "Cannot allocate memory");
}

/* Runs a script, which may fail only for want of memory. Says whether it did. */
static bool script_fails(VitroVm *vm, const char *source)
{
    if (vitro_eval(vm, source, "a.js") != VITRO_EXCEPTION)
        return false;
    const char *error = vitro_to_text(vm, vitro_catch(vm), NULL);
    if (error && !is_memory_error(error))
        fail_msg("%s", error);
    vitro_catch(vm);
    return true;
}

/* Ends the refusals, and says whether the program is told of one. It runs on in any case. */
static bool recover(VitroVm *vm)
{
    system_memory.failing_call = 0;
    bool failed = script_fails(vm, "(() => 0)()");
    assert_int_equal(vitro_to_number(vm, vitro_eval(vm, "(() => 6 * 7)()", "b.js")), 42);
    return failed;
}

typedef struct Session {
    VitroSession *session;
    const char *const *next;
    int unanswered;
    bool has_failed;
} Session;

static void receive(void *data, const char *message, size_t size)
{
    Session *client = data;
    if (!message)
        return;
    client->unanswered -= !strncmp(message, "{\"id\":", 6);
    client->has_failed |= is_memory_error(message);
}

static void send_text(Session *client, const char *text)
{
    for (; !vitro_session_send(client->session, text, strlen(text)); client->has_failed = true)
        continue;
    client->unanswered++;
}

static void send_next(void *data)
{
    Session *client = data;
    send_text(client, *client->next ? *client->next++ : REQUEST("Debugger.resume", ""));
}

static bool debug_in_a_session(const void *data)
{
    static const char *const in_the_pause[] = {
        REQUEST("Debugger.setBreakpointByUrl", "\"urlRegex\":\"a.js\",\"lineNumber\":1"),
        REQUEST("Runtime.evaluate", "\"expression\":\"({ a: [1] })\",\"generatePreview\":true"),
        REQUEST("Machine.getFrames", ""),
        REQUEST("Debugger.stepOver", ""),
        REQUEST("HeapProfiler.startSampling", ""),
        REQUEST("Profiler.enable", ""),
        REQUEST("Profiler.startPreciseCoverage", ""),
        REQUEST("Profiler.takePreciseCoverage", ""),
        NULL,
    };
    VitroVm *vm = NEED_OR(vitro_new(NULL), true);
    Session client = { .next = in_the_pause };
    VitroInspectError error;
    VitroInspector *inspector = vitro_inspect(
        vm, &(VitroInspectOptions){ .no_socket = true, .on_wait = send_next, .data = &client },
        &error);
    if (!inspector)
        assert_true(is_memory_error(error.message));
    client.session = inspector ? vitro_session_open(inspector, receive, &client) : NULL;
    if (client.session) {
        send_text(&client, REQUEST("Runtime.enable", ""));
        send_text(&client, REQUEST("Debugger.enable", ""));
        vitro_inspector_poll(inspector, 0);
        vitro_inspector_console(inspector, "log", 1, &(VitroValue){ vitro_global(vm) });
        client.has_failed |= script_fails(vm, "function f(x) { debugger;\nreturn x; } f(1);");
        vitro_inspector_poll(inspector, 0);
        assert_int_equal(client.unanswered, 0);
    }
    vitro_inspector_close(inspector);
    bool failed = recover(vm) || client.has_failed || !client.session;
    vitro_free(vm);
    return failed;
}

static void each_allocation_of_a_session_may_fail(void **state)
{
    refuse_each_allocation(debug_in_a_session, NULL, 90);
}

/* A client on the VM's own thread, which it serves while it waits. */
typedef struct Socket {
    VitroInspector *inspector;
    int fd;
    char received[4096]; /* the latest bytes */
    size_t size;
} Socket;

static bool has_received(const Socket *client, const char *text)
{
    return memmem(client->received, client->size, text, strlen(text));
}

/* False if the server closes the socket, or begins to, first. */
static bool await(Socket *client, const char *text)
{
    enum { KEPT = 256 };
    while (!has_received(client, text)) {
        if (client->size > sizeof client->received / 2) {
            memmove(client->received, client->received + client->size - KEPT, KEPT);
            client->size = KEPT;
        }
        ssize_t count = recv(client->fd, client->received + client->size,
                             sizeof client->received - client->size, MSG_DONTWAIT);
        if (has_received(client, "room for a message") || !count || (count < 0 && errno != EAGAIN))
            return false;
        if (count < 0)
            vitro_inspector_poll(client->inspector, 1);
        else
            client->size += (size_t)count;
    }
    return true;
}

static void transmit(const Socket *client, const void *bytes, size_t size)
{
    for (ssize_t sent; size; size -= (size_t)sent, bytes = (const char *)bytes + sent) {
        sent = send(client->fd, bytes, size, MSG_NOSIGNAL);
        if (sent < 0)
            return;
    }
}

static Socket get(VitroInspector *inspector, const char *path, const char *headers)
{
    Socket client = { .inspector = inspector, .fd = socket(AF_INET, SOCK_STREAM, 0) };
    const char *url = vitro_inspector_url(inspector);
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtol(strrchr(url, ':') + 1, NULL, 10)),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    assert_int_equal(connect(client.fd, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(client.fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    char text[512];
    int size = snprintf(text, sizeof text, "GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n",
                        path ? path : strrchr(url, '/'), headers);
    transmit(&client, text, (size_t)size);
    return client;
}

/* Sends a request that `padding` blanks follow. The socket is closed afterwards. */
static bool ask(Socket *client, VitroInspector *inspector, const char *request, size_t padding,
                const char *answer)
{
    *client = get(inspector, NULL,
                  "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                  "Sec-WebSocket-Key: dml0cm8gbWVtb3J5IGtleQ==\r\n");
    bool is_answered = await(client, "\r\n\r\n");
    if (is_answered) {
        /* A whole text message, with a mask of zeros. */
        uint8_t header[14] = { 0x81, 0xff }, blanks[4096];
        memcpy(header + 2, &(uint64_t){ htobe64(strlen(request) + padding) }, sizeof(uint64_t));
        transmit(client, header, sizeof header);
        transmit(client, request, strlen(request));
        for (memset(blanks, ' ', sizeof blanks); padding; padding -= sizeof blanks)
            transmit(client, blanks, sizeof blanks);
        is_answered = await(client, answer);
    }
    close(client->fd);
    return is_answered;
}

static void assert_attachable(VitroInspector *inspector)
{
    Socket client;
    assert_true(ask(&client, inspector, EVALUATE("6 * 7"), 0, "\"value\":42"));
}

static const VitroServerOptions on_loopback = { .address = "127.0.0.1:0", .quiet = true };

/* The VM is made before the refusals begin. */
static bool debug_over_a_socket(const void *data)
{
    size_t failing_call = atomic_exchange(&system_memory.failing_call, 0);
    VitroVm *vm = vitro_new(NULL);
    system_memory.calls = 0;
    system_memory.failing_call = failing_call;
    VitroInspectError error;
    VitroServer *server = data ? vitro_server_start(&on_loopback, &error) : NULL;
    VitroInspector *inspector = vitro_inspect(
        vm, &(VitroInspectOptions){ .listen = on_loopback, .server = server }, &error);
    bool failed = !inspector || (data && !server);
    if (failed)
        assert_true(is_memory_error(error.message));
    if (inspector) {
        Socket client = get(inspector, "/json/list", "");
        failed |= !await(&client, "webSocketDebuggerUrl");
        close(client.fd);
        failed |= !ask(&client, inspector, EVALUATE("'x'.repeat(3e5)"), 0, "}}") ||
                  !has_received(&client, "xxx");
    }
    size_t calls = system_memory.calls;
    failed |= recover(vm);
    if (inspector)
        assert_attachable(inspector);
    vitro_inspector_close(inspector);
    vitro_server_stop(server);
    vitro_free(vm);
    system_memory.calls = calls;
    return failed;
}

/* A refusal that the loop's reserve covers is no error to anyone. */
static void each_allocation_of_a_server_may_fail(void **state)
{
    refuse_each_allocation(debug_over_a_socket, NULL, 50);
    refuse_each_allocation(debug_over_a_socket, "shared", 50);
}

static void what_is_too_large_for_the_memory_left_is_refused(void **state)
{
    VitroVm *vm = vitro_new(NULL);
    VitroInspectError error;
    VitroInspector *inspector =
        vitro_inspect(vm, &(VitroInspectOptions){ .listen = on_loopback }, &error);
    vitro_eval(vm, "var row = 'x'.repeat(1e6), rows = new Array(100).fill(row);", "a.js");
    system_memory.limit = system_memory.bytes + (size_t)8 * MEGABYTE;
    Socket client;
    assert_true(ask(&client, inspector,
                    REQUEST("Runtime.evaluate", "\"expression\":\"rows\",\"returnByValue\":true"),
                    0, "refused room for the reply"));
    assert_true(ask(&client, inspector, EVALUATE("1"), (size_t)32 * MEGABYTE,
                    "refused room for a message"));
    assert_attachable(inspector);

    Session session = { 0 };
    session.session = vitro_session_open(inspector, receive, &session);
    send_text(&session, REQUEST("Runtime.enable", ""));
    vitro_inspector_poll(inspector, 0);
    VitroValue rows[40];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i] = vitro_get(vm, vitro_global(vm), "row");
    vitro_inspector_console(inspector, "log", COUNT_OF(rows), rows);
    assert_true(session.has_failed);

    system_memory.limit = 0;
    assert_false(recover(vm));
    vitro_inspector_close(inspector);
    vitro_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_of_a_session_may_fail),
        cmocka_unit_test(each_allocation_of_a_server_may_fail),
        cmocka_unit_test(what_is_too_large_for_the_memory_left_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
