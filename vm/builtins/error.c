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

/* The trace starts at the caller of new.target, past whatever that went through to get here. */
static Object *construct(Vm *vm, const Args *args, Value message, Value options)
{
    Value new_target = args_new_target(args);
    IntrinsicId fallback = intrinsic_prototype_of(error_constructor_id(args_variant(args)));
    Object *prototype = NEED_OR(prototype_from_constructor(vm, new_target, fallback), NULL);
    ErrorObject *error = error_new_bare(vm, prototype);
    if (message != VALUE_UNDEFINED) {
        String *text = NEED_OR(to_string(vm, message), NULL);
        object_add(vm, &error->object, KEY(vm, message), VALUE(text), PROPERTY_HIDDEN);
    }
    NEED_OR(add_cause(vm, &error->object, options), NULL);
    uint32_t depth = new_target == VALUE_UNDEFINED || new_target == VALUE(args->callee)
                         ? 0
                         : stack_trace_depth_of(vm, new_target);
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

/* A function that is not on the stack leaves no frames. A bound one or a proxy never has a frame,
 * so it counts as not given. */
static Value error_capture_stack_trace(Vm *vm, const Args *args)
{
    Value target = arg(args, 0), top = arg(args, 1);
    if (!value_is_object(target) || value_is_kind(target, KIND_PROXY))
        return throw_type_error(vm, "Invalid argument %V", target);
    uint32_t skipped = 1;
    if (value_is_kind(top, KIND_FUNCTION) || value_is_kind(top, KIND_NATIVE_FUNCTION))
        skipped = stack_trace_depth_of(vm, top) ?: UINT32_MAX;
    NEED(error_capture_on(vm, AS(Object, target), skipped));
    return VALUE_UNDEFINED;
}

static Value error_prototype_to_string(Vm *vm, const Args *args)
{
    if (!value_is_object(args->receiver))
        return throw_incompatible_receiver(vm, args);
    return value_or_exception(error_to_string(vm, AS(Object, args->receiver)));
}

static const Builtin error_statics[] = {
    METHOD("captureStackTrace", error_capture_stack_trace, 2, ANY),
    METHOD("isError", error_is_error, 1, NONE),
    { 0 },
};

static const Builtin error_methods[] = {
    METHOD("toString", error_prototype_to_string, 0, NONE),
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
    IntrinsicId id = error_constructor_id(kind);
    Object *constructor = install_class(vm, spec, id, parent);
    Object *prototype = realm_intrinsic(vm, vm_realm(vm), intrinsic_prototype_of(id));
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
    for (ErrorKind kind = 0; kind < COUNT_OF(error_classes); kind++) {
        if (kind != ERROR_PLAIN)
            install_error_class(vm, kind, error);
    }
}
