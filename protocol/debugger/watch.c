/* Watchpoints, for the Machine domain and for the console. */
#include "protocol/console.h"
#include "protocol/debugger/state.h"
#include "protocol/evaluation.h"
#include "protocol/remote_object.h"
#include "protocol/values.h"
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

static bool is_own(const CdpSession *session, const DebugWatchpoint *watchpoint)
{
    return watchpoint->options.client == &debugger_session(session)->client;
}

void debugger_clear_watchpoints(CdpSession *session)
{
    debug_remove_watchpoints(session->vm->debugger, &debugger_session(session)->client, NULL, 0);
}

/* What a request asks to watch: a member of `object`, or else what the evaluated text names. */
typedef struct Wanted {
    WatchOptions options;
    const DebugFrame *frame; /* or NULL */
    Value object, property;
    const DebugWatchpoint *made;
} Wanted;

static Value set_wanted(Vm *vm, String *expression, void *data)
{
    Wanted *wanted = data;
    ScopeLink innermost = wanted->frame ? scope_chain_begin(wanted->frame) : (ScopeLink){ 0 };
    DebugPlace place;
    NEED(expression ? place_of_expression(vm->debugger, wanted->frame ? &innermost : NULL,
                                          expression, &place)
                    : place_of_member(vm, wanted->object, wanted->property, &place));
    wanted->made = NEED(debug_set_watchpoint(vm->debugger, &place, wanted->options));
    return VALUE_UNDEFINED;
}

static bool read_member(CdpRequest *request, Wanted *wanted)
{
    const cJSON *property = json_get(request->params, "property");
    const char *object_id = json_get_text(request->params, "objectId");
    if (!object_id ||
        (!cJSON_IsString(property) && !(json_is_int(property) && property->valueint >= 0)))
        return cdp_fail_with(
            request, CDP_INVALID_PARAMS,
            "Give an expression, or an objectId and a property: a name or an index");
    NEED_OR(remote_find(request, object_id, &wanted->object), false);
    wanted->property = values_from_json(request->vm, property);
    return wanted->property != VALUE_EXCEPTION || remote_fail_with_exception(request);
}

bool debugger_set_watchpoint(CdpRequest *request)
{
    static const char *const kinds[] = {
        [PLACE_PROPERTY] = "property", [PLACE_ELEMENT] = "element", [PLACE_ENTRY] = "entry",
        [PLACE_MEMBERSHIP] = "entry",  [PLACE_SIZE] = "property",
    };
    Vm *vm = request->vm;
    const char *access = json_get_text(request->params, "access");
    if (!request->session->enabled[CDP_DEBUGGER])
        return cdp_fail(request, "Debugger agent is not enabled");
    Wanted wanted = { .options = { .client = &debugger_session(request->session)->client,
                                   .access = access ? access_named(vm, intern_text(vm, access))
                                                    : WATCH_WRITE } };
    NEED_OR(debugger_read_condition(request, &wanted.options.condition), false);
    if (json_get_text(request->params, "callFrameId"))
        wanted.frame = NEED_OR(debugger_read_frame(request), false);
    if (json_get_text(request->params, "expression"))
        wanted.options.name = NEED_OR(remote_read_text(request, "expression"), false);
    else
        NEED_OR(read_member(request, &wanted), false);
    NEED_OR(evaluation_run(request, (ResultOptions){ .is_for_effect = true }, set_wanted,
                           wanted.options.name, &wanted),
            false);
    const DebugPlace *place = &wanted.made->place;
    json_int_text(request->result, "watchpointId", wanted.made->id);
    json_string(vm, request->result, "name", wanted.made->options.name);
    json_text(request->result, "kind", place_is_variable(place) ? "variable" : kinds[place->kind]);
    return true;
}

bool debugger_remove_watchpoint(CdpRequest *request)
{
    char *rest;
    unsigned long long id = strtoull(json_get_text(request->params, "watchpointId"), &rest, 10);
    return (id && id <= UINT32_MAX && !*rest &&
            debug_remove_watchpoints(request->vm->debugger,
                                     &debugger_session(request->session)->client, NULL,
                                     (uint32_t)id)) ||
           cdp_fail(request, "No watchpoint with given id");
}

/* The console names a place by one string, or by an object and a key. Returns how many arguments
 * that took; 0 after throwing. */
static uint32_t read_place(Vm *vm, const Frame *args, DebugPlace *place)
{
    Debugger *engine = vm->debugger;
    if (value_is_string(arg(args, 0)))
        return place_of_expression(engine, debug_evaluation_scope(engine), AS(String, arg(args, 0)),
                                   place);
    if (args->argument_count < 2)
        return raised(throw_type_error(vm, "Give the text of a place, or an object and a key"));
    return place_of_member(vm, arg(args, 0), arg(args, 1), place) ? 2 : 0;
}

