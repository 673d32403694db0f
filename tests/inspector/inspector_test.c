/* The ways in which an embedder can host the inspector. */
#include <arpa/inet.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>
#include <uv.h>
#include <vitro-server.h>

#include "vm/base/buffer.h"

#include <cmocka.h>

#define REQUEST(method, params) "{\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}"
#define EVALUATE(expression, more) \
    REQUEST("Runtime.evaluate", "\"expression\":\"" expression "\"" more)

typedef struct Embedder {
    VitroVm *vm;
    VitroInspector *inspector;
    VitroSession *session;
    Buffer received;
    int pauses, resumes, endings;
} Embedder;

static void receive(void *data, const char *message, size_t size)
{
    Embedder *embedder = data;
    buffer_append(&embedder->received, message, size);
    embedder->endings += !message;
}

static void post(Embedder *embedder, const char *request)
{
    vitro_session_send(embedder->session, request, strlen(request));
}

static bool has_received(Embedder *embedder, const char *text)
{
    return strstr(buffer_text(&embedder->received), text);
}

static void start(Embedder *embedder, VitroInspectOptions options)
{
    options.no_socket = true;
    options.data = embedder;
    *embedder = (Embedder){ .vm = vitro_new(NULL) };
    embedder->inspector = vitro_inspect(embedder->vm, &options, NULL);
    assert_non_null(embedder->inspector);
    embedder->session = vitro_session_open(embedder->inspector, receive, embedder);
}

static void stop(Embedder *embedder)
{
    vitro_inspector_close(embedder->inspector);
    assert_int_equal(embedder->endings, 1);
    vitro_free(embedder->vm);
    buffer_free(&embedder->received);
}

static void count_pause(void *data)
{
    ((Embedder *)data)->pauses++;
}

static void count_resume(void *data)
{
    ((Embedder *)data)->resumes++;
}

static void resume_from_wait(void *data)
{
    post(data, EVALUATE("answer = 42", ""));
    post(data, REQUEST("Debugger.resume", ""));
}

static void the_embedder_carries_messages(void **state)
{
    Embedder embedder;
    start(&embedder, (VitroInspectOptions){ .on_pause = count_pause,
                                            .on_resume = count_resume,
                                            .on_wait = resume_from_wait });
    assert_null(vitro_inspector_url(embedder.inspector));
    post(&embedder, REQUEST("Debugger.enable", ""));
    post(&embedder, EVALUATE("for (;;);", ",\"timeout\":1"));
    vitro_inspector_poll(embedder.inspector, 0);
    assert_true(has_received(&embedder, "Execution was terminated"));
    VitroValue answer = vitro_eval(embedder.vm, "var answer = 0; debugger; answer", "a.js");
    assert_int_equal(vitro_to_number(embedder.vm, answer), 42);
    assert_true(has_received(&embedder, "Debugger.paused"));
    assert_int_equal(embedder.pauses, 1);
    assert_int_equal(embedder.resumes, 1);
    stop(&embedder);
}

static void bindings_and_reactions_outlive_the_inspector(void **state)
{
    Embedder embedder;
    start(&embedder, (VitroInspectOptions){ 0 });
    post(&embedder, REQUEST("Runtime.addBinding", "\"name\":\"report\""));
    post(&embedder,
         EVALUATE("new Promise((resolve) => (settle = resolve))", ",\"awaitPromise\":true"));
    vitro_inspector_poll(embedder.inspector, 0);
    vitro_inspector_close(embedder.inspector);
    embedder.inspector = NULL;
    vitro_eval(embedder.vm, "report('x'); settle()", "a.js");
    assert_true(vitro_run_jobs(embedder.vm, &(bool){ false }));
    assert_false(has_received(&embedder, "bindingCalled"));
    stop(&embedder);
}

static void a_libuv_loop_serves_requests(void **state)
{
    uv_loop_t loop;
    uv_idle_t work;
    uv_loop_init(&loop);
    Embedder embedder;
    start(&embedder, (VitroInspectOptions){ .uv_loop = &loop });
    assert_false(uv_loop_alive(&loop));
    post(&embedder, EVALUATE("6 * 7", ""));
    uv_idle_init(&loop, &work);
    uv_close((uv_handle_t *)&work, NULL); /* keeps the loop alive for one turn */
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_true(has_received(&embedder, "\"value\":42"));
    stop(&embedder);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
}

