/* The four kinds of equality that conversions.h declares. */
#include "vm/core/objects/bigint.h"
#include "vm/core/runtime/arithmetic.h"
#include "vm/core/runtime/conversions.h"

bool strict_equals(Vm *vm, Value a, Value b)
{
    if (value_is_number(a))
        return value_is_number(b) && value_number(a) == value_number(b);
    if (a == b)
        return true;
    if (value_is_string(a))
        return value_is_string(b) && string_equals(vm, AS(String, a), AS(String, b));
    return value_is_bigint(a) && value_is_bigint(b) && bigint_equals(AS(BigInt, a), AS(BigInt, b));
}

static bool is_nan(Value value)
{
    return value_is_number(value) && isnan(value_number(value));
}

bool same_value_zero(Vm *vm, Value a, Value b)
{
    return strict_equals(vm, a, b) || (is_nan(a) && is_nan(b));
}

bool same_value(Vm *vm, Value a, Value b)
{
    if (!same_value_zero(vm, a, b))
        return false;
    return !value_is_number(a) || is_nan(a) ||
           !signbit(value_number(a)) == !signbit(value_number(b));
}

int loose_equals(Vm *vm, Value a, Value b)
{
    if (value_is_nullish(a) || value_is_nullish(b))
        return value_is_nullish(a) && value_is_nullish(b);
    if (value_is_object(a) && value_is_object(b))
        return a == b;
    a = TRY_OR(to_primitive(vm, a, HINT_DEFAULT), -1);
    b = TRY_OR(to_primitive(vm, b, HINT_DEFAULT), -1);
    if (value_is_nullish(a) || value_is_nullish(b))
        return 0;
    if (value_is_symbol(a) || value_is_symbol(b) || (value_is_string(a) && value_is_string(b)))
        return strict_equals(vm, a, b);
    return ASK_OR(compare_primitives(vm, a, b), -1) == ORDER_EQUAL;
}
