/* What each site of a function has seen, and which of all sites are slow. */
#include "protocol/machine/machine.h"
#include "protocol/remote_object.h"
#include "vm/debug/slow_sites.h"

static void write_targets(Buffer *out, const Buffer *names)
{
    json_begin_array(out, "targets");
    for (size_t at = 0; at < names->size; at += strlen(names->bytes + at) + 1)
        json_text(out, NULL, names->bytes + at);
    json_end_array(out);
}

static void write_slot(void *data, const FeedbackView *slot)
{
    const CdpRequest *request = data;
    Buffer *out = request->result;
    json_begin_object(out, NULL);
    json_int(out, "index", slot->index);
    json_text(out, "kind", slot->kind);
    json_text(out, "state", slot->state);
    cdp_write_location(request->vm, out, "location", slot->place);
    if (slot->has_targets)
        write_targets(out, &slot->targets);
    json_end_object(out);
}

static void write_deoptimization(void *data, const char *reason, SourcePlace place)
{
    const CdpRequest *request = data;
    json_begin_object(request->result, NULL);
    json_text(request->result, "reason", reason);
    cdp_write_location(request->vm, request->result, "location", place);
    json_end_object(request->result);
}

bool machine_get_feedback_vector(CdpRequest *request)
{
    CodeSubject subject;
    NEED_OR(machine_read_subject(request, &subject), false);
    const FunctionInfo *info = subject.info;
    Buffer *out = request->result;
    machine_write_address(out, "address", debug_feedback_address(info));
    json_begin_array(out, "slots");
    debug_visit_feedback(request->vm, info, write_slot, request);
    json_end_array(out);
    json_begin_array(out, "deoptimizations");
    debug_visit_deoptimizations(request->debugger, info, write_deoptimization, request);
    json_end_array(out);
    return true;
}

static void write_slow_site(void *data, const SlowSite *site)
{
    const CdpRequest *request = data;
    Buffer *out = request->result;
    json_begin_object(out, NULL);
    json_text(out, "type", site->is_deoptimization ? "deoptimization" : "megamorphic");
    json_text(out, "cause", site->cause);
    json_int(out, "count", site->count);
    json_string(request->vm, out, "functionName", site->function_name);
    json_bool(out, "optimized", site->is_optimized);
    json_bool(out, "givenUp", site->is_given_up);
    cdp_write_location(request->vm, out, "location", site->place);
    if (site->property)
        json_string(request->vm, out, "property", site->property);
    write_targets(out, &site->targets);
    json_end_object(out);
}

bool machine_get_slow_sites(CdpRequest *request)
{
    json_begin_array(request->result, "sites");
    debug_visit_slow_sites(request->vm, write_slow_site, request);
    json_end_array(request->result);
    return true;
}
