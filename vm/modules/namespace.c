/* Module namespace objects. Exports are resolved when the object is first looked into. */
#include "vm/core/runtime/builtin.h"
#include "vm/modules/graph.h"

typedef struct Namespace {
    Object object;
    HEAP_REF(Module) module;
    HEAP_REF(Collection) bindings; /* by Key, sorted by name */
} Namespace;

Binding *module_namespace_binding(Vm *vm, Module *module)
{
    if (!module->namespace) {
        Namespace *namespace = OBJECT_NEW(vm, Namespace, KIND_MODULE_NAMESPACE, NULL);
        Object *object = &namespace->object;
        HEAP_SET(vm, namespace, module, module);
        object_add(vm, object, SYMBOL(vm, toStringTag), VALUE(intern_text(vm, "Module")), 0);
        ordinary_prevent_extensions(vm, object, false);
        HEAP_SET(vm, module, namespace, binding_new(vm, VALUE(object), BINDING_READ_ONLY));
    }
    return module->namespace;
}

Object *module_namespace(Vm *vm, Module *module)
{
    return AS(Object, module_namespace_binding(vm, module)->value);
}

/* Every name that the module, or one that its stars reach, exports. Some may be repeated. More may
 * come while `is_final` is false. */
static bool list_names(Vm *vm, Module *root, ValueList *names, bool *is_final)
{
    Collection *reached = collection_new(vm, KIND_SET, NULL);
    NEED_OR(collection_set(vm, reached, VALUE(root), VALUE_HOLE), false);
    Value each, name, source;
    for (Cursor at = { 0 }; collection_next(reached, &at, &each, &each);) {
        const Module *module = AS(Module, each);
        *is_final &= !module->exporter;
        for (Cursor export = { 0 }; collection_next(module->exports, &export, &name, &source);)
            NEED_OR(value_list_push(vm, names, name), false);
        for (uint32_t i = 0; i < module->link_count; i++) {
            const CompiledLink *link = compiled_link(module->links, i);
            if (link_is_star(link))
                NEED_OR(collection_set(vm, reached, VALUE(module_dependency(module, link->request)),
                                       VALUE_HOLE),
                        false);
        }
    }
    return true;
}

/* Interned strings are flat, so comparing them needs no VM. */
static int compare_names(const void *left, const void *right)
{
    return string_compare(NULL, *(String *const *)left, *(String *const *)right);
}

static Collection *bindings_of(Vm *vm, Object *object)
{
    Namespace *namespace = (Namespace *)object;
    if (LIKELY(namespace->bindings))
        return namespace->bindings;
    ValueList names = { 0 };
    bool is_final = true;
    NEED_OR(list_names(vm, namespace->module, &names, &is_final), NULL);
    value_list_sort(vm, &names, compare_names);
    Collection *bindings = collection_new(vm, KIND_MAP, NULL);
    for (uint32_t i = 0; i < names.count; i++) {
        String *name = AS(String, value_list_get(&names, i));
        Value binding = TRY_OR(module_resolve_export(vm, namespace->module, name), NULL);
        if (value_is_kind(binding, KIND_BINDING))
            NEED_OR(collection_set(vm, bindings, key_from_string(vm, name), binding), NULL);
        is_final &= !value_is_kind(binding, KIND_MODULE);
    }
    if (is_final)
        HEAP_SET(vm, namespace, bindings, bindings);
    return bindings;
}

Collection *module_bindings(Vm *vm, Module *module)
{
    return bindings_of(vm, module_namespace(vm, module));
}

/* The hole if there is no such export. */
static Value find_binding(Vm *vm, Object *object, Key key)
{
    return collection_get(vm, NEED(bindings_of(vm, object)), key);
}

static Value read_export(Vm *vm, Object *object, Key key)
{
    const Binding *binding = AS(Binding, TRY(find_binding(vm, object, key)));
    if (binding && !binding->value)
        return throw_reference_error(vm, "Cannot access '%K' before initialization", key);
    return binding ? binding->value : VALUE_HOLE;
}

static int namespace_get_own(Vm *vm, Object *object, Key key, Descriptor *out)
{
    if (value_is_symbol(key))
        return ordinary_get_own(vm, object, key, out);
    Value value = TRY_OR(read_export(vm, object, key), -1);
    *out = data_descriptor(value, PROPERTY_WRITABLE | PROPERTY_ENUMERABLE);
    return value != VALUE_HOLE;
}

static int namespace_define_own(Vm *vm, Object *object, Key key, const Descriptor *wanted,
                                bool should_throw)
{
    if (value_is_symbol(key))
        return ordinary_define_own(vm, object, key, wanted, should_throw);
    Descriptor current;
    if (ASK_OR(namespace_get_own(vm, object, key, &current), -1) &&
        !descriptor_is_accessor(wanted) &&
        !((wanted->attributes ^ current.attributes) & wanted->fields & PROPERTY_ATTRIBUTES) &&
        (!(wanted->fields & HAS_VALUE) || same_value(vm, wanted->value, current.value)))
        return 1;
    return object_refuse(vm, should_throw, "Cannot redefine property '%K' of a module", key);
}

static int namespace_has(Vm *vm, Object *object, Key key)
{
    Descriptor ignored;
    if (value_is_symbol(key))
        return ordinary_get_own(vm, object, key, &ignored);
    return TRY_OR(find_binding(vm, object, key), -1) != VALUE_HOLE;
}

static Value namespace_get(Vm *vm, Object *object, Key key, Value receiver)
{
    Descriptor own;
    return ASK(namespace_get_own(vm, object, key, &own)) ? own.value : VALUE_UNDEFINED;
}

static int namespace_set(Vm *vm, Object *object, Key key, Value value, Value receiver,
                         bool should_throw)
{
    return object_refuse(vm, should_throw, "Cannot assign to property '%K' of a module", key);
}

static int namespace_delete(Vm *vm, Object *object, Key key, bool should_throw)
{
    if (!ASK_OR(namespace_has(vm, object, key), -1))
        return 1;
    return object_refuse(vm, should_throw, "Cannot delete property '%K' of a module", key);
}

static bool namespace_own_keys(Vm *vm, Object *object, ValueList *keys)
{
    const Collection *bindings = NEED_OR(bindings_of(vm, object), false);
    Value key, binding;
    for (Cursor at = { 0 }; collection_next(bindings, &at, &key, &binding);)
        NEED_OR(value_list_push(vm, keys, key), false);
    return ordinary_own_keys(vm, object, keys);
}

static const ExoticMethods namespace_methods = {
    .get_own = namespace_get_own,
    .define_own = namespace_define_own,
    .has = namespace_has,
    .get = namespace_get,
    .set = namespace_set,
    .delete = namespace_delete,
    .own_keys = namespace_own_keys,
};

const CellClass namespace_class = {
    .name = "Module",
    CELL_FIELDS(Namespace, module, bindings),
    .exotic = &namespace_methods,
};
