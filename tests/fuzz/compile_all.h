/* compile_all.h: compiles every function of a program, as running all of it would. One that passed
 * the first parse must compile when its turn comes. */
#pragma once
#include "tests/fuzz/fuzz.h"
#include "vm/compiler/compile.h"
#include "vm/core/bytecode/disassemble.h"

static inline void compile_all(Vm *vm, FunctionInfo *info, Buffer *listing)
{
    REQUIRE(info->bytecode || compile_function(vm, info));
    listing->size = 0;
    bytecode_disassemble(vm, listing, info);
    for (uint32_t i = 0; i < info->constants->cell.size; i++) {
        Value constant = info->constants->values[i];
        if (value_is_kind(constant, KIND_FUNCTION_INFO))
            compile_all(vm, AS(FunctionInfo, constant), listing);
    }
}

static inline void check_outcome(Vm *vm, Function *body)
{
    Value error;
    Buffer listing = { 0 };
    REQUIRE(!body == (vm->unwinding == UNWIND_EXCEPTION));
    if (body)
        compile_all(vm, body->info, &listing);
    else
        vm_catch(vm, &error);
    buffer_free(&listing);
}

static inline Function *compile_module_body(Vm *vm, Source source)
{
    CompiledModule module;
    return compile_module(vm, source, VALUE_UNDEFINED, &module) ? module.body : NULL;
}
