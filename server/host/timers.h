/* timers.h: callbacks that wait for a time, or for the next turn of the host's loop. They run only
 * between scripts, so they wait while a debugger holds the program. */
#pragma once
#include "server/host/host.h"
#include "vm/base/vec.h"

typedef enum TimerKind {
    TIMER_ONCE,
    TIMER_REPEATING,
    TIMER_IMMEDIATE,
    TIMER_BACKGROUND, /* fires once, but the program does not wait for it, and cannot clear it */
} TimerKind;

typedef struct Timer {
    double due, interval; /* the interval is 0 for a timer that fires once */
    uint64_t id, order;
} Timer;

/* A timer's task is in the host's notes, by its id. A cleared one leaves only the notes. */
typedef struct Timers {
    VEC(Timer) heap; /* binary, earliest first */
    VEC(uint64_t) immediates, taken_immediates;
    uint32_t fired_immediates; /* of those taken */
    uint32_t awaited_count, background_count;
    uint64_t last_id, last_order;
} Timers;

void timers_free(Timers *timers);

/* Milliseconds since the host was made. */
double host_now(const ScriptHost *host);

/* `task` is an array of the callback and its arguments. Returns the id. */
VitroValue timers_add(ScriptHost *host, TimerKind kind, double delay, VitroValue task);

/* When the next timer that is no immediate is due, by host_now; infinity if there is none. */
double timers_next_due(ScriptHost *host);
void timers_fire_next(ScriptHost *host);

/* The immediates that are taken fire in this turn of the loop, and any that they add in the next.
 * The second function is false once none of them is left. */
void timers_take_immediates(ScriptHost *host);
bool timers_fire_immediate(ScriptHost *host);

/* Milliseconds until a timer of any kind is due; infinity if there is none. */
double timers_next_delay(ScriptHost *host);
