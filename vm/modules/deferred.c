/* Modules whose exports are known only once they have run, as those of CommonJS are.
 *
 * An import that only such a module could satisfy is linked to an empty Binding of its own, and
 * waits in that module. The exports never change, so copying the value later serves as a link. */
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/call.h"
#include "vm/core/runtime/properties.h"
#include "vm/modules/graph.h"

bool module_export_all(Vm *vm, Module *synthetic, Object *exports)
{
    ValueList names = { 0 };
    NEED_OR(list_enumerable(vm, exports, LIST_KEYS, &names), false);
    for (uint32_t i = 0; i < names.count; i++) {
        String *name = AS(String, value_list_get(&names, i));
        Value value = TRY_OR(object_get(vm, exports, key_from_string(vm, name)), false);
        NEED_OR(module_set_export(vm, synthetic, intern_string(vm, name), value), false);
    }
    return true;
}

Module *module_new_deferred(Vm *vm, String *url, Object *exporter)
{
    Module *module = module_new_synthetic(vm, url);
    HEAP_SET(vm, module, exporter, exporter);
    HEAP_SET(vm, module, late_imports, NEED_OR(array_new(vm, 0), NULL));
    return module;
}

bool module_await_export(Vm *vm, Module *deferred, Module *importer, uint32_t link)
{
    importer->has_late_imports = true;
    return array_append(vm, deferred->late_imports, VALUE(importer)) &&
           array_append(vm, deferred->late_imports, value_from_smi((int32_t)link));
}

bool module_run_exporter(Vm *vm, Module *module)
{
    Value exports = TRY_OR(CALL(vm, VALUE(module->exporter), VALUE_UNDEFINED), false);
    if (!value_is_object(exports))
        return raised(throw_type_error(vm, "The exports of '%S' must be an object", module->url));
    NEED_OR(module_export_all(vm, module, AS(Object, exports)), false);
    const Array *waiting = module->late_imports;
    HEAP_SET(vm, module, exporter, NULL);
    HEAP_SET(vm, module, late_imports, NULL);
    for (uint32_t i = 0; i < waiting->length; i += 2) {
        const Value *pair = waiting->object.elements->values + i;
        NEED_OR(module_retry_import(vm, AS(Module, pair[0]), (uint32_t)value_smi(pair[1])), false);
    }
    return true;
}
