/* The HeapProfiler domain. */
#include "protocol/command_line.h"
#include "protocol/profiler/profiler.h"
#include "protocol/remote_object.h"
#include "vm/platform/clock.h"

enum { ALLOCATION_INTERVAL_DEFAULT = 32768 };
enum { SNAPSHOT_CHUNK, SNAPSHOT_PROGRESS, SPANS_CHANGED, SPAN_ENDED };

typedef struct HeapSession {
    Census *census; /* NULL before the first snapshot */
    bool is_sampling, is_tracking;
    Timeline timeline;
} HeapSession;

static HeapSession *state_of(const CdpSession *session)
{
    return session->state[CDP_HEAP_PROFILER];
}

static Census *census_of(const CdpSession *session)
{
    HeapSession *state = state_of(session);
    return state->census ?: (state->census = census_new(session->vm));
}

static void end_tracking(CdpSession *session)
{
    HeapSession *state = state_of(session);
    if (state->timeline.has_stacks)
        allocation_profile_stop(session->vm);
    VEC_FREE(&state->timeline.spans);
    state->timeline = (Timeline){ 0 };
    state->is_tracking = false;
}

static void detach(CdpSession *session)
{
    HeapSession *state = state_of(session);
    end_tracking(session);
    if (state->census)
        census_free(session->vm, state->census);
    if (state->is_sampling)
        allocation_profile_stop(session->vm);
    *state = (HeapSession){ 0 };
    session->enabled[CDP_HEAP_PROFILER] = false;
}

static bool enable(CdpRequest *request)
{
    return request->session->enabled[CDP_HEAP_PROFILER] = true;
}

static bool disable(CdpRequest *request)
{
    detach(request->session);
    return true;
}

static bool collect_garbage(CdpRequest *request)
{
    heap_profile_collect(request->vm);
    return true;
}

static void send_chunk(void *session, const char *text, size_t size)
{
    json_latin1(cdp_event_begin(session, CDP_HEAP_PROFILER, SNAPSHOT_CHUNK), "chunk",
                (const uint8_t *)text, size);
    cdp_event_send(session);
}

static void send_progress(void *session, uint32_t done, uint32_t total)
{
    Buffer *out = cdp_event_begin(session, CDP_HEAP_PROFILER, SNAPSHOT_PROGRESS);
    json_int(out, "done", done);
    json_int(out, "total", total);
    if (done == total)
        json_bool(out, "finished", true);
    cdp_event_send(session);
}

static bool take_snapshot(CdpRequest *request)
{
    const HeapSession *state = state_of(request->session);
    bool reports = json_get_bool(request->params, "reportProgress");
    heap_snapshot_write(
        request->vm, census_of(request->session), state->is_tracking ? &state->timeline : NULL,
        (SnapshotSink){ send_chunk, reports ? send_progress : NULL, request->session });
    return true;
}

static void write_span(void *out, uint32_t index, const TimelineSpan *span)
{
    json_int(out, NULL, index);
    json_int(out, NULL, span->count);
    json_int(out, NULL, (int64_t)span->size);
}

static void advance_timeline(CdpSession *session)
{
    Timeline *timeline = &state_of(session)->timeline;
    Buffer changes = { 0 };
    timeline_advance(session->vm, timeline, census_of(session), write_span, &changes);
    if (changes.size) {
        Buffer *out = cdp_event_begin(session, CDP_HEAP_PROFILER, SPANS_CHANGED);
        buffer_printf(out, "\"statsUpdate\":[%s]", buffer_text(&changes));
        cdp_event_send(session);
    }
    buffer_free(&changes);
    Buffer *out = cdp_event_begin(session, CDP_HEAP_PROFILER, SPAN_ENDED);
    json_int(out, "lastSeenObjectId", VEC_LAST(&timeline->spans).last_id);
    json_number(out, "timestamp", epoch_ms());
    cdp_event_send(session);
}

void profiler_check_timelines(Inspector *inspector)
{
    VEC_FOR_EACH (session, &inspector->sessions) {
        const HeapSession *state = state_of(*session);
        if (!state->is_tracking)
            continue;
        if (monotonic_ms() >= state->timeline.due)
            advance_timeline(*session);
        inspector->host.set_alarm(inspector->host.data, state->timeline.due - monotonic_ms());
    }
}

static bool start_allocation_profile(CdpRequest *request, AllocationOptions options)
{
    if (allocation_profile_of(request->vm))
        return cdp_fail(request, "Allocations are already being sampled or traced");
    allocation_profile_start(request->vm, options);
    return true;
}

static bool start_tracking(CdpRequest *request)
{
    HeapSession *state = state_of(request->session);
    bool wants_stacks = json_get_bool(request->params, "trackAllocations");
    if (state->is_tracking)
        return cdp_fail(request, "Heap objects are already being tracked");
    if (wants_stacks &&
        !start_allocation_profile(request, (AllocationOptions){ .depth = PROFILE_DEPTH_MAX }))
        return false;
    state->timeline.has_stacks = wants_stacks;
    state->is_tracking = true;
    profiler_check_timelines(request->inspector);
    return true;
}

static bool stop_tracking(CdpRequest *request)
{
    if (!state_of(request->session)->is_tracking)
        return cdp_fail(request, "Heap objects are not being tracked");
    advance_timeline(request->session);
    take_snapshot(request);
    end_tracking(request->session);
    return true;
}

