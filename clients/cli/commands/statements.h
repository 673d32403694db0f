/* statements.h: command lines grouped into blocks. A name is looked up only when it runs. */
#pragma once
#include "clients/cli/commands/reader.h"

enum { DEEPEST_NESTING = 100 };

typedef VEC(Statement *) Block;

struct Statement {
    char *text;
    char *file; /* NULL at the terminal */
    int line;
    Block body, otherwise;
    int references;
};

/* The next statement with all its blocks. NULL at the end of the input, or after a failure. */
Statement *statement_read(Reader *reader);

/* Takes `text`. */
Statement *statement_create(char *text, const char *file, int line);
Statement *statement_retain(Statement *statement);
void statement_release(Statement *statement);

/* Whether a breakpoint's commands start with `silent`. */
bool block_is_silent(const Block *block);

/* As it could be typed again. */
void block_append_text(Buffer *out, const Block *block, int indent);
