/* error.c: the Error constructors. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/iteration.h"
#include "vm/core/runtime/stack_trace.h"

enum { DEFAULT_STACK_TRACE_LIMIT = 10 };

static bool add_cause(Vm *vm, Object *error, Value options)
{
    if (!value_is_object(options) ||
        !ASK_OR(object_has(vm, AS(Object, options), KEY(vm, cause)), false))
        return true;
    Value cause = TRY_OR(object_get(vm, AS(Object, options), KEY(vm, cause)), false);
    object_add(vm, error, KEY(vm, cause), cause, PROPERTY_HIDDEN);
    return true;
}

/* The trace starts at the caller of the outermost constructor. */
static Object *construct(Vm *vm, const Args *args, Value message, Value options)
{
    Value new_target = args_new_target(args);
    IntrinsicId fallback = INTRINSIC_ERROR_PROTOTYPE + 2 * args_variant(args);
    Object *prototype = NEED_OR(prototype_from_constructor(vm, new_target, fallback), NULL);
    ErrorObject *error = error_new_bare(vm, prototype);
    if (message != VALUE_UNDEFINED) {
        String *text = NEED_OR(to_string(vm, message), NULL);
        object_add(vm, &error->object, KEY(vm, message), VALUE(text), PROPERTY_HIDDEN);
    }
    NEED_OR(add_cause(vm, &error->object, options), NULL);
    uint32_t depth = stack_trace_depth_of(vm, new_target, true);
    error_capture(vm, error, MAX(depth, 1));
    return &error->object;
}

static Value error_constructor(Vm *vm, const Args *args)
{
    return value_or_exception(construct(vm, args, arg(args, 0), arg(args, 1)));
}

static Value aggregate_error_constructor(Vm *vm, const Args *args)
{
    Object *error = NEED(construct(vm, args, arg(args, 1), arg(args, 2)));
    ValueList list = { 0 };
    NEED(iterate_to_list(vm, arg(args, 0), &list));
    object_add(vm, error, KEY(vm, errors), VALUE(NEED(array_from_list(vm, &list))),
               PROPERTY_HIDDEN);
    return VALUE(error);
}

static Value suppressed_error_constructor(Vm *vm, const Args *args)
{
    Object *error = NEED(construct(vm, args, arg(args, 2), VALUE_UNDEFINED));
    suppressed_error_fill(vm, error, arg(args, 0), arg(args, 1));
    return VALUE(error);
}

static Value error_is_error(Vm *vm, const Args *args)
{
    return value_from_bool(value_is_kind(arg(args, 0), KIND_ERROR));
}

/* An error that still reads `stack` through its prototype only needs a new trace. */
static bool uses_inherited_stack(Vm *vm, Object *object)
{
    Descriptor own;
    return object->cell.kind == KIND_ERROR && !ordinary_get_own(vm, object, KEY(vm, stack), &own);
}

/* Any other object gets a pair of accessors, which hold it and an error that keeps its trace. */
enum { STACK_OWNER, STACK_KEEPER };

static Value get_own_stack(Vm *vm, const Args *args)
{
    const Value *data = args_callee(args)->data;
    return error_stack_of(vm, AS(Object, data[STACK_OWNER]), AS(ErrorObject, data[STACK_KEEPER]));
}

/* Instances of an old-style error class may inherit the accessors from their prototype. */
static Value set_own_stack(Vm *vm, const Args *args)
{
    Descriptor stack = data_descriptor(arg(args, 0), PROPERTY_HIDDEN);
    if (value_is_object(args->receiver))
        ASK(object_define_own(vm, AS(Object, args->receiver), KEY(vm, stack), &stack, true));
    return VALUE_UNDEFINED;
}

static const Builtin own_stack_getter = GETTER("stack", get_own_stack);
static const Builtin own_stack_setter = SETTER("stack", set_own_stack);

