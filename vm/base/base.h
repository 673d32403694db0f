/* base.h: the standard headers and small macros that every file uses. */
#pragma once
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define UNREACHABLE() abort()

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALIGN_UP(n, power_of_two) (((n) + (power_of_two)-1) & ~((__typeof__(n))(power_of_two)-1))

#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Gives the pointer, or returns `failure` if that is NULL or false. */
#define NEED_OR(pointer_or_bool, failure)        \
    ({                                           \
        __auto_type needed_ = (pointer_or_bool); \
        if (UNLIKELY(!needed_))                  \
            return failure;                      \
        needed_;                                 \
    })
