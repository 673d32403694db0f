/* Async stack traces. The engine keeps as many stacks as the most demanding session wants. */
#include "protocol/debugger/state.h"
#include "protocol/stack_trace.h"

void debugger_update_async_depth(Inspector *inspector)
{
    uint32_t depth = 0;
    VEC_FOR_EACH (session, &inspector->sessions)
        depth = MAX(depth, debugger_session(*session)->async_depth);
    debug_set_async_depth(inspector->debugger, depth);
}

bool debugger_set_async_call_stack_depth(CdpRequest *request)
{
    enum { DEPTH_MAX = 256 }; /* parents nest in the JSON, whose readers limit its depth */
    int depth = json_get_int(request->params, "maxDepth", 0);
    if (depth < 0)
        return cdp_fail(request, "maxDepth should be non-negative");
    debugger_session(request->session)->async_depth = MIN(depth, DEPTH_MAX);
    debugger_update_async_depth(request->inspector);
    return true;
}

void debugger_write_async_trace(CdpSession *session, Buffer *out, const char *key, Value parent)
{
    uint32_t depth = 0;
    while (parent && depth < debugger_session(session)->async_depth) {
        AsyncLink link = debug_async_link(session->debugger, parent);
        json_begin_object(out, depth++ ? "parent" : key);
        json_text(out, "description", link.description);
        cdp_write_call_frames(session->vm, out, link.trace, DEFAULT_STACK_LIMIT);
        parent = link.parent;
    }
    while (depth--)
        json_end_object(out);
}
