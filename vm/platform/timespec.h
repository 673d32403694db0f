/* timespec.h: for this folder only. */
#pragma once
#include <math.h>
#include <stdint.h>
#include <time.h>

/* Infinity, and whatever else would overflow a 32-bit time_t, becomes 68 years. */
static inline struct timespec timespec_from_ms(double milliseconds)
{
    milliseconds = fmin(fmax(milliseconds, 0), INT32_MAX * 1e3);
    return (struct timespec){ .tv_sec = (time_t)(milliseconds / 1e3),
                              .tv_nsec = (long)(fmod(milliseconds, 1e3) * 1e6) };
}
