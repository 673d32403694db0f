#include "vm/debug/watchpoints.h"

#include "vm/core/objects/string_builder.h"
#include "vm/debug/pause.h"

const char *debug_watch_obstacle(Vm *vm, Value value, Key key)
{
    if (!value_is_object(value))
        return "Only a property of an object can be watched";
    Object *object = AS(Object, value);
    const ExoticMethods *exotic = cell_classes[object->cell.kind]->exotic;
    if (object->cell.kind == KIND_PROXY)
        return "A proxy has no properties of its own; watch its target";
    if (object->cell.kind == KIND_MODULE_NAMESPACE || (exotic && value_is_smi(key)))
        return "The object does not store this property itself, so it cannot be watched";
    Descriptor descriptor;
    if (ordinary_get_own(vm, object, key, &descriptor) && descriptor_is_accessor(&descriptor))
        return "An accessor cannot be watched; set a breakpoint in its getter or setter";
    return NULL;
}

static bool mentions(Vm *vm, String *source, const char *name)
{
    return chars_find(string_chars(vm, source), chars_latin1(name, strlen(name)), 0) >= 0;
}

static String *as_function_of_values(Vm *vm, String *expression)
{
    StringBuilder text;
    string_builder_init(&text, vm);
    NEED_OR(string_builder_append_text(&text, "(oldValue, newValue) => (") &&
                string_builder_append(&text, expression) &&
                string_builder_append_text(&text, "\n)"),
            NULL);
    return string_builder_finish(&text);
}

DebugWatchpoint *debug_set_watchpoint(Debugger *debugger, const DebugClient *client, Object *object,
                                      Key key, WatchAccess access, String *condition)
{
    Vm *vm = debugger->vm;
    bool passes_values =
        condition && (mentions(vm, condition, "oldValue") || mentions(vm, condition, "newValue"));
    if (passes_values)
        condition = NEED_OR(as_function_of_values(vm, condition), NULL);
    DebugWatchpoint *watchpoint = MEM_NEW(DebugWatchpoint);
    *watchpoint =
        (DebugWatchpoint){ .client = client, .access = access, .passes_values = passes_values };
    root_hold(vm, &watchpoint->object, VALUE(object));
    root_hold(vm, &watchpoint->key, key);
    condition_init(vm, &watchpoint->condition, client, condition, &watchpoint->has_failed);
    VEC_PUSH(&debugger->watchpoints, watchpoint);
    object_set_watched(vm, object, true);
    return watchpoint;
}

void debug_remove_watchpoint(Debugger *debugger, uint32_t index)
{
    DebugWatchpoint *watchpoint = debugger->watchpoints.items[index];
    VEC_REMOVE(&debugger->watchpoints, index);
    debugger->removals++;
    bool is_last = true;
    VEC_FOR_EACH (other, &debugger->watchpoints)
        is_last &= (*other)->object.value != watchpoint->object.value;
    if (is_last)
        object_set_watched(debugger->vm, AS(Object, watchpoint->object.value), false);
    root_release(&watchpoint->object);
    root_release(&watchpoint->key);
    condition_free(&watchpoint->condition);
    free(watchpoint);
}

static bool is_hit(Debugger *debugger, DebugWatchpoint *watchpoint, const Value values[2])
{
    FrameIterator it = frames_begin(debugger->vm);
    if (watchpoint->client->ignores_breakpoints || watchpoint->client->skips_pauses ||
        !debug_seek_frame(&it))
        return false;
    DebugFrame top = debug_frame_at(&it);
    return condition_holds(debugger, &watchpoint->condition, &top, 2,
                           watchpoint->passes_values ? values : NULL);
}

static Value shown(Value value)
{
    return value == VALUE_HOLE ? VALUE_UNDEFINED : value;
}

static void report(Debugger *debugger, Object *object, Key key, WatchAccess access, Value old_value,
                   Value new_value)
{
    const Value values[] = { shown(old_value), shown(new_value) };
    uint32_t removals = debugger->removals;
    for (uint32_t i = 0; i < debugger->watchpoints.count && debug_may_pause(debugger); i++) {
        DebugWatchpoint *watchpoint = debugger->watchpoints.items[i];
        if (watchpoint->object.value != VALUE(object) || watchpoint->key.value != key ||
            !(watchpoint->access & access) || !is_hit(debugger, watchpoint, values))
            continue;
        if (debugger->removals == removals)
            debug_pause(debugger, &(Pause){ .reason = PAUSE_WATCHPOINT,
                                            .watchpoint = watchpoint,
                                            .is_read = access == WATCH_READ,
                                            .old_value = values[0],
                                            .value = values[1] });
        return;
    }
}

void debug_on_watched_read(Vm *vm, Object *object, Key key, Value value)
{
    report(vm->debugger, object, key, WATCH_READ, value, value);
}

void debug_on_watched_write(Vm *vm, Object *object, Key key, Value old_value, Value new_value)
{
    report(vm->debugger, object, key, WATCH_WRITE, old_value, new_value);
}
