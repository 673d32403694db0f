/* The Profiler domain. */
#include <errno.h>

#include "protocol/profiler/profiler.h"
#include "protocol/remote_object.h"
#include "protocol/stack_trace.h"
#include "vm/platform/clock.h"
#include "vm/profiler/coverage.h"

enum { CONSOLE_PROFILES_MAX = 64 };
enum { PROFILE_FINISHED, PROFILE_STARTED };

typedef struct ConsoleProfile {
    CpuProfile *profile;
    char *title;
    uint32_t id;
} ConsoleProfile;

typedef struct ProfilerSession {
    uint32_t interval_us; /* 0 for the default */
    CpuProfile *profile;
    VEC(ConsoleProfile) console_profiles;
    uint32_t last_id;
    bool has_coverage;
} ProfilerSession;

static ProfilerSession *state_of(const CdpSession *session)
{
    return session->state[CDP_PROFILER];
}

static CpuProfile *start_profile(CdpSession *session)
{
    return cpu_profile_start(session->vm,
                             state_of(session)->interval_us ?: SAMPLING_INTERVAL_DEFAULT);
}

static void finish_profile(Vm *vm, Buffer *out, CpuProfile *profile)
{
    cpu_profile_stop(vm, profile);
    cpu_profile_write(vm, out, "profile", profile);
    cpu_profile_free(vm, profile);
}

static void end_coverage(CdpSession *session)
{
    if (state_of(session)->has_coverage)
        coverage_stop(session->vm);
    state_of(session)->has_coverage = false;
}

static void detach(CdpSession *session)
{
    ProfilerSession *state = state_of(session);
    if (state->profile)
        cpu_profile_free(session->vm, state->profile);
    state->profile = NULL;
    VEC_FOR_EACH (entry, &state->console_profiles) {
        cpu_profile_free(session->vm, entry->profile);
        free(entry->title);
    }
    VEC_FREE(&state->console_profiles);
    end_coverage(session);
    session->enabled[CDP_PROFILER] = false;
}

static bool enable(CdpRequest *request)
{
    return request->session->enabled[CDP_PROFILER] = true;
}

static bool disable(CdpRequest *request)
{
    detach(request->session);
    return true;
}

static bool set_sampling_interval(CdpRequest *request)
{
    int interval = json_get_int(request->params, "interval", 0);
    if (interval <= 0)
        return cdp_fail(request, "The interval must be positive");
    if (state_of(request->session)->profile)
        return cdp_fail(request, "The interval cannot change while a profile is being recorded");
    state_of(request->session)->interval_us = (uint32_t)interval;
    return true;
}

static bool start(CdpRequest *request)
{
    ProfilerSession *state = state_of(request->session);
    if (!state->profile)
        state->profile = start_profile(request->session);
    return state->profile || cdp_fail(request, "Cannot start a thread: %s", strerror(errno));
}

static bool stop(CdpRequest *request)
{
    ProfilerSession *state = state_of(request->session);
    if (!state->profile)
        return cdp_fail(request, "No profile is being recorded");
    finish_profile(request->vm, request->result, state->profile);
    state->profile = NULL;
    return true;
}

static bool start_coverage(CdpRequest *request)
{
    ProfilerSession *state = state_of(request->session);
    if (coverage_of(request->vm) && !state->has_coverage)
        return cdp_fail(request, "Coverage is already being recorded for another client or a file");
    coverage_start(request->vm, json_get_bool(request->params, "detailed"),
                   json_get_bool(request->params, "callCount"));
    json_number(request->result, "timestamp", monotonic_ms() / 1e3);
    return state->has_coverage = true;
}

static bool take_coverage(CdpRequest *request)
{
    if (!state_of(request->session)->has_coverage)
        return cdp_fail(request, "Precise coverage has not been started");
    coverage_write(request->vm, request->result);
    json_number(request->result, "timestamp", monotonic_ms() / 1e3);
    return true;
}

