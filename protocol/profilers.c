/* What debuggers ask of the Profiler and HeapProfiler domains even when nobody profiles. */
#include "protocol/dispatch.h"
#include "vm/heap/heap.h"

static bool set_enabled(CdpRequest *request, CdpDomainId domain, bool is_enabled)
{
    request->session->enabled[domain] = is_enabled;
    return true;
}

static bool enable_profiler(CdpRequest *request)
{
    return set_enabled(request, CDP_PROFILER, true);
}

static bool disable_profiler(CdpRequest *request)
{
    return set_enabled(request, CDP_PROFILER, false);
}

static bool set_sampling_interval(CdpRequest *request)
{
    return json_get_int(request->params, "interval", 0) > 0 ||
           cdp_fail(request, "The interval must be positive");
}

static bool enable_heap_profiler(CdpRequest *request)
{
    return set_enabled(request, CDP_HEAP_PROFILER, true);
}

static bool disable_heap_profiler(CdpRequest *request)
{
    return set_enabled(request, CDP_HEAP_PROFILER, false);
}

static bool collect_garbage(CdpRequest *request)
{
    heap_collect(request->vm, COLLECT_FULL);
    return true;
}

static const char *const no_events[] = { NULL };

static const CdpMethod profiler_methods[] = {
    { "disable", disable_profiler, CDP_ALWAYS, NULL },
    { "enable", enable_profiler, CDP_ALWAYS, NULL },
    { "setSamplingInterval", set_sampling_interval, CDP_ALWAYS,
      CDP_PARAMS(CDP_REQUIRED("interval", CDP_INTEGER)) },
    { 0 },
};

static const CdpMethod heap_profiler_methods[] = {
    { "collectGarbage", collect_garbage, CDP_ALWAYS, NULL },
    { "disable", disable_heap_profiler, CDP_ALWAYS, NULL },
    { "enable", enable_heap_profiler, CDP_ALWAYS, NULL },
    { 0 },
};

const CdpDomain cdp_profiler_domain = { .name = "Profiler",
                                        .methods = profiler_methods,
                                        .events = no_events };
const CdpDomain cdp_heap_profiler_domain = { .name = "HeapProfiler",
                                             .methods = heap_profiler_methods,
                                             .events = no_events };
