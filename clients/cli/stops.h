/* stops.h: why the program paused, whether the user is to hear of it, and the report. */
#pragma once
#include "clients/cli/session.h"

typedef enum StopReason {
    STOP_PASSING, /* only traps, and breakpoints that are being ignored */
    STOP_STEP,
    /* The user stops for the rest, whatever command is under way. */
    STOP_START,
    STOP_PAUSE,
    STOP_DEBUGGER,
    STOP_BREAKPOINT,
    STOP_WATCHPOINT,
    STOP_EXCEPTION,
} StopReason;

typedef struct Stop {
    StopReason reason;
    VEC(int) breakpoints; /* the numbers of those that stop here */
} Stop;

static inline void stop_free(Stop *stop)
{
    VEC_FREE(&stop->breakpoints);
}

#define AUTO_STOP(name) __attribute__((cleanup(stop_free))) Stop name = { 0 }

/* Explains the new pause, and counts its hits. */
bool stop_examine(Session *session, Stop *stop);

/* Prints the stop, deletes temporary breakpoints, and makes the breakpoints' commands due. */
void stop_report(Session *session, const Stop *stop);

/* Says "N: EXPRESSION = VALUE" and writes it as an object. */
void display_show(Session *session, Record *record, const char *key, const Display *display);
