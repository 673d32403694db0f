/* recordings.h: the CPU profile and the coverage that a target is recording. When the program ends
 * first, they are fetched before the connection closes, and wait for their `stop`. */
#pragma once
#include "clients/cli/profiles/snapshot.h"

typedef enum RecordingKind { RECORDING_CPU, RECORDING_COVERAGE, RECORDING_COUNT } RecordingKind;

typedef struct Recording {
    bool is_on;
    cJSON *rescued; /* the result, if the program has ended */
} Recording;

typedef struct Recordings {
    Debugger *debugger;
    Recording kinds[RECORDING_COUNT];
    Snapshot *heap; /* the latest, or NULL */
} Recordings;

/* They listen to the debugger from now on, and are freed with each run of the program. */
void recordings_open(Recordings *recordings, Debugger *debugger);

bool recording_start(Recordings *recordings, RecordingKind kind);

/* The reply that holds the result, which the caller frees, or NULL after a failure. */
cJSON *recording_stop(Recordings *recordings, RecordingKind kind);
