#include "clients/cli/commands/reader.h"

#include <errno.h>
#include <unistd.h>

#include "clients/cli/commands/interpreter.h"
#include "clients/cli/core/motion/motion.h"
#include "clients/cli/core/target/waiting.h"

enum { READ_SIZE = 64 << 10, LONGEST_LINE = 16 << 20 };

/* Input that is already there comes first, so that a file's commands run the same every time. */
static bool await_input(StreamReader *stream)
{
    Session *session = stream->reader.session;
    while (!session->is_leaving &&
           !wait_beside(session->debugger, stream->fd,
                        session->nesting || !motion_has_news(session->debugger))) {
        if (!session->nesting)
            interpreter_idle(session);
    }
    return !session->is_leaving;
}

static bool refill(StreamReader *stream)
{
    Buffer *pending = &stream->pending;
    pending->size -= stream->consumed;
    memmove(pending->bytes, pending->bytes + stream->consumed, pending->size);
    stream->consumed = 0;
    if (pending->size > LONGEST_LINE)
        return fail(stream->reader.session->debugger, "A line is over %d MB", LONGEST_LINE >> 20);
    char *space = buffer_reserve(pending, READ_SIZE);
    ssize_t count = await_input(stream) ? read(stream->fd, space, READ_SIZE) : 0;
    if (count < 0 && errno != EINTR && errno != EAGAIN)
        return fail(stream->reader.session->debugger, "Cannot read commands: %s", strerror(errno));
    pending->size += MAX(count, 0);
    if (count == 0)
        stream->fd = -1;
    return true;
}

static const char *find_line_end(const char *start, size_t size)
{
    const char *feed = memchr(start, '\n', size);
    return memchr(start, '\r', feed ? (size_t)(feed - start) : size) ?: feed;
}

static bool read_line(Reader *reader, int depth, Buffer *line)
{
    StreamReader *stream = (StreamReader *)reader;
    for (;;) {
        const char *start = buffer_text(&stream->pending) + stream->consumed;
        size_t available = stream->pending.size - stream->consumed;
        if (available && stream->follows_return) {
            stream->follows_return = false;
            stream->consumed += *start == '\n';
            continue;
        }
        const char *newline = find_line_end(start, available);
        if (newline || stream->fd < 0) {
            size_t size = newline ? (size_t)(newline + 1 - start) : available;
            buffer_append(line, start, size);
            stream->consumed += size;
            stream->follows_return = newline && *newline == '\r';
            return size > 0;
        }
        if (!refill(stream)) {
            stream->fd = -1;
            stream->pending.size = 0;
            return false;
        }
    }
}

StreamReader stream_reader(Session *session, const char *name, int fd)
{
    return (StreamReader){ .reader = { read_line, session, name, 0 }, .fd = fd };
}

void stream_reader_free(StreamReader *stream)
{
    buffer_free(&stream->pending);
}
