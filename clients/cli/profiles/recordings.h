/* recordings.h: the CPU profile and the coverage that a target is recording. When the program ends
 * first, they are fetched before the connection closes, and wait for their `stop`. */
#pragma once
#include "clients/cli/session.h"

bool recording_start(Session *session, RecordingKind kind);

/* The reply that holds the result, which the caller frees, or NULL after a failure. */
cJSON *recording_stop(Session *session, RecordingKind kind);

/* The program has said that it is ending. */
void recordings_rescue(Session *session);

void recordings_free(Session *session);
