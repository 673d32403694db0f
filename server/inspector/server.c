#include "server/inspector/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "server/inspector/connection.h"
#include "server/inspector/error.h"
#include "server/websockets.h"
#include "vm/platform/clock.h"

enum {
    DEFAULT_STALL_TIMEOUT_MS = 10000,
    ACCEPT_RETRY_MS = 100,
    MAX_HEADER_BYTES = 32 << 10, /* browsers send every cookie of localhost */
    ANNOUNCEMENT_SIZE = 1024,
    READ_SIZE = 64 << 10,
    WRITE_SIZE = 1 << 20,
};

#define FOR_EACH_TEXT_OPTION(X) \
    X(address) X(tls_certificate) X(tls_key) X(allowed_hosts) X(allowed_origins)

void server_options_copy(VitroServerOptions *copy, const VitroServerOptions *options)
{
    *copy = *options;
#define X(field) copy->field = options->field ? mem_copy_text(options->field) : NULL;
    FOR_EACH_TEXT_OPTION(X)
#undef X
    if (copy->stall_timeout_ms <= 0)
        copy->stall_timeout_ms = DEFAULT_STALL_TIMEOUT_MS;
}

void server_options_free(VitroServerOptions *copy)
{
#define X(field) free((char *)copy->field);
    FOR_EACH_TEXT_OPTION(X)
#undef X
}

void server_announce(const VitroServer *server, const char *format, ...)
{
    if (server->options.quiet)
        return;
    char line[ANNOUNCEMENT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line);
}

static void on_acceptable(uv_poll_t *handle, int status, int events);

static void on_accept_retry(uv_timer_t *timer)
{
    VitroServer *server = timer->data;
    uv_poll_start(&server->accepting, UV_READABLE, on_acceptable);
}

static void on_acceptable(uv_poll_t *handle, int status, int events)
{
    VitroServer *server = handle->data;
    int fd = accept4(server->listener.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd >= 0 && !loop_has_memory(server->loop)) {
        close(fd);
        server_announce(server, "Debugger refused: Out of memory.");
    } else if (fd >= 0) {
        connection_adopt(server, fd);
    } else if (errno != EAGAIN && errno != ECONNABORTED) {
        /* Out of descriptors or memory: the listener would stay readable and spin the loop. */
        uv_poll_stop(handle);
        uv_timer_start(&server->accept_retry, on_accept_retry, ACCEPT_RETRY_MS, 0);
    }
}

static void catch_up(VitroServer *server)
{
    VEC_FOR_EACH (connection, &server->connections)
        connection_catch_up(*connection);
}

/* Before polling, to write in this very turn; after it, for news whose wake-up that poll took. */
static void on_before_poll(uv_prepare_t *handle)
{
    catch_up(handle->data);
}

static void on_after_poll(uv_check_t *handle)
{
    catch_up(handle->data);
}

static void start_handles(VitroServer *server, uv_loop_t *uv)
{
    uv_poll_init(uv, &server->accepting, server->listener.fd);
    uv_timer_init(uv, &server->accept_retry);
    uv_prepare_init(uv, &server->before_poll);
    uv_check_init(uv, &server->after_poll);
    server->accepting.data = server->accept_retry.data = server;
    server->before_poll.data = server->after_poll.data = server;
    server->open_handles = 4;
    uv_poll_start(&server->accepting, UV_READABLE, on_acceptable);
    uv_prepare_start(&server->before_poll, on_before_poll);
    uv_check_start(&server->after_poll, on_after_poll);
}

static void on_handle_closed(uv_handle_t *handle)
{
    VitroServer *server = handle->data;
    server->open_handles--;
}

static void close_handles(VitroServer *server)
{
    uv_close((uv_handle_t *)&server->accepting, on_handle_closed);
    uv_close((uv_handle_t *)&server->accept_retry, on_handle_closed);
    uv_close((uv_handle_t *)&server->before_poll, on_handle_closed);
    uv_close((uv_handle_t *)&server->after_poll, on_handle_closed);
}

static bool check_tls_files(const VitroServerOptions *options, VitroInspectError *error)
{
    if (!options->tls_certificate != !options->tls_key)
        return inspect_fail(error, "TLS needs both a certificate and its key");
    const char *paths[] = { options->tls_certificate, options->tls_key };
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && access(paths[i], R_OK))
            return inspect_fail(error, "cannot read '%s': %s", paths[i], strerror(errno));
    return true;
}

