/* foresight.h: what the program has yet to load. CommonJS modules load only as it runs, so at its
 * start most functions are in no script. Looking ahead tells those from a mistyped name. */
#pragma once
#include "clients/cli/core/sources/scripts.h"

/* Whether the function is in a local file that the loaded scripts lead to, by relative paths in
 * their `require` calls and imports. */
bool function_is_foreseen(Debugger *debugger, const char *path);
