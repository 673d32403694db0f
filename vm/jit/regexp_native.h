/* regexp_native.h: regular expressions as native code. */
#pragma once
#include "vm/jit/code.h"
#include "vm/regexp/program.h"

/* NULL if the program is too long or the region is full. */
Code *regexp_compile_native(Vm *vm, RegExpProgram *program);
