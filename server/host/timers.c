#include "server/host/timers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "server/host/state.h"
#include "vm/platform/clock.h"

/* Set in the ids that are not for scripts to clear. */
#define BACKGROUND_ID (UINT64_C(1) << 63)

typedef struct NoteName {
    char text[24];
} NoteName;

void timers_free(Timers *timers)
{
    VEC_FREE(&timers->heap);
    VEC_FREE(&timers->immediates);
    VEC_FREE(&timers->taken_immediates);
}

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
    --*(id & BACKGROUND_ID ? &host->timers.background_count : &host->timers.awaited_count);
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

double timers_next_delay(ScriptHost *host)
{
    bool has_immediates = host->timers.immediates.count || host->timers.taken_immediates.count;
    return has_immediates ? 0 : fmax(timers_next_due(host) - host_now(host), 0);
}

void run_task(VitroVm *vm, VitroValue task)
{
    /* Nothing is allocated between reading the values and the call, which copies them. */
    VEC(VitroValue) values = { 0 };
    size_t count = vitro_length(vm, task);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&values, vitro_get_index(vm, task, i));
    if (count)
        vitro_call(vm, values.items[0], VITRO_UNDEFINED, count - 1, values.items + 1);
    VEC_FREE(&values);
}

void timers_fire_next(ScriptHost *host)
{
    Timer timer = pop_timer(&host->timers);
    VitroValue task = timer_task(host, timer.id);
    if (timer.interval > 0)
        schedule(host, timer.id, timer.interval, true);
    else
        forget_timer(host, timer.id);
    run_task(host->vm, task);
}

/* A turn that an error cut short, as one at a REPL may be, is finished first. */
void timers_take_immediates(ScriptHost *host)
{
    Timers *timers = &host->timers;
    VEC_FOR_EACH (id, &timers->immediates)
        VEC_PUSH(&timers->taken_immediates, *id);
    timers->immediates.count = 0;
}

bool timers_fire_immediate(ScriptHost *host)
{
    Timers *timers = &host->timers;
    while (timers->fired_immediates < timers->taken_immediates.count) {
        uint64_t id = timers->taken_immediates.items[timers->fired_immediates++];
        VitroValue task = timer_task(host, id);
        if (task == VITRO_UNDEFINED)
            continue;
        forget_timer(host, id);
        run_task(host->vm, task);
        return true;
    }
    timers->fired_immediates = timers->taken_immediates.count = 0;
    return false;
}

VitroValue timers_add(ScriptHost *host, TimerKind kind, double delay, VitroValue task)
{
    Timers *timers = &host->timers;
    bool is_background = kind == TIMER_BACKGROUND;
    uint64_t id = ++timers->last_id | (is_background ? BACKGROUND_ID : 0);
    if (!vitro_define(host->vm, vitro_held(host->notes), note_name(id).text, task,
                      GLOBAL_ATTRIBUTES))
        return VITRO_EXCEPTION;
    ++*(is_background ? &timers->background_count : &timers->awaited_count);
    if (kind == TIMER_IMMEDIATE)
        VEC_PUSH(&timers->immediates, id);
    else
        schedule(host, id, delay, kind == TIMER_REPEATING);
    return vitro_number(host->vm, (double)id);
}

static VitroValue set_timer(VitroVm *vm, const VitroCall *call)
{
    static const char *const names[] = { [TIMER_ONCE] = "setTimeout",
                                         [TIMER_REPEATING] = "setInterval",
                                         [TIMER_IMMEDIATE] = "setImmediate" };
    VitroValue callback = vitro_arg(call, 0);
    if (vitro_type(callback) != VITRO_IS_FUNCTION)
        return vitro_throw_error(vm, VITRO_TYPE_ERROR, "The callback must be a function, not %s",
                                 vitro_describe(vm, callback, NULL));
    size_t delays = call->variant != TIMER_IMMEDIATE && call->count > 1;
    double delay = delays ? vitro_to_number(vm, call->arguments[1]) : 0;

    /* The callback takes the place before its arguments. */
    VitroValue task = vitro_array(vm, call->count - delays, call->arguments + delays);
    vitro_set_index(vm, task, 0, vitro_trace_callback(vm, callback, names[call->variant]));
    return timers_add(call->data, call->variant, delay >= 1 && delay <= INT32_MAX ? delay : 1,
                      task);
}

static VitroValue clear_timer(VitroVm *vm, const VitroCall *call)
{
    ScriptHost *host = call->data;
    const Timers *timers = &host->timers;
    uint64_t id = (uint64_t)vitro_to_int64(vm, vitro_arg(call, 0));
    if ((id & BACKGROUND_ID) || vitro_type(timer_task(host, id)) != VITRO_IS_ARRAY)
        return VITRO_UNDEFINED;
    forget_timer(host, id);
    if (timers->heap.count > 2 * (timers->awaited_count + timers->background_count) + 64)
        drop_cleared_timers(host);
    return VITRO_UNDEFINED;
}

static const VitroMethod globals[] = {
    { "setTimeout", set_timer, 1, 0, TIMER_ONCE },
    { "setInterval", set_timer, 1, 0, TIMER_REPEATING },
    { "setImmediate", set_timer, 1, 0, TIMER_IMMEDIATE },
    { "clearTimeout", clear_timer, 0, 0, 0 },
    { "clearInterval", clear_timer, 0, 0, 0 },
    { "clearImmediate", clear_timer, 0, 0, 0 },
    { 0 },
};

void install_timers(ScriptHost *host)
{
    host->start_ms = monotonic_ms();
    host->start_epoch_ms = epoch_ms();
    vitro_define_methods(host->vm, vitro_global(host->vm), globals, host);
}
