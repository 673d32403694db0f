/* Watchpoints, for the Machine domain and for the console. */
#include "protocol/debugger/state.h"
#include "protocol/remote_object.h"
#include "vm/core/runtime/builtin.h"

static const char *const access_names[] = {
    [WATCH_WRITE] = "write", [WATCH_READ] = "read", [WATCH_ANY] = "any"
};

/* 0 if there is none of that name. */
static WatchAccess access_named(Vm *vm, String *name)
{
    WatchAccess access = WATCH_ANY;
    while (access && !string_equals_text(vm, name, access_names[access]))
        access--;
    return access;
}

/* Its id; 0 after throwing. */
static uint32_t add(CdpSession *session, Value object, Key key, WatchAccess access,
                    String *condition)
{
    DebuggerState *state = debugger_state(session->inspector);
    DebugWatchpoint *watchpoint =
        NEED_OR(debug_set_watchpoint(state->engine, &debugger_session(session)->client,
                                     AS(Object, object), key, access, condition),
                0);
    return watchpoint->id = ++state->last_watchpoint_id;
}

/* A zero stands for any. Returns whether the session had any such. */
static bool remove_matching(CdpSession *session, uint32_t id, Value object, Key key)
{
    Debugger *engine = session->vm->debugger;
    uint32_t count = engine->watchpoints.count;
    for (uint32_t i = count; i--;) {
        const DebugWatchpoint *each = engine->watchpoints.items[i];
        if (each->client == &debugger_session(session)->client && (!id || each->id == id) &&
            (!object || each->object.value == object) && (!key || each->key.value == key))
            debug_remove_watchpoint(engine, i);
    }
    return engine->watchpoints.count < count;
}

void debugger_clear_watchpoints(CdpSession *session)
{
    remove_matching(session, 0, VALUE_HOLE, VALUE_HOLE);
}

bool debugger_set_watchpoint(CdpRequest *request)
{
    Vm *vm = request->vm;
    const cJSON *property = json_get(request->params, "property");
    const char *access = json_get_text(request->params, "access");
    Value object;
    String *condition, *name = NULL;
    if (!request->session->enabled[CDP_DEBUGGER])
        return cdp_fail(request, "Debugger agent is not enabled");
    NEED_OR(remote_find(request, json_get_text(request->params, "objectId"), &object) &&
                debugger_read_condition(request, &condition),
            false);
    if (!cJSON_IsString(property) && !(json_is_int(property) && property->valueint >= 0))
        return cdp_fail_with(request, CDP_INVALID_PARAMS, "property must be a name or an index");
    if (cJSON_IsString(property) && !(name = json_text_to_string(vm, property->valuestring)))
        return remote_fail_with_exception(request);
    Key key = name ? key_from_string(vm, name) : key_from_index(vm, (uint64_t)property->valueint);
    const char *obstacle = debug_watch_obstacle(vm, object, key);
    if (obstacle)
        return cdp_fail(request, "%s", obstacle);
    uint32_t id = add(request->session, object, key,
                      access ? access_named(vm, intern_text(vm, access)) : WATCH_WRITE, condition);
    json_int_text(request->result, "watchpointId", id);
    return id || remote_fail_with_exception(request);
}

bool debugger_remove_watchpoint(CdpRequest *request)
{
    char *rest;
    unsigned long long id = strtoull(json_get_text(request->params, "watchpointId"), &rest, 10);
    return (id && id <= UINT32_MAX && !*rest &&
            remove_matching(request->session, (uint32_t)id, VALUE_HOLE, VALUE_HOLE)) ||
           cdp_fail(request, "No watchpoint with given id");
}

/* watch(object, key, access = "write", condition) */
Value debugger_watch(CdpSession *session, const Frame *args)
{
    Vm *vm = session->vm;
    Value object = arg(args, 0), how = arg(args, 2), condition = arg(args, 3);
    if (args->argument_count < 2)
        return throw_type_error(vm, "watch() takes an object and the name of a property");
    Key key = TRY(to_key(vm, arg(args, 1)));
    const char *obstacle = debug_watch_obstacle(vm, object, key);
    if (obstacle)
        return throw_type_error(vm, "%s", obstacle);
    WatchAccess access = how == VALUE_UNDEFINED ? WATCH_WRITE
                         : value_is_string(how) ? access_named(vm, AS(String, how))
                                                : 0;
    if (!access)
        return throw_type_error(vm, "The access to watch is \"write\", \"read\" or \"any\"");
    if (condition != VALUE_UNDEFINED && !value_is_string(condition))
        return throw_type_error(vm, "A condition is a string");
    remove_matching(session, 0, object, key);
    NEED(add(session, object, key, access,
             value_is_string(condition) ? AS(String, condition) : NULL));
    return VALUE_UNDEFINED;
}

/* With no key, all of the object's. */
Value debugger_unwatch(CdpSession *session, const Frame *args)
{
    Key key = args->argument_count < 2 ? VALUE_HOLE : TRY(to_key(session->vm, arg(args, 1)));
    remove_matching(session, 0, arg(args, 0), key);
    return VALUE_UNDEFINED;
}
