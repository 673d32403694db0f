#include "clients/cli/core/target/state.h"

void failure_clear(Debugger *debugger)
{
    free(debugger->failure.message);
    debugger->failure = (Failure){ 0 };
}

bool failure_dismiss(Debugger *debugger)
{
    if (failure_is_final(debugger))
        return false;
    failure_clear(debugger);
    return true;
}

bool fail_with(Debugger *debugger, Status status, const char *format, ...)
{
    if (failure_is_final(debugger))
        return false;
    Buffer message = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    failure_clear(debugger);
    debugger->failure = (Failure){ .status = status, .message = buffer_text(&message) };
    return false;
}

int target_stack_depth(const Debugger *debugger)
{
    const cJSON *pause = debugger->target.pause;
    return cJSON_GetArraySize(json_get(pause, "callFrames")) +
           json_get_int(pause, "omittedCount", 0);
}

/* The object that has the `reason`, with its details as `data` or `auxData`. */
static const cJSON *find_reason(const Debugger *debugger, const char *reason)
{
    const cJSON *pause = debugger->target.pause, *item;
    cJSON_ArrayForEach (item, json_get(json_get(pause, "data"), "reasons")) {
        if (text_equals(json_get_text(item, "reason"), reason))
            return item;
    }
    return text_equals(json_get_text(pause, "reason"), reason) ? pause : NULL;
}

bool target_paused_for(const Debugger *debugger, const char *reason)
{
    return target_is_paused(debugger) && find_reason(debugger, reason);
}

const cJSON *target_exception(const Debugger *debugger)
{
    const cJSON *found =
        find_reason(debugger, "exception") ?: find_reason(debugger, "promiseRejection");
    return target_is_paused(debugger) ? json_get(found, "data") ?: json_get(found, "auxData")
                                      : NULL;
}

void listener_add(Debugger *debugger, Listener listener)
{
    VEC_PUSH(&debugger->listeners, listener);
}

void listener_remove(Debugger *debugger, Listener listener)
{
    for (uint32_t i = debugger->listeners.count; i--;) {
        const Listener *known = &debugger->listeners.items[i];
        if (known->notify == listener.notify && known->data == listener.data)
            VEC_REMOVE(&debugger->listeners, i);
    }
}

void listeners_notify(Debugger *debugger, Event event)
{
    for (uint32_t i = 0; i < debugger->listeners.count; i++)
        debugger->listeners.items[i].notify(debugger->listeners.items[i].data, &event);
}

void listeners_notice(Debugger *debugger, const char *format, ...)
{
    AUTO_BUFFER(text);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    listeners_notify(debugger, (Event){ EVENT_NOTICE, .text = slice_of(buffer_text(&text)) });
}