static Value error_capture_stack_trace(Vm *vm, const Args *args)
{
    if (!value_is_object(arg(args, 0)))
        return throw_type_error(vm, "Invalid argument %V", arg(args, 0));
    Object *target = AS(Object, arg(args, 0));
    uint32_t skipped = 1;
    if (value_is_callable(arg(args, 1)))
        skipped = stack_trace_depth_of(vm, arg(args, 1), false) ?: UINT32_MAX;
    if (uses_inherited_stack(vm, target)) {
        error_capture(vm, (ErrorObject *)target, skipped);
        return VALUE_UNDEFINED;
    }
    ErrorObject *keeper = error_new_bare(vm, NULL);
    error_capture(vm, keeper, skipped);
    Descriptor stack = accessor_descriptor(
        native_closure(vm, &own_stack_getter, VALUE(target), VALUE(keeper)),
        native_closure(vm, &own_stack_setter, VALUE(target), VALUE(keeper)), PROPERTY_CONFIGURABLE);
    ASK(object_define_own(vm, target, KEY(vm, stack), &stack, true));
    return VALUE_UNDEFINED;
}

static Value error_prototype_to_string(Vm *vm, const Args *args)
{
    if (!value_is_object(args->receiver))
        return throw_incompatible_receiver(vm, args);
    return value_or_exception(error_to_string(vm, AS(Object, args->receiver)));
}

static Value error_get_stack(Vm *vm, const Args *args)
{
    if (value_is_kind(args->receiver, KIND_ERROR))
        return error_stack(vm, AS(ErrorObject, args->receiver), true);
    return value_is_object(args->receiver) ? VALUE_UNDEFINED
                                           : throw_incompatible_receiver(vm, args);
}

static Value error_set_stack(Vm *vm, const Args *args)
{
    if (!value_is_string(arg(args, 0)))
        return throw_type_error(vm, "An error's stack must be a string, not %V", arg(args, 0));
    return set_ignoring_prototype(vm, args->receiver, INTRINSIC(vm, ERROR_PROTOTYPE),
                                  KEY(vm, stack), arg(args, 0));
}

static const Builtin error_statics[] = {
    METHOD("captureStackTrace", error_capture_stack_trace, 2, ANY),
    METHOD("isError", error_is_error, 1, NONE),
    { 0 },
};

static const Builtin error_methods[] = {
    METHOD("toString", error_prototype_to_string, 0, NONE),
    GETTER("stack", error_get_stack),
    SETTER("stack", error_set_stack),
    { 0 },
};

#define ERROR_CLASS(KIND, name, function, length, ...)                                         \
    [ERROR_##                                                                                  \
        KIND] = { .constructor = CONSTRUCTOR(name, function, length, .variant = ERROR_##KIND), \
                  __VA_ARGS__ }

static const ClassSpec error_classes[] = {
    ERROR_CLASS(PLAIN, "Error", error_constructor, 1, .statics = error_statics,
                .methods = error_methods),
    ERROR_CLASS(EVAL, "EvalError", error_constructor, 1),
    ERROR_CLASS(RANGE, "RangeError", error_constructor, 1),
    ERROR_CLASS(REFERENCE, "ReferenceError", error_constructor, 1),
    ERROR_CLASS(SYNTAX, "SyntaxError", error_constructor, 1),
    ERROR_CLASS(TYPE, "TypeError", error_constructor, 1),
    ERROR_CLASS(URI, "URIError", error_constructor, 1),
    ERROR_CLASS(AGGREGATE, "AggregateError", aggregate_error_constructor, 2),
    ERROR_CLASS(SUPPRESSED, "SuppressedError", suppressed_error_constructor, 3),
};

static Object *install_error_class(Vm *vm, ErrorKind kind, Object *parent)
{
    const ClassSpec *spec = &error_classes[kind];
    IntrinsicId id = INTRINSIC_ERROR + 2 * kind;
    Object *constructor = install_class(vm, spec, id, parent);
    Object *prototype = realm_intrinsic(vm, vm_realm(vm), id + 1);
    object_add(vm, prototype, KEY(vm, name), VALUE(intern_text(vm, spec->constructor.name)),
               PROPERTY_HIDDEN);
    object_add(vm, prototype, KEY(vm, message), KEY(vm, empty), PROPERTY_HIDDEN);
    return constructor;
}

void build_error(Vm *vm)
{
    Object *error = install_error_class(vm, ERROR_PLAIN, NULL);
    object_add(vm, error, KEY(vm, stackTraceLimit), value_from_smi(DEFAULT_STACK_TRACE_LIMIT),
               PROPERTY_DEFAULT);
    for (ErrorKind kind = ERROR_EVAL; kind < COUNT_OF(error_classes); kind++)
        install_error_class(vm, kind, error);
}
