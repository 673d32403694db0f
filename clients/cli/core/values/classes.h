/* classes.h: the original names of a value's classes, which a minifier changes. */
#pragma once
#include "clients/cli/core/sources/scripts.h"

/* Where a function starts. False for one that is not the program's. */
bool function_location(Debugger *debugger, const cJSON *function, Location *start);

/* A copy of the Runtime.RemoteObject whose description has the original name of its class, or of
 * the function that it is. NULL if that would change nothing. */
cJSON *value_retitled(Debugger *debugger, const cJSON *value);

/* The original of the name of one of the object's #private members. The caller frees it. */
char *value_private_name(Debugger *debugger, const cJSON *object, const char *name);

/* Whether its class, or one that this extends, has this name; or its `name` says so. */
bool value_has_class(Debugger *debugger, const cJSON *value, const char *name);
