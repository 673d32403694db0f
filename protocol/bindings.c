#include "protocol/bindings.h"

#include "protocol/remote_object.h"
#include "protocol/runtime.h"

enum { HANDLE, NAME }; /* a binding function's data */

static char **find_binding(const CdpSession *session, const char *name)
{
    VEC_FOR_EACH (binding, &runtime_session(session)->bindings)
        if (!strcmp(*binding, name))
            return binding;
    return NULL;
}

static Value call_binding(Vm *vm, const Args *args)
{
    if (args->argument_count != 1 || !value_is_string(arg(args, 0)))
        return throw_error(vm, ERROR_PLAIN, "Invalid arguments: should be exactly one string.");
    Inspector *inspector = runtime_from_handle(args_callee(args)->data[HANDLE]);
    if (!inspector)
        return VALUE_UNDEFINED;
    const char *name = (const char *)AS(Bytes, args_callee(args)->data[NAME])->data;
    VEC_FOR_EACH (session, &inspector->sessions) {
        if (!find_binding(*session, name))
            continue;
        Buffer *out = cdp_event_begin(*session, CDP_RUNTIME, RUNTIME_BINDING_CALLED);
        json_text(out, "name", name);
        json_string(vm, out, "payload", AS(String, arg(args, 0)));
        json_int(out, "executionContextId", CDP_CONTEXT_ID);
        cdp_event_send(*session);
    }
    return VALUE_UNDEFINED;
}

static bool define_binding(Inspector *inspector, const char *name)
{
    static const Builtin builtin = METHOD("", call_binding, 1, ANY);
    Vm *vm = inspector->vm;
    String *string = NEED_OR(json_text_to_string(vm, name), false);
    NativeFunction *function = native_function_new(vm, &builtin);
    HEAP_SET(vm, function, data[HANDLE], runtime_handle(inspector));
    HEAP_SET(vm, function, data[NAME], VALUE(bytes_new(vm, name, strlen(name) + 1)));
    return object_create_data(vm, vm->realm->global, key_from_string(vm, string), VALUE(function));
}

bool bindings_add(CdpRequest *request)
{
    NEED_OR(runtime_check_context(request, "executionContextId"), false);
    const char *name = json_get_text(request->params, "name");
    const char *context = json_get_text(request->params, "executionContextName");
    if (find_binding(request->session, name) ||
        (context && strcmp(context, request->inspector->name)))
        return true;
    const struct DebugHooks *hooks = remote_hide_from_debugger(request->vm);
    bool is_defined = define_binding(request->inspector, name);
    request->vm->debug_hooks = hooks;
    if (!is_defined)
        return remote_fail_with_exception(request);
    VEC_PUSH(&runtime_session(request->session)->bindings, mem_copy_text(name));
    return true;
}

bool bindings_remove(CdpRequest *request)
{
    RuntimeSession *state = runtime_session(request->session);
    char **binding = find_binding(request->session, json_get_text(request->params, "name"));
    if (binding) {
        free(*binding);
        *binding = VEC_POP(&state->bindings);
    }
    return true;
}

void bindings_clear(CdpSession *session)
{
    VEC_FOR_EACH (binding, &runtime_session(session)->bindings)
        free(*binding);
    VEC_FREE(&runtime_session(session)->bindings);
}
