/* source_file.h: a source's text, indexed by line. Lines end where JavaScript says they do. */
#pragma once
#include "clients/cli/text.h"

/* As on the wire: from 0, with columns in UTF-16 units. */
typedef struct Position {
    int line, column;
} Position;

typedef struct SourceLine {
    const char *start, *end; /* without the terminator */
} SourceLine;

typedef struct SourceFile {
    char *path; /* or a URL that is not a file's */
    char *text; /* NULL until it is needed */
    VEC(SourceLine) lines;
} SourceFile;

static inline int position_compare(Position a, Position b)
{
    return a.line != b.line ? (a.line > b.line) - (a.line < b.line)
                            : (a.column > b.column) - (a.column < b.column);
}

void source_file_set_text(SourceFile *file, const char *text);
void source_file_free(SourceFile *file);
Position source_file_position(const SourceFile *file, size_t offset);

/* NULL if the file has no such line. */
const SourceLine *source_file_line(const SourceFile *file, int line);

/* Where a column starts, or the line's end if it is shorter. */
const char *source_line_seek(const SourceLine *line, int column);

/* Whether `name` is the file's path, or its last components. */
bool source_file_is_named(const SourceFile *file, const char *name);
