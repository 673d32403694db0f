/* interrupts.c: reaching a running script from outside: callbacks, termination, the time limit. */
#include <math.h>

#include "vm/api/api.h"
#include "vm/debug/debugger.h"
#include "vm/platform/clock.h"
#include "vm/platform/thread.h"

/* The watchdog's thread only rings an alarm. The VM's thread then sees whether the same outermost
 * call is still running, and sets the next alarm; so an idle VM causes no wake-ups. */
typedef struct Watchdog {
    Vm *vm;
    Thread thread;
    Mutex lock;
    CondVar changed;
    double alarm_ms; /* infinity while none is set */
    bool must_stop;

    double limit_ms, call_start_ms;
    uint64_t call;
} Watchdog;

enum { CHECKS_PER_LIMIT = 16, CHECK_INTERVAL_MAX_MS = 100, USUAL_REQUESTS_MAX = 16 };

static int32_t find_request(const Api *api, VitroInterrupt *callback, const void *data)
{
    VEC_FOR_EACH (request, &api->requests) {
        if (request->callback == callback && request->data == data)
            return (int32_t)(request - api->requests.items);
    }
    return -1;
}

void vitro_interrupt(VitroVm *vm, VitroInterrupt *callback, void *data)
{
    Api *api = vm_from_api(vm)->api;
    mutex_lock(&api->lock);
    if (find_request(api, callback, data) < 0)
        VEC_PUSH(&api->requests, (InterruptRequest){ callback, data });
    mutex_unlock(&api->lock);
    vm_request_interrupt(vm_from_api(vm), INTERRUPT_HOST);
}

void vitro_cancel_interrupt(VitroVm *vm, VitroInterrupt *callback, void *data)
{
    Api *api = vm_from_api(vm)->api;
    mutex_lock(&api->lock);
    int32_t index = find_request(api, callback, data);
    if (index >= 0)
        VEC_REMOVE(&api->requests, (uint32_t)index);
    mutex_unlock(&api->lock);
}

/* Serves one request and leaves the rest to the next check, which may be inside this callback or
 * after the unwinding that it starts. */
static void serve_request(Vm *vm, void *data)
{
    Api *api = data;
    InterruptRequest request = { 0 };
    mutex_lock(&api->lock);
    if (api->requests.count) {
        request = api->requests.items[0];
        VEC_REMOVE(&api->requests, 0);
    }
    if (api->requests.count)
        vm_request_interrupt(vm, INTERRUPT_HOST);
    mutex_unlock(&api->lock);
    if (request.callback)
        request.callback(vm_to_api(vm), request.data);
}

void vitro_terminate(VitroVm *vm)
{
    vm_request_interrupt(vm_from_api(vm), INTERRUPT_TERMINATE);
}

VitroValue vitro_abort(VitroVm *vm)
{
    return value_to_api(vm_terminate(vm_from_api(vm)));
}

static void set_alarm(Watchdog *dog, double alarm_ms, bool must_stop)
{
    mutex_lock(&dog->lock);
    dog->alarm_ms = alarm_ms;
    dog->must_stop = must_stop;
    condvar_signal(&dog->changed);
    mutex_unlock(&dog->lock);
}

static void check_time(Vm *vm)
{
    Watchdog *dog = vm->api->watchdog;
    if (dog->limit_ms <= 0)
        return;
    double now = monotonic_ms();
    if (dog->call != vm->api->outermost_calls || (vm->debugger && vm->debugger->clients.count)) {
        dog->call = vm->api->outermost_calls;
        dog->call_start_ms = now;
    }
    set_alarm(dog, now + fmin(dog->limit_ms / CHECKS_PER_LIMIT, CHECK_INTERVAL_MAX_MS), false);
    if (now - dog->call_start_ms >= dog->limit_ms)
        vm_terminate(vm);
}

static void *watch(void *data)
{
    Watchdog *dog = data;
    mutex_lock(&dog->lock);
    while (!dog->must_stop) {
        if (monotonic_ms() < dog->alarm_ms) {
            condvar_wait(&dog->changed, &dog->lock, dog->alarm_ms);
        } else {
            dog->alarm_ms = INFINITY;
            vm_request_interrupt(dog->vm, INTERRUPT_TIME_LIMIT);
        }
    }
    mutex_unlock(&dog->lock);
    return NULL;
}

static Watchdog *watchdog_start(Vm *vm)
{
    Watchdog *dog = MEM_NEW(Watchdog);
    *dog = (Watchdog){ .vm = vm, .lock = MUTEX_INIT, .alarm_ms = INFINITY };
    condvar_init(&dog->changed);
    int error = thread_start(&dog->thread, watch, dog);
    if (!error)
        return dog;
    free(dog);
    throw_error(vm, ERROR_PLAIN, "Cannot start the time limit's thread: %s", strerror(error));
    return NULL;
}

bool vitro_set_time_limit(VitroVm *api_vm, double milliseconds)
{
    ENTER_OR(api_vm, false);
    if (!vm->api->watchdog && !(milliseconds > 0))
        return true;
    if (!vm->api->watchdog)
        vm->api->watchdog = NEED_OR(watchdog_start(vm), false);
    Watchdog *dog = vm->api->watchdog;
    dog->limit_ms = milliseconds > 0 ? milliseconds : 0;
    dog->call_start_ms = monotonic_ms();
    vm_request_interrupt(vm, INTERRUPT_TIME_LIMIT);
    return true;
}

void interrupts_init(Vm *vm)
{
    vm->api->lock = (Mutex)MUTEX_INIT;
    /* Another thread has no reserve to fall back on. */
    VEC_RESERVE(&vm->api->requests, USUAL_REQUESTS_MAX);
    vm->interrupt_handler = serve_request;
    vm->interrupt_data = vm->api;
    vm->time_limit_handler = check_time;
}

void interrupts_destroy(Vm *vm)
{
    Watchdog *dog = vm->api->watchdog;
    if (dog) {
        set_alarm(dog, INFINITY, true);
        thread_join(dog->thread);
        free(dog);
    }
    VEC_FREE(&vm->api->requests);
}
