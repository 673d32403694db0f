#include "vm/debug/watchpoints.h"

#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/errors.h"
#include "vm/debug/pause.h"

static bool mentions(Vm *vm, String *source, const char *name)
{
    return chars_find(string_chars(vm, source), chars_latin1(name, strlen(name)), 0) >= 0;
}

static void update(Debugger *debugger, const DebugPlace *place, DebugWatchpoint *added)
{
    if (place_is_variable(place))
        watch_update_variables(debugger, added);
    else if (place->kind == PLACE_ELEMENT)
        watch_update_memory(debugger, added);
    else
        watch_update_object(debugger, place);
}

static String *name_of_member(Vm *vm, const DebugPlace *place)
{
    Buffer text = { 0 };
    describe_value(vm, place->key ?: key_from_text(vm, "size"), &text);
    return string_from_buffer(vm, &text);
}

DebugWatchpoint *debug_set_watchpoint(Debugger *debugger, const DebugPlace *place,
                                      WatchOptions options)
{
    Vm *vm = debugger->vm;
    String *condition = options.condition;
    NEED_OR(place_check_access(vm, place, options.access), NULL);
    bool passes_values =
        condition && (mentions(vm, condition, "oldValue") || mentions(vm, condition, "newValue"));
    if (passes_values)
        condition = NEED_OR(debug_enclose(vm, "(oldValue, newValue) => (", condition, "\n)"), NULL);
    options.name = options.name ?: NEED_OR(name_of_member(vm, place), NULL);
    watch_end_dropped(debugger);
    DebugWatchpoint *watchpoint = MEM_NEW(DebugWatchpoint);
    *watchpoint = (DebugWatchpoint){ .options = options,
                                     .id = ++debugger->last_watchpoint_id,
                                     .place = *place,
                                     .passes_values = passes_values };
    condition_init(vm, &watchpoint->condition, options.client, condition, &watchpoint->has_failed);
    VEC_PUSH(&debugger->watchpoints, watchpoint);
    update(debugger, place, watchpoint);
    return watchpoint;
}

void debug_remove_watchpoint(Debugger *debugger, uint32_t index)
{
    DebugWatchpoint *watchpoint = debugger->watchpoints.items[index];
    DebugPlace place = watchpoint->place;
    VEC_REMOVE(&debugger->watchpoints, index);
    debugger->removals++;
    condition_free(&watchpoint->condition);
    free(watchpoint);
    update(debugger, &place, NULL);
}

static bool matches(Vm *vm, const DebugPlace *wanted, const DebugPlace *place)
{
    if (wanted->kind == PLACE_ANY_MEMBER)
        return wanted->holder == place->holder;
    return wanted->kind == place->kind && wanted->holder == place->holder &&
           wanted->variable == place->variable &&
           (!wanted->key || same_value_zero(vm, wanted->key, place->key)) &&
           (wanted->kind != PLACE_REGISTER ||
            (wanted->coroutine == place->coroutine && wanted->frame.frame == place->frame.frame));
}

bool debug_remove_watchpoints(Debugger *debugger, const DebugClient *client,
                              const DebugPlace *place, uint32_t id)
{
    uint32_t count = debugger->watchpoints.count;
    for (uint32_t i = count; i--;) {
        const DebugWatchpoint *each = debugger->watchpoints.items[i];
        if (each->options.client == client && (!id || each->id == id) &&
            (!place || matches(debugger->vm, place, &each->place)))
            debug_remove_watchpoint(debugger, i);
    }
    return debugger->watchpoints.count < count;
}

void debug_trace_watchpoints(Tracer *tracer, const Debugger *debugger)
{
    VEC_FOR_EACH (each, &debugger->watchpoints) {
        const DebugPlace *place = &(*each)->place;
        const Value roots[] = {
            place->holder,    place->key,         VALUE(place->scope),
            place->coroutine, (*each)->old_value, VALUE((*each)->options.name)
        };
        tracer_visit_range(tracer, roots, COUNT_OF(roots));
    }
}

static bool is_hit(Debugger *debugger, DebugWatchpoint *watchpoint, WatchEvent event)
{
    const DebugClient *client = watchpoint->options.client;
    FrameIterator it = frames_begin(debugger->vm);
    if (!(watchpoint->options.access & event.access) || client->ignores_breakpoints ||
        client->skips_pauses || !debug_seek_frame(&it))
        return false;
    DebugFrame top = debug_frame_at(&it);
    const Value values[] = { event.old_value ?: VALUE_UNDEFINED,
                             event.new_value ?: VALUE_UNDEFINED };
    return condition_holds(debugger, &watchpoint->condition, &top, COUNT_OF(values),
                           watchpoint->passes_values ? values : NULL);
}

bool watch_report(Debugger *debugger, DebugWatchpoint *watchpoint, WatchEvent event)
{
    if (!debug_may_pause(debugger))
        return true;
    uint32_t removals = debugger->removals;
    bool stops = is_hit(debugger, watchpoint, event);
    if (debugger->removals != removals || debugger->vm->unwinding)
        return false;
    if (stops)
        debug_pause(debugger, &(Pause){ .reason = PAUSE_WATCHPOINT,
                                        .watchpoint = watchpoint,
                                        .is_read = event.access == WATCH_READ,
                                        .old_value = event.old_value,
                                        .value = event.new_value });
    return !stops;
}
