#include "vm/runtime/waiters.h"

#include <time.h>

#include "vm/runtime/promise.h"

/* How long, in milliseconds, a VM goes without looking for interrupts or others' notifications. */
enum { POLL_INTERVAL = 10 };

/* On its block's queue from when it starts until it is notified or withdrawn. */
typedef struct Waiter {
    struct Waiter *next, **link; /* `link` is what points to it; NULL once off the queue */
    SharedBlock *block;
    uint32_t offset;
    double deadline;
    _Atomic(bool) is_notified;
    pthread_cond_t *wake;      /* if it blocks its thread */
    Root promise;              /* if it does not */
    struct Waiter *next_in_vm; /* newest first */
} Waiter;

static double monotonic_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static Value outcome(Vm *vm, const Waiter *waiter)
{
    return VALUE(intern_text(vm, waiter->is_notified ? "ok" : "timed-out"));
}

/* Queues the waiter, or else gives the reason why there is no need. */
static Value try_enqueue(Vm *vm, const WaitRequest *request, Waiter *waiter)
{
    SharedBlock *block = waiter->block = request->block;
    waiter->offset = request->offset;
    waiter->deadline = monotonic_now() + request->timeout;
    const void *word = block->data + request->offset;
    pthread_mutex_lock(&block->lock);
    bool is_equal = request->size == 4
                        ? *(const _Atomic(uint32_t) *)word == (uint32_t)request->expected
                        : *(const _Atomic(uint64_t) *)word == request->expected;
    bool waits = is_equal && request->timeout > 0;
    if (waits) {
        waiter->link = block->waiters ? block->waiters_end : &block->waiters;
        *waiter->link = waiter;
        block->waiters_end = &waiter->next;
    }
    pthread_mutex_unlock(&block->lock);
    return waits      ? VALUE_HOLE
           : is_equal ? outcome(vm, waiter)
                      : VALUE(intern_text(vm, "not-equal"));
}

/* The caller holds the lock. */
static void dequeue(Waiter *waiter)
{
    *waiter->link = waiter->next;
    *(waiter->next ? &waiter->next->link : &waiter->block->waiters_end) = waiter->link;
    waiter->link = NULL;
}

static void withdraw(Waiter *waiter)
{
    pthread_mutex_lock(&waiter->block->lock);
    if (waiter->link)
        dequeue(waiter);
    pthread_mutex_unlock(&waiter->block->lock);
}

static void sleep_until(Waiter *waiter, double time)
{
    struct timespec end = { (time_t)(time / 1e3), (long)(fmod(time, 1e3) * 1e6) };
    pthread_mutex_lock(&waiter->block->lock);
    if (!waiter->is_notified)
        pthread_cond_clockwait(waiter->wake, &waiter->block->lock, CLOCK_MONOTONIC, &end);
    pthread_mutex_unlock(&waiter->block->lock);
}

Value waiters_wait(Vm *vm, const WaitRequest *request)
{
    pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
    Waiter waiter = { .wake = &wake };
    Value immediate = try_enqueue(vm, request, &waiter);
    if (immediate)
        return immediate;
    bool may_go_on = true;
    for (double now;
         may_go_on && !waiter.is_notified && (now = monotonic_now()) < waiter.deadline;) {
        sleep_until(&waiter, MIN(waiter.deadline, now + POLL_INTERVAL));
        may_go_on = vm_poll(vm);
    }
    withdraw(&waiter);
    pthread_cond_destroy(&wake);
    return may_go_on ? outcome(vm, &waiter) : VALUE_EXCEPTION;
}

Value waiters_wait_async(Vm *vm, const WaitRequest *request)
{
    Waiter *waiter = MEM_NEW(Waiter);
    Value immediate = try_enqueue(vm, request, waiter);
    if (immediate) {
        free(waiter);
        return immediate;
    }
    waiter->block->references++;
    root_hold(vm, &waiter->promise, VALUE(promise_new(vm)));
    waiter->next_in_vm = vm->waiters;
    vm->waiters = waiter;
    return waiter->promise.value;
}

uint32_t waiters_notify(Vm *vm, SharedBlock *block, uint32_t offset, double count)
{
    uint32_t woken = 0;
    pthread_mutex_lock(&block->lock);
    for (Waiter *waiter = block->waiters; waiter && woken < count; waiter = waiter->next) {
        if (waiter->offset != offset)
            continue;
        dequeue(waiter);
        waiter->is_notified = true;
        if (waiter->wake)
            pthread_cond_signal(waiter->wake);
        woken++;
    }
    pthread_mutex_unlock(&block->lock);
    if (woken)
        waiters_settle(vm);
    return woken;
}

static void free_waiter(Waiter *waiter)
{
    root_release(&waiter->promise);
    shared_block_release(waiter->block);
    free(waiter);
}

/* Takes the waits that are over from the VM's list, and returns them oldest first. */
static Waiter *take_finished(Vm *vm, double now)
{
    Waiter *finished = NULL;
    for (Waiter **link = &vm->waiters, *waiter; (waiter = *link);) {
        if (waiter->is_notified || waiter->deadline <= now) {
            withdraw(waiter);
            *link = waiter->next_in_vm;
            waiter->next_in_vm = finished;
            finished = waiter;
        } else {
            link = &waiter->next_in_vm;
        }
    }
    return finished;
}

double waiters_settle(Vm *vm)
{
    if (!vm->waiters)
        return -1;
    double now = monotonic_now(), delay = INFINITY;
    for (Waiter *waiter = take_finished(vm, now), *next; waiter; waiter = next) {
        next = waiter->next_in_vm;
        promise_fulfill(vm, AS(Promise, waiter->promise.value), outcome(vm, waiter));
        free_waiter(waiter);
        delay = 0;
    }
    for (const Waiter *waiter = vm->waiters; waiter; waiter = waiter->next_in_vm)
        delay = MIN(delay, waiter->block->is_exported ? MIN(waiter->deadline - now, POLL_INTERVAL)
                                                      : waiter->deadline - now);
    return isinf(delay) ? -1 : delay;
}

void waiters_destroy(Vm *vm)
{
    for (Waiter *waiter = take_finished(vm, INFINITY), *next; waiter; waiter = next) {
        next = waiter->next_in_vm;
        free_waiter(waiter);
    }
}
