#include "server/loop.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "vm/base/memory.h"
#include "vm/base/reserve.h"
#include "vm/platform/fork.h"

enum { TICK_NANOSECONDS = 500 * 1000 };

/* Releasing the loop hands it over lazily: it only starts the tick, at which the watcher takes the
 * loop if it is still free. A VM that comes straight back, as when stepping, pays nothing. */
struct Loop {
    uv_loop_t uv;
    uv_async_t wake;
    uv_timer_t timeout;
    Mutex lock;
    _Atomic(Thread) holder; /* 0 if none */
    atomic_int contenders;  /* threads in loop_acquire, to which the watcher yields */
    bool timed_out;
    Reserve reserve, *holders_reserve;

    int tick; /* a timerfd, or -1 until the watcher runs */
    atomic_bool is_ticking;
    atomic_bool is_stopping;
    Thread watcher;
    ForkWatcher forks;
};

static void hold(Loop *loop)
{
    loop->holder = thread_current();
    loop->holders_reserve = reserve_switch(&loop->reserve);
}

static void unlock(Loop *loop)
{
    reserve_switch(loop->holders_reserve);
    loop->holder = 0;
    mutex_unlock(&loop->lock);
}

static void start_tick(Loop *loop, long nanoseconds)
{
    timerfd_settime(loop->tick, 0, &(struct itimerspec){ .it_value.tv_nsec = nanoseconds }, NULL);
}

/* Takes a turn if the loop is free, and gives how long its descriptor may then be polled. That is
 * 0 while libuv has changes that it has not yet passed on to the kernel. */
static bool try_turn(Loop *loop, int *timeout_ms)
{
    if (loop->contenders || !mutex_try_lock(&loop->lock))
        return false;
    hold(loop);
    uv_run(&loop->uv, UV_RUN_NOWAIT);
    *timeout_ms = uv_backend_timeout(&loop->uv);
    unlock(loop);
    return true;
}

static void *watch(void *data)
{
    Loop *loop = data;
    while (!loop->is_stopping) {
        int timeout_ms = -1;
        bool is_watching = try_turn(loop, &timeout_ms);
        struct pollfd events[] = { { .fd = loop->tick, .events = POLLIN },
                                   { .fd = uv_backend_fd(&loop->uv), .events = POLLIN } };
        poll(events, is_watching ? 2 : 1, timeout_ms);
        uint64_t expirations;
        if (events[0].revents && read(loop->tick, &expirations, sizeof expirations) > 0)
            loop->is_ticking = false;
    }
    return NULL;
}

static int start_watcher(Loop *loop)
{
    loop->tick = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (loop->tick < 0)
        return errno;
    int error = thread_start(&loop->watcher, watch, loop);
    if (error) {
        close(loop->tick);
        loop->tick = -1;
    }
    return error;
}

static void hasten_for_fork(void *data)
{
    uv_async_send(&((Loop *)data)->wake);
}

/* The child must not touch the descriptors that it shares with its parent. */
static void part_from_parent(void *data)
{
    Loop *loop = data;
    if (loop->tick >= 0)
        close(loop->tick);
    loop->tick = -1;
    loop->contenders = 0;
    uv_loop_fork(&loop->uv);
}

void loop_follow_fork(Loop *loop)
{
    loop_acquire(loop);
    if (loop->tick < 0 && !start_watcher(loop))
        loop->is_ticking = false;
    loop_release(loop);
}

Loop *loop_new(void)
{
    Loop *loop = NEED_OR(calloc(1, sizeof *loop), NULL);
    int error = reserve_init(&loop->reserve) ? -uv_loop_init(&loop->uv) : ENOMEM;
    if (error) {
        reserve_free(&loop->reserve);
        free(loop);
        errno = error;
        return NULL;
    }
    loop->tick = -1;
    loop->timeout.data = loop;
    loop->lock = (Mutex)MUTEX_INIT;
    uv_timer_init(&loop->uv, &loop->timeout);
    error = -uv_async_init(&loop->uv, &loop->wake, NULL);
    if (!error)
        error = start_watcher(loop);
    if (error) {
        loop_free(loop);
        errno = error;
        return NULL;
    }
    loop->forks = (ForkWatcher){ .rank = FORK_LOOP,
                                 .lock = &loop->lock,
                                 .hasten = hasten_for_fork,
                                 .in_child = part_from_parent,
                                 .data = loop };
    fork_watch(&loop->forks);
    return loop;
}

static void close_handle(uv_handle_t *handle, void *data)
{
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_free(Loop *loop)
{
    fork_unwatch(&loop->forks);
    if (loop->tick >= 0) {
        loop->is_stopping = true;
        start_tick(loop, 1);
        thread_join(loop->watcher);
        close(loop->tick);
    }
    uv_walk(&loop->uv, close_handle, NULL);
    while (uv_run(&loop->uv, UV_RUN_DEFAULT))
        continue;
    uv_loop_close(&loop->uv);
    reserve_free(&loop->reserve);
    free(loop);
}

uv_loop_t *loop_acquire(Loop *loop)
{
    loop->contenders++;
    mutex_lock(&loop->lock);
    loop->contenders--;
    hold(loop);
    return &loop->uv;
}

bool loop_has_memory(Loop *loop)
{
    return reserve_fill(&loop->reserve);
}

void loop_release(Loop *loop)
{
    unlock(loop);
    loop_wake_soon(loop);
}

/* Without uv_stop, a turn that ran a timer or idle callback would go on to block. */
static void on_timeout(uv_timer_t *timer)
{
    Loop *loop = timer->data;
    loop->timed_out = true;
    uv_stop(&loop->uv);
}

static void make_way_for_fork(Loop *loop)
{
    unlock(loop);
    fork_count(); /* waits for it */
    loop_acquire(loop);
}

void loop_wait(Loop *loop, const atomic_bool *ready, double timeout_ms)
{
    loop_acquire(loop);
    loop->timed_out = false;
    if (timeout_ms >= 0) {
        uv_update_time(&loop->uv);
        uv_timer_start(&loop->timeout, on_timeout, (uint64_t)ceil(MIN(timeout_ms, 0x1p53)), 0);
    }
    while (!*ready && !loop->timed_out) {
        if (fork_is_under_way())
            make_way_for_fork(loop);
        else
            uv_run(&loop->uv, UV_RUN_ONCE);
    }
    uv_timer_stop(&loop->timeout);
    loop_release(loop);
}

void loop_wake(Loop *loop)
{
    if (loop->holder == thread_current())
        uv_stop(&loop->uv);
    else
        uv_async_send(&loop->wake);
}

void loop_wake_soon(Loop *loop)
{
    if (!loop->is_ticking && !atomic_exchange(&loop->is_ticking, true))
        start_tick(loop, TICK_NANOSECONDS);
}
