#include "vm/profiler/ticker.h"

#include <errno.h>

#include "vm/platform/clock.h"
#include "vm/platform/thread.h"

enum { BUFFER_SIZE = 2 << 20, TICK_SIZE_MAX = sizeof(Tick) + STACK_COPY_SIZE_MAX };

struct Ticker {
    SignalTarget target; /* first */
    Vm *vm;
    Thread thread;
    Mutex lock;
    CondVar stop;
    bool must_stop;
    double interval_ms;
    atomic_bool is_idle;
    atomic_bool was_idle; /* at the latest tick */
    atomic_size_t used;
    _Alignas(Tick) char buffer[BUFFER_SIZE];
};

static size_t tick_size(const Tick *tick)
{
    return ALIGN_UP(offsetof(Tick, stack) + stack_copy_size(&tick->stack), _Alignof(Tick));
}

static void on_signal(SignalTarget *target, const SignalContext *context)
{
    Ticker *ticker = (Ticker *)target;
    size_t used = ticker->used;
    if (used > BUFFER_SIZE - TICK_SIZE_MAX)
        return;
    Tick *tick = (Tick *)(ticker->buffer + used);
    *tick = (Tick){ .time = monotonic_ms(),
                    .is_collecting = heap_is_collecting(ticker->vm),
                    .is_idle = ticker->is_idle };
    ticker->was_idle = tick->is_idle;
    if (!tick->is_idle && !tick->is_collecting)
        stack_copy_make(ticker->vm, context, &tick->stack);
    ticker->used = used + tick_size(tick);
    if (used > BUFFER_SIZE / 4)
        vm_request_interrupt(ticker->vm, INTERRUPT_PROFILER);
}

/* Ticks that it was too late for are skipped, not made up. */
static void *send_signals(void *data)
{
    Ticker *ticker = data;
    thread_wake_punctually();
    mutex_lock(&ticker->lock);
    for (double due = monotonic_ms(); !ticker->must_stop;) {
        double now = monotonic_ms();
        due = (now - due < ticker->interval_ms ? due : now) + ticker->interval_ms;
        if (!condvar_wait(&ticker->stop, &ticker->lock, due) &&
            (!ticker->is_idle || !ticker->was_idle))
            signal_send(&ticker->target);
    }
    mutex_unlock(&ticker->lock);
    return NULL;
}

static void ticker_free(Ticker *ticker)
{
    condvar_destroy(&ticker->stop);
    free(ticker);
}

Ticker *ticker_start(Vm *vm, uint32_t interval_us)
{
    Ticker *ticker = MEM_NEW(Ticker);
    ticker->vm = vm;
    ticker->lock = (Mutex)MUTEX_INIT;
    ticker->interval_ms = interval_us / 1e3;
    condvar_init(&ticker->stop);
    ticker->target.handle = on_signal;
    signal_target_adopt(&ticker->target);
    int error = thread_start(&ticker->thread, send_signals, ticker);
    if (!error)
        return ticker;
    ticker_free(ticker);
    errno = error;
    return NULL;
}

void ticker_stop(Ticker *ticker)
{
    mutex_lock(&ticker->lock);
    ticker->must_stop = true;
    condvar_signal(&ticker->stop);
    mutex_unlock(&ticker->lock);
    thread_join(ticker->thread);
    signal_take_pending();
    ticker_free(ticker);
}

void ticker_set_idle(Ticker *ticker, bool is_idle)
{
    ticker->is_idle = is_idle;
}

/* Ticks that arrive meanwhile wait in the buffer, which is emptied only once all have been read. */
void ticker_drain(Ticker *ticker, void (*visit)(Tick *tick, void *data), void *data)
{
    size_t read = 0, used = ticker->used;
    do {
        while (read < used) {
            Tick *tick = (Tick *)(ticker->buffer + read);
            visit(tick, data);
            read += tick_size(tick);
        }
    } while (!atomic_compare_exchange_strong(&ticker->used, &used, 0));
}