/* watch(place, access = "write", condition) */
Value debugger_watch(CdpSession *session, const Frame *args)
{
    Vm *vm = session->vm;
    DebugPlace place;
    uint32_t taken = NEED(read_place(vm, args, &place));
    Value how = arg(args, taken), condition = arg(args, taken + 1);
    WatchOptions options = {
        .client = &debugger_session(session)->client,
        .name = taken == 1 ? AS(String, arg(args, 0)) : NULL,
        .access = how == VALUE_UNDEFINED ? WATCH_WRITE
                  : value_is_string(how) ? access_named(vm, AS(String, how))
                                         : 0,
        .condition = value_is_string(condition) ? AS(String, condition) : NULL,
        .is_from_console = true,
    };
    if (!options.access)
        return throw_type_error(vm, "The access to watch is \"write\", \"read\" or \"any\"");
    if (condition != VALUE_UNDEFINED && !options.condition)
        return throw_type_error(vm, "A condition is a string");
    debug_remove_watchpoints(vm->debugger, options.client, &place, 0);
    NEED(debug_set_watchpoint(vm->debugger, &place, options));
    return VALUE_UNDEFINED;
}

/* With only an object, all of its watchpoints; with nothing, all. */
Value debugger_unwatch(CdpSession *session, const Frame *args)
{
    Vm *vm = session->vm;
    DebugPlace place = { .kind = PLACE_ANY_MEMBER, .holder = arg(args, 0) };
    if (args->argument_count > 1 || value_is_string(arg(args, 0)))
        NEED(read_place(vm, args, &place));
    debug_remove_watchpoints(vm->debugger, &debugger_session(session)->client,
                             args->argument_count ? &place : NULL, 0);
    return VALUE_UNDEFINED;
}

void debugger_write_watch_hit(CdpSession *session, Buffer *out, const Pause *pause)
{
    RemoteOptions options = { .group = PAUSE_GROUP,
                              .text_limit = LISTED_TEXT_MAX,
                              .preview = true };
    if (!is_own(session, pause->watchpoint))
        return;
    json_begin_object(out, "data");
    json_int_text(out, "watchpointId", pause->watchpoint->id);
    json_string(session->vm, out, "name", pause->watchpoint->options.name);
    json_text(out, "access", access_names[pause->is_read ? WATCH_READ : WATCH_WRITE]);
    remote_write(session, out, "oldValue", pause->old_value ?: VALUE_UNDEFINED, options);
    remote_write(session, out, "newValue", pause->value ?: VALUE_UNDEFINED, options);
    json_bool(out, "hasOldValue", pause->old_value);
    json_bool(out, "hasNewValue", pause->value);
    json_end_object(out);
}

/* `format` has a %s for the name, and a %o for each value. */
static void inform(CdpSession *session, const DebugWatchpoint *watchpoint, const char *format,
                   Value first, Value second)
{
    const Value arguments[] = { VALUE(intern_text(session->vm, format)),
                                VALUE(watchpoint->options.name), first ?: second, second };
    console_inform(session, 2 + !!first + !!second, arguments);
}

void debugger_explain_watch_hit(CdpSession *session, const Pause *pause)
{
    static const char *const writes[2][2] = {
        { "Watchpoint: %s is written", "Watchpoint: %s becomes %o" },
        { "Watchpoint: %s, which is %o, is removed", "Watchpoint: %s changes from %o to %o" },
    };
    static const char *const reads[] = { "Watchpoint: %s is read", "Watchpoint: %s is read as %o" };
    const DebugWatchpoint *watchpoint = pause->watchpoint;
    if (is_own(session, watchpoint) && !watchpoint->options.is_from_console)
        return;
    if (pause->is_read)
        inform(session, watchpoint, reads[!!pause->value], pause->value, VALUE_HOLE);
    else
        inform(session, watchpoint, writes[!!pause->old_value][!!pause->value], pause->old_value,
               pause->value);
}

void debugger_on_watchpoint_end(void *data, const DebugWatchpoint *watchpoint)
{
    Inspector *inspector = data;
    CDP_FOR_EACH_SESSION (session, inspector, CDP_DEBUGGER) {
        if (!is_own(session, watchpoint))
            continue;
        if (watchpoint->options.is_from_console) {
            inform(session, watchpoint, "Watchpoint: %s is gone, since its call has ended",
                   VALUE_HOLE, VALUE_HOLE);
        } else {
            json_int_text(cdp_event_begin(session, CDP_MACHINE, MACHINE_WATCHPOINT_ENDED),
                          "watchpointId", watchpoint->id);
            cdp_event_send(session);
        }
    }
}
