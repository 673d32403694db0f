#include "clients/cli/profiles/recordings.h"

#include "clients/cli/requests.h"
#include "clients/cli/target.h"

static const struct {
    const char *start, *members, *take;
} methods[RECORDING_COUNT] = {
    [RECORDING_CPU] = { "Profiler.start", "", "Profiler.stop" },
    [RECORDING_COVERAGE] = { "Profiler.startPreciseCoverage",
                             "\"callCount\":true,\"detailed\":true",
                             "Profiler.takePreciseCoverage" },
};

bool recording_start(Session *session, RecordingKind kind)
{
    return request_done(session, "Profiler.enable", "") &&
           request_done(session, methods[kind].start, methods[kind].members) &&
           (session->target.recordings[kind].is_on = true);
}

cJSON *recording_stop(Session *session, RecordingKind kind)
{
    Recording *recording = &session->target.recordings[kind];
    NEED_OR(target_settle(session), NULL);
    cJSON *result = recording->rescued;
    *recording = (Recording){ 0 };
    if (result)
        return result;
    NEED_OR(target_require(session), NULL);
    result = request_past_end(session, methods[kind].take);
    if (result && kind == RECORDING_COVERAGE)
        request_later(session, "Profiler.stopPreciseCoverage", "");
    return result;
}

void recordings_rescue(Session *session)
{
    for (RecordingKind kind = 0; kind < RECORDING_COUNT; kind++) {
        Recording *recording = &session->target.recordings[kind];
        if (recording->is_on &&
            !(recording->rescued = request_past_end(session, methods[kind].take)))
            session_report_failure(session);
        recording->is_on = false;
    }
}

void recordings_free(Session *session)
{
    for (RecordingKind kind = 0; kind < RECORDING_COUNT; kind++)
        cJSON_Delete(session->target.recordings[kind].rescued);
}
