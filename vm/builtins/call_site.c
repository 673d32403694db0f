/* call_site.c: the methods of what Error.prepareStackTrace is given, which are V8's. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/stack_trace.h"

typedef Value Question(Vm *vm, const TraceFrame *frame);

static Value string_or_null(const String *string)
{
    return string && string->length ? VALUE(string) : VALUE_NULL;
}

static bool is_in_eval(const TraceFrame *frame)
{
    return frame->script && frame->script->kind == SCRIPT_EVAL;
}

/* Strict code and builtins do not give away their receiver or themselves. */
static bool is_sloppy(const TraceFrame *frame)
{
    return frame->script && !(frame->function->info->cell.flags & FUNCTION_STRICT);
}

static Value get_this(Vm *vm, const TraceFrame *frame)
{
    if (!is_sloppy(frame))
        return VALUE_UNDEFINED;
    return VALUE(value_is_nullish(frame->receiver) ? frame->function->info->realm->global
                                                   : to_object(vm, frame->receiver));
}

static Value get_function(Vm *vm, const TraceFrame *frame)
{
    return is_sloppy(frame) && !(frame->function->info->cell.flags & FUNCTION_TOP_LEVEL)
               ? VALUE(frame->function)
               : VALUE_UNDEFINED;
}

static Value get_type_name(Vm *vm, const TraceFrame *frame)
{
    return string_or_null(trace_frame_type_name(vm, frame));
}

static Value get_function_name(Vm *vm, const TraceFrame *frame)
{
    return string_or_null(trace_frame_function_name(vm, frame));
}

static Value get_method_name(Vm *vm, const TraceFrame *frame)
{
    return string_or_null(trace_frame_method_name(vm, frame));
}

static Value get_file_name(Vm *vm, const TraceFrame *frame)
{
    return is_in_eval(frame) ? VALUE_UNDEFINED
                             : string_or_null(frame->script ? frame->script->url : NULL);
}

static Value get_url(Vm *vm, const TraceFrame *frame)
{
    return VALUE(trace_frame_url(frame)) ?: get_file_name(vm, frame);
}

/* Equal for equal sources, in every run. Unlike V8's it is no cryptographic digest. */
static Value get_script_hash(Vm *vm, const TraceFrame *frame)
{
    enum { WORDS = 8 };
    Buffer digits = { 0 };
    for (uint32_t seed = 0; frame->script && seed < WORDS; seed++)
        buffer_printf(&digits, "%08x", chars_hash(string_chars(vm, frame->script->source), seed));
    return value_or_exception(string_from_buffer(vm, &digits));
}

static Value line_at(Vm *vm, Script *script, uint32_t position)
{
    return value_from_int64(vm, script_locate(vm, script, position).line + 1);
}

static Value column_at(Vm *vm, Script *script, uint32_t position)
{
    return value_from_int64(vm, script_locate(vm, script, position).column + 1);
}

static Value get_line(Vm *vm, const TraceFrame *frame)
{
    return frame->script ? line_at(vm, frame->script, frame->position) : VALUE_NULL;
}

static Value get_column(Vm *vm, const TraceFrame *frame)
{
    return frame->script ? column_at(vm, frame->script, frame->position) : VALUE_NULL;
}

static Value get_enclosing_line(Vm *vm, const TraceFrame *frame)
{
    return frame->script ? line_at(vm, frame->script, frame->function->info->start) : VALUE_NULL;
}

static Value get_enclosing_column(Vm *vm, const TraceFrame *frame)
{
    return frame->script ? column_at(vm, frame->script, frame->function->info->start) : VALUE_NULL;
}

static Value get_position(Vm *vm, const TraceFrame *frame)
{
    return value_from_int64(vm, frame->combinator ? frame->element : frame->position);
}

static Value get_promise_index(Vm *vm, const TraceFrame *frame)
{
    return frame->combinator ? value_from_int64(vm, frame->element) : VALUE_NULL;
}

static Value get_eval_origin(Vm *vm, const TraceFrame *frame)
{
    if (!is_in_eval(frame))
        return VALUE_UNDEFINED;
    Buffer text = { 0 };
    script_format_origin(vm, frame->script, &text);
    return value_or_exception(string_from_buffer(vm, &text));
}

static Value is_top_level(Vm *vm, const TraceFrame *frame)
{
    return value_from_bool(!trace_frame_has_receiver(frame));
}

static Value is_eval(Vm *vm, const TraceFrame *frame)
{
    return value_from_bool(is_in_eval(frame));
}

/* V8 meant its own library's scripts by this, and has none left. */
static Value is_native(Vm *vm, const TraceFrame *frame)
{
    return VALUE_FALSE;
}

static Value is_constructor(Vm *vm, const TraceFrame *frame)
{
    return value_from_bool(frame->is_constructing);
}

static Value is_async(Vm *vm, const TraceFrame *frame)
{
    return value_from_bool(frame->is_awaiting);
}

static Value is_promise_all(Vm *vm, const TraceFrame *frame)
{
    return value_from_bool(frame->combinator &&
                           string_equals_text(vm, frame->combinator, "Promise.all"));
}

static Value to_text(Vm *vm, const TraceFrame *frame)
{
    Buffer text = { 0 };
    trace_frame_format(vm, frame, &text);
    return value_or_exception(string_from_buffer(vm, &text));
}

static Value call_site_answer(Vm *vm, const Args *args)
{
    const CallSite *site = NEED(receiver_of_kind(vm, args, KIND_CALL_SITE));
    TraceFrame frame = stack_trace_frame(site->trace, site->index);
    Question *question = args->callee->builtin->detail;
    return question(vm, &frame);
}

#define ANSWER(name, question) METHOD(name, call_site_answer, 0, NONE, .detail = (question))

static const Builtin call_site_methods[] = {
    ANSWER("getColumnNumber", get_column),
    ANSWER("getEnclosingColumnNumber", get_enclosing_column),
    ANSWER("getEnclosingLineNumber", get_enclosing_line),
    ANSWER("getEvalOrigin", get_eval_origin),
    ANSWER("getFileName", get_file_name),
    ANSWER("getFunction", get_function),
    ANSWER("getFunctionName", get_function_name),
    ANSWER("getLineNumber", get_line),
    ANSWER("getMethodName", get_method_name),
    ANSWER("getPosition", get_position),
    ANSWER("getPromiseIndex", get_promise_index),
    ANSWER("getScriptNameOrSourceURL", get_url),
    ANSWER("getScriptHash", get_script_hash),
    ANSWER("getThis", get_this),
    ANSWER("getTypeName", get_type_name),
    ANSWER("isAsync", is_async),
    ANSWER("isConstructor", is_constructor),
    ANSWER("isEval", is_eval),
    ANSWER("isNative", is_native),
    ANSWER("isPromiseAll", is_promise_all),
    ANSWER("isToplevel", is_top_level),
    ANSWER("toString", to_text),
    { 0 },
};

static Value call_site_constructor(Vm *vm, const Args *args)
{
    return throw_type_error(vm, "Call sites are made only for Error.prepareStackTrace");
}

void build_call_site(Vm *vm)
{
    static const ClassSpec spec = {
        CONSTRUCTOR("CallSite", call_site_constructor, 0),
        .methods = call_site_methods,
    };
    install_class(vm, &spec, INTRINSIC_CALL_SITE, NULL);
}
