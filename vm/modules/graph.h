/* graph.h: what loading, linking and namespaces share. Private to vm/modules. */
#pragma once
#include "vm/compiler/compile.h"
#include "vm/core/runtime/errors.h"
#include "vm/modules/module.h"

static inline Module *module_dependency(const Module *module, Value request)
{
    return AS(Module, module->dependencies->values[value_smi(request)]);
}

static inline bool link_is_star(const CompiledLink *link)
{
    return !link->export_name && value_smi(link->slot) < 0;
}

/* Finds each module that this one requests. */
bool module_load_dependencies(Vm *vm, Module *module);

/* Applies one import attribute. An unknown key throws an error of the given kind. */
bool module_read_attribute(Vm *vm, String *key, String *value, ErrorKind kind, ModuleType *type);

/* Points the pending error at a place in the module's source, unless it has one. Returns false. */
bool module_blame(Vm *vm, const Module *module, Value position);

#define EXPORT_MISSING VALUE_NULL
#define EXPORT_AMBIGUOUS VALUE_FALSE

/* ResolveExport: a Binding or one of the two above. Fails if re-exports nest too deeply. */
Value module_resolve_export(Vm *vm, Module *module, String *name);

Binding *module_namespace_binding(Vm *vm, Module *module);
