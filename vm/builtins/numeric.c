#include "vm/builtins/numeric.h"

#include "vm/base/number_parse.h"

Value receiver_primitive(Vm *vm, const Args *args, bool (*accepts)(Value), const char *type)
{
    Value primitive = unwrap_primitive(args->receiver);
    if (accepts(primitive))
        return primitive;
    return throw_type_error(vm, "%s.prototype.%s requires that 'this' be a %s", type,
                            args->callee->builtin->name, type);
}

Value construct_primitive(Vm *vm, const Args *args, Value primitive, IntrinsicId prototype)
{
    Value new_target = args_new_target(args);
    if (new_target == VALUE_UNDEFINED)
        return primitive;
    Object *parent = NEED(prototype_from_constructor(vm, new_target, prototype));
    return VALUE(primitive_wrapper_new(vm, primitive, parent));
}

Object *install_wrapper_class(Vm *vm, const ClassSpec *spec, IntrinsicId id, Value primitive)
{
    Object *prototype = primitive_wrapper_new(vm, primitive, INTRINSIC(vm, OBJECT_PROTOTYPE));
    return install_class_with(vm, spec, id, NULL, prototype);
}

int to_radix(Vm *vm, Value value)
{
    double radix = 10;
    if (value != VALUE_UNDEFINED)
        NEED_OR(to_integer(vm, value, &radix), -1);
    if (radix >= 2 && radix <= MAX_RADIX)
        return (int)radix;
    throw_range_error(vm, "toString() radix must be between 2 and 36");
    return -1;
}

void install_constants(Vm *vm, Object *target, const NumberConstant *table)
{
    for (; table->name; table++)
        object_add(vm, target, key_from_text(vm, table->name), value_from_double(vm, table->value),
                   0);
}
