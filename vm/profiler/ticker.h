/* ticker.h: a timer whose signal, SIGPROF, copies the stack of the thread that started it.
 *
 * The signal can arrive between any two instructions, so a frame may be half built or stale. The
 * handler follows no pointer that leaves the VM's stack, and whoever reads a tick must check each
 * word. No collection may pass between a tick and its reading: the heap calls `profiler_handler`
 * first, and so does an interrupt when the buffer runs low. */
#pragma once
#include "vm/frames/frame.h"

typedef struct Ticker Ticker;

typedef struct TickFrame {
    const void *callee;
    const void *pc; /* inside the machine or bytecode instruction under way */
    uint8_t type;   /* FrameType */
} TickFrame;

typedef struct Tick {
    double time; /* as monotonic_ms */
    uint32_t depth;
    bool is_collecting, is_idle; /* with either there are no frames */
    TickFrame frames[];          /* innermost first */
} Tick;

/* NULL, with errno set, if the system has no timer to give. */
Ticker *ticker_start(Vm *vm, uint32_t interval_us);
void ticker_stop(Ticker *ticker);

/* One tick stands for a whole idle spell. */
void ticker_set_idle(Ticker *ticker, bool is_idle);

/* Visits the ticks since the last call, oldest first. */
void ticker_drain(Ticker *ticker, void (*visit)(const Tick *tick, void *data), void *data);
