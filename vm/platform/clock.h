/* clock.h: the system's clocks, in milliseconds. */
#pragma once

/* For deadlines and durations: never goes back. Safe in a signal handler. */
double monotonic_ms(void);

/* How long the calling thread has run. */
double thread_cpu_ms(void);

/* Since 1970, as the system's calendar has it. */
double epoch_ms(void);

/* A signal may end the sleep early. */
void sleep_ms(double milliseconds);
