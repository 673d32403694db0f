#include "vm/profiler/ticker.h"

#include <errno.h>

#include "vm/platform/clock.h"
#include "vm/platform/fork.h"

enum { BUFFER_SIZE = 2 << 20, TICK_SIZE_MAX = sizeof(Tick) + STACK_COPY_SIZE_MAX };

/* The ticking thread may signal only after it has changed IN_SCRIPT to SIGNALLED, and the VM may
 * leave only by changing IN_SCRIPT to IN_HOST, so one of them always sees the other. IN_HOST + n
 * says that n ticks are owed. */
enum { IN_SCRIPT, SIGNALLED, IN_HOST };

struct Ticker {
    SignalTarget target; /* first */
    Vm *vm;
    Thread sampled;
    _Atomic(uint32_t) state;
    _Atomic(double) first_owed_ms;
    bool is_idle;

    double interval_ms;
    Thread thread; /* 0 in a forked child, until it runs a script */
    Mutex lock;    /* the ticking thread's, but while it sleeps */
    CondVar stop;
    bool must_stop;
    ForkWatcher forks;

    atomic_size_t used;
    _Alignas(Tick) char buffer[BUFFER_SIZE];
};

static size_t tick_size(const Tick *tick)
{
    return ALIGN_UP(offsetof(Tick, stack) + stack_copy_size(&tick->stack), _Alignof(Tick));
}

static void add_tick(Ticker *ticker, double time, uint32_t count, const SignalContext *context)
{
    size_t used = ticker->used;
    if (used > BUFFER_SIZE - TICK_SIZE_MAX)
        return;
    Tick *tick = (Tick *)(ticker->buffer + used);
    *tick = (Tick){ .time = time,
                    .end_time = context ? time : monotonic_ms(),
                    .count = count,
                    .is_collecting = heap_is_collecting(ticker->vm),
                    .is_idle = ticker->is_idle };
    if (!tick->is_idle && !tick->is_collecting)
        stack_copy_make(ticker->vm, context, &tick->stack);
    ticker->used = used + tick_size(tick);
    if (used > BUFFER_SIZE / 4)
        vm_request_interrupt(ticker->vm, INTERRUPT_PROFILER);
}

static void on_signal(SignalTarget *target, const SignalContext *context)
{
    Ticker *ticker = (Ticker *)target;
    add_tick(ticker, monotonic_ms(), 1, context);
    atomic_compare_exchange_strong(&ticker->state, &(uint32_t){ SIGNALLED }, IN_SCRIPT);
}

static void add_owed_ticks(Ticker *ticker)
{
    if (LIKELY(atomic_load_explicit(&ticker->state, memory_order_acquire) <= IN_HOST))
        return;
    double time = ticker->first_owed_ms;
    uint32_t count = atomic_exchange(&ticker->state, IN_HOST) - IN_HOST;
    add_tick(ticker, time, ticker->is_idle ? 1 : count, NULL);
}

static void tick(Ticker *ticker)
{
    uint32_t state = ticker->state, next;
    do {
        if (state == SIGNALLED || state == UINT32_MAX)
            return;
        if (state == IN_HOST)
            ticker->first_owed_ms = monotonic_ms();
        next = state == IN_SCRIPT ? SIGNALLED : state + 1;
    } while (!atomic_compare_exchange_weak(&ticker->state, &state, next));
    if (next == SIGNALLED && !signal_send(&ticker->target))
        ticker->state = IN_SCRIPT;
}

/* Ticks that it was too late for are skipped, not made up. */
static void *keep_ticking(void *data)
{
    Ticker *ticker = data;
    thread_wake_punctually();
    mutex_lock(&ticker->lock);
    for (double due = monotonic_ms(); !ticker->must_stop;) {
        double now = monotonic_ms();
        due = (now - due < ticker->interval_ms ? due : now) + ticker->interval_ms;
        if (!condvar_wait(&ticker->stop, &ticker->lock, due))
            tick(ticker);
    }
    mutex_unlock(&ticker->lock);
    return NULL;
}

static void forget_threads(void *data)
{
    Ticker *ticker = data;
    ticker->thread = ticker->sampled = 0;
    condvar_init(&ticker->stop);
}

static int start_thread(Ticker *ticker)
{
    Thread thread;
    int error = thread_start(&thread, keep_ticking, ticker);
    ticker->thread = error ? 0 : thread;
    return error;
}

static NOINLINE void follow_to_this_thread(Ticker *ticker)
{
    ticker->sampled = thread_current();
    signal_target_adopt(&ticker->target);
    if (!ticker->thread)
        start_thread(ticker);
}

/* A tick that is counted just before the store is lost. */
static void enter_script(Ticker *ticker)
{
    if (UNLIKELY(ticker->sampled != thread_current()))
        follow_to_this_thread(ticker);
    add_owed_ticks(ticker);
    atomic_store_explicit(&ticker->state, IN_SCRIPT, memory_order_release);
}

/* With the lock, the signal has been sent. */
static NOINLINE void leave_after_signal(Ticker *ticker)
{
    mutex_lock(&ticker->lock);
    signal_take_pending();
    ticker->state = IN_HOST;
    mutex_unlock(&ticker->lock);
}

static void leave_script(Ticker *ticker)
{
    if (!atomic_compare_exchange_strong(&ticker->state, &(uint32_t){ IN_SCRIPT }, IN_HOST))
        leave_after_signal(ticker);
}

void ticker_follow_crossing(Ticker *ticker)
{
    if (ticker->vm->is_in_script)
        enter_script(ticker);
    else
        leave_script(ticker);
}

static void ticker_free(Ticker *ticker)
{
    condvar_destroy(&ticker->stop);
    free(ticker);
}

Ticker *ticker_start(Vm *vm, uint32_t interval_us)
{
    Ticker *ticker = MEM_NEW(Ticker);
    ticker->target.handle = on_signal;
    ticker->vm = vm;
    ticker->state = IN_HOST;
    ticker->interval_ms = interval_us / 1e3;
    ticker->lock = (Mutex)MUTEX_INIT;
    condvar_init(&ticker->stop);
    int error = start_thread(ticker);
    if (error) {
        ticker_free(ticker);
        errno = error;
        return NULL;
    }
    ticker->forks = (ForkWatcher){
        .rank = FORK_ENGINE, .lock = &ticker->lock, .in_child = forget_threads, .data = ticker
    };
    fork_watch(&ticker->forks);
    if (vm->is_in_script)
        enter_script(ticker);
    return ticker;
}

void ticker_stop(Ticker *ticker)
{
    if (ticker->vm->is_in_script)
        leave_script(ticker);
    fork_unwatch(&ticker->forks);
    mutex_lock(&ticker->lock);
    ticker->must_stop = true;
    condvar_signal(&ticker->stop);
    mutex_unlock(&ticker->lock);
    if (ticker->thread)
        thread_join(ticker->thread);
    ticker_free(ticker);
}

void ticker_set_idle(Ticker *ticker, bool is_idle)
{
    add_owed_ticks(ticker);
    ticker->is_idle = is_idle;
}

/* Ticks that arrive meanwhile wait in the buffer, which is emptied only once all have been read. */
void ticker_drain(Ticker *ticker, void (*visit)(Tick *tick, void *data), void *data)
{
    add_owed_ticks(ticker);
    size_t read = 0, used = ticker->used;
    do {
        while (read < used) {
            Tick *tick = (Tick *)(ticker->buffer + read);
            visit(tick, data);
            read += tick_size(tick);
        }
    } while (!atomic_compare_exchange_strong(&ticker->used, &used, 0));
}
