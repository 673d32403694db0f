/* Math.sumPrecise. Every finite double is a whole number of the smallest one, so the sum is kept
 * as a long integer and rounded once. */
#include "vm/base/number_scale.h"
#include "vm/builtins/numeric.h"
#include "vm/core/bigint/long_integer.h"
#include "vm/core/runtime/iteration.h"

typedef struct Sum {
    mp_int total, term;
    /* The plain sum of the infinities and NaNs, and of the zeros, which decide a zero's sign. */
    double special;
} Sum;

static void sum_free(Sum *sum)
{
    mp_clear_multi(&sum->total, &sum->term, NULL);
}

static mp_err sum_add(Sum *sum, double number)
{
    if (number == 0 || !isfinite(number)) {
        sum->special += number;
        return MP_OKAY;
    }
    sum->special += 0.0;
    DoubleParts parts = double_parts(number);
    mp_set_u64(&sum->term, parts.significand);
    MP_TRY(mp_mul_2d(&sum->term, parts.exponent - DOUBLE_MIN_EXPONENT, &sum->term));
    return (number < 0 ? mp_sub : mp_add)(&sum->total, &sum->term, &sum->total);
}

Value math_sum_precise(Vm *vm, const Args *args)
{
    Iterator iterator;
    NEED(iterator_open(vm, arg(args, 0), &iterator));
    Sum sum __attribute__((cleanup(sum_free))) = { .special = -0.0 };
    mp_err status = mp_init_multi(&sum.total, &sum.term, NULL);
    for (Value item; status == MP_OKAY && (item = TRY(iterator_step(vm, &iterator)));) {
        if (!value_is_number(item)) {
            throw_type_error(vm, "Math.sumPrecise: %V is not a number", item);
            return iterator_abort(vm, &iterator);
        }
        status = sum_add(&sum, value_number(item));
    }
    if (status != MP_OKAY)
        return throw_range_error(vm, "Out of memory");
    bool is_special = mp_iszero(&sum.total) || sum.special != 0;
    return value_from_double(vm, is_special ? sum.special
                                            : long_to_double(&sum.total, DOUBLE_MIN_EXPONENT));
}
