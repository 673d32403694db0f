/* errors.c: error objects, and throwing them from C. */
#include "vm/core/runtime/errors.h"

#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/stack_trace.h"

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
        trace = stack_trace_capture_with_awaits(vm, skipped,
                                                count > 0 ? (uint32_t)MIN(count, INT32_MAX) : 0);
    }
    HEAP_SET(vm, error, trace, trace);
    HEAP_SET(vm, error, stack, VALUE_HOLE);
}

static String *join_name_and_message(Vm *vm, String *name, String *message)
{
    if (!name->length || !message->length)
        return name->length ? name : message;
    return string_concat(vm, NEED_OR(string_concat(vm, name, ATOM(vm, colon_space)), NULL),
                         message);
}

/* The error's name or message as text. */
static String *error_part(Vm *vm, Object *error, Key key, bool may_run_script)
{
    Value value =
        may_run_script ? TRY_OR(object_get(vm, error, key), NULL) : object_peek(vm, error, key);
    if (may_run_script ? value == VALUE_UNDEFINED : !value_is_string(value))
        return key == KEY(vm, name) ? ATOM(vm, Error) : ATOM(vm, empty);
    return to_string(vm, value);
}

static String *error_headline(Vm *vm, Object *error, bool may_run_script)
{
    String *name = NEED_OR(error_part(vm, error, KEY(vm, name), may_run_script), NULL);
    String *message = NEED_OR(error_part(vm, error, KEY(vm, message), may_run_script), NULL);
    return join_name_and_message(vm, name, message);
}

String *error_to_string(Vm *vm, Object *error)
{
    return error_headline(vm, error, true);
}

String *string_from_buffer(Vm *vm, Buffer *buffer)
{
    String *string = string_from_utf8(vm, buffer_text(buffer), buffer->size);
    buffer_free(buffer);
    return string;
}

static Value format_stack(Vm *vm, Object *error, const ValueArray *trace, bool may_run_script)
{
    String *headline = NEED(error_headline(vm, error, may_run_script));
    Buffer lines = { 0 };
    stack_trace_format(vm, trace, &lines);
    return value_or_exception(string_concat(vm, headline, NEED(string_from_buffer(vm, &lines))));
}

/* While Error.prepareStackTrace runs, stacks that it reads are formatted in the usual way. */
static Value prepare_stack(Vm *vm, Object *error, ValueArray *trace)
{
    Object *holder = INTRINSIC(vm, ERROR);
    Value prepare = object_peek(vm, holder, KEY(vm, prepareStackTrace));
    if (!value_is_callable(prepare) || vm->is_preparing_stack)
        return format_stack(vm, error, trace, true);
    Value sites = VALUE(NEED(stack_trace_call_sites(vm, trace)));
    vm->is_preparing_stack = true;
    Value stack = CALL(vm, prepare, VALUE(holder), VALUE(error), sites);
    vm->is_preparing_stack = false;
    return stack;
}

Value error_stack_of(Vm *vm, Object *object, ErrorObject *keeper)
{
    if (keeper->stack || !keeper->trace)
        return keeper->stack ?: VALUE_UNDEFINED;
    Value stack = TRY(prepare_stack(vm, object, keeper->trace));
    if (!vm->checks_side_effects)
        HEAP_SET(vm, keeper, stack, stack);
    return stack;
}

Value error_stack(Vm *vm, ErrorObject *error, bool may_run_script)
{
    if (may_run_script || value_is_string(error->stack) || !error->trace)
        return error_stack_of(vm, &error->object, error);
    Value stack = format_stack(vm, &error->object, error->trace, false), ignored;
    return stack == VALUE_EXCEPTION && vm_catch(vm, &ignored) ? KEY(vm, Error) : stack;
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
