/* The upper half of scopes.h: groups scope tables as clients show them. */
#include "vm/debug/scopes.h"

#include "vm/core/runtime/realm.h"

enum { LINKS_MAX = 3 }; /* body, parameters, name */

static Realm *realm_of(const DebugScope *scope)
{
    return scope->first.frame->it.info->realm;
}

/* A class's scope is worth showing only if the class uses its own name. */
static bool has_variables(const ScopeInfo *info)
{
    for (uint32_t i = 0; i < info->cell.size; i++) {
        const VariableInfo *variable = &info->variables[i];
        if (variable_is_visible(variable) &&
            (info->kind != SCOPE_CLASS || variable->flags & VARIABLE_IN_CONTEXT))
            return true;
    }
    return info->cell.flags & SCOPE_HAS_OBJECT;
}

static bool joins_parent(const ScopeInfo *info)
{
    const ScopeInfo *parent = info->parent;
    return parent && parent->function == info->function &&
           ((info->kind == SCOPE_BODY && parent->cell.flags & SCOPE_HAS_BODY) ||
            parent->kind == SCOPE_FUNCTION_NAME);
}

static DebugScopeKind kind_of(const ScopeLink *link)
{
    switch (link->info->kind) {
    case SCOPE_BODY:
    case SCOPE_FUNCTION:
    case SCOPE_FUNCTION_NAME:
        if (link->info->kind == SCOPE_BODY && !joins_parent(link->info))
            return DEBUG_SCOPE_BLOCK;
        return link->is_own ? DEBUG_SCOPE_LOCAL : DEBUG_SCOPE_CLOSURE;
    case SCOPE_MODULE:
        return DEBUG_SCOPE_MODULE;
    case SCOPE_EVAL:
        return DEBUG_SCOPE_EVAL;
    case SCOPE_CATCH:
        return DEBUG_SCOPE_CATCH;
    case SCOPE_WITH:
        return DEBUG_SCOPE_WITH;
    default:
        return DEBUG_SCOPE_BLOCK;
    }
}

static DebugScope first_shown(ScopeLink link)
{
    while (link.info) {
        DebugScope scope = { kind_of(&link), link, 0 };
        bool is_shown = scope.kind == DEBUG_SCOPE_LOCAL || scope.kind == DEBUG_SCOPE_MODULE;
        for (bool joins = true; joins; scope.link_count++, scope_chain_next(&link)) {
            is_shown = is_shown || has_variables(link.info);
            joins = joins_parent(link.info);
        }
        if (is_shown)
            return scope;
    }
    const FrameIterator *it = &link.frame->it;
    bool has_lexicals = object_shape(it->vm, it->info->realm->lexicals)->count;
    return (DebugScope){ has_lexicals ? DEBUG_SCOPE_SCRIPT : DEBUG_SCOPE_GLOBAL, link, 0 };
}

DebugScope debug_scopes_begin(const DebugFrame *frame)
{
    return first_shown(scope_chain_begin(frame));
}

void debug_scopes_next(DebugScope *scope)
{
    if (!scope->link_count) {
        scope->kind = scope->kind == DEBUG_SCOPE_SCRIPT ? DEBUG_SCOPE_GLOBAL : DEBUG_SCOPE_NONE;
        return;
    }
    for (uint32_t i = 0; i < scope->link_count; i++)
        scope_chain_next(&scope->first);
    *scope = first_shown(scope->first);
}

DebugScope debug_scope_at(const DebugFrame *frame, uint32_t number)
{
    DebugScope scope = debug_scopes_begin(frame);
    for (; scope.kind && number; number--)
        debug_scopes_next(&scope);
    return scope;
}

/* Scopes with nothing to show have no number, so scope 0 stands for those inside it too. */
ScopeLink debug_scope_link(ScopeRef scope)
{
    return scope.number ? debug_scope_at(scope.frame, scope.number).first
                        : scope_chain_begin(scope.frame);
}

Object *scope_link_object(const ScopeLink *link)
{
    if (!(link->info->cell.flags & SCOPE_HAS_OBJECT))
        return NULL;
    const VariableInfo *variable =
        scope_info_find(link->info, intern_text(link->frame->it.vm, ".object"));
    Value value = scope_read(link, (int32_t)(variable - link->info->variables));
    return value_is_object(value) ? AS(Object, value) : NULL;
}

