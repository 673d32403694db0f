/* typed_array.h: typed arrays and the buffers that they view. */
#pragma once
#include "vm/objects/object.h"

/* In the order of their cell kinds. */
/* clang-format off */
#define TYPED_ARRAY_TYPES(X)                  \
    X(INT8, Int8, int8_t)                     \
    X(UINT8, Uint8, uint8_t)                  \
    X(UINT8_CLAMPED, Uint8Clamped, uint8_t)   \
    X(INT16, Int16, int16_t)                  \
    X(UINT16, Uint16, uint16_t)               \
    X(INT32, Int32, int32_t)                  \
    X(UINT32, Uint32, uint32_t)               \
    X(FLOAT32, Float32, float)                \
    X(FLOAT64, Float64, double)               \
    X(FLOAT16, Float16, uint16_t)             \
    X(BIGINT64, BigInt64, int64_t)            \
    X(BIGUINT64, BigUint64, uint64_t)
/* clang-format on */

typedef struct ArrayBuffer ArrayBuffer;

/* Generated code reads only `data` and `length`, so a buffer that is detached or resized must
 * bring them up to date in each of its views. */
typedef struct TypedArray {
    Object object;
    void *data;      /* of the first element */
    uint32_t length; /* at most INT32_MAX; 0 when detached or out of bounds */
    HEAP_REF(ArrayBuffer) buffer;
} TypedArray;

static inline bool kind_is_typed_array(CellKind kind)
{
    return kind >= KIND_INT8_ARRAY && kind <= KIND_BIGUINT64_ARRAY;
}

/* Undefined when out of bounds. */
Value typed_array_get(Vm *vm, TypedArray *array, uint32_t index);

/* Converts the value, which may run a script, then stores it if the index is in bounds. */
bool typed_array_set(Vm *vm, TypedArray *array, uint32_t index, Value value);
