/* locale.h: passes the toLocale... methods and localeCompare to the host that serves them. */
#pragma once
#include <vitro.h>

#include "vm/core/runtime/builtin.h"

/* The method's result. A hole if the realm has no server and the arguments ask for nothing but
 * what the engine knows, which the caller then works out. */
Value locale_serve(Vm *vm, const Args *args, VitroLocaleMethod method, Value value, Value other);
