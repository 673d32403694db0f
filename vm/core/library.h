/* library.h: all that the core knows of the standard library, which defines these functions, the
 * builders and checks that intrinsics.h names, and the classes of its own cells. */
#pragma once
#include "vm/core/runtime/builtin.h"

/* The native helper that embedded JavaScript calls by this name, such as "$toKey"; or NULL. */
const Builtin *library_find_private(Vm *vm, String *name);

/* True of the rejection handler that `finally` makes, which throws its argument again. */
bool is_finally_handler(Value function);
