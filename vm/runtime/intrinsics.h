/* intrinsics.h: each realm's well-known values, and the facts about them that fast paths use. */
#pragma once

/* X(NAME, builder, global name or NULL). The first use of any intrinsic calls its
 * `void builder(Vm *)` with its realm current; that records, with realm_set_intrinsic, every
 * intrinsic that names it. An intrinsic is any cell: an object, a function, a Shape.
 * A constructor is followed by its prototype. */
/* clang-format off */
#define INTRINSICS(X) \
    X(OBJECT, build_object, "Object") \
    X(OBJECT_PROTOTYPE, build_object, NULL) \
    X(FUNCTION, build_function, "Function") \
    X(FUNCTION_PROTOTYPE, build_function, NULL) \
    X(FUNCTION_APPLY, build_function, NULL) \
    X(THROW_TYPE_ERROR, build_function, NULL) \
    X(ARRAY, build_array, "Array") \
    X(ARRAY_PROTOTYPE, build_array, NULL) \
    X(ARRAY_VALUES, build_array, NULL) \
    X(SYMBOL, build_symbol, "Symbol") \
    X(SYMBOL_PROTOTYPE, build_symbol, NULL) \
    X(REFLECT, build_reflect, "Reflect") \
    /* Hidden from stack traces; spread calls go through them. */ \
    X(REFLECT_APPLY, build_reflect, NULL) \
    X(REFLECT_CONSTRUCT, build_reflect, NULL) \
    \
    X(STRING, build_string, "String") \
    X(STRING_PROTOTYPE, build_string, NULL) \
    \
    X(NUMBER, build_number, "Number") \
    X(NUMBER_PROTOTYPE, build_number, NULL) \
    X(BOOLEAN, build_boolean, "Boolean") \
    X(BOOLEAN_PROTOTYPE, build_boolean, NULL) \
    X(BIGINT, build_bigint, "BigInt") \
    X(BIGINT_PROTOTYPE, build_bigint, NULL) \
    \
    X(ITERATOR, build_iterator, "Iterator") \
    X(ITERATOR_PROTOTYPE, build_iterator, NULL) \
    X(GENERATOR_FUNCTION, build_generator, NULL) \
    X(GENERATOR_FUNCTION_PROTOTYPE, build_generator, NULL) \
    X(GENERATOR_PROTOTYPE, build_generator, NULL) \
    X(ASYNC_FUNCTION, build_async_function, NULL) \
    X(ASYNC_FUNCTION_PROTOTYPE, build_async_function, NULL) \
    X(ASYNC_GENERATOR_FUNCTION, build_async_generator, NULL) \
    X(ASYNC_GENERATOR_FUNCTION_PROTOTYPE, build_async_generator, NULL) \
    X(ASYNC_GENERATOR_PROTOTYPE, build_async_generator, NULL) \
    \
    X(STRICT_ARGUMENTS_SHAPE, build_arguments_shapes, NULL) \
    X(SLOPPY_ARGUMENTS_SHAPE, build_arguments_shapes, NULL)

/* X(NAME, check). `bool check(Vm *, Validity *)` looks with prototype_watch; its answer stands
 * until the Validity breaks. */
#define ASSUMPTIONS(X) \
    /* Array.prototype[Symbol.iterator] and its iterators' next are original, with no return. */ \
    X(ARRAY_ITERATION, check_array_iteration)
/* clang-format on */

typedef enum IntrinsicId {
#define X(NAME, builder, global) INTRINSIC_##NAME,
    INTRINSICS(X)
#undef X
        INTRINSIC_COUNT
} IntrinsicId;

typedef enum AssumptionId {
#define X(NAME, check) ASSUME_##NAME,
    ASSUMPTIONS(X)
#undef X
        ASSUMPTION_COUNT
} AssumptionId;
