/* copies.h: a value of the program's, copied out whole. A copy is JSON in which whatever JSON lacks
 * is written as {"$js": KIND, "value": ...}: see copy.js. */
#pragma once
#include "clients/cli/core/target/state.h"

/* Of a Runtime.RemoteObject. The caller frees it. Getters run, and if it `is_pure`, one that would
 * have a side effect makes it fail. */
cJSON *copy_of(Debugger *debugger, const cJSON *value, bool is_pure);

/* JavaScript that makes an equal value. */
void copy_append_literal(Buffer *out, const cJSON *copy);
