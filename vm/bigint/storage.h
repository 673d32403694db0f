/* storage.h: moves BigInts between their cells and the two forms that arithmetic uses: one
 * DoubleDigit for a small value, and libtommath's integers for the rest. */
#pragma once
#include "vm/bigint/long_integer.h"
#include "vm/objects/bigint.h"

_Static_assert(sizeof(mp_digit) == sizeof(uintptr_t), "a digit is one word");

/* Small values leave spare bits in a DoubleDigit, so their sums never overflow. */
static inline bool bigint_is_small(const BigInt *value)
{
    return value->length <= 2;
}

static inline DoubleDigit bigint_small(const BigInt *value)
{
    DoubleDigit magnitude = (DoubleDigit)join_digits(value->length > 1 ? value->digits[1] : 0,
                                                     value->length > 0 ? value->digits[0] : 0);
    return bigint_is_negative(value) ? -magnitude : magnitude;
}

static inline BigInt *bigint_from_magnitude(Vm *vm, UnsignedDoubleDigit magnitude, bool negative)
{
    uint32_t length = magnitude >> 2 * MP_DIGIT_BIT ? 3 : magnitude > MP_MASK ? 2 : magnitude != 0;
    BigInt *result = heap_alloc(vm, KIND_BIGINT, sizeof(BigInt) + length * sizeof(mp_digit));
    result->cell.shape_id = SHAPE_ID_BIGINT;
    result->cell.flags = negative ? BIGINT_NEGATIVE : 0;
    result->length = length;
    for (uint32_t i = 0; i < length; i++, magnitude >>= MP_DIGIT_BIT)
        result->digits[i] = (mp_digit)magnitude & MP_MASK;
    return result;
}

static inline BigInt *bigint_from_small(Vm *vm, DoubleDigit value)
{
    UnsignedDoubleDigit bits = (UnsignedDoubleDigit)value;
    return bigint_from_magnitude(vm, value < 0 ? -bits : bits, value < 0);
}

/* Borrows the cell's digits: only for use as an input. */
static inline mp_int bigint_view(const BigInt *value)
{
    return (mp_int){ .used = (int)value->length,
                     .alloc = (int)value->length,
                     .sign = bigint_is_negative(value) ? MP_NEG : MP_ZPOS,
                     .dp = (mp_digit *)value->digits };
}

/* Kept from one operation to the next, so that most need no malloc. */
typedef struct LongScratch {
    mp_int result, spare;
} LongScratch;

LongScratch *bigint_scratch(Vm *vm);

/* Copies the scratch's result into a cell, or throws if `status` is a failure. */
BigInt *bigint_from_scratch(Vm *vm, mp_err status);

/* Throws a RangeError and returns NULL. */
BigInt *bigint_too_large(Vm *vm);
