/* reader.h: a source of command lines: a file, a pipe, the command line or the terminal. */
#pragma once
#include "clients/cli/commands/session.h"

typedef struct Reader Reader;

struct Reader {
    /* Appends the next line; false at the end, or after a failure. `depth` counts open blocks. */
    bool (*read_line)(Reader *reader, int depth, Buffer *line);
    Session *session;
    const char *name; /* for failures; NULL at the terminal */
    int line;
};

/* Reads a descriptor, or with `fd` -1 only what `pending` already holds. */
typedef struct StreamReader {
    Reader reader;
    int fd;
    Buffer pending;
    size_t consumed;
    bool follows_return; /* the last line ended with CR, so an LF now is part of that end */
} StreamReader;

StreamReader stream_reader(Session *session, const char *name, int fd);
void stream_reader_free(StreamReader *stream);
