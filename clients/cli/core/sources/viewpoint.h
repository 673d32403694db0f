/* viewpoint.h: a location in a script that has a source map, with the scopes around it in both the
 * generated text and the original. Original names are resolved from one. */
#pragma once
#include "clients/cli/core/sources/scripts.h"

/* One of the two texts. */
typedef struct Side {
    SourceFile *file;
    const Outline *outline; /* NULL for an original whose text is missing or cannot be followed */
    const OutlineScope *scope;
} Side;

typedef struct Viewpoint {
    Debugger *debugger;
    Script *script;
    int source;
    Side generated, original;
} Viewpoint;

/* False where the names are the code's own: it has no original, or the user asked for those. */
bool viewpoint_at(Debugger *debugger, Location location, Viewpoint *view);

/* The same place in the generated code, with the top level of another source as its original. */
Viewpoint viewpoint_in_source(const Viewpoint *view, int source);

/* Where the scopes of a Debugger.CallFrame or a Runtime.CallFrame are in force. That is its own
 * location, unless it is returning from just past the end of an arrow function. */
Location call_frame_inside(Debugger *debugger, const cJSON *call_frame);

/* The original name of the function around a location, or else `fallback`. The caller frees these.
 */
char *place_title(Debugger *debugger, Place place, const char *fallback);
char *location_title(Debugger *debugger, Location location, const char *fallback);
char *call_frame_title(Debugger *debugger, const cJSON *call_frame);

/* That of the function or class that starts at a location, or else `fallback`. */
char *definition_title(Debugger *debugger, Location start, const char *fallback);
