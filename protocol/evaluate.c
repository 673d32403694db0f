#include "protocol/evaluate.h"

#include "protocol/evaluation.h"
#include "protocol/remote_object.h"
#include "protocol/runtime.h"
#include "protocol/stack_trace.h"
#include "vm/compiler/compile.h"
#include "vm/core/objects/collection.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/debug/evaluate.h"

static bool evaluate(CdpRequest *request, ResultOptions options, CdpEvaluator *evaluator,
                     void *data)
{
    String *source = NEED_OR(remote_read_text(request, "expression"), false);
    return evaluation_run(request, options, evaluator, source, data);
}

/* What waits for the program cannot settle before the pause ends, and its user wants an answer. */
bool cdp_evaluate_paused(CdpRequest *request, CdpEvaluator *evaluator, void *data)
{
    ResultOptions options = evaluation_options(request);
    options.answers_now = true;
    return evaluate(request, options, evaluator, data);
}

static Value run_body(Vm *vm, String *source, void *body)
{
    return CALL(vm, VALUE(NEED(body)), VALUE(vm->realm->global));
}

static Value run_script(Vm *vm, String *source, void *is_repl)
{
    return debug_evaluate_globally(vm, source, *(bool *)is_repl);
}

bool evaluate_globally(CdpRequest *request)
{
    ResultOptions options = evaluation_options(request);
    options.is_repl = json_get_bool(request->params, "replMode");
    return runtime_check_context(request, "contextId") &&
           evaluate(request, options, run_script, &options.is_repl);
}

typedef struct FunctionCall {
    Value receiver;
    ValueList arguments;
    bool is_not_function;
} FunctionCall;

/* The declaration may end in a line comment. */
static Value call_declaration(Vm *vm, String *declaration, void *data)
{
    FunctionCall *call = data;
    String *source = NEED(debug_enclose(vm, "(", declaration, "\n)"));
    Value function = TRY(debug_evaluate_globally(vm, source, false));
    call->is_not_function = !value_is_callable(function);
    if (call->is_not_function)
        return VALUE_UNDEFINED;
    return vm_call(vm, function, call->receiver, call->arguments.count,
                   value_list_values(&call->arguments));
}

static bool read_arguments(CdpRequest *request, ValueList *arguments)
{
    const cJSON *list = json_get(request->params, "arguments");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        Value value;
        NEED_OR(remote_read_argument(request, item, &value), false);
        if (!value_list_push(request->vm, arguments, value))
            return remote_fail_with_exception(request);
    }
    return true;
}

bool evaluate_call_function(CdpRequest *request)
{
    const cJSON *params = request->params;
    const char *object_id = json_get_text(params, "objectId");
    if (!object_id && !json_is_int(json_get(params, "executionContextId")) &&
        !json_get_text(params, "uniqueContextId"))
        return cdp_fail_with(
            request, CDP_INVALID_PARAMS,
            "Either objectId or executionContextId or uniqueContextId must be specified");
    FunctionCall call = { .receiver = VALUE(request->vm->realm->global) };
    NEED_OR(runtime_check_context(request, "executionContextId") &&
                (!object_id || remote_find(request, object_id, &call.receiver)) &&
                read_arguments(request, &call.arguments),
            false);
    String *declaration = NEED_OR(remote_read_text(request, "functionDeclaration"), false);
    ResultOptions options = evaluation_options(request);
    if (!options.group && object_id)
        options.group = remote_group_of(request->session, object_id);
    NEED_OR(evaluation_run(request, options, call_declaration, declaration, &call), false);
    return !call.is_not_function ||
           cdp_fail(request, "Given expression does not evaluate to a function");
}

static Value give_value(Vm *vm, String *source, void *cell)
{
    return VALUE(cell);
}

bool evaluate_await_promise(CdpRequest *request)
{
    const char *object_id = json_get_text(request->params, "promiseObjectId");
    Value promise;
    NEED_OR(remote_find(request, object_id, &promise), false);
    if (!value_is_kind(promise, KIND_PROMISE))
        return cdp_fail(request, "Could not find promise with given id");
    ResultOptions options = evaluation_options(request);
    options.group = remote_group_of(request->session, object_id);
    options.awaits = true;
    return evaluation_run(request, options, give_value, NULL, AS(void, promise));
}

static Collection *kept_scripts(CdpSession *session)
{
    Root *scripts = &runtime_session(session)->scripts;
    if (scripts->value == VALUE_HOLE)
        root_hold(session->vm, scripts, VALUE(collection_new(session->vm, KIND_MAP, NULL)));
    return AS(Collection, scripts->value);
}

/* A script that is only checked is not announced to the debugger, and no error pauses. */
bool evaluate_compile_script(CdpRequest *request)
{
    Vm *vm = request->vm;
    NEED_OR(runtime_check_context(request, "executionContextId"), false);
    String *source = NEED_OR(remote_read_text(request, "expression"), false);
    String *url = NEED_OR(remote_read_text(request, "sourceURL"), false);
    const struct DebugHooks *hooks = remote_hide_from_debugger(vm);
    const char *extension = strrchr(json_get_text(request->params, "sourceURL"), '.');
    unsigned dialect = extension && strcmp(extension, ".ts") == 0 ? DIALECT_TYPESCRIPT : 0;
    Function *body =
        compile_classic(vm, (Source){ source, url, dialect | DIALECT_SEES_PRIVATES }, NULL);
    vm->debug_hooks = hooks;
    if (!body) {
        cdp_write_exception(request->session, request->result, remote_recover(vm), EXCEPTION_THROWN,
                            NULL);
        return true;
    }
    if (!json_get_bool(request->params, "persistScript"))
        return true;
    Script *script = body->info->script;
    if (hooks)
        hooks->on_script(vm, script);
    json_int_text(request->result, "scriptId", script->id);
    return collection_set(vm, kept_scripts(request->session), value_from_int64(vm, script->id),
                          VALUE(body)) ||
           remote_fail_with_exception(request);
}

bool evaluate_run_script(CdpRequest *request)
{
    Vm *vm = request->vm;
    NEED_OR(runtime_check_context(request, "executionContextId"), false);
    char *rest;
    Value id = value_from_int64(vm, strtoll(json_get_text(request->params, "scriptId"), &rest, 10));
    Collection *scripts = kept_scripts(request->session);
    Function *body = AS(Function, collection_get(vm, scripts, id));
    if (!body || *rest)
        return cdp_fail(request, "No script with given id");
    collection_delete(vm, scripts, id);
    return evaluation_run(request, evaluation_options(request), run_body,
                          body->info->script->source, body);
}
