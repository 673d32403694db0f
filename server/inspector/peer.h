/* peer.h: asks the kernel who is at the other end of a connection. */
#pragma once
#include "vm/base/base.h"

/* Whether the other end is on this machine's loopback or a Unix socket, and belongs to this
 * process's user or to root. */
bool peer_is_trusted(int fd);
