#include "server/inspector/connection.h"

#include <fcntl.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "server/inspector/http.h"

#define TOO_LARGE_REASON "Message is over the limit of 128 MB"
#define STALLED_REASON "Client stopped reading with over 4 MB of messages queued"
#define UNMASKED_REASON "A client must mask its frames"
#define NO_MEMORY_REASON "Out of memory: the system has refused room for a message"

enum {
    MAX_MESSAGE_BYTES = 128 << 20,
    MAX_UNSERVED_BYTES = 4 << 20, /* beyond it the socket is not read */
    HANDSHAKE_SECONDS = 10,
    CLOSING_SECONDS = 30,
    HANG_UP = -1, /* a callback's result */
};

static void release(Connection *connection)
{
    if (--connection->references)
        return;
    outbox_free(&connection->outbox);
    buffer_free(&connection->buffer);
    free(connection);
}

uint32_t connection_count(const VitroServer *server, bool in_handshake)
{
    uint32_t count = 0;
    VEC_FOR_EACH (connection, &server->connections) {
        ConnectionState state = (*connection)->state;
        count += state != CONNECTION_CLOSED && (state == CONNECTION_HANDSHAKE) == in_handshake;
    }
    return count;
}

/* The oldest makes way, so that idle sockets cannot lock a real client out. */
static void drop_oldest_handshake(VitroServer *server)
{
    Connection **oldest = server->connections.items;
    while ((*oldest)->state != CONNECTION_HANDSHAKE)
        oldest++;
    connection_drop(*oldest);
}

void connection_adopt(VitroServer *server, int fd)
{
    if (connection_count(server, true) >= MAX_HANDSHAKES)
        drop_oldest_handshake(server);
    if (!listener_is_unix(&server->listener))
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
    struct lws *socket = lws_adopt_socket_vhost(server->vhost, fd);
    if (!socket)
        return;
    Connection *connection = MEM_NEW(Connection);
    connection->server = server;
    connection->socket = socket;
    connection->references = 1;
    outbox_init(&connection->outbox);
    VEC_PUSH(&server->connections, connection);
    lws_set_opaque_user_data(socket, connection);
    lws_set_timer_usecs(socket, HANDSHAKE_SECONDS * LWS_USEC_PER_SEC);
}

/* These two run on the VM's thread. */
static void on_session_end(void *data, const char *message, size_t size)
{
    release(data);
}

static void on_session_message(void *data, Buffer *message)
{
    Connection *connection = data;
    const VitroServer *server = connection->server;
    outbox_push(&connection->outbox, server->loop, server->options.stall_timeout_ms, message);
}

static bool open_session(Connection *connection)
{
    connection->references++;
    connection->session = mailbox_open_session(&connection->target->mailbox, on_session_end,
                                               on_session_message, connection);
    if (connection->session)
        connection->state = CONNECTION_OPEN;
    else
        connection->references--;
    server_announce(connection->server, "Debugger %s.",
                    connection->session ? "attached" : "refused: Out of memory");
    return connection->session;
}

static void set_throttled(Connection *connection, bool is_throttled)
{
    bool is_deaf = is_throttled || connection->outbox.frame_rest;
    if (connection->is_deaf != is_deaf)
        lws_rx_flow_control(connection->socket, !is_deaf);
    connection->is_deaf = is_deaf;
    connection->is_throttled = is_throttled;
}

static void end_session(Connection *connection, ConnectionState state)
{
    if (connection->state == CONNECTION_OPEN) {
        outbox_shut(&connection->outbox);
        vitro_session_close(connection->session);
        buffer_free(&connection->buffer);
    }
    connection->state = state;
}

