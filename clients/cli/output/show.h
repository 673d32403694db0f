/* show.h: the core's data as parts of a record: each is said as text and written as members. */
#pragma once
#include "clients/cli/core/breakpoints/breakpoint.h"
#include "clients/cli/core/values/values.h"
#include "clients/cli/output/output.h"

/* FILE:LINE, and the members file, line and column, which count from 1. */
void show_place(Debugger *debugger, Record *record, Place place);

/* NAME at FILE:LINE, for a call frame of either kind. */
void show_frame(Debugger *debugger, Record *record, const cJSON *call_frame);

/* The numbered lines from `first` to `last` that exist, marking the one that holds `current`.
 * Returns how many there were. */
int show_lines(Debugger *debugger, Record *record, Place place, int first, int last,
               const Place *current);

/* Under `key`, as {type, text, value?}. At full detail, `value` is there for an object too if it
 * can be copied without side effects. */
void show_value(Debugger *debugger, Record *record, const char *key, const cJSON *value,
                Detail detail);
void show_value_in_radix(Debugger *debugger, Record *record, const char *key, const cJSON *value,
                         Detail detail, int radix);

/* One line without its end. */
void show_breakpoint(Debugger *debugger, Record *record, const Breakpoint *breakpoint);

/* "Breakpoint", "Logpoint" and so on. */
const char *breakpoint_kind_title(BreakpointKind kind);
