#include "clients/cli/profiles/recordings.h"

#include "clients/cli/core/target/ending.h"
#include "clients/cli/core/target/requests.h"

static const struct {
    const char *start, *members, *take;
} methods[RECORDING_COUNT] = {
    [RECORDING_CPU] = { "Profiler.start", "", "Profiler.stop" },
    [RECORDING_COVERAGE] = { "Profiler.startPreciseCoverage",
                             "\"callCount\":true,\"detailed\":true",
                             "Profiler.takePreciseCoverage" },
};

bool recording_start(Recordings *recordings, RecordingKind kind)
{
    NEED_OR(request_done(recordings->debugger, "Profiler.enable", "") &&
                request_done(recordings->debugger, methods[kind].start, methods[kind].members),
            false);
    recordings->kinds[kind].is_on = true;
    return true;
}

cJSON *recording_stop(Recordings *recordings, RecordingKind kind)
{
    Debugger *debugger = recordings->debugger;
    NEED_OR(target_settle(debugger), NULL);
    cJSON *result = recordings->kinds[kind].rescued;
    recordings->kinds[kind] = (Recording){ 0 };
    if (result)
        return result;
    NEED_OR(target_require(debugger), NULL);
    result = request_past_end(debugger, methods[kind].take);
    if (result && kind == RECORDING_COVERAGE)
        request_later(debugger, "Profiler.stopPreciseCoverage", "");
    return result;
}

static void rescue(Debugger *debugger, Recording *recording, const char *method)
{
    recording->is_on = false;
    recording->rescued = request_past_end(debugger, method);
    if (!recording->rescued)
        listeners_notice(debugger, "A recording was lost: %s.", debugger->failure.message);
}

static void on_event(void *data, const Event *event)
{
    Recordings *recordings = data;
    if (event->kind == EVENT_RELEASE) {
        snapshot_free(recordings->heap);
        recordings->heap = NULL;
    }
    for (RecordingKind kind = 0; kind < RECORDING_COUNT; kind++) {
        Recording *recording = &recordings->kinds[kind];
        if (event->kind == EVENT_ENDING && recording->is_on) {
            rescue(recordings->debugger, recording, methods[kind].take);
        } else if (event->kind == EVENT_RELEASE) {
            cJSON_Delete(recording->rescued);
            *recording = (Recording){ 0 };
        }
    }
}

void recordings_open(Recordings *recordings, Debugger *debugger)
{
    *recordings = (Recordings){ .debugger = debugger };
    listener_add(debugger, (Listener){ on_event, recordings });
}