Object *debug_scope_object(const DebugScope *scope)
{
    if (scope->kind == DEBUG_SCOPE_GLOBAL)
        return realm_of(scope)->global;
    return scope->kind == DEBUG_SCOPE_WITH ? scope_link_object(&scope->first) : NULL;
}

/* For an object without accessors, whose slots hold values or Bindings. */
static void visit_properties(Vm *vm, Object *object, VariableVisitor *visit, void *data)
{
    for (uint32_t slot = 0; slot < object_shape(vm, object)->count; slot++) {
        Key name = shape_property(object_shape(vm, object), slot)->key;
        Value value = object_slot(vm, object, slot);
        const Binding *binding = value_is_kind(value, KIND_BINDING) ? AS(Binding, value) : NULL;
        if (value_is_string(name))
            visit(data, AS(String, name), binding ? binding->value : value,
                  !binding || !(binding->cell.flags & BINDING_READ_ONLY));
    }
}

static bool is_shadowed(const ScopeLink *links, uint32_t count, const String *name)
{
    while (count--) {
        if (scope_info_find(links[count].info, name))
            return true;
    }
    return false;
}

static void visit_arguments(const ScopeLink *link, VariableVisitor *visit, void *data)
{
    Vm *vm = link->frame->it.vm;
    Value value = scope_read(link, IMPLICIT_ARGUMENTS);
    if (value == VALUE_EXCEPTION)
        vm_catch(vm, &value);
    else if (value != VALUE_NOT_RETAINED)
        visit(data, intern_text(vm, "arguments"), value, false);
}

void debug_scope_visit(const DebugScope *scope, VariableVisitor *visit, void *data)
{
    Vm *vm = scope->first.frame->it.vm;
    if (scope->kind == DEBUG_SCOPE_SCRIPT)
        visit_properties(vm, realm_of(scope)->lexicals, visit, data);
    ScopeLink links[LINKS_MAX] = { scope->first };
    for (uint32_t i = 1; i < scope->link_count; i++) {
        links[i] = links[i - 1];
        scope_chain_next(&links[i]);
    }
    for (uint32_t i = scope->link_count; i--;) {
        const ScopeInfo *info = links[i].info;
        for (uint32_t index = 0; index < info->cell.size; index++) {
            const VariableInfo *variable = &info->variables[index];
            if (!variable_is_visible(variable) || is_shadowed(links, i, variable->name))
                continue;
            Value value = scope_read(&links[i], (int32_t)index);
            visit(data, variable->name, value == VALUE_NOT_RETAINED ? VALUE_HOLE : value,
                  variable->kind != VARIABLE_CONST && variable->kind != VARIABLE_IMPORT);
        }
        if (info->cell.flags & SCOPE_HAS_VIRTUAL_ARGUMENTS)
            visit_arguments(&links[i], visit, data);
        Object *added = scope_link_object(&links[i]);
        if (added)
            visit_properties(vm, added, visit, data);
    }
}

static const char no_such_variable[] = "The scope has no variable of that name";
static const char not_initialized[] = "The variable is not initialized yet";

static const char *set_property(Vm *vm, Object *object, String *name, Value value)
{
    Key key = key_from_string(vm, name);
    if (!object || object_has(vm, object, key) <= 0)
        return no_such_variable;
    return object_set(vm, object, key, value) ? NULL : "The variable cannot be assigned";
}

static const char *set_lexical(Vm *vm, Realm *realm, String *name, Value value)
{
    Binding *binding = realm_find_lexical(vm, realm, VALUE(name));
    if (!binding || binding->value == VALUE_HOLE)
        return binding ? not_initialized : no_such_variable;
    binding_set(vm, binding, value);
    return NULL;
}

const char *debug_scope_set(const DebugScope *scope, String *name, Value value)
{
    Vm *vm = scope->first.frame->it.vm;
    if (scope->kind == DEBUG_SCOPE_SCRIPT)
        return set_lexical(vm, realm_of(scope), name, value);
    Object *object = debug_scope_object(scope);
    ScopeLink link = scope->first;
    for (uint32_t i = 0; i < scope->link_count; i++, scope_chain_next(&link)) {
        const VariableInfo *variable = scope_info_find(link.info, name);
        object = object ? object : scope_link_object(&link);
        if (!variable || !variable_is_visible(variable))
            continue;
        int32_t index = (int32_t)(variable - link.info->variables);
        if (scope_read(&link, index) == VALUE_HOLE)
            return not_initialized;
        return scope_write(&link, index, value) ? NULL : "The variable was not retained";
    }
    return set_property(vm, object, name, value);
}
