/* reports.h: the core's events as records. */
#pragma once
#include "clients/cli/commands/session.h"

/* A Listener's function, whose data is the session. */
void report_event(void *session, const Event *event);

/* The place's line; in a terminal, with its neighbours. `list` starts afresh. */
void report_context(Session *session, Record *record, Place place);

/* "N: EXPRESSION = VALUE", and an object. */
void report_display(Session *session, Record *record, const Display *display);
