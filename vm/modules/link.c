/* Resolves exports and binds imports. Compiling made every exported Binding, so modules may be
 * linked in any order, and two names mean the same variable just when their Bindings are one. */
#include "vm/modules/graph.h"

/* The search that last followed a link, and for which name. */
typedef struct Visit {
    uint64_t search;
    const String *name; /* interned; only compared */
} Visit;

typedef struct Search {
    uint64_t id;
    uint32_t skipped; /* links that it met again */
} Search;

/* False if following the link again would go round in a circle, or find nothing new. */
static bool visit(Vm *vm, Module *module, uint32_t link, String *name, Search *search)
{
    if (!module->visits)
        HEAP_SET(vm, module, visits, bytes_new(vm, NULL, module->link_count * sizeof(Visit)));
    Visit *last = (Visit *)module->visits->data + link;
    bool is_new = last->search != search->id || last->name != name;
    *last = (Visit){ search->id, name };
    search->skipped += !is_new;
    return is_new;
}

static Value resolve(Vm *vm, Module *module, String *name, Search *search);

static Value resolve_link(Vm *vm, const Module *module, const CompiledLink *link, Search *search)
{
    Module *source = module_dependency(module, link->request);
    return link->import_name ? resolve(vm, source, link->import_name, search)
                             : VALUE(module_namespace_binding(vm, source));
}

static Value resolve_through_stars(Vm *vm, Module *module, String *name, Search *search)
{
    Value found = EXPORT_MISSING;
    for (uint32_t i = 0; i < module->link_count; i++) {
        const CompiledLink *link = compiled_link(module->links, i);
        if (!link_is_star(link) || !visit(vm, module, i, name, search))
            continue;
        Value binding = TRY(resolve(vm, module_dependency(module, link->request), name, search));
        if (binding != EXPORT_MISSING)
            found = found == EXPORT_MISSING || found == binding ? binding : EXPORT_AMBIGUOUS;
    }
    return found;
}

/* An answer that skipped no link holds for any search, so a chain is followed only once. */
static Value resolve_indirect(Vm *vm, Module *module, String *name, uint32_t link, Search *search)
{
    if (!visit(vm, module, link, name, search))
        return EXPORT_MISSING;
    uint32_t skipped = search->skipped;
    Value binding = TRY(resolve_link(vm, module, compiled_link(module->links, link), search));
    if (value_is_cell(binding) && search->skipped == skipped)
        NEED(collection_set(vm, module->exports, VALUE(name), binding));
    return binding;
}

static Value resolve(Vm *vm, Module *module, String *name, Search *search)
{
    NEED(vm_check_recursion(vm));
    Value source = collection_get(vm, module->exports, VALUE(name));
    if (!source)
        return module->has_stars && name != ATOM(vm, default)
                   ? resolve_through_stars(vm, module, name, search)
                   : EXPORT_MISSING;
    if (!value_is_smi(source))
        return source;
    return resolve_indirect(vm, module, name, (uint32_t)value_smi(source), search);
}

Value module_resolve_export(Vm *vm, Module *module, String *name)
{
    return resolve(vm, module, name, &(Search){ .id = ++vm->module_clock });
}

static bool fail_to_resolve(Vm *vm, const Module *module, const CompiledLink *link, Value outcome)
{
    const char *format =
        outcome == EXPORT_MISSING
            ? "The requested module '%S' does not provide an export named '%S'"
            : "The requested module '%S' contains conflicting star exports for name '%S'";
    uint32_t request = (uint32_t)value_smi(link->request);
    throw_syntax_error(vm, format, compiled_request(module->requests, request)->specifier,
                       link->import_name);
    return module_blame(vm, module, link->position);
}

static bool bind_imports(Vm *vm, Module *module)
{
    for (uint32_t i = 0; i < module->link_count; i++) {
        const CompiledLink *link = compiled_link(module->links, i);
        if (value_smi(link->request) < 0 || link_is_star(link))
            continue;
        Value binding =
            TRY_OR(resolve_link(vm, module, link, &(Search){ .id = ++vm->module_clock }), false);
        if (!value_is_cell(binding))
            return fail_to_resolve(vm, module, link, binding);
        if (value_smi(link->slot) >= 0)
            HEAP_SET(vm, module->body->context, slots[value_smi(link->slot)], binding);
    }
    return true;
}

static bool add_if_unlinked(Vm *vm, Collection *unlinked, Value module)
{
    return AS(Module, module)->status != MODULE_UNLINKED ||
           collection_set(vm, unlinked, module, module);
}

/* After a failure every module stays unlinked, so another attempt fails in the same way. */
bool module_link(Vm *vm, Module *root)
{
    Collection *unlinked = collection_new(vm, KIND_SET, NULL);
    NEED_OR(add_if_unlinked(vm, unlinked, VALUE(root)), false);
    Value each;
    for (Cursor at = { 0 }; collection_next(unlinked, &at, &each, &each);) {
        Module *module = AS(Module, each);
        NEED_OR(module_load_dependencies(vm, module), false);
        for (uint32_t i = 0; i < module->request_count; i++)
            NEED_OR(add_if_unlinked(vm, unlinked, module->dependencies->values[i]), false);
    }
    for (Cursor at = { 0 }; collection_next(unlinked, &at, &each, &each);)
        NEED_OR(bind_imports(vm, AS(Module, each)), false);
    for (Cursor at = { 0 }; collection_next(unlinked, &at, &each, &each);)
        AS(Module, each)->status = MAX(AS(Module, each)->status, MODULE_LINKED);
    return true;
}