void connection_drop(Connection *connection)
{
    if (connection->state == CONNECTION_CLOSED)
        return;
    end_session(connection, CONNECTION_CLOSED);
    lws_set_timeout(connection->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

void connection_disown(Connection *connection, int dead_socket)
{
    int fd = lws_get_socket_fd(connection->socket);
    if (fd >= 0)
        dup3(dead_socket, fd, O_CLOEXEC);
    outbox_reset_locks(&connection->outbox);
    connection->outbox.is_shut = true;
    if (connection->state == CONNECTION_OPEN)
        connection->session->is_inherited = true;
}

void connection_close(Connection *connection, enum lws_close_status status, const char *reason)
{
    if (connection->state != CONNECTION_OPEN)
        return;
    if (status != LWS_CLOSE_STATUS_NORMAL)
        server_announce(connection->server, "Debugger disconnected: %s.", reason);
    end_session(connection, CONNECTION_FLUSHING);
    connection->close_status = status;
    connection->close_reason = reason;
    set_throttled(connection, false);
    lws_set_timer_usecs(connection->socket, CLOSING_SECONDS * LWS_USEC_PER_SEC);
    lws_callback_on_writable(connection->socket);
}

static void close_for_memory(Connection *connection)
{
    connection_close(connection, LWS_CLOSE_STATUS_UNEXPECTED_CONDITION, NO_MEMORY_REASON);
}

void connection_forget(Connection *connection)
{
    VitroServer *server = connection->server;
    end_session(connection, CONNECTION_CLOSED);
    uint32_t index = 0;
    while (server->connections.items[index] != connection)
        index++;
    VEC_REMOVE(&server->connections, index);
    release(connection);
}

/* Hanging up from a callback would drop the socket before its close frame is sent. */
static void send_close_frame(Connection *connection)
{
    connection->state = CONNECTION_CLOSING;
    lws_close_reason(connection->socket, connection->close_status,
                     (uint8_t *)connection->close_reason, strlen(connection->close_reason));
    lws_set_timeout(connection->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

void connection_catch_up(Connection *connection)
{
    if (connection->state == CONNECTION_FLUSHED)
        send_close_frame(connection);
    if (connection->state != CONNECTION_OPEN)
        return;
    if (connection->is_throttled)
        set_throttled(connection, connection->session->queued_bytes > MAX_UNSERVED_BYTES / 2);
    if (!connection->outbox.has_news)
        return;
    connection->outbox.has_news = false;
    lws_callback_on_writable(connection->socket);
    if (connection->outbox.fault == OUTBOX_STALLED)
        connection_close(connection, LWS_CLOSE_STATUS_POLICY_VIOLATION, STALLED_REASON);
    else if (connection->outbox.fault == OUTBOX_OUT_OF_MEMORY)
        close_for_memory(connection);
}

static void on_receive(Connection *connection, const char *bytes, size_t size)
{
    if (connection->state != CONNECTION_OPEN)
        return;
    if (masking_is_missing(&connection->masks, connection->socket, (const uint8_t *)bytes, size))
        return connection_close(connection, LWS_CLOSE_STATUS_PROTOCOL_ERR, UNMASKED_REASON);
    Buffer *message = &connection->buffer;
    size_t to_come = lws_remaining_packet_payload(connection->socket);
    if (to_come > MAX_MESSAGE_BYTES || message->size + size + to_come > MAX_MESSAGE_BYTES) {
        connection_close(connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, TOO_LARGE_REASON);
        return;
    }
    if (!buffer_try_reserve(message, size))
        return close_for_memory(connection);
    buffer_append(message, bytes, size);
    if (to_come || !lws_is_final_fragment(connection->socket))
        return;
    if (!mailbox_post_message(connection->session, message))
        return close_for_memory(connection);
    if (connection->session->queued_bytes > MAX_UNSERVED_BYTES)
        set_throttled(connection, true);
}

static int on_writable(Connection *connection)
{
    struct lws *socket = connection->socket;
    bool is_tcp = !listener_is_unix(&connection->server->listener);
    OutboxState state = outbox_write(&connection->outbox, socket, is_tcp);
    set_throttled(connection, connection->is_throttled);
    if (state == OUTBOX_HAS_MORE)
        lws_callback_on_writable(socket);
    if (state == OUTBOX_EMPTY && connection->state == CONNECTION_FLUSHING)
        connection->state = CONNECTION_FLUSHED;
    return state == OUTBOX_BROKEN ? HANG_UP : 0;
}

int connection_callback(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                        size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_HTTP:
    case LWS_CALLBACK_HTTP_WRITEABLE:
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_TIMER:
    case LWS_CALLBACK_WSI_DESTROY:
        break;
    case LWS_CALLBACK_RAW_ADOPT: /* CONNECT */
    case LWS_CALLBACK_RAW_RX:
        return HANG_UP;
    default:
        return 0; /* some come with no real socket */
    }
    Connection *connection = lws_get_opaque_user_data(socket);
    if (!connection)
        return HANG_UP;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return http_begin_response(connection, in) ? 0 : HANG_UP;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return http_continue_response(connection) ? 0 : HANG_UP;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        connection->target = http_authorize_upgrade(connection, in);
        return connection->target ? 0 : HANG_UP;
    case LWS_CALLBACK_ESTABLISHED:
        return open_session(connection) ? 0 : HANG_UP;
    case LWS_CALLBACK_RECEIVE:
        on_receive(connection, in, size);
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return on_writable(connection);
    case LWS_CALLBACK_TIMER: /* cancelling the handshake's would fire it, in libwebsockets 4.1 */
        return connection->state == CONNECTION_OPEN ? 0 : HANG_UP;
    case LWS_CALLBACK_CLOSED:
        end_session(connection, CONNECTION_CLOSED);
        return 0;
    default:
        lws_set_opaque_user_data(socket, NULL);
        connection_forget(connection);
        return 0;
    }
}
