/* Makes module records, and finds them through the realm's maps and the host's loader. */
#include "vm/core/runtime/realm.h"
#include "vm/json/json.h"
#include "vm/modules/graph.h"

const CellClass module_class = { .name = "Module", CELL_FIELDS(Module, url, error) };

static Module *module_new(Vm *vm, String *url)
{
    Module *module = HEAP_NEW(vm, Module, KIND_MODULE);
    HEAP_INIT(module, url, url);
    HEAP_SET(vm, module, exports, collection_new(vm, KIND_MAP, NULL));
    return module;
}

static bool index_exports(Vm *vm, Module *module)
{
    for (uint32_t i = 0; i < module->link_count; i++) {
        const CompiledLink *link = compiled_link(module->links, i);
        module->has_stars |= link_is_star(link);
        if (!link->export_name)
            continue;
        int32_t slot = value_smi(link->slot);
        Value source = slot < 0 ? value_from_smi((int32_t)i) : module->body->context->slots[slot];
        NEED_OR(collection_set(vm, module->exports, VALUE(link->export_name), source), false);
    }
    return true;
}

Module *module_from_source(Vm *vm, Source source)
{
    Module *module = module_new(vm, source.url);
    CompiledModule compiled;
    NEED_OR(compile_module(vm, source, VALUE(module), &compiled), NULL);
    HEAP_SET(vm, module, body, compiled.body);
    HEAP_SET(vm, module, requests, compiled.requests);
    HEAP_SET(vm, module, links, compiled.links);
    HEAP_SET(vm, module, dependencies, value_array_new(vm, compiled.request_count));
    module->request_count = compiled.request_count;
    module->link_count = compiled.link_count;
    return index_exports(vm, module) ? module : NULL;
}

Module *module_new_synthetic(Vm *vm, String *url)
{
    return module_new(vm, url);
}

bool module_set_export(Vm *vm, Module *synthetic, String *name, Value value)
{
    Value binding = collection_get(vm, synthetic->exports, VALUE(name));
    if (binding) {
        binding_set(vm, AS(Binding, binding), value);
        return true;
    }
    return collection_set(vm, synthetic->exports, VALUE(intern_string(vm, name)),
                          VALUE(binding_new(vm, value, 0)));
}

/* A JSON error has a position but no file. */
static Module *fail_in_json(Vm *vm, String *url)
{
    Value error;
    NEED_OR(vm_catch(vm, &error), NULL);
    Value message =
        value_is_object(error) ? object_peek(vm, AS(Object, error), KEY(vm, message)) : VALUE_HOLE;
    if (value_is_string(message))
        throw_syntax_error(vm, "%S: %S", url, AS(String, message));
    else
        vm_rethrow(vm, error);
    return NULL;
}

Module *module_from_json(Vm *vm, String *text, String *url)
{
    Value value = TRY_OR(json_to_value(vm, text), fail_in_json(vm, url));
    Module *module = module_new_synthetic(vm, url);
    return module_set_export(vm, module, ATOM(vm, default), value) ? module : NULL;
}

void build_module_maps(Vm *vm)
{
    realm_set_intrinsic(vm, INTRINSIC_MODULE_MAP, collection_new(vm, KIND_MAP, NULL));
    realm_set_intrinsic(vm, INTRINSIC_JSON_MODULE_MAP, collection_new(vm, KIND_MAP, NULL));
}

Collection *module_map(Vm *vm, ModuleType type)
{
    IntrinsicId id = type == MODULE_JSON ? INTRINSIC_JSON_MODULE_MAP : INTRINSIC_MODULE_MAP;
    return realm_intrinsic(vm, vm_realm(vm), id);
}

bool module_register(Vm *vm, Module *module)
{
    return collection_set(vm, module_map(vm, MODULE_JAVASCRIPT), VALUE(module->url), VALUE(module));
}

static const ModuleLoader *loader_for(Vm *vm, String *wanted)
{
    if (!vm->module_loader)
        throw_type_error(vm, "Cannot import '%S': the host has no module loader", wanted);
    return vm->module_loader;
}

bool module_forget(Vm *vm, String *url)
{
    bool had_json = collection_delete(vm, module_map(vm, MODULE_JSON), VALUE(url));
    return collection_delete(vm, module_map(vm, MODULE_JAVASCRIPT), VALUE(url)) || had_json;
}

Module *module_find(Vm *vm, String *specifier, String *referrer, ModuleType type)
{
    const ModuleLoader *loader = NEED_OR(loader_for(vm, specifier), NULL);
    String *url = NEED_OR(loader->resolve(vm, loader->data, specifier, referrer), NULL);
    return module_at(vm, url, type);
}

Module *module_at(Vm *vm, String *url, ModuleType type)
{
    const ModuleLoader *loader = NEED_OR(loader_for(vm, url), NULL);
    Collection *known = module_map(vm, type);
    Module *module = AS(Module, collection_get(vm, known, VALUE(url)));
    if (module)
        return module;
    module = NEED_OR(loader->load(vm, loader->data, url, type), NULL);
    return collection_set(vm, known, VALUE(url), VALUE(module)) ? module : NULL;
}

bool module_read_attribute(Vm *vm, String *key, String *value, ErrorKind kind, ModuleType *type)
{
    if (!string_equals_text(vm, key, "type"))
        return throw_error(vm, kind, "Import attribute '%S' is not supported", key) !=
               VALUE_EXCEPTION;
    *type = MODULE_JSON;
    return string_equals_text(vm, value, "json") ||
           throw_type_error(vm, "Module type '%S' is not supported", value) != VALUE_EXCEPTION;
}

bool module_blame(Vm *vm, const Module *module, Value position)
{
    if (vm->unwinding != UNWIND_EXCEPTION || !value_is_kind(vm->exception, KIND_ERROR))
        return false;
    ErrorObject *error = AS(ErrorObject, vm->exception);
    if (!error->script) {
        HEAP_SET(vm, error, script, module->body->info->script);
        error->start = (uint32_t)value_smi(position);
        error->end = error->start + 1;
    }
    return false;
}

static Module *find_requested(Vm *vm, const Module *module, const CompiledRequest *request)
{
    ModuleType type = MODULE_JAVASCRIPT;
    const ValueArray *attributes = request->attributes;
    for (uint32_t i = 0; attributes && i + 1 < attributes->cell.size && attributes->values[i];
         i += 2)
        NEED_OR(module_read_attribute(vm, AS(String, attributes->values[i]),
                                      AS(String, attributes->values[i + 1]), ERROR_SYNTAX, &type),
                NULL);
    return module_find(vm, request->specifier, module->url, type);
}

bool module_load_dependencies(Vm *vm, Module *module)
{
    for (uint32_t i = 0; i < module->request_count; i++) {
        const CompiledRequest *request = compiled_request(module->requests, i);
        Module *known = AS(Module, module->dependencies->values[i]);
        Module *dependency =
            known ? module_follow_arrival(vm, known) : find_requested(vm, module, request);
        value_array_set(vm, module->dependencies, i, VALUE(dependency));
        if (!dependency)
            return module_blame(vm, module, request->position);
    }
    return true;
}