/* The object whose id in a snapshot is the parameter `key`. The hole after failing the request. */
static Value read_object(CdpRequest *request, const char *key)
{
    const Census *census = state_of(request->session)->census;
    uint64_t id = cdp_parse_id(json_get_text(request->params, key));
    Value object = census && id <= UINT32_MAX
                       ? census_find_object(request->vm, census, (uint32_t)id)
                       : VALUE_HOLE;
    if (!object)
        cdp_fail(request, "Object is not available");
    return object;
}

static bool add_inspected_object(CdpRequest *request)
{
    Value object = NEED_OR(read_object(request, "heapObjectId"), false);
    command_line_add_inspected(request->session, object);
    return true;
}

static bool get_object(CdpRequest *request)
{
    Value object = NEED_OR(read_object(request, "objectId"), false);
    remote_write(request->session, request->result, "result", object,
                 (RemoteOptions){ .group = json_get_text(request->params, "objectGroup") });
    return true;
}

/* The id is 0 for an object that no snapshot has seen. */
static bool get_object_id(CdpRequest *request)
{
    Census *census = state_of(request->session)->census;
    Value value;
    if (!remote_find(request, json_get_text(request->params, "objectId"), &value))
        return false;
    json_int_text(request->result, "heapSnapshotObjectId",
                  census ? census_id_of(census, value) : 0);
    return true;
}

static bool start_sampling(CdpRequest *request)
{
    const cJSON *params = request->params;
    double depth = json_get_number(params, "stackDepth", PROFILE_DEPTH_MAX);
    AllocationOptions options = {
        json_get_number(params, "samplingInterval", ALLOCATION_INTERVAL_DEFAULT),
        (uint32_t)MAX(MIN(depth, PROFILE_DEPTH_MAX), 0),
        json_get_bool(params, "includeObjectsCollectedByMinorGC"),
        json_get_bool(params, "includeObjectsCollectedByMajorGC"),
    };
    if (!(options.interval > 0) || !options.depth)
        return cdp_fail(request, "The interval and the depth must be positive");
    return start_allocation_profile(request, options) &&
           (state_of(request->session)->is_sampling = true);
}

static bool get_sampling_profile(CdpRequest *request)
{
    if (!state_of(request->session)->is_sampling)
        return cdp_fail(request, "Allocations are not being sampled");
    heap_profile_collect(request->vm);
    allocation_profile_write(request->vm, request->result, "profile");
    return true;
}

static bool stop_sampling(CdpRequest *request)
{
    if (!get_sampling_profile(request))
        return false;
    allocation_profile_stop(request->vm);
    state_of(request->session)->is_sampling = false;
    return true;
}

/* A snapshot always has what all but the first ask for. */
static const CdpParam snapshot_params[] = {
    CDP_OPTIONAL("reportProgress", CDP_BOOLEAN),
    CDP_OPTIONAL("captureNumericValue", CDP_BOOLEAN),
    CDP_OPTIONAL("exposeInternals", CDP_BOOLEAN),
    CDP_OPTIONAL("treatGlobalObjectsAsRoots", CDP_BOOLEAN),
    { 0 },
};

static const CdpMethod methods[] = {
    { "addInspectedHeapObject", add_inspected_object, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("heapObjectId", CDP_STRING)) },
    { "collectGarbage", collect_garbage, CDP_ALWAYS, NULL },
    { "disable", disable, CDP_ALWAYS, NULL },
    { "enable", enable, CDP_ALWAYS, NULL },
    { "getHeapObjectId", get_object_id, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("objectId", CDP_STRING)) },
    { "getObjectByHeapObjectId", get_object, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("objectId", CDP_STRING), CDP_OPTIONAL("objectGroup", CDP_STRING)) },
    { "getSamplingProfile", get_sampling_profile, CDP_ALWAYS, NULL },
    { "startSampling", start_sampling, CDP_ALWAYS,
      CDP_PARAMS(CDP_OPTIONAL("samplingInterval", CDP_NUMBER),
                 CDP_OPTIONAL("stackDepth", CDP_NUMBER),
                 CDP_OPTIONAL("includeObjectsCollectedByMajorGC", CDP_BOOLEAN),
                 CDP_OPTIONAL("includeObjectsCollectedByMinorGC", CDP_BOOLEAN)) },
    { "startTrackingHeapObjects", start_tracking, CDP_ALWAYS,
      CDP_PARAMS(CDP_OPTIONAL("trackAllocations", CDP_BOOLEAN)) },
    { "stopSampling", stop_sampling, CDP_ALWAYS, NULL },
    { "stopTrackingHeapObjects", stop_tracking, CDP_ALWAYS, snapshot_params },
    { "takeHeapSnapshot", take_snapshot, CDP_ALWAYS, snapshot_params },
    { 0 },
};

static const char *const events[] = { "addHeapSnapshotChunk", "reportHeapSnapshotProgress",
                                      "heapStatsUpdate", "lastSeenObjectId", NULL };

const CdpDomain cdp_heap_profiler_domain = { .name = "HeapProfiler",
                                             .methods = methods,
                                             .events = events,
                                             .session_state_size = sizeof(HeapSession),
                                             .detach = detach };
