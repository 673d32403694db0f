/* compile.h: turns source text into bytecode. Failure leaves a SyntaxError or RangeError pending.
 */
#pragma once
#include "vm/objects/function.h"

/* The body of a classic script in the current realm. Calling it with the global object as the
 * receiver declares its globals, runs it and returns its completion value. */
Function *compile_script(Vm *vm, String *source, String *url);

/* Gives a function that has no bytecode yet its bytecode and constants. */
bool compile_function(Vm *vm, FunctionInfo *info);

/* An embedded builtin, parsed on its first call. `source` is a strict method such as
 * "map(callback, receiver) {...}". In it $call(f, receiver, ...) is a Call, $define(o, k, v) a
 * DefineKeyed, $toObject(v) a ToObject, $isObject(v) a test, and any other $name is the constant
 * that builtin_private gives. It has no break locations. */
FunctionInfo *compile_builtin(Vm *vm, const char *source, String *name, unsigned length);
