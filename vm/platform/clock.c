/* So that the calendar goes on past 2038 on a 32-bit CPU. */
#define _TIME_BITS 64

#include "vm/platform/clock.h"

#include "vm/platform/timespec.h"

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double monotonic_ms(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double thread_cpu_ms(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double epoch_ms(void)
{
    return read_clock(CLOCK_REALTIME);
}

void sleep_ms(double milliseconds)
{
    struct timespec duration = timespec_from_ms(milliseconds);
    nanosleep(&duration, NULL);
}