static bool start_websockets(VitroServer *server, uv_loop_t *uv, VitroInspectError *error)
{
    static const struct lws_protocols protocols[] = {
        { .name = SUBPROTOCOL,
          .callback = connection_callback,
          .rx_buffer_size = READ_SIZE,
          .tx_packet_size = WRITE_SIZE },
        { 0 },
    };
    /* No pings: a suspended client would be dropped, and `node inspect` exits on one. */
    static const lws_retry_bo_t never_ping = { 0 };
    const VitroServerOptions *options = &server->options;
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_VALIDATE_UTF8 | LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS |
                   LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME |
                   (options->tls_key ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .pcontext = &server->context,
        .fd_limit_per_thread = 2 * (MAX_CLIENTS + MAX_HANDSHAKES),
        .max_http_header_data2 = MAX_HEADER_BYTES,
        .pt_serv_buf_size = READ_SIZE,
        .retry_and_idle_policy = &never_ping,
        .ssl_cert_filepath = options->tls_certificate,
        .ssl_private_key_filepath = options->tls_key,
        .alpn = "http/1.1",
    };
    const char *failure = websockets_start(&info, uv);
    if (failure)
        return inspect_fail(error, "cannot start libwebsockets: %s", failure);
    server->vhost = lws_create_vhost(server->context, &info);
    if (!server->vhost && options->tls_key)
        return inspect_fail(error, "'%s' and '%s' are not a PEM certificate and its key",
                            options->tls_certificate, options->tls_key);
    return server->vhost || inspect_fail(error, "libwebsockets cannot make a server");
}

static void note_if_poll(uv_handle_t *handle, void *fd)
{
    if (handle->type == UV_POLL)
        uv_fileno(handle, fd);
}

static bool start(VitroServer *server, uv_loop_t *uv, VitroInspectError *error)
{
    bool started = check_tls_files(&server->options, error) &&
                   listener_open(&server->listener, server->options.address, error) &&
                   start_websockets(server, uv, error);
    if (!started)
        return false;
    /* libwebsockets does not tell this descriptor, but its handle is now the loop's newest poll. */
    uv_walk(uv, note_if_poll, &server->wake_fd);
    start_handles(server, uv);
    return true;
}

/* With one descriptor between them, a wake-up would rouse both processes. libwebsockets takes the
 * loser's empty read for an error, and frees a handle that it goes on to use. */
static void replace_wake_fd(const VitroServer *server)
{
    int fresh = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (fresh < 0) { /* out of descriptors: this frees the number that it then gets */
        close(server->wake_fd);
        fresh = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    }
    if (fresh != server->wake_fd) {
        dup3(fresh, server->wake_fd, O_CLOEXEC);
        close(fresh);
    }
}

/* Each socket is swapped for a dead one, which libwebsockets can later close as it pleases, and
 * which keeps neither the parent's port nor its clients waiting. */
static void part_from_parent(void *data)
{
    VitroServer *server = data;
    server->is_inherited = true;
    replace_wake_fd(server);
    server->listener.inode = 0;
    uv_poll_stop(&server->accepting);
    uv_timer_stop(&server->accept_retry);
    int dead = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (dead < 0) { /* out of descriptors: the listener's is then the only free one */
        close(server->listener.fd);
        dead = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    }
    VEC_FOR_EACH (connection, &server->connections)
        connection_disown(*connection, dead);
    if (dead != server->listener.fd) {
        dup3(dead, server->listener.fd, O_CLOEXEC);
        close(dead);
    }
}

bool server_follow_fork(VitroServer *server, VitroInspectError *error)
{
    loop_follow_fork(server->loop);
    loop_acquire(server->loop);
    if (server->is_inherited) {
        for (uint32_t i = server->connections.count; i--;)
            connection_drop(server->connections.items[i]);
        server->is_inherited = !listener_reopen(&server->listener, error);
        if (!server->is_inherited)
            uv_poll_start(&server->accepting, UV_READABLE, on_acceptable);
    }
    bool is_listening = !server->is_inherited;
    loop_release(server->loop);
    return is_listening;
}

