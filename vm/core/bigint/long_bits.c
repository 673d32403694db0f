#include <math.h>

#include "vm/core/bigint/long_integer.h"

uint64_t long_bits(const mp_int *value, size_t from)
{
    int index = (int)(from / MP_DIGIT_BIT), skipped = (int)(from % MP_DIGIT_BIT);
    if (index >= value->used)
        return 0;
    uint64_t bits = value->dp[index] >> skipped;
    for (int filled = MP_DIGIT_BIT - skipped; filled < 64 && ++index < value->used;
         filled += MP_DIGIT_BIT)
        bits |= (uint64_t)value->dp[index] << filled;
    return bits;
}

/* Any bit below the leading 64 only needs to break a tie. */
double long_to_double(const mp_int *value, int scale)
{
    int dropped = MAX(mp_count_bits(value) - 64, 0);
    uint64_t leading = long_bits(value, (size_t)dropped) | (dropped && mp_cnt_lsb(value) < dropped);
    double magnitude = ldexp((double)leading, dropped + scale);
    return mp_isneg(value) ? -magnitude : magnitude;
}

/* Factors of two become one shift at the end. */
mp_err long_power(const mp_int *base, uint32_t exponent, mp_int *result)
{
    int twos = mp_cnt_lsb(base);
    MP_LOCAL(odd);
    MP_TRY(mp_div_2d(base, twos, &odd, NULL));
    MP_TRY(mp_copy(&odd, result));
    for (int bit = 30 - __builtin_clz(exponent); bit >= 0; bit--) {
        MP_TRY(mp_sqr(result, result));
        if (exponent >> bit & 1)
            MP_TRY(mp_mul(result, &odd, result));
    }
    return mp_mul_2d(result, twos * (int)exponent, result);
}
