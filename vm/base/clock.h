/* clock.h: the system's clocks in milliseconds, for deadlines and timestamps. */
#pragma once
#include <math.h>
#include <time.h>

static inline double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double monotonic_ms(void)
{
    return clock_ms(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_from_ms(double milliseconds)
{
    return (struct timespec){ (time_t)(milliseconds / 1e3), (long)(fmod(milliseconds, 1e3) * 1e6) };
}
