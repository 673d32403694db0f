/* ticker.h: a thread that has the VM's stack copied at every tick. A timer would cost the sampled
 * thread three times as much: it pays for reprogramming the clock.
 *
 * While a script runs, a signal makes the copy. The host's code, a native function's included, is
 * never signalled, since that would cut its system calls short. The frames stand still meanwhile,
 * so those ticks are only counted, and the VM copies its stack for them when it comes back.
 *
 * No collection may pass between a tick and its reading: the heap calls `profiler_handler` first,
 * and so does an interrupt when the buffer runs low. */
#pragma once
#include "vm/core/frames/stack_copy.h"

typedef struct Ticker Ticker;

/* Stands for `count` ticks, spread evenly from `time` until `end_time`. */
typedef struct Tick {
    double time, end_time; /* as monotonic_ms */
    uint32_t count;
    bool is_collecting, is_idle; /* with either there are no frames */
    StackCopy stack;
} Tick;

/* NULL, with errno set, if the system has no thread to give. */
Ticker *ticker_start(Vm *vm, uint32_t interval_us);
void ticker_stop(Ticker *ticker);

/* Must follow each change of the VM's `is_in_script`. */
void ticker_follow_crossing(Ticker *ticker);

/* Outside scripts. One tick stands for a whole idle spell. */
void ticker_set_idle(Ticker *ticker, bool is_idle);

/* Visits the ticks since the last call, oldest first. */
void ticker_drain(Ticker *ticker, void (*visit)(Tick *tick, void *data), void *data);
