#include "vm/parser/outer_scopes.h"

#include "vm/core/vm.h"

String *intern_chars_or_empty(Vm *vm, Chars chars)
{
    String *string = intern_chars(vm, chars);
    return string ? string : ATOM(vm, empty);
}

String *name_string(Vm *vm, Name *name)
{
    return name->string ? name->string : (name->string = intern_chars_or_empty(vm, name->chars));
}

static Variable *variable_new(Arena *arena, Scope *scope, Name *name, VariableKind kind)
{
    Variable *variable = ARENA_NEW(arena, Variable);
    variable->name = name;
    variable->scope = scope;
    variable->kind = kind;
    variable->location = LOCATION_FRAME;
    variable->next_write = NO_POSITION;
    return variable;
}

static Variable *restore_variable(Arena *arena, Scope *scope, Name *name, const VariableInfo *info)
{
    Variable *variable = variable_new(arena, scope, name, info->kind);
    variable->initialized_at = info->initialized_at;
    variable->is_final = info->flags & VARIABLE_IS_FINAL;
    variable->is_static = info->flags & VARIABLE_IS_STATIC;
    variable->index = (int32_t)(info - scope->info->variables);
    if (info->flags & VARIABLE_IN_CONTEXT) {
        variable->location = info->flags & VARIABLE_IN_BINDING    ? LOCATION_BINDING
                             : info->flags & VARIABLE_HAS_KEY     ? LOCATION_KEYED_PROPERTY
                             : info->flags & VARIABLE_IN_PROPERTY ? LOCATION_PROPERTY
                                                                  : LOCATION_CONTEXT;
        variable->index = (int32_t)info->index;
    }
    return variable;
}

Variable *scope_find(Arena *arena, Vm *vm, Scope *scope, Name *name)
{
    if (scope->function) {
        Variable *variable = scope->variables;
        while (variable && variable->name != name)
            variable = variable->next;
        return variable;
    }
    const VariableInfo *info = scope_info_find(scope->info, name_string(vm, name));
    return info ? restore_variable(arena, scope, name, info) : NULL;
}

/* Only a debugger's evaluation can ask a function for what it has not declared. */
static Variable *undeclared_implicit(Arena *arena, Scope *scope, Name *name)
{
    if (!name_is_implicit(name) || scope->kind != SCOPE_FUNCTION ||
        scope->info->function->form == FORM_ARROW)
        return NULL;
    Variable *variable = variable_new(arena, scope, name, VARIABLE_HIDDEN);
    variable->index = name->word == TOKEN_THIS         ? IMPLICIT_THIS
                      : name->word == TOKEN_NEW_TARGET ? IMPLICIT_NEW_TARGET
                      : name->word == TOKEN_ARGUMENTS  ? IMPLICIT_ARGUMENTS
                                                       : IMPLICIT_CALLEE;
    return variable;
}

static Variable *look_up(Arena *arena, Vm *vm, Scope *scope, Name *name)
{
    Variable *variable = NULL;
    for (; scope && !variable; scope = scope->parent) {
        if (!(variable = scope_find(arena, vm, scope, name)))
            variable = undeclared_implicit(arena, scope, name);
    }
    return variable;
}

/* Where, in the scope just outside a function, the function's code can first run. */
static uint32_t reached_outside(const FunctionInfo *function, const ScopeInfo *outside,
                                uint32_t reached_at)
{
    if (function->form == FORM_PROGRAM)
        return 0;
    return function->cell.flags & FUNCTION_DECLARATION ? MIN(reached_at, outside->start)
                                                       : reached_at;
}

static Scope *restore_scopes(ScopeTracker *tracker, Vm *vm, ScopeInfo *innermost,
                             uint32_t reached_at)
{
    int32_t count = 0;
    for (const ScopeInfo *info = innermost; info; info = info->parent)
        count++;
    Scope *scopes = ARENA_ARRAY(tracker->arena, Scope, count), *scope = scopes;
    for (ScopeInfo *info = innermost; info; info = info->parent, scope++) {
        scope->info = info;
        scope->kind = info->kind;
        scope->depth = (int32_t)(scopes - scope) - 1;
        scope->has_context = info->cell.flags & SCOPE_HAS_CONTEXT;
        scope->is_switch = info->cell.flags & SCOPE_IS_SWITCH;
        scope->keeps_vars = info->cell.flags & SCOPE_HOLDS_VARS;
        scope->reached_at = reached_at;
        if (info->cell.flags & SCOPE_HAS_OBJECT)
            scope->object =
                scope_find(tracker->arena, vm, scope, name_of_word(tracker->names, TOKEN_OBJECT));
        if (info->parent && info->parent->function != info->function)
            reached_at = reached_outside(info->function, info->parent, reached_at);
    }
    for (Scope *parent = NULL; scope-- != scopes; parent = scope)
        scope_attach(scope, parent);
    return scopes;
}

void scopes_resolve_outer(ScopeTracker *tracker, Vm *vm, FunctionNode *function, ScopeInfo *outer)
{
    if (!outer)
        return;
    uint32_t reached_at = function->form == FORM_PROGRAM ? 0
                          : function->is_declaration     ? outer->start
                                                         : function->position;
    Scope *scopes = function->outer_scope = restore_scopes(tracker, vm, outer, reached_at);
    uint32_t looked_up = ++tracker->last_mark, kept = 0;
    VEC_FOR_EACH (reference, &tracker->references) {
        Name *name = reference->name;
        if (name->mark != looked_up) {
            name->mark = looked_up;
            name->binding = look_up(tracker->arena, vm, scopes, name);
        }
        if (name->binding) {
            reference->position = name->binding->scope->reached_at;
            reference_bind(reference, name->binding);
            function->uses_outer_variables = true;
        } else {
            tracker->references.items[kept++] = *reference;
        }
    }
    tracker->references.count = kept;
}
