/* signals.h: stopping another thread between any two instructions, to look at it. The signal is
 * SIGPROF; it cuts short any system call that the thread is blocked in. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The registers of the stopped thread. */
typedef struct SignalContext SignalContext;

uintptr_t signal_context_pc(const SignalContext *context);
uintptr_t signal_context_stack(const SignalContext *context);

/* A general register, by its number in the CPU's instructions. */
uintptr_t signal_context_register(const SignalContext *context, unsigned number);

typedef struct SignalTarget {
    int thread;
    /* Runs on the stopped thread, as a signal handler. */
    void (*handle)(struct SignalTarget *target, const SignalContext *context);
} SignalTarget;

/* Makes the calling thread the target's. */
void signal_target_adopt(SignalTarget *target);

/* Any thread. The target must outlive the signal's delivery. False if it was not sent. */
bool signal_send(SignalTarget *target);

/* Handles, or else drops, a signal that has been sent to the calling thread, and is still on its
 * way. */
void signal_take_pending(void);
