/* outbox.h: the messages on their way from a VM's thread to one socket. It is bounded: a VM that
 * gets ahead of its client waits for it, and gives the client up if that takes too long. */
#pragma once
#include <libwebsockets.h>

#include "server/loop.h"
#include "vm/base/buffer.h"
#include "vm/platform/thread.h"

enum { OUTBOX_LIMIT = 4 << 20 };

typedef enum OutboxFault { OUTBOX_SOUND, OUTBOX_STALLED, OUTBOX_OUT_OF_MEMORY } OutboxFault;

/* Both buffers hold records: a size, the room that lws_write needs, and the message. */
typedef struct Outbox {
    Mutex lock;
    CondVar drained;
    Buffer filling;       /* under `lock` */
    atomic_bool has_news; /* `filling` or `fault` has changed */
    _Atomic(OutboxFault) fault;
    bool is_shut; /* under `lock`; takes no more */

    Buffer sending; /* the loop's own */
    size_t sent;
    /* Of a frame that is partly written. Until it is 0 the socket must not be read: libwebsockets
     * would put its answer to a ping or a close inside the frame. */
    size_t frame_rest;
} Outbox;

void outbox_init(Outbox *outbox);
void outbox_free(Outbox *outbox);

/* For a forked child, which lacks the threads that may have held them. */
void outbox_reset_locks(Outbox *outbox);

/* The VM's thread, not holding `loop`. While the outbox is full it waits, for at most
 * `timeout_ms`. A message that cannot be queued sets `fault`, and shuts the outbox. It may swap the
 * buffer for one of its own. */
void outbox_push(Outbox *outbox, Loop *loop, int timeout_ms, Buffer *message);

/* The rest are for the loop's holder. What was pushed before outbox_shut is still written. */
void outbox_shut(Outbox *outbox);

typedef enum OutboxState { OUTBOX_EMPTY, OUTBOX_HAS_MORE, OUTBOX_BROKEN } OutboxState;

/* From LWS_CALLBACK_SERVER_WRITEABLE. One frame a message: `node inspect` fails on fragments. */
OutboxState outbox_write(Outbox *outbox, struct lws *socket, bool is_tcp);
