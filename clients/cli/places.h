/* places.h: the target's scripts, and the way from a position in one to what the user reads. */
#pragma once
#include "clients/cli/session.h"

void scripts_add(Session *session, const cJSON *script_parsed);
void scripts_free(Session *session);

/* Whether it is the user's, and has a name. */
static inline bool script_is_listed(const Script *script)
{
    return *script->url && !script->is_internal;
}

/* Loaded on first use; empty if there is none. */
SourceMap *script_map(Session *session, Script *script);

/* Fetches the text of a script, or reads that of an original. It is empty if that fails. */
SourceFile *script_load_text(Session *session, Script *script, SourceFile *file);

/* From a Debugger.Location or a Runtime.CallFrame. The script is never NULL. */
Location location_read(Session *session, const cJSON *json);
void location_write(Buffer *out, const char *key, Location location);

static inline bool location_equals(Location a, Location b)
{
    return a.script == b.script && position_compare(a.position, b.position) == 0;
}

Place place_of(Session *session, Location location);
Location frame_location(Session *session, const Frame *frame);
Place frame_place(Session *session, const Frame *frame);

/* A path relative to the working directory, if it is inside it. */
const char *file_label(const Session *session, const SourceFile *file);

/* Says FILE:LINE and writes the members file, line and column, which count from 1. */
void place_show(Session *session, Record *record, Place place);

/* Says NAME at FILE:LINE for a call frame of either kind, and writes its members. */
void frame_show(Session *session, Record *record, const cJSON *call_frame);

/* Says the numbered lines from `first` to `last` that exist, marking the one that holds `current`.
 * Returns how many there were. */
int place_say_lines(Session *session, Record *record, Place place, int first, int last,
                    const Place *current);

/* Says the place's line; in a terminal, with its neighbours. `list` starts afresh. */
void place_say_context(Session *session, Record *record, Place place);
