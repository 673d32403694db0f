/* waiters.h: waiting on a word of shared memory, for Atomics.wait, waitAsync and notify. */
#pragma once
#include "vm/core/objects/array_buffer.h"

/* Wait only if the `size` bytes at `offset` hold `expected`, and for at most `timeout` ms. */
typedef struct WaitRequest {
    SharedBlock *block;
    uint32_t offset, size;
    uint64_t expected;
    double timeout;
} WaitRequest;

/* Gives "ok", "not-equal" or "timed-out". Interrupts are served while it waits. */
Value waiters_wait(Vm *vm, const WaitRequest *request);

/* Gives one of those strings if the answer is known at once, else a promise for one. */
Value waiters_wait_async(Vm *vm, const WaitRequest *request);

/* Wakes the oldest `count` waiters on that word, in any VM, and returns how many there were. */
uint32_t waiters_notify(Vm *vm, SharedBlock *block, uint32_t offset, double count);

/* For the event loop: fulfills the promises of this VM's waits that are over. Returns the
 * milliseconds until it should be called again, or a negative number if none is left that a
 * timeout or another VM could end. */
double waiters_settle(Vm *vm);

/* Abandons the VM's waits. */
void waiters_destroy(Vm *vm);
