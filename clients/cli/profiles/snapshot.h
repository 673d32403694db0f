/* snapshot.h: a heap snapshot from the target, with what retains what, and totals by class. */
#pragma once
#include "clients/cli/output/output.h"
#include "clients/cli/profiles/heap_names.h"
#include "clients/cli/profiles/retainers.h"

typedef struct ClassTotal {
    uint32_t count;
    uint64_t bytes;
    uint64_t retained; /* an instance that another one retains is counted once */
} ClassTotal;

typedef struct Snapshot {
    HeapGraph graph;
    Retainers retainers;
    HeapClasses classes;
    ClassTotal *totals; /* for each class */
} Snapshot;

/* Shows progress meanwhile, and appends the snapshot's text. NULL after a failure. */
Snapshot *snapshot_take(Debugger *debugger, Output *output, Buffer *text);
void snapshot_free(Snapshot *snapshot);
