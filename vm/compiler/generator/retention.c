/* retention.c: for a debugger, copies a scope's registers into its context as the scope is left.
 * See vm/debug/retention.h. In a VM that has no debugger this is done only for a module's scope. */
#include "vm/compiler/generator/generator.h"
#include "vm/compiler/instrumentation.h"

static bool is_copied(const Generator *g, const Variable *variable)
{
    return variable->name && variable->location == LOCATION_REGISTER &&
           !variable_lives_outside(variable) && variable != g->virtual_arguments;
}

/* A module that awaits keeps its coroutine in that slot instead, and so its registers. */
static bool copies_receiver(const Scope *scope)
{
    if (scope->kind == SCOPE_MODULE)
        return scope->function->is_async;
    return scope->kind == SCOPE_FUNCTION && scope->function->form != FORM_ARROW &&
           !scope_find_word(scope, TOKEN_THIS);
}

bool scope_defers_context(const Scope *scope)
{
    return scope->copy_count && scope->copy_count == scope->slot_count &&
           scope->kind != SCOPE_MODULE;
}

uint32_t retention_count_slots(Generator *g, const Scope *scope)
{
    if ((!g->vm->debugger && scope->kind != SCOPE_MODULE) || !scope->contains_function ||
        g->unit->is_frame_evaluation || g->unit->script->kind == SCRIPT_BUILTIN)
        return 0;
    uint32_t count = copies_receiver(scope);
    for (const Variable *variable = scope->variables; variable; variable = variable->next)
        count += is_copied(g, variable);
    count = scope->slot_count + count <= UINT16_MAX ? count : 0;
    g->retains_scopes |= count > 0;
    return count;
}

void retention_describe(const Scope *scope)
{
    ScopeInfo *info = scope->info;
    uint32_t next = scope->slot_count - scope->copy_count;
    for (uint32_t i = 0; scope->copy_count && i < info->cell.size; i++) {
        if (!(info->variables[i].flags & VARIABLE_IN_CONTEXT))
            info->variables[i].copy = (uint16_t)++next;
    }
    if (next < scope->slot_count)
        info->receiver_copy = (uint16_t)++next;
}

static void copy_registers(Generator *g, const Scope *scope, uint32_t position, Operand scratch)
{
    const ScopeInfo *info = scope->info;
    for (const VariableInfo *each = info->variables; each < info->variables + info->cell.size;
         each++) {
        if (each->copy && !variable_register_is_stale(each, position))
            EMIT(g, SetContext, scope->context_register, 0, each->copy - 1, (Operand)each->index);
    }
    if (info->receiver_copy && scope->kind != SCOPE_MODULE) {
        EMIT(g, GetReceiver, scratch);
        EMIT(g, SetContext, scope->context_register, 0, info->receiver_copy - 1, scratch);
    }
}

void retain_scopes(Generator *g, const Scope *kept, uint32_t position)
{
    for (const Scope *scope = g->scope;
         g->retains_scopes && scope && scope != kept && scope->function == g->function;
         scope = scope->parent) {
        if (!scope->copy_count)
            continue;
        Operand scratch = temporary(g);
        JumpLabel done = { 0 };
        if (scope_defers_context(scope))
            BRANCH(g, &done, Same, scope->context_register, undefined(g), true);
        if (scope->kind != SCOPE_MODULE) {
            EMIT(g, GetBinding, scratch, constant(g, VALUE(debug_retention_switch(g->vm))));
            BRANCH(g, &done, Same, scratch, boolean(g, true), false);
        }
        copy_registers(g, scope, position, scratch);
        bind(g, &done);
        g->next_temporary = scratch;
    }
}

void retain_module_coroutine(Generator *g, const Scope *scope)
{
    if (scope->kind == SCOPE_MODULE && scope->copy_count && scope->info->receiver_copy)
        EMIT(g, SetContext, scope->context_register, 0, scope->info->receiver_copy - 1,
             g->coroutine);
}
