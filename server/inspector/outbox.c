#include "server/inspector/outbox.h"

#include <endian.h>
#include <netinet/tcp.h>

#include "vm/platform/clock.h"

enum {
    HEADER_SIZE = sizeof(size_t) + LWS_PRE,
    LARGEST_KEPT_BUFFER = 256 << 10,
    PIECE_SIZE = 256 << 10
};

void outbox_init(Outbox *outbox)
{
    *outbox = (Outbox){ 0 };
    outbox_reset_locks(outbox);
}

void outbox_reset_locks(Outbox *outbox)
{
    outbox->lock = (Mutex)MUTEX_INIT;
    condvar_init(&outbox->drained);
}

void outbox_free(Outbox *outbox)
{
    buffer_free(&outbox->filling);
    buffer_free(&outbox->sending);
    condvar_destroy(&outbox->drained);
}

static void give_up(Outbox *outbox, Loop *loop, OutboxFault fault)
{
    outbox->is_shut = true;
    outbox->fault = fault;
    outbox->has_news = true;
    loop_wake(loop);
}

static void wait_for_room(Outbox *outbox, Loop *loop, int timeout_ms)
{
    double deadline = monotonic_ms() + timeout_ms;
    loop_wake(loop);
    while (outbox->filling.size > OUTBOX_LIMIT && !outbox->is_shut) {
        if (!condvar_wait(&outbox->drained, &outbox->lock, deadline))
            give_up(outbox, loop, OUTBOX_STALLED);
    }
}

/* A large message stays in its own buffer, which the earlier records join: touching new pages
 * costs far more than moving bytes within old ones. */
static bool add_record(Buffer *records, Buffer *message)
{
    size_t size = message->size, start = records->size;
    if (size > LARGEST_KEPT_BUFFER && size > start) {
        if (!buffer_try_reserve(message, start + HEADER_SIZE))
            return false;
        Buffer earlier = *records;
        *records = *message;
        *message = earlier;
        memmove(records->bytes + start + HEADER_SIZE, records->bytes, size);
        records->size = 0;
        buffer_append(records, earlier.bytes, start);
    } else {
        if (!buffer_try_reserve(records, HEADER_SIZE + size))
            return false;
        memcpy(records->bytes + start + HEADER_SIZE, message->bytes, size);
    }
    memcpy(records->bytes + start, &size, sizeof size);
    records->size += HEADER_SIZE + size;
    return true;
}

void outbox_push(Outbox *outbox, Loop *loop, int timeout_ms, Buffer *message)
{
    mutex_lock(&outbox->lock);
    if (outbox->filling.size > OUTBOX_LIMIT && !outbox->is_shut)
        wait_for_room(outbox, loop, timeout_ms);
    if (!outbox->is_shut && !add_record(&outbox->filling, message))
        give_up(outbox, loop, OUTBOX_OUT_OF_MEMORY);
    if (!outbox->is_shut) {
        outbox->has_news = true;
        loop_wake_soon(loop);
    }
    mutex_unlock(&outbox->lock);
}

void outbox_shut(Outbox *outbox)
{
    mutex_lock(&outbox->lock);
    outbox->is_shut = true;
    condvar_signal(&outbox->drained);
    mutex_unlock(&outbox->lock);
}

static void swap_buffers(Outbox *outbox)
{
    Buffer empty = outbox->sending;
    empty.size = 0;
    outbox->sent = 0;
    mutex_lock(&outbox->lock);
    outbox->sending = outbox->filling;
    outbox->filling = empty;
    condvar_signal(&outbox->drained);
    mutex_unlock(&outbox->lock);
}

static size_t next_size(const Outbox *outbox)
{
    size_t size;
    memcpy(&size, outbox->sending.bytes + outbox->sent, sizeof size);
    return size;
}

static void set_cork(struct lws *socket, int is_corked)
{
    setsockopt(lws_get_socket_fd(socket), IPPROTO_TCP, TCP_CORK, &is_corked, sizeof is_corked);
}

/* Puts the head of a final text frame with a 64-bit length (RFC 6455, 5.2) before the message. */
static void begin_long_frame(Outbox *outbox, size_t size)
{
    enum { FINAL_TEXT = 0x81, LONG_LENGTH = 127, HEAD_SIZE = 10 };
    outbox->sent += HEADER_SIZE - HEAD_SIZE;
    outbox->frame_rest = HEAD_SIZE + size;
    uint8_t *head = (uint8_t *)outbox->sending.bytes + outbox->sent;
    head[0] = FINAL_TEXT;
    head[1] = LONG_LENGTH;
    memcpy(head + 2, &(uint64_t){ htobe64(size) }, sizeof(uint64_t));
}

/* libwebsockets copies whatever the socket does not take at once, so a long frame goes in pieces.
 */
static bool write_next(Outbox *outbox, struct lws *socket)
{
    if (!outbox->frame_rest && next_size(outbox) > OUTBOX_LIMIT)
        begin_long_frame(outbox, next_size(outbox));
    bool is_piece = outbox->frame_rest;
    size_t size = is_piece ? MIN(outbox->frame_rest, PIECE_SIZE) : next_size(outbox);
    size_t start = outbox->sent + (is_piece ? 0 : HEADER_SIZE);
    outbox->frame_rest -= is_piece ? size : 0;
    outbox->sent = start + size;
    return lws_write(socket, (uint8_t *)outbox->sending.bytes + start, size,
                     is_piece ? LWS_WRITE_RAW : LWS_WRITE_TEXT) >= 0;
}

/* Several messages are corked into one packet, so that the client wakes once. */
static bool write_batch(Outbox *outbox, struct lws *socket, bool is_tcp)
{
    bool corks = is_tcp && !outbox->frame_rest &&
                 outbox->sent + HEADER_SIZE + next_size(outbox) < outbox->sending.size;
    if (corks)
        set_cork(socket, true);
    do {
        if (!write_next(outbox, socket))
            return false;
    } while (outbox->sent < outbox->sending.size && !lws_partial_buffered(socket));
    if (corks)
        set_cork(socket, false);
    return true;
}

OutboxState outbox_write(Outbox *outbox, struct lws *socket, bool is_tcp)
{
    if (outbox->sent == outbox->sending.size)
        swap_buffers(outbox);
    if (!outbox->sending.size)
        return OUTBOX_EMPTY;
    if (!write_batch(outbox, socket, is_tcp))
        return OUTBOX_BROKEN;
    if (outbox->sent < outbox->sending.size)
        return OUTBOX_HAS_MORE;
    if (outbox->sending.capacity > LARGEST_KEPT_BUFFER) {
        buffer_free(&outbox->sending);
        outbox->sent = 0;
    }
    swap_buffers(outbox);
    return outbox->sending.size || lws_partial_buffered(socket) ? OUTBOX_HAS_MORE : OUTBOX_EMPTY;
}
