/* heap_path.h: a snapshot's objects, and the paths that hold them, in the user's terms. */
#pragma once
#include "clients/cli/profiles/snapshot.h"

/* Says a line, and adds members to the open JSON object. */
void heap_say_node(Debugger *debugger, Record *result, const Snapshot *snapshot, uint32_t node);

/* From a root to the node, without the engine's own cells. Writes the member `path`. */
void heap_say_path(Debugger *debugger, Record *result, const Snapshot *snapshot, uint32_t node);
