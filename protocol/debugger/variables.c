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

bool debugger_visit_scope(CdpRequest *request, const char *object_id, VariableVisitor *visit,
                          void *data)
{
    DebugScope scope;
    NEED_OR(read_scope(request, object_id, &scope), false);
    debug_scope_visit(&scope, visit, data);
    return true;
}

static Value evaluate_on(Vm *vm, String *source, void *innermost)
{
    return debug_evaluate(vm->debugger, innermost, source);
}

static bool read_numbered_scope(CdpRequest *request, const DebugFrame *frame, DebugScope *scope)
{
    return find_scope(frame, (uint64_t)json_get_int(request->params, "scopeNumber", 0), scope) ||
           cdp_fail(request, "Could not find scope with given number");
}

/* Scopes with nothing to show have no number, so scope 0 stands for those inside it too. */
bool debugger_evaluate_on_frame(CdpRequest *request)
{
    const DebugFrame *frame = NEED_OR(debugger_read_frame(request), false);
    DebugScope scope = { .first = scope_chain_begin(frame) };
    if (json_get_int(request->params, "scopeNumber", 0))
        NEED_OR(read_numbered_scope(request, frame, &scope), false);
    return cdp_evaluate_paused(request, evaluate_on, &scope.first);
}

bool debugger_set_variable_value(CdpRequest *request)
{
    Vm *vm = request->vm;
    const DebugFrame *frame = NEED_OR(debugger_read_frame(request), false);
    DebugScope scope;
    NEED_OR(read_numbered_scope(request, frame, &scope), false);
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
