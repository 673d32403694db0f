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
    uint32_t skipped; /* links that it met again, and deferred modules */
    Module *deferred; /* the first of those */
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

static bool is_typescript(const Module *module)
{
    return module->body && module->body->info->script->dialect & DIALECT_TYPESCRIPT;
}

/* TypeScript's `import x = require()` of an ordinary module gives its namespace. */
static bool wants_namespace(Vm *vm, const Module *module, const CompiledLink *link)
{
    const Module *source = module_dependency(module, link->request);
    return !link->import_name ||
           (is_typescript(module) && string_equals_text(vm, link->import_name, REQUIRED_EXPORT) &&
            !source->exporter && !collection_get(vm, source->exports, VALUE(link->import_name)));
}

static Value resolve_link(Vm *vm, const Module *module, const CompiledLink *link, Search *search)
{
    Module *source = module_dependency(module, link->request);
    return wants_namespace(vm, module, link) ? VALUE(module_namespace_binding(vm, source))
                                             : resolve(vm, source, link->import_name, search);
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
    if (module->exporter) {
        search->deferred = search->deferred ? search->deferred : module;
        search->skipped++;
        return EXPORT_MISSING;
    }
    Value source = collection_get(vm, module->exports, VALUE(name));
    if (!source)
        return module->has_stars && name != ATOM(vm, default)
                   ? resolve_through_stars(vm, module, name, search)
                   : EXPORT_MISSING;
    if (!value_is_smi(source))
        return source;
    return resolve_indirect(vm, module, name, (uint32_t)value_smi(source), search);
}

static Value outcome_of(const Search *search, Value found)
{
    return found == EXPORT_MISSING && search->deferred ? VALUE(search->deferred) : found;
}

Value module_resolve_export(Vm *vm, Module *module, String *name)
{
    Search search = { .id = ++vm->module_clock };
    return outcome_of(&search, resolve(vm, module, name, &search));
}

static bool is_import(const CompiledLink *link)
{
    return value_smi(link->request) >= 0 && !link_is_star(link);
}

/* As module_resolve_export. */
static Value resolve_import(Vm *vm, const Module *module, const CompiledLink *link)
{
    Search search = { .id = ++vm->module_clock };
    return outcome_of(&search, resolve_link(vm, module, link, &search));
}

static bool check_outcome(Vm *vm, const Module *module, const CompiledLink *link, Value outcome)
{
    NEED_OR(outcome != VALUE_EXCEPTION, false);
    if (value_is_cell(outcome) || (outcome == EXPORT_MISSING && link->may_be_type == VALUE_TRUE))
        return true;
    const CompiledRequest *request =
        compiled_request(module->requests, (uint32_t)value_smi(link->request));
    throw_syntax_error(
        vm, "The requested module '%S' %s '%S' (%S, imported from %S)", request->specifier,
        outcome == EXPORT_MISSING ? "does not provide an export named"
                                  : "contains conflicting star exports for name",
        link->import_name, module_dependency(module, link->request)->url, module->url);
    return module_blame(vm, module, link->position);
}

/* tsc drops a statement that passes on nothing but types, and with it the module's side effects. */
static void drop_requests_for_types(Vm *vm, Module *module)
{
    enum { NAMES_TYPE = 1, NAMES_VALUE = 2 };
    Bytes *uses = bytes_new(vm, NULL, module->request_count);
    for (uint32_t i = 0; i < module->link_count; i++) {
        const CompiledLink *link = compiled_link(module->links, i);
        if (value_smi(link->request) < 0)
            continue;
        bool is_type = is_import(link) && resolve_import(vm, module, link) == EXPORT_MISSING;
        uses->data[value_smi(link->request)] |= is_type ? NAMES_TYPE : NAMES_VALUE;
    }
    for (uint32_t i = 0; i < module->request_count; i++) {
        if (uses->data[i] != NAMES_TYPE)
            continue;
        Module *nothing =
            module_new_synthetic(vm, module_dependency(module, value_from_smi(i))->url);
        nothing->status = MODULE_LINKED;
        value_array_set(vm, module->dependencies, i, VALUE(nothing));
    }
}

