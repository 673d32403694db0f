/* Stand-ins for modules that the host is still fetching. Linking waits until a graph has none. */
#include "vm/modules/graph.h"

Module *module_new_awaited(Vm *vm, String *url)
{
    Module *awaited = module_new_synthetic(vm, url);
    HEAP_SET(vm, awaited, arrival, promise_new(vm));
    return awaited;
}

/* After a failure the next import asks the loader again, as after any other. */
bool module_arrive(Vm *vm, Module *awaited, ModuleType type, Module *module)
{
    Collection *known = module_map(vm, type);
    if (module && collection_set(vm, known, VALUE(awaited->url), VALUE(module))) {
        HEAP_SET(vm, awaited, arrived, module);
    } else {
        Value error = VALUE_UNDEFINED;
        vm_catch(vm, &error);
        HEAP_SET(vm, awaited, error, error);
        collection_delete(vm, known, VALUE(awaited->url));
    }
    promise_fulfill(vm, awaited->arrival, VALUE_UNDEFINED);
    return !vm->unwinding;
}

Module *module_follow_arrival(Vm *vm, Module *module)
{
    if (!module->arrival || promise_state(module->arrival) == PROMISE_PENDING)
        return module;
    if (!module->arrived)
        vm_rethrow(vm, module->error);
    return module->arrived;
}
