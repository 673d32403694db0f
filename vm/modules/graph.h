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

static inline bool module_has_await(const Module *module)
{
    return module->body && module->body->info->cell.flags & FUNCTION_ASYNC;
}

/* The export that stands for a whole module in CommonJS. */
#define REQUIRED_EXPORT "module.exports"

/* The current realm's modules, by URL. */
Collection *module_map(Vm *vm, ModuleType type);

/* The module itself, unless it is a stand-in whose wait is over: then the outcome. */
Module *module_follow_arrival(Vm *vm, Module *module);

/* As module_link, but if the graph has a stand-in, this sets `awaited` and links nothing. */
bool module_try_link(Vm *vm, Module *root, Module **awaited);

/* Finds each module that this one requests. */
bool module_load_dependencies(Vm *vm, Module *module);

/* Applies one import attribute. An unknown key throws an error of the given kind. */
bool module_read_attribute(Vm *vm, String *key, String *value, ErrorKind kind, ModuleType *type);

/* Points the pending error at a place in the module's source, unless it has one. Returns false. */
bool module_blame(Vm *vm, const Module *module, Value position);

#define EXPORT_MISSING VALUE_NULL
#define EXPORT_AMBIGUOUS VALUE_FALSE

/* ResolveExport: a Binding, one of the two above, or a deferred Module that may yet have the name.
 * Fails if re-exports nest too deeply. */
Value module_resolve_export(Vm *vm, Module *module, String *name);

/* What a namespace holds, by Key and sorted by name. */
Collection *module_bindings(Vm *vm, Module *module);

/* Runs a linked graph that has no top-level await. */
bool module_evaluate_now(Vm *vm, Module *module);

/* The life of a late import: it waits for a deferred module, is tried again when that has run, and
 * is checked before its importer runs. */
bool module_await_export(Vm *vm, Module *deferred, Module *importer, uint32_t link);
bool module_run_exporter(Vm *vm, Module *module);
bool module_retry_import(Vm *vm, Module *importer, uint32_t link);
bool module_check_late_imports(Vm *vm, const Module *module);

Binding *module_namespace_binding(Vm *vm, Module *module);
