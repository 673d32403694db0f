/* listener.h: the listening socket. The server binds it itself, because libwebsockets may bind
 * every interface in place of the one named, and deletes whatever is at a Unix socket's path. */
#pragma once
#include <sys/types.h>
#include <vitro-server.h>

#include "server/inspector/address.h"

typedef struct Listener {
    int fd;          /* non-blocking */
    Address address; /* as the kernel reports it */
    ino_t inode;     /* of a Unix socket's file */
} Listener;

/* `text` has the form of VitroServerOptions.address. */
bool listener_open(Listener *listener, const char *text, VitroInspectError *error);

/* For a forked child: listens under the same descriptor on a free port of the same host, or on the
 * path with ".PID" added. */
bool listener_reopen(Listener *listener, VitroInspectError *error);
void listener_close(Listener *listener);

static inline bool listener_is_unix(const Listener *listener)
{
    return listener->address.any.sa_family == AF_UNIX;
}
