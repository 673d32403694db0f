/* Finds a pause's frames and scopes by id, and reads, writes and evaluates in them. */
#include <ctype.h>

#include "protocol/debugger/state.h"
#include "protocol/evaluate.h"
#include "protocol/remote_object.h"
#include "vm/debug/pause.h"

/* Reads a number that ends in `terminator`, and moves past that. UINT64_MAX if there is none. */
static uint64_t take_number(const char **text, char terminator)
{
    char *rest;
    uint64_t number = strtoull(*text, &rest, 10);
    if (!isdigit((unsigned char)**text) || *rest != terminator)
        return UINT64_MAX;
    *text = rest + 1;
    return number;
}

static const DebugFrame *take_frame(const CdpRequest *request, const char **id, char terminator)
{
    const Pause *pause = request->vm->debugger->pause;
    uint64_t serial = debugger_session(request->session)->serial;
    if (!serial || take_number(id, '.') != serial)
        return NULL;
    uint64_t index = take_number(id, terminator);
    return index < pause->frames.count ? &pause->frames.items[index] : NULL;
}

const DebugFrame *debugger_read_frame(CdpRequest *request)
{
    const char *id = json_get_text(request->params, "callFrameId");
    const DebugFrame *frame = take_frame(request, &id, 0);
    if (!frame)
        cdp_fail(request, "Could not find call frame with given id");
    return frame;
}

static bool find_scope(const DebugFrame *frame, uint64_t number, DebugScope *scope)
{
    for (*scope = debug_scopes_begin(frame); scope->kind && number; number--)
        debug_scopes_next(scope);
    return scope->kind;
}

static bool read_scope(CdpRequest *request, const char *object_id, DebugScope *scope)
{
    const char *id = object_id + 1;
    const DebugFrame *frame = take_frame(request, &id, '.');
    return (frame && find_scope(frame, take_number(&id, 0), scope)) ||
           cdp_fail(request, "Could not find object with given id");
}

typedef struct ScopeCopy {
    Vm *vm;
    Object *object;
} ScopeCopy;

static void add_to_object(void *data, String *name, Value value, bool is_writable)
{
    ScopeCopy *copy = data;
    if (value != VALUE_HOLE && !object_create_data(copy->vm, copy->object, VALUE(name), value))
        remote_recover(copy->vm);
}

bool debugger_find_object(CdpRequest *request, const char *object_id, Value *value)
{
    DebugScope scope;
    NEED_OR(read_scope(request, object_id, &scope), false);
    ScopeCopy copy = { request->vm, debug_scope_object(&scope) };
    if (!copy.object) {
        copy.object = object_new_with_prototype(request->vm, NULL);
        debug_scope_visit(&scope, add_to_object, &copy);
    }
    *value = VALUE(copy.object);
    return true;
}

static void write_variable(void *data, String *name, Value value, bool is_writable)
{
    CdpRequest *request = data;
    remote_write_variable(
        request->session, request->result, name, value, is_writable,
        (RemoteOptions){ .group = PAUSE_GROUP,
                         .preview = json_get_bool(request->params, "generatePreview") });
}

bool debugger_get_properties(CdpRequest *request, const char *object_id)
{
    DebugScope scope;
    NEED_OR(read_scope(request, object_id, &scope), false);
    json_begin_array(request->result, "result");
    if (!json_get_bool(request->params, "accessorPropertiesOnly"))
        debug_scope_visit(&scope, write_variable, request);
    json_end_array(request->result);
    return true;
}

static Value evaluate_on(Vm *vm, String *source, void *frame)
{
    return debug_evaluate(vm->debugger, frame, source);
}

bool debugger_evaluate_on_frame(CdpRequest *request)
{
    return cdp_evaluate(request, evaluate_on, (void *)NEED_OR(debugger_read_frame(request), false));
}

bool debugger_set_variable_value(CdpRequest *request)
{
    Vm *vm = request->vm;
    const DebugFrame *frame = NEED_OR(debugger_read_frame(request), false);
    DebugScope scope;
    if (!find_scope(frame, (uint64_t)json_get_int(request->params, "scopeNumber", 0), &scope))
        return cdp_fail(request, "Could not find scope with given number");
    Value value;
    NEED_OR(remote_read_argument(request, json_get(request->params, "newValue"), &value), false);
    String *name = json_text_to_string(vm, json_get_text(request->params, "variableName"));
    const char *problem = name ? debug_scope_set(&scope, intern_string(vm, name), value) : NULL;
    if (vm->unwinding)
        return remote_fail_with_exception(request);
    return !problem || cdp_fail(request, "%s", problem);
}

bool debugger_set_return_value(CdpRequest *request)
{
    const BreakSite *site = request->vm->debugger->pause->site;
    if (!site || !site->return_value)
        return cdp_fail(request, "Could not update return value at non-return position");
    Value value;
    NEED_OR(remote_read_argument(request, json_get(request->params, "newValue"), &value), false);
    const char *obstacle = debug_result_obstacle(site->info, value);
    if (obstacle)
        return cdp_fail(request, "%s", obstacle);
    *site->return_value = value;
    return true;
}
