/* specs.h: the locations that users type: [FILE:]LINE[:COLUMN], +LINES, -LINES, [FILE:]FUNCTION. */
#pragma once
#include "clients/cli/core/sources/scripts.h"

typedef struct Spec {
    char *file;     /* a path or its last components; NULL for a function anywhere */
    char *function; /* NULL for a line */
    Position position;
    bool has_column;
} Spec;

/* What a location is relative to. */
typedef struct Bearings {
    const Frame *frame;     /* for no text at all, an offset, and functions in scope; may be NULL */
    const SourceFile *file; /* for a bare line, if that is not to be in the frame's file */
} Bearings;

/* `spec` needs freeing even on failure. */
bool spec_parse(Debugger *debugger, const char *text, Bearings bearings, Spec *spec);
Spec spec_of_place(Place place);
void spec_free(Spec *spec);
#define AUTO_SPEC(name) __attribute__((cleanup(spec_free))) Spec name = { 0 }

/* Whether the place is in the spec's file and, unless that names a function, at its line. */
bool spec_matches_place(const Spec *spec, Place place);

/* The place in a loaded file that the spec names; its file is NULL if there is none. An original
 * comes before a script of the same name, and a newer script before an older. */
Place spec_find_file(Debugger *debugger, const Spec *spec);
