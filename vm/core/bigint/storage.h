/* storage.h: moves BigInts between their cells and the two forms that arithmetic uses: one
 * DoubleDigit for a small value, and libtommath's integers for the rest. */
#pragma once
#include "vm/core/bigint/long_integer.h"
#include "vm/core/objects/bigint.h"

_Static_assert(sizeof(mp_digit) == sizeof(uintptr_t), "a digit is one word");

/* Small values leave spare bits in a DoubleDigit, so their sums never overflow. */
static inline bool bigint_is_small(const BigInt *value)
{
    return value->length <= 2;
}

/* Of a value with at most one digit. */
static inline SignedDigit bigint_word(const BigInt *value)
{
    SignedDigit magnitude = value->length ? (SignedDigit)value->digits[0] : 0;
    return bigint_is_negative(value) ? -magnitude : magnitude;
}

static inline DoubleDigit bigint_small(const BigInt *value)
{
    if (value->length < 2)
        return bigint_word(value);
    DoubleDigit magnitude = (DoubleDigit)join_digits(value->digits[1], value->digits[0]);
    return bigint_is_negative(value) ? -magnitude : magnitude;
}

static inline BigInt *bigint_init(BigInt *fresh, uint32_t length, bool negative)
{
    assert(length ? fresh->digits[length - 1] != 0 : !negative);
    fresh->cell.shape_id = SHAPE_ID_BIGINT;
    fresh->cell.flags = negative ? BIGINT_NEGATIVE : 0;
    fresh->length = length;
    return fresh;
}

static ALWAYS_INLINE BigInt *bigint_from_digits(Vm *vm, UnsignedDoubleDigit magnitude,
                                                uint32_t room, bool negative)
{
    BigInt *result = heap_alloc(vm, KIND_BIGINT, sizeof(BigInt) + room * sizeof(mp_digit));
    uint32_t length = magnitude ? room : 0;
    for (uint32_t i = 0; i < room; i++, magnitude >>= MP_DIGIT_BIT)
        result->digits[i] = (mp_digit)magnitude & MP_MASK;
    return bigint_init(result, length, negative);
}

/* A constant size in each branch gives straight-line code. */
static ALWAYS_INLINE BigInt *bigint_from_magnitude(Vm *vm, UnsignedDoubleDigit magnitude,
                                                   bool negative)
{
    if (LIKELY(magnitude <= MP_MASK))
        return bigint_from_digits(vm, magnitude, 1, negative);
    if (magnitude >> 2 * MP_DIGIT_BIT == 0)
        return bigint_from_digits(vm, magnitude, 2, negative);
    return bigint_from_digits(vm, magnitude, 3, negative);
}

static ALWAYS_INLINE BigInt *bigint_from_small(Vm *vm, DoubleDigit value)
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

/* Holds long arithmetic to the VM's limits, and serves interrupts. */
#define BIGINT_OVERSEER(vm) (&(Overseer){ bigint_oversee, vm })
bool bigint_oversee(void *vm, size_t memory);

/* The C memory that work takes at its peak, as a multiple of its longest number. */
typedef enum Workspace { WORKSPACE_LINEAR = 2, WORKSPACE_RECURSIVE = 6 } Workspace;

/* Before work on a number of this many bits: MP_MEM if that is too many, MP_ERR if refused. */
mp_err bigint_admit(Vm *vm, double bits, Workspace workspace);

/* Throws for a failure, unless a refusal has done so. Returns NULL. */
void *bigint_fail(Vm *vm);

/* Copies the scratch's result into a cell, or throws if `status` is a failure. */
BigInt *bigint_from_scratch(Vm *vm, mp_err status);
