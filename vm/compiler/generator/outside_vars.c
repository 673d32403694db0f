/* outside_vars.c: the top-level declarations of scripts and sloppy evals, which become globals or
 * variables of the function that called eval. */
#include "vm/compiler/generator/generator.h"
#include "vm/core/runtime/global_declarations.h"

/* NULL for the global scope. */
static Scope *receiving_scope(const Generator *g)
{
    Scope *scope = g->function->outer_scope;
    while (scope && !scope->keeps_vars)
        scope = scope->parent;
    return scope;
}

static bool blocks_var(const Variable *variable)
{
    if (variable->kind == VARIABLE_PARAMETER || variable->kind == VARIABLE_ARGUMENTS)
        return variable->scope->info->cell.flags & SCOPE_HAS_BODY;
    return variable_kind_is_lexical(variable->kind);
}

/* Whether a scope between the eval and the one that receives its variables has the name. */
static bool is_blocked(Generator *g, Name *name)
{
    for (Scope *scope = g->function->outer_scope; scope; scope = scope->parent) {
        const Variable *variable = scope_find(g->arena, g->vm, scope, name);
        if (variable && blocks_var(variable))
            return true;
        if (scope->keeps_vars)
            break;
    }
    return false;
}

static GlobalKind global_kind_of(const Variable *variable)
{
    if (variable->kind != VARIABLE_VAR)
        return variable->kind == VARIABLE_CONST ? GLOBAL_CONST : GLOBAL_LET;
    return variable->is_function       ? GLOBAL_FUNCTION
           : variable->is_only_hoisted ? GLOBAL_HOISTED
                                       : GLOBAL_VAR;
}

static bool needs_declaring(Generator *g, const Variable *variable)
{
    return variable_lives_outside(variable) && variable->kind != VARIABLE_HIDDEN &&
           !is_blocked(g, variable->name);
}

static void declare_globals(Generator *g, const Scope *scope)
{
    ValueList list = { 0 };
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (needs_declaring(g, variable) &&
            !(value_list_push(g->vm, &list, VALUE(name_string(g->vm, variable->name))) &&
              value_list_push(g->vm, &list, value_from_smi(global_kind_of(variable)))))
            return;
    }
    GlobalSource source = scope->kind == SCOPE_EVAL ? GLOBALS_OF_EVAL
                          : g->unit->is_repl        ? GLOBALS_OF_REPL
                                                    : GLOBALS_OF_SCRIPT;
    if (list.count)
        EMIT(g, DeclareGlobals, constant(g, VALUE(list.array)), integer(g, (int32_t)list.count / 2),
             integer(g, source));
}

void declare_outside_variables(Generator *g, Scope *scope)
{
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (variable_lives_outside(variable) && !variable->is_only_hoisted &&
            is_blocked(g, variable->name))
            emit_throw_error(g, ERROR_SYNTAX, "Identifier '%s' has already been declared",
                             name_text(g, variable->name));
    }
    Scope *receiver = receiving_scope(g);
    if (!receiver) {
        declare_globals(g, scope);
        return;
    }
    Operand mark = g->next_temporary, object = variable_load(g, receiver->object, ANYWHERE);
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (needs_declaring(g, variable) && !scope_find(g->arena, g->vm, receiver, variable->name))
            EMIT(g, DeclareEvalVariable, object, name_constant(g, variable->name));
    }
    g->next_temporary = mark;
}

static void store_in_receiver(Generator *g, Scope *receiver, Name *name, Operand value)
{
    const Variable *variable = scope_find(g->arena, g->vm, receiver, name);
    if (variable) {
        variable_store(g, variable, value);
    } else {
        Operand object = variable_load(g, receiver->object, ANYWHERE);
        EMIT(g, SetInHolder, object, name_constant(g, name), value, boolean(g, false));
    }
}

void store_outside_function(Generator *g, const FunctionNode *function, Operand closure)
{
    Scope *receiver = receiving_scope(g);
    if (receiver)
        store_in_receiver(g, receiver, function->name, closure);
    else
        EMIT(g, DefineGlobalFunction, name_constant(g, function->name), closure,
             boolean(g, g->scope->kind == SCOPE_EVAL));
}

/* Where a function in a sloppy block is declared, it is also assigned to its `var`. */
void store_hoisted_function(Generator *g, const FunctionNode *function)
{
    const Variable *variable = function->hoisted_variable;
    Operand value = variable_load(g, function->variable, ANYWHERE);
    if (!variable_lives_outside(variable))
        variable_store(g, variable, value);
    else if (is_blocked(g, variable->name))
        return;
    else if (receiving_scope(g))
        store_in_receiver(g, receiving_scope(g), variable->name, value);
    else
        EMIT(g, SetHoistedGlobal, name_constant(g, variable->name), value);
}
