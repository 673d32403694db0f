/* tiering.h: this folder implements vm/core/tiers.h, but for what only the optimizer knows. */
#pragma once
#include "vm/core/tiers.h"

/* Reserves the region and makes the stubs, the first time. False if the VM may not have code. */
bool jit_start(Vm *vm);
