/* source_file.h: a source's text, indexed by line. Lines end where JavaScript says they do. */
#pragma once
#include "clients/cli/text.h"
#include "server/source_map/source_map.h"

typedef struct SourceLine {
    const char *start, *end; /* without the terminator */
} SourceLine;

typedef struct SourceFile {
    char *path; /* or a URL that is not a file's */
    char *text; /* NULL until it is needed */
    VEC(SourceLine) lines;
} SourceFile;

void source_file_set_text(SourceFile *file, const char *text);
void source_file_free(SourceFile *file);
Position source_file_position(const SourceFile *file, size_t offset);

/* NULL if the file has no such line. */
const SourceLine *source_file_line(const SourceFile *file, int line);

/* Where a column starts, or the line's end if it is shorter. */
const char *source_line_seek(const SourceLine *line, int column);

/* Whether `name` is the file's path, or its last components. */
bool source_file_is_named(const SourceFile *file, const char *name);
