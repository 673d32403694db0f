/* intl.h: Intl, and the toLocale... methods and localeCompare, on the system's ICU.
 * It stands on the public API alone, and on nothing else of the host. */
#pragma once
#include <vitro.h>

/* Gives them to the current realm. Nothing is made or loaded until a script uses it, and all is
 * freed with the realm. */
void intl_install(VitroVm *vm);
