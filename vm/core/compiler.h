/* compiler.h: all that the core knows of the compiler, which defines these functions.
 * Failure leaves a SyntaxError or RangeError pending. */
#pragma once
#include "vm/core/objects/function.h"

/* Gives a function that has no bytecode yet its bytecode and constants. */
bool compile_function(Vm *vm, FunctionInfo *info);

/* The body of an indirect eval. */
Function *compile_global_eval(Vm *vm, String *source);

/* The body of a direct eval at a place where `scope` is innermost. Call a closure of it over the
 * innermost context there. */
FunctionInfo *compile_direct_eval(Vm *vm, String *source, ScopeInfo *scope, bool is_strict);

/* An embedded builtin, parsed on its first call. `source` is a strict method such as
 * "map(callback, receiver) {...}". In it $call(f, receiver, ...) is a Call, $define(o, k, v) a
 * DefineKeyed, $toObject(v) a ToObject, $isObject(v) a test, $toLength(v) is inline for a smi, and
 * any other free name is the constant that builtin_constant gives, if it gives one. It has no break
 * locations. */
FunctionInfo *compile_builtin(Vm *vm, const char *source, String *name, unsigned length);

/* A short rendering of the expression from `start` to `end`, such as "user.save". */
String *compiler_describe_expression(Vm *vm, Script *script, uint32_t start, uint32_t end);

/* Frees what the compiler has kept with a script that is dead. */
void compiler_release_script(Script *script);
