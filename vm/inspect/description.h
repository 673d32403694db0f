/* description.h: what the three styles of describing a value share, beyond values.h. */
#pragma once
#include "vm/inspect/values.h"

#define LONG_BIGINT_TEXT "<a very large BigInt>"

/* The `stack` that was assigned, or else the captured one; undefined if there is neither. */
Value description_error_stack(Vm *vm, Object *error);
