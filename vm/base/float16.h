/* float16.h: IEEE 754 half precision. */
#pragma once
#include <math.h>

#include "vm/base/base.h"

enum { FLOAT16_SIGN = 0x8000, FLOAT16_INFINITY = 0x7c00, FLOAT16_NAN = 0x7e00 };

/* Rounds once, to nearest with ties to even. */
static inline uint16_t float16_from_double(double value)
{
    if (isnan(value))
        return FLOAT16_NAN;
    unsigned sign = signbit(value) ? FLOAT16_SIGN : 0;
    double magnitude = fabs(value);
    if (magnitude >= 0x1p16)
        return (uint16_t)(sign | FLOAT16_INFINITY);
    /* The hidden bit, and a carry out of rounding, add to the exponent field. */
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    int significand = (int)rint(ldexp(magnitude, 10 - exponent));
    return (uint16_t)(sign | (unsigned)(((exponent + 14) << 10) + significand));
}

static inline double float16_to_double(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                       : exponent == 0  ? fraction * 0x1p-24
                                        : ldexp(fraction | 0x400, exponent - 25);
    return bits & FLOAT16_SIGN ? -magnitude : magnitude;
}
