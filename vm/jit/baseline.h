/* baseline.h: the second tier. One pass turns bytecode into native code that keeps the
 * interpreter's frame, holds nothing in registers between instructions, and has room for a break
 * at every location. */
#pragma once
#include "vm/jit/code.h"

/* NULL if the function cannot be compiled or the region is full. */
Code *baseline_compile(Vm *vm, FeedbackVector *feedback);
