/* scopes.c: gives variables their registers and slots, and writes the scope tables. */
#include "vm/compiler/generator/generator.h"

static bool is_own(const Generator *g, const Scope *scope)
{
    return scope && scope->function == g->function;
}

static Operand context_register_at(const Generator *g, const Scope *scope)
{
    return is_own(g, scope) ? scope->context_register : g->function_context;
}

static void emit_new_context(Generator *g, const Scope *scope, Operand parent)
{
    EMIT(g, NewContext, scope->context_register, parent, constant(g, VALUE(scope->info)),
         integer(g, (int32_t)scope->slot_count));
}

/* Makes the contexts that were put off, from `scope` outward. */
static Operand require_context(Generator *g, const Scope *scope)
{
    while (is_own(g, scope) && !scope->has_context)
        scope = scope->parent;
    if (is_own(g, scope) && scope_defers_context(scope) && can_descend(g)) {
        JumpLabel exists = { 0 };
        BRANCH(g, &exists, Same, scope->context_register, undefined(g), false);
        emit_new_context(g, scope, require_context(g, scope->parent));
        bind(g, &exists);
    }
    return context_register_at(g, scope);
}

Operand current_context(Generator *g)
{
    return require_context(g, g->scope);
}

/* One write is allowed to a `var`, since before it the value is undefined. */
static bool is_final(const Variable *variable)
{
    switch (variable->kind) {
    case VARIABLE_VAR:
        /* In a body apart from the parameters it may start as a copy of one. */
        return variable->writes + (variable->scope->kind == SCOPE_BODY) < MANY_WRITES;
    case VARIABLE_PARAMETER:
    case VARIABLE_ARGUMENTS:
    case VARIABLE_CATCH:
    case VARIABLE_LET:
    case VARIABLE_BLOCK_FUNCTION:
        return !variable->writes;
    default:
        return true;
    }
}

/* Parameters that can stay in the registers that they arrive in. */
static bool is_placed(const Variable *variable)
{
    return variable->kind == VARIABLE_PARAMETER && variable->index >= 0;
}

/* For a function's own scope, each parameter's `index` must already be its register or -1. */
void scope_allocate(Generator *g, Scope *scope)
{
    scope->slot_count = 0;
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        if (variable_lives_outside(variable) || variable == g->virtual_arguments)
            continue;
        if (variable->location != LOCATION_REGISTER)
            variable->index = (int32_t)scope->slot_count++;
        else if (!is_placed(variable))
            variable->index = g->next_variable++;
        scope->slot_count += variable->location == LOCATION_KEYED_PROPERTY;
        variable->is_final = is_final(variable);
    }
    scope->copy_count = retention_count_slots(g, scope);
    scope->slot_count += scope->copy_count;
    scope->has_context = scope->slot_count || scope->kind == SCOPE_MODULE;
    if (scope->has_context && scope->kind != SCOPE_HOME)
        scope->context_register =
            scope->kind == SCOPE_MODULE ? g->function_context : g->next_variable++;
}

static bool is_in_table(const Generator *g, const Variable *variable)
{
    return variable->name && !variable_lives_outside(variable) && variable != g->virtual_arguments;
}

static void describe_variable(Generator *g, ScopeInfo *info, uint32_t i, const Variable *variable)
{
    HEAP_SET(g->vm, info, variables[i].name, name_string(g->vm, variable->name));
    VariableInfo *entry = &info->variables[i];
    entry->index = (uint32_t)variable->index;
    entry->initialized_at = variable->initialized_at;
    entry->kind = variable->name->word == TOKEN_DEFAULT_EXPORT ? VARIABLE_HIDDEN : variable->kind;
    entry->flags = (variable->location != LOCATION_REGISTER ? VARIABLE_IN_CONTEXT : 0) |
                   (variable->location == LOCATION_BINDING ? VARIABLE_IN_BINDING : 0) |
                   (variable_is_property(variable) ? VARIABLE_IN_PROPERTY : 0) |
                   (variable->location == LOCATION_KEYED_PROPERTY ? VARIABLE_HAS_KEY : 0) |
                   (variable->is_final ? VARIABLE_IS_FINAL : 0) |
                   (variable->is_static ? VARIABLE_IS_STATIC : 0);
}

static unsigned flags_of(const Generator *g, const Scope *scope)
{
    bool is_evaluation = g->unit->is_frame_evaluation && scope->kind == SCOPE_EVAL;
    bool has_virtual_arguments = scope == g->function->scope && g->virtual_arguments;
    bool has_body = scope == g->function->scope && scope != g->function->body_scope;
    return (scope->has_context ? SCOPE_HAS_CONTEXT : 0) |
           (scope == scope->var_scope && scope->keeps_vars ? SCOPE_HOLDS_VARS : 0) |
           (scope->object ? SCOPE_HAS_OBJECT : 0) | (scope->is_switch ? SCOPE_IS_SWITCH : 0) |
           (is_evaluation ? SCOPE_IS_FRAME_EVALUATION : 0) | (has_body ? SCOPE_HAS_BODY : 0) |
           (has_virtual_arguments ? SCOPE_HAS_VIRTUAL_ARGUMENTS : 0);
}