typedef struct Worker {
    VitroServer *server;
    const char *name;
    const char *_Atomic url;
    atomic_int frames;
    atomic_bool should_stop;
    uv_thread_t thread;
} Worker;

static void run_worker(void *data)
{
    Worker *worker = data;
    VitroVm *vm = vitro_new(NULL);
    VitroInspectOptions options = { .name = worker->name, .server = worker->server };
    VitroInspector *inspector = vitro_inspect(vm, &options, NULL);
    worker->url = vitro_inspector_url(inspector);
    for (; !worker->should_stop; worker->frames++) {
        vitro_inspector_poll(inspector, 1);
        vitro_eval(vm, "debugger", "frame.js");
    }
    vitro_inspector_close(inspector);
    vitro_free(vm);
}

static void read_until(int fd, const char *text)
{
    Buffer seen = { 0 };
    while (!seen.size || !memmem(seen.bytes, seen.size, text, strlen(text))) {
        ssize_t size = read(fd, buffer_reserve(&seen, 4096), 4096);
        assert_true(size > 0);
        seen.size += size;
    }
    buffer_free(&seen);
}

static int send_get(const char *url, const char *path, const char *headers)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons(strtol(strrchr(url, ':') + 1, NULL, 10)),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof address), 0);
    dprintf(fd, "GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", path, headers);
    return fd;
}

/* Sends a short request in a frame with a mask of zeros. */
static int attach_and_send(const char *url, const char *request)
{
    int fd = send_get(url, strrchr(url, '/'),
                      "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n");
    read_until(fd, "\r\n\r\n");
    uint8_t header[6] = { 0x81, 0x80 | strlen(request) };
    assert_int_equal(write(fd, header, sizeof header), sizeof header);
    dprintf(fd, "%s", request);
    return fd;
}

static void threads_share_a_port_and_pause_apart(void **state)
{
    VitroServer *server =
        vitro_server_start(&(VitroServerOptions){ .address = "0", .quiet = true }, NULL);
    Worker workers[] = { { .server = server, .name = "first" },
                         { .server = server, .name = "second" } };
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        uv_thread_create(&workers[i].thread, run_worker, &workers[i]);
        while (!workers[i].url)
            uv_sleep(1);
    }
    int list = send_get(workers[0].url, "/json/list", "");
    read_until(list, "\"title\":\"second\"");
    int paused = attach_and_send(workers[0].url, REQUEST("Debugger.enable", ""));
    read_until(paused, "Debugger.paused");
    int frames = workers[0].frames;
    int running = attach_and_send(workers[1].url, EVALUATE("6 * 7", ""));
    read_until(running, "\"value\":42");
    for (int goal = workers[1].frames + 3; workers[1].frames < goal;)
        uv_sleep(1);
    assert_int_equal(workers[0].frames, frames);

    workers[0].should_stop = workers[1].should_stop = true;
    close(paused);
    read_until(running, "The target has closed");
    close(running);
    close(list);
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        uv_thread_join(&workers[i].thread);
    vitro_server_stop(server);
}

static void bad_options_are_explained(void **state)
{
    VitroVm *vm = vitro_new(NULL);
    VitroInspectError error;
    assert_null(vitro_inspect(vm, &(VitroInspectOptions){ .listen.address = "unix:" }, &error));
    assert_non_null(strstr(error.message, "path of a Unix socket"));
    assert_null(vitro_inspect(
        vm, &(VitroInspectOptions){ .no_socket = true, .listen_on_signal = true }, &error));
    assert_non_null(strstr(error.message, "only one of"));
    vitro_free(vm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_embedder_carries_messages),
        cmocka_unit_test(bindings_and_reactions_outlive_the_inspector),
        cmocka_unit_test(a_libuv_loop_serves_requests),
        cmocka_unit_test(threads_share_a_port_and_pause_apart),
        cmocka_unit_test(bad_options_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
