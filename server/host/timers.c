/* timers.c: setTimeout, setInterval and `performance`. Timers fire only between scripts, from the
 * host's loop, so they wait while a debugger holds the program. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "server/host/state.h"
#include "vm/platform/clock.h"

enum { ONCE, REPEATING };

typedef struct NoteName {
    char text[24];
} NoteName;

double host_now(const ScriptHost *host)
{
    return monotonic_ms() - host->start_ms;
}

static NoteName note_name(uint64_t id)
{
    NoteName name;
    snprintf(name.text, sizeof name.text, "#%" PRIu64, id);
    return name;
}

/* An array of the callback and its arguments; undefined once the timer is cleared. */
static VitroValue timer_task(ScriptHost *host, uint64_t id)
{
    return vitro_get(host->vm, vitro_held(host->notes), note_name(id).text);
}

static void forget_timer(ScriptHost *host, uint64_t id)
{
    vitro_delete(host->vm, vitro_held(host->notes), note_name(id).text);
    host->timers.live_count--;
}

static bool is_earlier(const Timer *a, const Timer *b)
{
    return a->due < b->due || (a->due == b->due && a->order < b->order);
}

static void push_timer(Timers *timers, Timer timer)
{
    VEC_PUSH(&timers->heap, timer);
    Timer *items = timers->heap.items;
    uint32_t at = timers->heap.count - 1;
    for (; at && is_earlier(&timer, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = timer;
}

static Timer pop_timer(Timers *timers)
{
    Timer *items = timers->heap.items, first = items[0], last = VEC_POP(&timers->heap);
    uint32_t at = 0;
    for (uint32_t child = 1; child < timers->heap.count; at = child, child = 2 * child + 1) {
        child += child + 1 < timers->heap.count && is_earlier(&items[child + 1], &items[child]);
        if (!is_earlier(&items[child], &last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}

static void schedule(ScriptHost *host, uint64_t id, double delay, bool repeats)
{
    Timers *timers = &host->timers;
    push_timer(timers,
               (Timer){ host_now(host) + delay, repeats ? delay : 0, id, ++timers->last_order });
}

/* Rebuilds the heap in place, so that a program which keeps clearing far-off timers stays small. */
static void drop_cleared_timers(ScriptHost *host)
{
    Timers *timers = &host->timers;
    uint32_t count = timers->heap.count;
    timers->heap.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (timer_task(host, timers->heap.items[i].id) != VITRO_UNDEFINED)
            push_timer(timers, timers->heap.items[i]);
    }
}

double timers_next_due(ScriptHost *host)
{
    Timers *timers = &host->timers;
    while (timers->heap.count && timer_task(host, timers->heap.items[0].id) == VITRO_UNDEFINED)
        pop_timer(timers);
    return timers->heap.count ? timers->heap.items[0].due : INFINITY;
}

bool timers_fire_next(ScriptHost *host)
{
    Timer timer = pop_timer(&host->timers);
    VitroValue task = timer_task(host, timer.id);
    if (timer.interval > 0)
        schedule(host, timer.id, timer.interval, true);
    else
        forget_timer(host, timer.id);

    /* Nothing is allocated between reading the values and the call, which copies them. */
    VEC(VitroValue) values = { 0 };
    size_t count = vitro_length(host->vm, task);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&values, vitro_get_index(host->vm, task, i));
    if (count)
        vitro_call(host->vm, values.items[0], VITRO_UNDEFINED, count - 1, values.items + 1);
    VEC_FREE(&values);
    return !vitro_failed(host->vm);
}

static VitroValue set_timer(VitroVm *vm, const VitroCall *call)
{
    ScriptHost *host = call->data;
    VitroValue callback = vitro_arg(call, 0);
    if (vitro_type(callback) != VITRO_IS_FUNCTION)
        return vitro_throw_error(vm, VITRO_TYPE_ERROR, "The callback must be a function, not %s",
                                 vitro_describe(vm, callback, NULL));
    double delay = vitro_to_number(vm, vitro_arg(call, 1));

    callback = vitro_trace_callback(vm, callback,
                                    call->variant == REPEATING ? "setInterval" : "setTimeout");

    /* The callback takes the place of the delay. */
    VitroValue task = call->count > 2 ? vitro_array(vm, call->count - 1, call->arguments + 1)
                                      : vitro_array(vm, 1, &callback);
    vitro_set_index(vm, task, 0, callback);
    uint64_t id = ++host->timers.last_id;
    if (!vitro_define(vm, vitro_held(host->notes), note_name(id).text, task, GLOBAL_ATTRIBUTES))
        return VITRO_EXCEPTION;
    host->timers.live_count++;
    schedule(host, id, delay >= 1 && delay <= INT32_MAX ? delay : 1, call->variant == REPEATING);
    return vitro_number(vm, (double)id);
}

static VitroValue clear_timer(VitroVm *vm, const VitroCall *call)
{
    ScriptHost *host = call->data;
    uint64_t id = (uint64_t)vitro_to_int64(vm, vitro_arg(call, 0));
    if (vitro_type(timer_task(host, id)) != VITRO_IS_ARRAY)
        return VITRO_UNDEFINED;
    forget_timer(host, id);
    if (host->timers.heap.count > 2 * host->timers.live_count + 64)
        drop_cleared_timers(host);
    return VITRO_UNDEFINED;
}

static VitroValue performance_now(VitroVm *vm, const VitroCall *call)
{
    return vitro_number(vm, host_now(call->data));
}

static const VitroMethod globals[] = {
    { "setTimeout", set_timer, 1, 0, ONCE },
    { "setInterval", set_timer, 1, 0, REPEATING },
    { "clearTimeout", clear_timer, 0, 0, 0 },
    { "clearInterval", clear_timer, 0, 0, 0 },
    { 0 },
};

static const VitroMethod performance_methods[] = {
    { "now", performance_now, 0, VITRO_PURE, 0 },
    { 0 },
};

void install_timers(ScriptHost *host)
{
    VitroVm *vm = host->vm;
    host->start_ms = monotonic_ms();
    VitroValue performance = vitro_object(vm);
    vitro_define_methods(vm, performance, performance_methods, host);
    vitro_define(vm, performance, "timeOrigin", vitro_number(vm, epoch_ms()), VITRO_ENUMERABLE);
    vitro_define(vm, vitro_global(vm), "performance", performance, GLOBAL_ATTRIBUTES);
    vitro_define_methods(vm, vitro_global(vm), globals, host);
}
