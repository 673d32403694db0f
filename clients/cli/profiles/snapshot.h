/* snapshot.h: a heap snapshot as it arrives from the target, and what fills the heap in it. */
#pragma once
#include "clients/cli/core/target/state.h"
#include "clients/cli/output/ranking.h"

/* Appends its text, showing progress meanwhile. */
bool snapshot_take(Debugger *debugger, Output *output, Buffer *text);

/* Adds bytes and counts by class. False if the text is not a snapshot. */
bool snapshot_rank(const char *text, Ranking *ranking);
