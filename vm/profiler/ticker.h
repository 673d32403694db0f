/* ticker.h: a thread whose signal, SIGPROF, copies the stack of the thread that started it.
 * A timer would cost the sampled thread three times as much: it pays for reprogramming the clock.
 *
 * No collection may pass between a tick and its reading: the heap calls `profiler_handler` first,
 * and so does an interrupt when the buffer runs low. */
#pragma once
#include "vm/core/frames/stack_copy.h"

typedef struct Ticker Ticker;

typedef struct Tick {
    double time;                 /* as monotonic_ms */
    bool is_collecting, is_idle; /* with either there are no frames */
    StackCopy stack;
} Tick;

/* NULL, with errno set, if the system has no thread to give. */
Ticker *ticker_start(Vm *vm, uint32_t interval_us);
void ticker_stop(Ticker *ticker);

/* One tick stands for a whole idle spell. */
void ticker_set_idle(Ticker *ticker, bool is_idle);

/* Visits the ticks since the last call, oldest first. */
void ticker_drain(Ticker *ticker, void (*visit)(Tick *tick, void *data), void *data);
