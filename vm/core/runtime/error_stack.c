/* error_stack.c: the `stack` property. Libraries are tested on V8, so it behaves as V8's does. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/stack_trace.h"

ErrorObject *error_new_bare(Vm *vm, Object *prototype)
{
    ErrorObject *error = OBJECT_NEW(vm, ErrorObject, KIND_ERROR, prototype);
    object_add(vm, &error->object, KEY(vm, stack), VALUE(INTRINSIC(vm, STACK_ACCESSOR)),
               PROPERTY_CONFIGURABLE | PROPERTY_ACCESSOR);
    return error;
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
    error->object.cell.flags &= ~ERROR_STACK_ASSIGNED;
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
    Value prepare = vm->is_preparing_stack
                        ? VALUE_UNDEFINED
                        : TRY(object_get(vm, holder, KEY(vm, prepareStackTrace)));
    if (!value_is_callable(prepare))
        return format_stack(vm, error, trace, true);
    Value sites = VALUE(NEED(stack_trace_call_sites(vm, trace)));
    vm->is_preparing_stack = true;
    Value stack = CALL(vm, prepare, VALUE(holder), VALUE(error), sites);
    vm->is_preparing_stack = false;
    return stack;
}

/* `keeper` holds the trace and the text for `owner`, which is itself if that is an error. */
static Value stack_of(Vm *vm, Object *owner, ErrorObject *keeper)
{
    if (keeper->stack || !keeper->trace)
        return keeper->stack ?: VALUE_UNDEFINED;
    Value stack = TRY(prepare_stack(vm, owner, keeper->trace));
    if (!vm->checks_side_effects)
        HEAP_SET(vm, keeper, stack, stack);
    return stack;
}

Value error_stack(Vm *vm, ErrorObject *error, bool may_run_script)
{
    if (may_run_script || value_is_string(error->stack))
        return stack_of(vm, &error->object, error);
    if (!error->trace || (error->object.cell.flags & ERROR_STACK_ASSIGNED))
        return VALUE_UNDEFINED;
    Value stack = format_stack(vm, &error->object, error->trace, false), ignored;
    return stack == VALUE_EXCEPTION && vm_catch(vm, &ignored) ? KEY(vm, Error) : stack;
}

/* An object that only inherits the accessors, as an instance of an old-style error class does, gets
 * a property of its own. V8 would change the prototype's stack, and so every instance's. */
static Value assign_stack(Vm *vm, const Args *args, Object *owner, ErrorObject *keeper)
{
    if (args->receiver == VALUE(owner)) {
        HEAP_SET(vm, keeper, stack, arg(args, 0));
        keeper->object.cell.flags |= ERROR_STACK_ASSIGNED;
    } else if (value_is_object(args->receiver)) {
        Descriptor own = data_descriptor(arg(args, 0), PROPERTY_HIDDEN);
        ASK(object_define_own(vm, AS(Object, args->receiver), KEY(vm, stack), &own, false));
    }
    return VALUE_UNDEFINED;
}

/* The receiver if it is an error, else the nearest error above it, else NULL. */
static Object *find_error(const Vm *vm, Value receiver)
{
    Object *object = value_is_object(receiver) ? AS(Object, receiver) : NULL;
    while (object && object->cell.kind != KIND_ERROR)
        object = object_prototype(vm, object);
    return object;
}

static Value get_error_stack(Vm *vm, const Args *args)
{
    Object *error = find_error(vm, args->receiver);
    return error ? stack_of(vm, error, (ErrorObject *)error) : VALUE_UNDEFINED;
}

static Value set_error_stack(Vm *vm, const Args *args)
{
    Object *error = find_error(vm, args->receiver);
    return assign_stack(vm, args, error, (ErrorObject *)error);
}

/* An object that is no error has no room for a trace, so its accessors are closures. */
enum { STACK_OWNER, STACK_KEEPER };

static Value get_captured_stack(Vm *vm, const Args *args)
{
    const Value *data = args_callee(args)->data;
    return stack_of(vm, AS(Object, data[STACK_OWNER]), AS(ErrorObject, data[STACK_KEEPER]));
}

static Value set_captured_stack(Vm *vm, const Args *args)
{
    const Value *data = args_callee(args)->data;
    return assign_stack(vm, args, AS(Object, data[STACK_OWNER]),
                        AS(ErrorObject, data[STACK_KEEPER]));
}

static const Builtin error_getter = METHOD("", get_error_stack, 0, NONE, .flags = BUILTIN_HIDDEN),
                     error_setter =
                         METHOD("", set_error_stack, 1, WRITES_FIRST, .flags = BUILTIN_HIDDEN),
                     captured_getter =
                         METHOD("", get_captured_stack, 0, NONE, .flags = BUILTIN_HIDDEN),
                     captured_setter =
                         METHOD("", set_captured_stack, 1, WRITES_FIRST, .flags = BUILTIN_HIDDEN);

void build_stack_accessor(Vm *vm)
{
    Value getter = VALUE(builtin_new(vm, &error_getter));
    Value setter = VALUE(builtin_new(vm, &error_setter));
    realm_set_intrinsic(vm, INTRINSIC_STACK_ACCESSOR, accessor_new(vm, getter, setter));
}

bool descriptor_is_error_stack(const Descriptor *descriptor)
{
    return native_builtin(descriptor->getter) == &error_getter;
}

/* Subclasses call captureStackTrace on every instance, and defining would cost each its shape. */
static bool has_stack_from_birth(Vm *vm, Object *error)
{
    Descriptor own;
    return ordinary_get_own(vm, error, KEY(vm, stack), &own) && descriptor_is_error_stack(&own) &&
           own.attributes == PROPERTY_CONFIGURABLE;
}

bool error_capture_on(Vm *vm, Object *object, uint32_t skipped)
{
    if (!ASK_OR(object_is_extensible(vm, object), false))
        return raised(
            throw_type_error(vm, "Cannot define property stack, object is not extensible"));
    ErrorObject *keeper = (ErrorObject *)object;
    const Accessor *shared = (Accessor *)INTRINSIC(vm, STACK_ACCESSOR);
    Descriptor stack = accessor_descriptor(shared->getter, shared->setter, PROPERTY_CONFIGURABLE);
    if (object->cell.kind != KIND_ERROR) {
        keeper = OBJECT_NEW(vm, ErrorObject, KIND_ERROR, NULL);
        stack.getter = native_closure(vm, &captured_getter, VALUE(object), VALUE(keeper));
        stack.setter = native_closure(vm, &captured_setter, VALUE(object), VALUE(keeper));
    }
    if (object->cell.kind != KIND_ERROR || !has_stack_from_birth(vm, object))
        ASK_OR(object_define_own(vm, object, KEY(vm, stack), &stack, true), false);
    error_capture(vm, keeper, skipped);
    return true;
}
