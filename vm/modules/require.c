/* Runs a module at once for CommonJS, and gives what its `require` should return. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/properties.h"
#include "vm/modules/graph.h"

/* Libraries test for this code, and fall back on import(). */
static bool refuse_await(Vm *vm, const Module *root, const Module *waiter)
{
    throw_error(vm, ERROR_PLAIN, "Cannot require %S, as %S has a top-level await: use import()",
                root->url, waiter->url);
    object_add(vm, AS(Object, vm->exception), key_from_text(vm, "code"),
               VALUE(intern_text(vm, "ERR_REQUIRE_ASYNC_MODULE")), PROPERTY_DEFAULT);
    return false;
}

static bool check_synchronous(Vm *vm, Module *root)
{
    Collection *reached = collection_new(vm, KIND_SET, NULL);
    NEED_OR(collection_set(vm, reached, VALUE(root), VALUE_HOLE), false);
    Value each, unused;
    for (Cursor at = { 0 }; collection_next(reached, &at, &each, &unused);) {
        const Module *module = AS(Module, each);
        if (module->status == MODULE_EVALUATED)
            continue;
        if (module_has_await(module))
            return refuse_await(vm, root, module);
        for (uint32_t i = 0; i < module->request_count; i++)
            NEED_OR(collection_set(vm, reached, module->dependencies->values[i], VALUE_HOLE),
                    false);
    }
    return true;
}

/* Code that was compiled to CommonJS takes `default` for the default export only if `__esModule`
 * is set. This namespace has the module's own Bindings, and that. */
static Object *marked_namespace(Vm *vm, Module *module)
{
    Module *facade = module_new_synthetic(vm, module->url);
    NEED_OR(module_set_export(vm, facade, intern_text(vm, "__esModule"), VALUE_TRUE), NULL);
    const Collection *bindings = NEED_OR(module_bindings(vm, module), NULL);
    Value key, binding;
    for (Cursor at = { 0 }; collection_next(bindings, &at, &key, &binding);) {
        String *name = intern_string(vm, NEED_OR(to_string(vm, key), NULL));
        NEED_OR(collection_set(vm, facade->exports, VALUE(name), binding), NULL);
    }
    return module_namespace(vm, facade);
}

Value module_require(Vm *vm, Module *module)
{
    NEED(module_link(vm, module) && check_synchronous(vm, module) &&
         module_evaluate_now(vm, module));
    if (collection_get(vm, module->exports, VALUE(intern_text(vm, REQUIRED_EXPORT))))
        return object_get(vm, module_namespace(vm, module), key_from_text(vm, REQUIRED_EXPORT));
    if (!collection_get(vm, module->exports, VALUE(ATOM(vm, default))))
        return VALUE(module_namespace(vm, module));
    return value_or_exception(marked_namespace(vm, module));
}
