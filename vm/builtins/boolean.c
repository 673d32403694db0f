/* The Boolean constructor and prototype. */
#include "vm/builtins/numeric.h"

static Value boolean_constructor(Vm *vm, const Args *args)
{
    Value truth = value_from_bool(to_boolean(arg(args, 0)));
    return construct_primitive(vm, args, truth, INTRINSIC_BOOLEAN_PROTOTYPE);
}

static Value boolean_value_of(Vm *vm, const Args *args)
{
    return receiver_primitive(vm, args, value_is_bool, "Boolean");
}

static Value boolean_to_string(Vm *vm, const Args *args)
{
    return VALUE(to_string(vm, TRY(boolean_value_of(vm, args))));
}

static const Builtin methods[] = {
    METHOD("toString", boolean_to_string, 0, NONE),
    METHOD("valueOf", boolean_value_of, 0, NONE),
    { 0 },
};

void build_boolean(Vm *vm)
{
    static const ClassSpec spec = { CONSTRUCTOR("Boolean", boolean_constructor, 1),
                                    .methods = methods };
    install_wrapper_class(vm, &spec, INTRINSIC_BOOLEAN, VALUE_FALSE);
}