static bool bind_imports(Vm *vm, Module *module)
{
    bool passes_on_types = false;
    for (uint32_t i = 0; i < module->link_count; i++) {
        const CompiledLink *link = compiled_link(module->links, i);
        if (!is_import(link))
            continue;
        Value found = resolve_import(vm, module, link);
        NEED_OR(check_outcome(vm, module, link, found), false);
        passes_on_types |= found == EXPORT_MISSING;
        if (value_is_kind(found, KIND_MODULE))
            NEED_OR(module_await_export(vm, AS(Module, found), module, i), false);
        if (value_smi(link->slot) < 0)
            continue;
        if (!value_is_kind(found, KIND_BINDING))
            found = VALUE(
                binding_new(vm, link->may_be_type == VALUE_TRUE ? VALUE_UNDEFINED : VALUE_HOLE, 0));
        HEAP_SET(vm, module->body->context, slots[value_smi(link->slot)], found);
    }
    if (passes_on_types)
        drop_requests_for_types(vm, module);
    return !vm->unwinding;
}

bool module_retry_import(Vm *vm, Module *importer, uint32_t index)
{
    const CompiledLink *link = compiled_link(importer->links, index);
    if (value_smi(link->slot) < 0 || importer->status == MODULE_UNLINKED)
        return true;
    Value found = TRY_OR(resolve_import(vm, importer, link), false);
    if (value_is_kind(found, KIND_MODULE))
        return module_await_export(vm, AS(Module, found), importer, index);
    if (value_is_kind(found, KIND_BINDING))
        binding_set(vm, AS(Binding, importer->body->context->slots[value_smi(link->slot)]),
                    AS(Binding, found)->value);
    return true;
}

bool module_check_late_imports(Vm *vm, const Module *module)
{
    for (uint32_t i = 0; i < module->link_count; i++) {
        const CompiledLink *link = compiled_link(module->links, i);
        NEED_OR(!is_import(link) ||
                    check_outcome(vm, module, link, resolve_import(vm, module, link)),
                false);
    }
    return true;
}

static bool add_if_unlinked(Vm *vm, Collection *unlinked, Value module)
{
    return AS(Module, module)->status != MODULE_UNLINKED ||
           collection_set(vm, unlinked, module, module);
}

/* After a failure every module stays unlinked, so another attempt fails in the same way. */
bool module_try_link(Vm *vm, Module *root, Module **awaited)
{
    *awaited = NULL;
    Collection *unlinked = collection_new(vm, KIND_SET, NULL);
    NEED_OR(add_if_unlinked(vm, unlinked, VALUE(root)), false);
    Value each;
    for (Cursor at = { 0 }; collection_next(unlinked, &at, &each, &each);) {
        Module *module = AS(Module, each);
        if (module->arrival && !*awaited)
            *awaited = module;
        NEED_OR(module_load_dependencies(vm, module), false);
        for (uint32_t i = 0; i < module->request_count; i++)
            NEED_OR(add_if_unlinked(vm, unlinked, module->dependencies->values[i]), false);
    }
    if (*awaited)
        return true;
    for (Cursor at = { 0 }; collection_next(unlinked, &at, &each, &each);)
        NEED_OR(bind_imports(vm, AS(Module, each)), false);
    for (Cursor at = { 0 }; collection_next(unlinked, &at, &each, &each);)
        AS(Module, each)->status = MAX(AS(Module, each)->status, MODULE_LINKED);
    return true;
}

bool module_link(Vm *vm, Module *root)
{
    Module *awaited;
    NEED_OR(module_try_link(vm, root, &awaited), false);
    return !awaited ||
           raised(throw_type_error(vm, "Module '%S' is still being loaded", awaited->url));
}
