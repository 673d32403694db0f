/* server.h: a listening socket, the targets behind it and the connections to them. All of it
 * belongs to whichever thread holds the server's loop. */
#pragma once
#include "server/inspector/access.h"
#include "server/inspector/listener.h"
#include "server/inspector/mailbox.h"
#include "server/loop.h"
#include "vm/platform/fork.h"

#define SUBPROTOCOL "devtools"

enum { MAX_CLIENTS = 128, MAX_HANDSHAKES = 256 };

typedef struct Target {
    TargetId id;
    char *name;
    char *url;
    Mailbox mailbox;
} Target;

struct VitroServer {
    Loop *loop;
    bool owns_loop;
    VitroServerOptions options;
    Listener listener;
    struct lws_context *context;
    struct lws_vhost *vhost;
    VEC(Target *) targets;
    VEC(struct Connection *) connections; /* oldest first */

    uv_os_fd_t wake_fd; /* by which libwebsockets wakes itself */
    uv_poll_t accepting;
    uv_timer_t accept_retry;
    uv_prepare_t before_poll;
    uv_check_t after_poll;
    int open_handles;

    ForkWatcher forks;
    bool is_inherited; /* from a parent process, and not yet listening in this one */
};

void server_options_copy(VitroServerOptions *copy, const VitroServerOptions *options);
void server_options_free(VitroServerOptions *copy);

/* These take the loop themselves. The server runs on `loop`, or on its own if that is NULL. */
VitroServer *server_new(const VitroServerOptions *options, Loop *loop, VitroInspectError *error);
bool server_add_target(VitroServer *server, Target *target, VitroInspectError *error);

/* In a forked child: drops the parent's clients and listens anew, unless that has been done. */
bool server_follow_fork(VitroServer *server, VitroInspectError *error);

/* Sends its clients what is queued, then disconnects them. */
void server_remove_target(VitroServer *server, Target *target);

/* NULL if no target has that id. */
Target *server_find_target(VitroServer *server, const char *id);

/* `host` is the client's name for the server, or NULL for the address that it is bound to. */
void server_format_url(const VitroServer *server, const Target *target, const char *host,
                       Buffer *out);

/* One line on stderr, unless the server is quiet. */
void server_announce(const VitroServer *server, const char *format, ...) PRINTF_LIKE(2);
