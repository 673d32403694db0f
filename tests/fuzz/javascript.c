/* Compiles the input in each way that source can be compiled, with every inner function, and runs
 * none of it. A function that passed the first parse must compile when its turn comes. */
#include "tests/fuzz/fuzz.h"
#include "vm/compiler/compile.h"
#include "vm/core/bytecode/disassemble.h"

static void compile_all(Vm *vm, FunctionInfo *info, Buffer *listing)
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

static void check_outcome(Vm *vm, Function *body)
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Vm *vm = vm_new(&(VmOptions){ .tier = TIER_INTERPRETER });
    String *source = string_from_utf8(vm, (const char *)data, size), *url = ATOM(vm, empty);
    CompiledModule module;
    check_outcome(vm, compile_script(vm, source, url));
    check_outcome(vm, compile_repl_script(vm, source, url));
    check_outcome(vm, compile_global_eval(vm, source));
    check_outcome(vm, compile_module(vm, (Source){ source, url, 0 }, VALUE_UNDEFINED, &module)
                          ? module.body
                          : NULL);
    vm_free(vm);
    return 0;
}
