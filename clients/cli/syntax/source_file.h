/* source_file.h: a source's text, indexed by line. Lines end where JavaScript says they do. */
#pragma once
#include "clients/cli/syntax/outline.h"
#include "server/source_map/source_map.h"

typedef struct SourceLine {
    const char *start, *end; /* without the terminator */
} SourceLine;

/* A place in a line whose column is known. */
typedef struct Milestone {
    const char *at;
    Position position;
    int offset; /* from the start of the file, in UTF-16 units */
} Milestone;

typedef struct SourceFile {
    char *path; /* or a URL that is not a file's */
    char *text; /* NULL until it is needed */
    VEC(SourceLine) lines;
    VEC(Milestone) milestones; /* each line's start, and more along a minified line */
    Outline *outline;          /* NULL until it is needed */
} SourceFile;

/* Takes `text`. */
void source_file_set_text(SourceFile *file, char *text);
void source_file_free(SourceFile *file);

/* Between places in the text and positions. One past a line's or the file's end is that end. */
Position source_file_position(const SourceFile *file, const char *at);
const char *source_file_seek(const SourceFile *file, Position position);

/* The place that is `offset` UTF-16 units into the text. */
const char *source_file_at_offset(const SourceFile *file, int offset);

/* NULL if the file has no such line. */
const SourceLine *source_file_line(const SourceFile *file, int line);

/* Where the text that is `columns` after `start` begins, or `end` if that comes first. */
const char *text_seek_column(const char *start, const char *end, int columns);

/* Whether `name` is the file's path, or its last components. */
bool source_file_is_named(const SourceFile *file, const char *name);
