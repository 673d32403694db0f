/* connection.h: one accepted socket, from its HTTP request to the end of its websocket. Messages
 * go to its target's mailbox and come back through its outbox. */
#pragma once
#include "server/inspector/masking.h"
#include "server/inspector/outbox.h"
#include "server/inspector/server.h"

typedef enum ConnectionState {
    CONNECTION_HANDSHAKE, /* HTTP */
    CONNECTION_OPEN,      /* has a session */
    CONNECTION_FLUSHING,  /* sends what is queued */
    CONNECTION_FLUSHED,
    CONNECTION_CLOSING, /* exchanges close frames */
    CONNECTION_CLOSED,
} ConnectionState;

typedef struct Connection {
    VitroServer *server;
    struct lws *socket;
    ConnectionState state;
    atomic_int references; /* the socket's, and the session's until its last callback */
    Buffer buffer;         /* the HTTP response, or the message being received */

    Target *target;
    VitroSession *session;
    Outbox outbox;
    MaskCheck masks;
    bool is_throttled;
    bool is_deaf; /* the socket is not read: it is throttled, or in the middle of a long frame */
    enum lws_close_status close_status;
    const char *close_reason;
} Connection;

/* All for the holder of the server's loop. */
void connection_adopt(VitroServer *server, int fd);
lws_callback_function connection_callback;

/* Acts on what the VM's thread has done since the last call. */
void connection_catch_up(Connection *connection);

void connection_close(Connection *connection, enum lws_close_status status, const char *reason);

/* Hangs up without a word. The connection may be gone on return. */
void connection_drop(Connection *connection);

/* In a forked child, at once: the client is the parent's, so it is neither served nor answered. */
void connection_disown(Connection *connection, int dead_socket);

/* Its socket is gone. */
void connection_forget(Connection *connection);

uint32_t connection_count(const VitroServer *server, bool in_handshake);
