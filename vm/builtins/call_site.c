/* call_site.c: the objects that Error.prepareStackTrace is given, with the methods that V8's have.
 */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/stack_trace.h"

typedef struct CallSite {
    Object object;
    HEAP_REF(ValueArray) trace;
    uint32_t index;
} CallSite;

const CellClass call_site_class = { .name = "CallSite", CELL_FIELDS(CallSite, trace, trace) };

Array *stack_trace_call_sites(Vm *vm, ValueArray *trace)
{
    Array *sites = NEED_OR(array_new(vm, stack_trace_length(trace)), NULL);
    for (uint32_t i = 0; i < stack_trace_length(trace); i++) {
        CallSite *site =
            OBJECT_NEW(vm, CallSite, KIND_CALL_SITE, INTRINSIC(vm, CALL_SITE_PROTOTYPE));
        HEAP_SET(vm, site, trace, trace);
        site->index = i;
        NEED_OR(array_append(vm, sites, VALUE(site)), NULL);
    }
    return sites;
}

typedef enum Question {
    ASK_THIS,
    ASK_FUNCTION,
    ASK_TYPE_NAME,
    ASK_FUNCTION_NAME,
    ASK_METHOD_NAME,
    ASK_FILE_NAME,
    ASK_URL,
    ASK_LINE,
    ASK_COLUMN,
    ASK_EVAL_ORIGIN,
    ASK_IS_TOP_LEVEL,
    ASK_IS_EVAL,
    ASK_IS_NATIVE,
    ASK_IS_CONSTRUCTOR,
    ASK_IS_ASYNC,
    ASK_TEXT,
} Question;

static Value name_or_null(const String *name)
{
    return name && name->length ? VALUE(name) : VALUE_NULL;
}

static Value method_name(Vm *vm, const TraceFrame *frame)
{
    String *name = function_debug_name(vm, frame->function);
    bool is_method = value_is_object(frame->receiver) &&
                     object_peek(vm, AS(Object, frame->receiver), key_from_string(vm, name)) ==
                         VALUE(frame->function);
    return is_method ? VALUE(name) : VALUE_NULL;
}

static Value line_or_column(Vm *vm, const TraceFrame *frame, Question question)
{
    if (!frame->script)
        return VALUE_NULL;
    LineColumn where = script_locate(vm, frame->script, frame->position);
    return value_from_int64(vm, (question == ASK_LINE ? where.line : where.column) + 1);
}

static Value frame_text(Vm *vm, const TraceFrame *frame)
{
    Buffer text = { 0 };
    trace_frame_format(vm, frame, &text);
    return value_or_exception(string_from_buffer(vm, &text));
}

static Value call_site_answer(Vm *vm, const Args *args)
{
    const CallSite *site = NEED(receiver_of_kind(vm, args, KIND_CALL_SITE));
    TraceFrame frame = stack_trace_frame(site->trace, site->index);
    /* Strict code and builtins do not give away their receiver or themselves. */
    bool is_open = frame.script &&
                   !(frame.function->info->cell.flags & (FUNCTION_STRICT | FUNCTION_TOP_LEVEL));
    bool is_eval = frame.script && frame.script->kind == SCRIPT_EVAL;
    Question question = args_variant(args);
    switch (question) {
    case ASK_THIS:
        return is_open ? frame.receiver : VALUE_UNDEFINED;
    case ASK_FUNCTION:
        return is_open ? VALUE(frame.function) : VALUE_UNDEFINED;
    case ASK_TYPE_NAME:
        return name_or_null(trace_frame_type_name(vm, &frame));
    case ASK_FUNCTION_NAME:
        return name_or_null(function_debug_name(vm, frame.function));
    case ASK_METHOD_NAME:
        return method_name(vm, &frame);
    case ASK_FILE_NAME:
        return name_or_null(frame.script ? frame.script->url : NULL);
    case ASK_URL:
        return name_or_null(trace_frame_url(&frame));
    case ASK_LINE:
    case ASK_COLUMN:
        return line_or_column(vm, &frame, question);
    case ASK_EVAL_ORIGIN:
        return is_eval ? VALUE(frame.script->source_url ?: intern_text(vm, "eval"))
                       : VALUE_UNDEFINED;
    case ASK_IS_TOP_LEVEL:
        return value_from_bool(!frame.is_constructing && !trace_frame_type_name(vm, &frame));
    case ASK_IS_EVAL:
        return value_from_bool(is_eval);
    case ASK_IS_NATIVE:
        return value_from_bool(!frame.script);
    case ASK_IS_CONSTRUCTOR:
        return value_from_bool(frame.is_constructing);
    case ASK_IS_ASYNC:
        return value_from_bool(frame.is_awaiting);
    default:
        return frame_text(vm, &frame);
    }
}

#define ANSWER(name, question) METHOD(name, call_site_answer, 0, NONE, .variant = (question))

static const Builtin call_site_methods[] = {
    ANSWER("getThis", ASK_THIS),
    ANSWER("getFunction", ASK_FUNCTION),
    ANSWER("getTypeName", ASK_TYPE_NAME),
    ANSWER("getFunctionName", ASK_FUNCTION_NAME),
    ANSWER("getMethodName", ASK_METHOD_NAME),
    ANSWER("getFileName", ASK_FILE_NAME),
    ANSWER("getScriptNameOrSourceURL", ASK_URL),
    ANSWER("getLineNumber", ASK_LINE),
    ANSWER("getColumnNumber", ASK_COLUMN),
    ANSWER("getEvalOrigin", ASK_EVAL_ORIGIN),
    ANSWER("isToplevel", ASK_IS_TOP_LEVEL),
    ANSWER("isEval", ASK_IS_EVAL),
    ANSWER("isNative", ASK_IS_NATIVE),
    ANSWER("isConstructor", ASK_IS_CONSTRUCTOR),
    ANSWER("isAsync", ASK_IS_ASYNC),
    ANSWER("toString", ASK_TEXT),
    { 0 },
};

void build_call_site(Vm *vm)
{
    install_namespace(vm, INTRINSIC_CALL_SITE_PROTOTYPE, INTRINSIC(vm, OBJECT_PROTOTYPE),
                      call_site_methods, "CallSite");
}
