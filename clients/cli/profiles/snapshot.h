/* snapshot.h: a heap snapshot as it arrives from the target, and what fills the heap in it. */
#pragma once
#include "clients/cli/profiles/ranking.h"
#include "clients/cli/session.h"

/* Events. They do nothing unless `session->snapshot` is set. */
void snapshot_on_chunk(Session *session, const cJSON *params);
void snapshot_on_progress(Session *session, const cJSON *params);

/* Adds bytes and counts by class. False if the text is not a snapshot. */
bool snapshot_rank(const char *text, Ranking *ranking);
