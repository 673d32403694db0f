#include "vm/profiler/ticker.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "vm/base/clock.h"
#include "vm/base/thread.h"

enum { BUFFER_SIZE = 2 << 20, TICK_SIZE_MAX = sizeof(Tick) + STACK_COPY_SIZE_MAX };

struct Ticker {
    Vm *vm;
    pthread_t sampled, thread;
    sem_t stop;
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

/* Another process can send any value with its signal. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_QUEUE || info->si_pid != getpid())
        return;
    Ticker *ticker = info->si_value.sival_ptr;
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
    prctl(PR_SET_TIMERSLACK, 1000UL);
    for (double due = monotonic_ms();;) {
        double now = monotonic_ms();
        due = (now - due < ticker->interval_ms ? due : now) + ticker->interval_ms;
        struct timespec deadline = timespec_from_ms(due);
        if (!sem_clockwait(&ticker->stop, CLOCK_MONOTONIC, &deadline))
            return NULL;
        if (!ticker->is_idle || !ticker->was_idle)
            pthread_sigqueue(ticker->sampled, SIGPROF, (union sigval){ .sival_ptr = ticker });
    }
}

static void ticker_free(Ticker *ticker)
{
    sem_destroy(&ticker->stop);
    free(ticker);
}

/* The handler stays installed afterwards, since other VMs may be using it. */
Ticker *ticker_start(Vm *vm, uint32_t interval_us)
{
    Ticker *ticker = MEM_NEW(Ticker);
    ticker->vm = vm;
    ticker->sampled = pthread_self();
    ticker->interval_ms = interval_us / 1e3;
    sem_init(&ticker->stop, 0, 0);
    struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART };
    sigaction(SIGPROF, &action, NULL);
    int error = thread_start(&ticker->thread, send_signals, ticker);
    if (!error)
        return ticker;
    ticker_free(ticker);
    errno = error;
    return NULL;
}

void ticker_stop(Ticker *ticker)
{
    sem_post(&ticker->stop);
    pthread_join(ticker->thread, NULL);
    /* A signal that is still on its way is delivered before this returns. */
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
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
