#pragma once
#include "vm/objects/function.h"

/* The entry of a function with these FUNCTION_* flags that has no code of its own. */
const void *jit_default_entry(const Vm *vm, unsigned function_flags);
