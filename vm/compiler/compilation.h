/* compilation.h: the steps that every entry point of compile.h goes through.
 * Nothing is collected between the beginning and the end, so C memory may point to cells. */
#pragma once
#include "vm/compiler/generator/generator.h"

/* Lives on the C stack. */
typedef struct Compilation {
    Unit unit;
    Parser parser;
} Compilation;

/* Of the current realm. `url` may be NULL. */
Script *script_new(Vm *vm, ScriptKind kind, String *source, String *url);

void compilation_begin(Compilation *c, Vm *vm, Script *script, uint32_t start, uint32_t end);
void compilation_begin_script(Compilation *c, Vm *vm, ScriptKind kind, String *source, String *url);

/* Makes the script's top level. NULL on failure, or if `program` is NULL. */
FunctionInfo *generate_program(Compilation *c, FunctionNode *program);

/* Throws any syntax error, and tells a debugger what is new. Returns `info`, or NULL on failure. */
FunctionInfo *compilation_end(Compilation *c, FunctionInfo *info);
