/* number_scale.h: multiplies a 64-bit integer by a power of ten to 128 bits of precision,
 * the step that parsing and printing share. */
#pragma once
#include "vm/base/base.h"

#define MIN_POWER_OF_TEN (-326)
#define MAX_POWER_OF_TEN 342

#define DOUBLE_FRACTION_BITS 52
#define DOUBLE_HIDDEN_BIT (UINT64_C(1) << DOUBLE_FRACTION_BITS)
#define DOUBLE_MIN_EXPONENT (-1074)

typedef struct Wide {
    uint64_t high;
    uint64_t low;
} Wide;

/* The leading 128 bits of each power, rounded down. */
extern const Wide powers_of_ten[MAX_POWER_OF_TEN - MIN_POWER_OF_TEN + 1];

static inline Wide power_of_ten(int power)
{
    return powers_of_ten[power - MIN_POWER_OF_TEN];
}

/* floor(log2(10^power)), for every power in the table. */
static inline int power_of_ten_log2(int power)
{
    return (power * 1741647) >> 19;
}

static inline Wide multiply_wide(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    unsigned __int128 product = (unsigned __int128)a * b;
    return (Wide){ (uint64_t)(product >> 64), (uint64_t)product };
#else
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t first = a1 * b0 + (a0 * b0 >> 32);
    uint64_t second = a0 * b1 + (uint32_t)first;
    return (Wide){ a1 * b1 + (first >> 32) + (second >> 32), a * b };
#endif
}

/* The leading 128 bits of the 192-bit product. With a table entry as `factor`, the true
 * product is at least this and less than this plus 2. */
static inline Wide multiply_leading(uint64_t value, Wide factor)
{
    Wide product = multiply_wide(value, factor.high);
    uint64_t carried = multiply_wide(value, factor.low).high;
    product.high += __builtin_add_overflow(product.low, carried, &product.low);
    return product;
}

/* Rounds such a product to its bits above the lowest `dropped` (1 to 63) of the high word.
 * False if it is too close to a tie to tell. */
static inline bool round_leading(Wide product, int dropped, uint64_t *result)
{
    uint64_t half = UINT64_C(1) << (dropped - 1);
    uint64_t rest = product.high & (2 * half - 1);
    *result = (product.high >> dropped) + (rest >= half);
    return !(rest == half && product.low == 0) && !(rest == half - 1 && product.low == UINT64_MAX);
}

/* The magnitude of a finite double is significand * 2^exponent. */
typedef struct DoubleParts {
    uint64_t significand;
    int exponent;
} DoubleParts;

static inline DoubleParts double_parts(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits & (DOUBLE_HIDDEN_BIT - 1);
    int biased = (int)(bits >> DOUBLE_FRACTION_BITS) & 0x7ff;
    if (biased == 0)
        return (DoubleParts){ fraction, DOUBLE_MIN_EXPONENT };
    return (DoubleParts){ fraction | DOUBLE_HIDDEN_BIT, biased - 1 + DOUBLE_MIN_EXPONENT };
}