/* Places an allocated scope inside the current one. */
void scope_describe(Generator *g, Scope *scope)
{
    scope_attach(scope, g->scope);
    if (!scope->has_context)
        scope->context_register = context_register_at(g, g->scope);
    ScopeInfo *outer = g->scope ? g->scope->info : NULL;
    if (!scope->variables && scope != g->function->scope && scope->kind != SCOPE_CLASS) {
        scope->info = outer;
        return;
    }
    if (scope->info)
        return;
    uint32_t count = 0;
    for (const Variable *variable = scope->variables; variable; variable = variable->next)
        count += is_in_table(g, variable);
    ScopeInfo *info = scope->info = scope_info_new(g->vm, count);
    HEAP_SET(g->vm, info, parent, outer);
    HEAP_SET(g->vm, info, function, g->info);
    info->cell.flags = (uint16_t)flags_of(g, scope);
    info->kind = scope->kind;
    info->start = scope->start;
    info->end = scope->end;
    info->context_register = (uint32_t)scope->context_register;
    count = 0;
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (is_in_table(g, variable))
            describe_variable(g, info, count++, variable);
    }
    scope_info_index(info);
    retention_describe(scope);
}

/* A module's context is filled before its body runs. */
static bool is_made_with_module(const Variable *variable)
{
    return variable->scope->kind == SCOPE_MODULE && variable->location != LOCATION_REGISTER;
}

static void initialize_var(Generator *g, const Variable *variable)
{
    const Variable *shadowed = variable->shadowed;
    if (variable->scope->kind == SCOPE_BODY && shadowed &&
        shadowed->scope == variable->scope->parent)
        variable_store(g, variable, variable_load(g, shadowed, ANYWHERE));
    else if (variable->location != LOCATION_REGISTER || variable->index < g->variables_used)
        variable_store(g, variable, undefined(g));
}

/* Context slots start as holes, and registers that have not been used yet as undefined. */
static void initialize_variables(Generator *g, const Scope *scope)
{
    Operand mark = g->next_temporary;
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (variable_lives_outside(variable) || is_made_with_module(variable) ||
            variable_is_property(variable))
            continue;
        if (variable->kind == VARIABLE_VAR && !variable->is_function)
            initialize_var(g, variable);
        else if (variable->location == LOCATION_REGISTER && variable_has_dead_zone(variable) &&
                 (variable->may_be_read_unset || scope->is_switch))
            move(g, variable->index, constant(g, VALUE_HOLE));
        g->next_temporary = mark;
    }
    if (scope->has_sloppy_eval && scope->object) {
        EMIT(g, NewEvalVariables, temporary(g));
        variable_store(g, scope->object, mark);
        g->next_temporary = mark;
    }
}

/* Makes an allocated scope the current one, at run time too. */
void scope_begin(Generator *g, Scope *scope)
{
    scope_describe(g, scope);
    if (scope_defers_context(scope))
        move(g, scope->context_register, undefined(g));
    else if (scope->has_context && scope->kind != SCOPE_MODULE)
        emit_new_context(g, scope, current_context(g));
    if (!g->scope || scope->info != g->scope->info) {
        g->scope_index = g->scope_infos.count;
        VEC_PUSH(&g->scope_infos, VALUE(scope->info));
        emitter_change_scope(&g->out, g->scope_index);
    }
    g->scope = scope;
    initialize_variables(g, scope);
}

void scope_declare_functions(Generator *g, Scope *scope)
{
    for (FunctionNode *function = scope->declarations; function;
         function = function->next_declaration) {
        const Variable *variable = function->variable;
        Operand mark = g->next_temporary;
        String *name = function->name ? NULL : ATOM(g->vm, default);
        if (is_made_with_module(variable))
            constant(g, VALUE(prepare_function(g, function, name)));
        else if (variable_lives_outside(variable))
            store_outside_function(g, function, gen_closure(g, function, name, ANYWHERE));
        else if (variable->location == LOCATION_REGISTER)
            gen_closure(g, function, name, variable->index);
        else
            variable_store(g, variable, gen_closure(g, function, name, ANYWHERE));
        g->next_temporary = mark;
    }
}

ScopeEntry scope_enter(Generator *g, Scope *scope)
{
    ScopeEntry entry = { g->next_variable, g->next_temporary, g->scope_index };
    /* What is emitted here belongs to no statement, so one that is pending starts before it. */
    if (scope->variables)
        emitter_flush_statement(&g->out);
    scope_allocate(g, scope);
    assert(g->next_variable <= g->variable_count);
    scope_begin(g, scope);
    g->variables_used = MAX(g->variables_used, g->next_variable);
    scope_declare_functions(g, scope);
    return entry;
}

void scope_leave(Generator *g, ScopeEntry entry)
{
    dispose_resources(g);
    retain_scopes(g, g->scope->parent, UINT32_MAX);
    g->scope = g->scope->parent;
    g->next_variable = entry.next_variable;
    g->next_temporary = entry.next_temporary;
    if (g->scope_index != entry.scope_index)
        emitter_change_scope(&g->out, g->scope_index = entry.scope_index);
}