static bool stop_coverage(CdpRequest *request)
{
    end_coverage(request->session);
    return true;
}

static Buffer *begin_console_event(CdpSession *session, int event, const ConsoleProfile *entry)
{
    Buffer *out = cdp_event_begin(session, CDP_PROFILER, event);
    json_int_text(out, "id", entry->id);
    json_text(out, "title", entry->title);
    enum { BUILTIN_FRAMES_MAX = 8 };
    TracedCall caller;
    json_begin_object(out, "location");
    if (inspect_next_call(inspect_capture_trace(session->vm, BUILTIN_FRAMES_MAX + 1),
                          &(uint32_t){ 0 }, &caller))
        cdp_write_position(session->vm, out, caller.place);
    else
        JSON_LITERAL(out, NULL, "\"scriptId\":\"0\",\"lineNumber\":0");
    json_end_object(out);
    return out;
}

static void start_console_profile(CdpSession *session, const char *title)
{
    ProfilerSession *state = state_of(session);
    CpuProfile *profile =
        state->console_profiles.count < CONSOLE_PROFILES_MAX ? start_profile(session) : NULL;
    if (!profile)
        return;
    ConsoleProfile entry = { profile, mem_copy_text(title), ++state->last_id };
    VEC_PUSH(&state->console_profiles, entry);
    begin_console_event(session, PROFILE_STARTED, &entry);
    cdp_event_send(session);
}

/* The latest profile with that title; without one, the latest of all. */
static void end_console_profile(CdpSession *session, const char *title)
{
    ProfilerSession *state = state_of(session);
    for (uint32_t i = state->console_profiles.count; i--;) {
        ConsoleProfile entry = state->console_profiles.items[i];
        if (*title && strcmp(title, entry.title) != 0)
            continue;
        VEC_REMOVE(&state->console_profiles, i);
        finish_profile(session->vm, begin_console_event(session, PROFILE_FINISHED, &entry),
                       entry.profile);
        cdp_event_send(session);
        free(entry.title);
        return;
    }
}

void profiler_on_console(Inspector *inspector, bool starts, Value title)
{
    Vm *vm = inspector->vm;
    Buffer text = { 0 };
    if (value_is_string(title))
        json_encode_text(&text, inspect_chars(vm, inspect_string(title)));
    else if (title != VALUE_UNDEFINED)
        inspect_describe_briefly(vm, title, &text);
    CDP_FOR_EACH_SESSION (session, inspector, CDP_PROFILER)
        (starts ? start_console_profile : end_console_profile)(session, buffer_text(&text));
    buffer_free(&text);
}

static const CdpMethod methods[] = {
    { "disable", disable, CDP_ALWAYS, NULL },
    { "enable", enable, CDP_ALWAYS, NULL },
    { "setSamplingInterval", set_sampling_interval, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("interval", CDP_INTEGER)) },
    { "start", start, CDP_WHEN_ENABLED, NULL },
    /* The last parameter permits updates of the engine's own accord, of which there are none. */
    { "startPreciseCoverage", start_coverage, CDP_WHEN_ENABLED,
      CDP_PARAMS(CDP_OPTIONAL("callCount", CDP_BOOLEAN), CDP_OPTIONAL("detailed", CDP_BOOLEAN),
                 CDP_OPTIONAL("allowTriggeredUpdates", CDP_BOOLEAN)) },
    { "stop", stop, CDP_ALWAYS, NULL },
    { "stopPreciseCoverage", stop_coverage, CDP_ALWAYS, NULL },
    { "takePreciseCoverage", take_coverage, CDP_ALWAYS, NULL },
    { 0 },
};

static const char *const events[] = { "consoleProfileFinished", "consoleProfileStarted", NULL };

const CdpDomain cdp_profiler_domain = { .name = "Profiler",
                                        .methods = methods,
                                        .events = events,
                                        .session_state_size = sizeof(ProfilerSession),
                                        .detach = detach };
