/* copies.h: a value of the program's, copied out whole. A copy is JSON in which whatever JSON lacks
 * is written as {"$js": KIND, "value": ...}: see copy.js. */
#pragma once
#include "clients/cli/core/target/state.h"

/* A JavaScript function that returns the copy of its receiver. */
const char *copy_function(void);

/* Of a Runtime.RemoteObject. The caller frees it. Fails if that would have a side effect. */
cJSON *copy_of(Debugger *debugger, const cJSON *value);

/* JavaScript that makes an equal value. */
void copy_append_literal(Buffer *out, const cJSON *copy);