VitroServer *server_new(const VitroServerOptions *options, Loop *loop, VitroInspectError *error)
{
    bool owns_loop = !loop;
    if (owns_loop && !(loop = loop_new())) {
        inspect_fail(error, "cannot make an event loop: %s", strerror(errno));
        return NULL;
    }
    uv_loop_t *uv = loop_acquire(loop);
    VitroServer *server = MEM_NEW(VitroServer);
    *server = (VitroServer){ .loop = loop, .owns_loop = owns_loop, .listener.fd = -1 };
    server_options_copy(&server->options, options);
    bool started = start(server, uv, error);
    loop_release(loop);
    if (!started) {
        vitro_server_stop(server);
        return NULL;
    }
    server->forks =
        (ForkWatcher){ .rank = FORK_MAILBOX, .in_child = part_from_parent, .data = server };
    fork_watch(&server->forks);
    return server;
}

VitroServer *vitro_server_start(const VitroServerOptions *options, VitroInspectError *error)
{
    return server_new(options ? options : &(VitroServerOptions){ 0 }, NULL, error);
}

/* On a foreign loop, libwebsockets closes its handles on the first call and frees itself on a
 * second, once the loop has run their callbacks. */
static void stop_websockets(VitroServer *server, uv_loop_t *uv)
{
    if (server->context)
        lws_context_destroy(server->context);
    do
        uv_run(uv, UV_RUN_NOWAIT);
    while (server->open_handles || uv_backend_timeout(uv) == 0);
    if (server->context)
        lws_context_destroy(server->context);
}

void vitro_server_stop(VitroServer *server)
{
    if (!server)
        return;
    assert(!server->targets.count);
    fork_unwatch(&server->forks);
    uv_loop_t *uv = loop_acquire(server->loop);
    if (server->open_handles)
        close_handles(server);
    stop_websockets(server, uv);
    while (server->connections.count)
        connection_forget(VEC_LAST(&server->connections));
    listener_close(&server->listener);
    loop_release(server->loop);
    if (server->owns_loop)
        loop_free(server->loop);
    server_options_free(&server->options);
    VEC_FREE(&server->targets);
    VEC_FREE(&server->connections);
    free(server);
}

Target *server_find_target(VitroServer *server, const char *id)
{
    VEC_FOR_EACH (target, &server->targets)
        if (access_id_matches(&(*target)->id, id))
            return *target;
    return NULL;
}

bool server_add_target(VitroServer *server, Target *target, VitroInspectError *error)
{
    NEED_OR(server_follow_fork(server, error), false);
    loop_acquire(server->loop);
    bool is_new = !server_find_target(server, target->id.text);
    if (is_new)
        VEC_PUSH(&server->targets, target);
    loop_release(server->loop);
    return is_new || inspect_fail(error, "another target of this server has the same id");
}

void server_format_url(const VitroServer *server, const Target *target, const char *host,
                       Buffer *out)
{
    bool is_unix = listener_is_unix(&server->listener);
    buffer_printf(out, "ws%s%s://", server->options.tls_key ? "s" : "", is_unix ? "+unix" : "");
    if (host && !is_unix)
        buffer_append_text(out, host);
    else
        address_format(&server->listener.address, out);
    buffer_printf(out, "%s/%s", is_unix ? ":" : "", target->id.text);
}

static bool is_sending(VitroServer *server, const Target *target)
{
    VEC_FOR_EACH (connection, &server->connections)
        if ((*connection)->target == target && (*connection)->state != CONNECTION_CLOSED &&
            (*connection)->close_status == LWS_CLOSE_STATUS_NORMAL)
            return true;
    return false;
}

/* Gives the loop up between turns, since other VMs may be using the server. */
static void wait_until_sent(VitroServer *server, const Target *target)
{
    const atomic_bool never = false;
    double deadline = monotonic_ms() + server->options.stall_timeout_ms;
    while (is_sending(server, target) && monotonic_ms() < deadline) {
        loop_release(server->loop);
        loop_wait(server->loop, &never, 1);
        loop_acquire(server->loop);
    }
}

void server_remove_target(VitroServer *server, Target *target)
{
    loop_acquire(server->loop);
    for (uint32_t i = 0; i < server->targets.count; i++)
        if (server->targets.items[i] == target)
            VEC_REMOVE(&server->targets, i);
    VEC_FOR_EACH (connection, &server->connections)
        if ((*connection)->target == target)
            connection_close(*connection, LWS_CLOSE_STATUS_NORMAL, "The target has closed");
    wait_until_sent(server, target);
    VEC_FOR_EACH (connection, &server->connections)
        if ((*connection)->target == target)
            (*connection)->target = NULL;
    loop_release(server->loop);
}
