/* conveniences.h: the debugger's own $names. One that the user sets holds a copy, and goes into an
 * expression as a literal. The history, $1, $2 and so on, holds the program's own values. */
#pragma once
#include "clients/cli/core/target/state.h"

bool convenience_set(Debugger *debugger, const char *name, const cJSON *value);

/* The expression with each known $name replaced, and $_ by the newest of the history. The caller
 * frees it. */
char *conveniences_expand(Debugger *debugger, const char *expression);

/* Returns the value's number. Only the newest objects are held, so that the rest can die. */
int history_add(Debugger *debugger, const cJSON *value);

/* The number in a name such as $3, if the history is that long; otherwise 0. */
int history_number(const Debugger *debugger, Slice name);

/* Fails if it was an object that is no longer held. */
const cJSON *history_value(Debugger *debugger, int number);
void history_release_objects(Debugger *debugger);

void conveniences_free(Debugger *debugger);
