/* line_editor.h: reads lines from the standard input: with libedit's editing, history and
 * completion on a terminal. libedit is loaded only then, so other runs do not pay for it. */
#pragma once
#include "vm/base/vec.h"

typedef struct LineEditor LineEditor;

typedef struct Completions {
    size_t typed_size; /* how much of each name is on the line already */
    VEC(char *) names; /* sorted; the editor frees them */
} Completions;

typedef struct LineHooks {
    /* Returns when there is input to read, or false to give up the line. */
    bool (*wait)(void *data);
    void (*complete)(void *data, const char *before_cursor, Completions *out);
    void *data;
} LineHooks;

LineEditor *line_editor_new(const LineHooks *hooks);
void line_editor_free(LineEditor *editor);

/* Without its line end, and valid until the next call. NULL at the end of the input, or if `wait`
 * gave up. */
const char *line_editor_read(LineEditor *editor, const char *prompt);
