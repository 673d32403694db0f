/* errors.c: error objects, and throwing them from C. */
#include "vm/runtime/errors.h"

#include "vm/builtins/builtin.h"
#include "vm/runtime/stack_trace.h"

const CellClass error_class = { .name = "Error", CELL_FIELDS(ErrorObject, trace, script) };

ErrorObject *error_new_bare(Vm *vm, Object *prototype)
{
    return OBJECT_NEW(vm, ErrorObject, KIND_ERROR, prototype);
}

void error_capture(Vm *vm, ErrorObject *error, uint32_t skipped)
{
    Value limit = object_peek(vm, INTRINSIC(vm, ERROR), KEY(vm, stackTraceLimit));
    ValueArray *trace = NULL;
    if (value_is_number(limit)) {
        double count = value_number(limit);
        trace = stack_trace_capture(vm, skipped, count > 0 ? (uint32_t)MIN(count, INT32_MAX) : 0);
    }
    HEAP_SET(vm, error, trace, trace);
    HEAP_SET(vm, error, name, object_peek(vm, &error->object, KEY(vm, name)));
    HEAP_SET(vm, error, message, object_peek(vm, &error->object, KEY(vm, message)));
    HEAP_SET(vm, error, stack, VALUE_HOLE);
}

static String *join_name_and_message(Vm *vm, String *name, String *message)
{
    if (!name->length || !message->length)
        return name->length ? name : message;
    return string_concat(vm, NEED_OR(string_concat(vm, name, ATOM(vm, colon_space)), NULL),
                         message);
}

/* The error's name or message as text, starting from the value `known` unless that is the hole. */
static String *error_part(Vm *vm, Object *error, Key key, Value known, bool may_run_script)
{
    Value value = known;
    if (!value && may_run_script)
        value = TRY_OR(object_get(vm, error, key), NULL);
    if (!value || value == VALUE_UNDEFINED || (!may_run_script && !value_is_string(value)))
        return key == KEY(vm, name) ? ATOM(vm, Error) : ATOM(vm, empty);
    return to_string(vm, value);
}

static String *error_headline(Vm *vm, Object *error, Value name, Value message, bool may_run_script)
{
    String *first = NEED_OR(error_part(vm, error, KEY(vm, name), name, may_run_script), NULL);
    String *rest = NEED_OR(error_part(vm, error, KEY(vm, message), message, may_run_script), NULL);
    return join_name_and_message(vm, first, rest);
}

String *error_to_string(Vm *vm, Object *error)
{
    return error_headline(vm, error, VALUE_HOLE, VALUE_HOLE, true);
}

static String *string_from_buffer(Vm *vm, Buffer *buffer)
{
    String *string = string_from_utf8(vm, buffer_text(buffer), buffer->size);
    buffer_free(buffer);
    return string;
}

Value error_stack_under(Vm *vm, String *headline, const ValueArray *trace)
{
    Buffer lines = { 0 };
    stack_trace_format(vm, trace, &lines);
    return value_or_exception(string_concat(vm, headline, NEED(string_from_buffer(vm, &lines))));
}

Value error_stack(Vm *vm, ErrorObject *error, bool may_run_script)
{
    if (error->stack)
        return error->stack;
    if (!error->trace)
        return VALUE_UNDEFINED;
    String *headline =
        error_headline(vm, &error->object, error->name, error->message, may_run_script);
    Value stack = headline ? error_stack_under(vm, headline, error->trace) : VALUE_EXCEPTION;
    if (stack == VALUE_EXCEPTION) {
        Value ignored;
        return may_run_script || !vm_catch(vm, &ignored) ? stack : KEY(vm, Error);
    }
    if (may_run_script)
        HEAP_SET(vm, error, stack, stack);
    return stack;
}

Object *error_new(Vm *vm, ErrorKind kind, String *message)
{
    IntrinsicId prototype = INTRINSIC_ERROR_PROTOTYPE + 2 * kind;
    ErrorObject *error = error_new_bare(vm, realm_intrinsic(vm, vm_realm(vm), prototype));
    if (message)
        object_add(vm, &error->object, KEY(vm, message), VALUE(message), PROPERTY_HIDDEN);
    error_capture(vm, error, 0);
    return &error->object;
}

Object *aggregate_error_new(Vm *vm, Array *errors, String *message)
{
    Object *error = error_new(vm, ERROR_AGGREGATE, message);
    object_add(vm, error, KEY(vm, errors), VALUE(errors), PROPERTY_HIDDEN);
    return error;
}

void suppressed_error_fill(Vm *vm, Object *object, Value error, Value suppressed)
{
    object_add(vm, object, KEY(vm, error), error, PROPERTY_HIDDEN);
    object_add(vm, object, KEY(vm, suppressed), suppressed, PROPERTY_HIDDEN);
}

Object *suppressed_error_new(Vm *vm, Value error, Value suppressed, String *message)
{
    Object *object = error_new(vm, ERROR_SUPPRESSED, message);
    suppressed_error_fill(vm, object, error, suppressed);
    return object;
}

static void format_message(Vm *vm, Buffer *out, const char *format, va_list arguments)
{
    for (const char *percent; (percent = strchr(format, '%')); format = percent + 2) {
        buffer_append(out, format, (size_t)(percent - format));
        switch (percent[1]) {
        case 's':
            buffer_append_text(out, va_arg(arguments, const char *));
            break;
        case 'd':
            buffer_printf(out, "%d", va_arg(arguments, int));
            break;
        case 'u':
            buffer_printf(out, "%u", va_arg(arguments, unsigned));
            break;
        case 'S':
            describe_value(vm, VALUE(va_arg(arguments, String *)), out);
            break;
        case 'K':
        case 'V':
            describe_value(vm, va_arg(arguments, Value), out);
            break;
        default:
            assert(percent[1] == '%');
            buffer_append_byte(out, '%');
        }
    }
    buffer_append_text(out, format);
}

Value throw_error(Vm *vm, ErrorKind kind, const char *format, ...)
{
    Buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    format_message(vm, &text, format, arguments);
    va_end(arguments);
    String *message = NEED(string_from_buffer(vm, &text));
    return vm_throw(vm, VALUE(error_new(vm, kind, message)));
}

Value throw_stack_overflow(Vm *vm)
{
    return throw_range_error(vm, "Maximum call stack size exceeded");
}

Value throw_syntax_error_at(Vm *vm, Script *script, uint32_t start, uint32_t end, String *message)
{
    ErrorObject *error = (ErrorObject *)error_new(vm, ERROR_SYNTAX, message);
    HEAP_SET(vm, error, script, script);
    error->start = start;
    error->end = end;
    return vm_throw(vm, VALUE(error));
}

/* The source text of what the running script is working on; NULL if a builtin is to blame. */
static String *current_expression(Vm *vm)
{
    for (FrameIterator it = frames_begin(vm); it.frame; frames_next(&it)) {
        if (it.info)
            return it.info->cell.flags & FUNCTION_BUILTIN
                       ? NULL
                       : function_expression_at(vm, it.info, it.offset);
        if (it.type == FRAME_ENTRY || frame_is_shown(&it))
            break;
    }
    return NULL;
}

Value throw_is_not(Vm *vm, Value value, const char *what)
{
    String *expression = current_expression(vm);
    if (expression)
        return throw_type_error(vm, "%S is not %s", expression, what);
    return throw_type_error(vm, value_is_string(value) ? "\"%V\" is not %s" : "%V is not %s", value,
                            what);
}
