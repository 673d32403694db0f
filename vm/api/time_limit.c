/* time_limit.c: one thread for all VMs, which only rings their alarms. A VM's own thread then sees
 * whether the same outermost call is still running, and sets the next alarm; so an idle VM causes
 * no wake-ups. */
#include <math.h>

#include "vm/api/api.h"
#include "vm/debug/debugger.h"
#include "vm/platform/clock.h"

enum { CHECKS_PER_LIMIT = 16, CHECK_INTERVAL_MAX_MS = 100 };

typedef struct TimeLimit {
    Vm *vm;
    double limit_ms, call_start_ms;
    uint64_t call;

    /* Under the watchdog's lock. */
    Link link;
    double alarm_ms; /* 0 while none is set */
} TimeLimit;

static void ring_all_in_child(void *data);

static struct {
    Mutex lock;
    CondVar changed;
    List alarms;
    double next_ms; /* when the thread will look at them */
    uint32_t users;
    Thread thread; /* 0 if there is none. One that does not find itself here ends */
    bool has_condvar;
    ForkWatcher forks;
} watchdog = { .lock = MUTEX_INIT,
               .forks = {
                   .rank = FORK_ENGINE, .lock = &watchdog.lock, .in_child = ring_all_in_child } };

static void clear_alarm(TimeLimit *limit)
{
    if (limit->alarm_ms)
        list_unlink(&watchdog.alarms, &limit->link);
    limit->alarm_ms = 0;
}

static void ring_alarms(double now)
{
    watchdog.next_ms = INFINITY;
    LIST_FOR_EACH (TimeLimit, limit, &watchdog.alarms, link) {
        if (limit->alarm_ms > now) {
            watchdog.next_ms = fmin(watchdog.next_ms, limit->alarm_ms);
        } else {
            clear_alarm(limit);
            vm_request_interrupt(limit->vm, INTERRUPT_TIME_LIMIT);
        }
    }
}

/* The first VM to set its next alarm starts the thread again. */
static void ring_all_in_child(void *data)
{
    ring_alarms(INFINITY);
    watchdog.thread = 0;
    watchdog.has_condvar = false;
}

static void *watch(void *data)
{
    mutex_lock(&watchdog.lock);
    while (watchdog.thread == thread_current()) {
        ring_alarms(monotonic_ms());
        condvar_wait(&watchdog.changed, &watchdog.lock, watchdog.next_ms);
    }
    mutex_unlock(&watchdog.lock);
    return NULL;
}

static int start_thread(void)
{
    if (!watchdog.has_condvar)
        condvar_init(&watchdog.changed);
    watchdog.has_condvar = true;
    Thread thread;
    int error = thread_start(&thread, watch, NULL);
    if (!error)
        watchdog.thread = thread;
    return error;
}

/* A script must not run on unwatched, so after a failure the next check tries again. */
static bool set_alarm(TimeLimit *limit, double alarm_ms)
{
    mutex_lock(&watchdog.lock);
    int error = watchdog.thread ? 0 : start_thread();
    clear_alarm(limit);
    limit->alarm_ms = alarm_ms;
    list_link(&watchdog.alarms, &limit->link);
    if (alarm_ms < watchdog.next_ms) {
        watchdog.next_ms = alarm_ms;
        condvar_signal(&watchdog.changed);
    }
    mutex_unlock(&watchdog.lock);
    if (!error)
        return true;
    vm_request_interrupt(limit->vm, INTERRUPT_TIME_LIMIT);
    return raised(throw_error(limit->vm, ERROR_PLAIN, "Cannot start the time limit's thread: %s",
                              strerror(error)));
}

static bool set_next_alarm(TimeLimit *limit, double now)
{
    return set_alarm(limit, now + fmin(limit->limit_ms / CHECKS_PER_LIMIT, CHECK_INTERVAL_MAX_MS));
}

static void check_time(Vm *vm)
{
    TimeLimit *limit = vm->api->time_limit;
    if (limit->limit_ms <= 0)
        return;
    double now = monotonic_ms();
    if (limit->call != vm->api->outermost_calls || (vm->debugger && vm->debugger->clients.count)) {
        limit->call = vm->api->outermost_calls;
        limit->call_start_ms = now;
    }
    set_next_alarm(limit, now);
    if (now - limit->call_start_ms >= limit->limit_ms)
        vm_terminate(vm);
}

static TimeLimit *time_limit_new(Vm *vm)
{
    TimeLimit *limit = MEM_NEW(TimeLimit);
    limit->vm = vm;
    vm->time_limit_handler = check_time;
    fork_watch(&watchdog.forks);
    mutex_lock(&watchdog.lock);
    watchdog.users++;
    mutex_unlock(&watchdog.lock);
    return limit;
}

bool vitro_set_time_limit(VitroVm *api_vm, double milliseconds)
{
    ENTER_OR(api_vm, false);
    Api *api = vm->api;
    if (!api->time_limit && !(milliseconds > 0))
        return true;
    TimeLimit *limit = api->time_limit = api->time_limit ? api->time_limit : time_limit_new(vm);
    limit->limit_ms = milliseconds > 0 ? milliseconds : 0;
    limit->call_start_ms = monotonic_ms();
    vm_request_interrupt(vm, INTERRUPT_TIME_LIMIT);
    return !limit->limit_ms || set_next_alarm(limit, limit->call_start_ms);
}

void time_limit_destroy(Vm *vm)
{
    TimeLimit *limit = vm->api->time_limit;
    if (!limit)
        return;
    mutex_lock(&watchdog.lock);
    clear_alarm(limit);
    Thread ending = --watchdog.users ? 0 : watchdog.thread;
    if (ending) {
        watchdog.thread = 0;
        condvar_signal(&watchdog.changed);
    }
    mutex_unlock(&watchdog.lock);
    if (ending)
        thread_join(ending);
    free(limit);
}
