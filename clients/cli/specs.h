/* specs.h: the locations that users type: [FILE:]LINE[:COLUMN] and [FILE:]FUNCTION. */
#pragma once
#include "clients/cli/session.h"

typedef struct Spec {
    char *file;     /* a path or its last components; NULL for a function anywhere */
    char *function; /* NULL for a line */
    Position position;
    bool has_column;
} Spec;

typedef VEC(Location) Locations;

/* Empty text is the selected frame's position. `spec` needs freeing even on failure. */
bool spec_parse(Session *session, const char *text, Spec *spec);
void spec_free(Spec *spec);
#define AUTO_SPEC(name) __attribute__((cleanup(spec_free))) Spec name = { 0 }

/* The first statement of each function that the spec names. Fails if there is none. */
bool spec_find_functions(Session *session, const Spec *spec, Locations *found);

/* The code that a source map gives for the spec's line. Returns whether the map has that file. */
bool spec_find_mapped(Session *session, const Spec *spec, Script *script, Locations *found);

/* The place in a loaded file that the spec names; its file is NULL if there is none. */
Place spec_find_file(Session *session, const Spec *spec);

/* The reply to Debugger.getPossibleBreakpoints for the rest of the function around `start`. */
cJSON *function_break_locations(Session *session, Location start);
