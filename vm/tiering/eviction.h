/* eviction.h: keeps the code region from filling up. */
#pragma once
#include "vm/jit/code.h"

/* Precedes a compilation: frees dead code, and if need be idle code, once enough has gathered. */
void jit_make_room(Vm *vm);

/* Would that do anything? */
bool jit_wants_room(const Vm *vm);
