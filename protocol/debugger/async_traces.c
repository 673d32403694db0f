/* Async stack traces. The engine keeps as many stacks as the most demanding session wants. */
#include "protocol/debugger/state.h"
#include "protocol/stack_trace.h"
#include "vm/debug/async_stack.h"

void debugger_update_async_depth(Inspector *inspector)
{
    Debugger *engine = inspector->vm->debugger;
    engine->async_depth = 0;
    VEC_FOR_EACH (session, &inspector->sessions)
        engine->async_depth = MAX(engine->async_depth, debugger_session(*session)->async_depth);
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

Value debugger_async_parent(Inspector *inspector)
{
    return debug_async_parent(inspector->vm->debugger);
}

void debugger_write_async_trace(CdpSession *session, Buffer *out, const char *key, Value parent)
{
    uint32_t depth = 0;
    for (const AsyncStack *stack = AS(AsyncStack, parent);
         stack && depth < debugger_session(session)->async_depth; stack = stack->parent) {
        json_begin_object(out, depth++ ? "parent" : key);
        json_text(out, "description", debug_async_description(session->vm->debugger, stack));
        cdp_write_call_frames(session->vm, out, stack->trace, DEFAULT_STACK_LIMIT);
    }
    while (depth--)
        json_end_object(out);
}
