/* Armed locations. One whose only breakpoint has a condition gets the condition inlined, and
 * leaves the code only when it is true. The inlined condition may have no effect: wherever it
 * would need one, or guesses wrong, the code leaves before the location and the debugger runs the
 * condition from its start. */
#include "vm/core/bytecode/scope_info.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/runtime/realm.h"
#include "vm/optimizer/builder/builder.h"

static Node *register_or_undefined(Builder *b, Node **registers, uint32_t index)
{
    return registers[index] ? registers[index] : node_constant(b, VALUE_UNDEFINED);
}

static bool has_captured_variable(const ScopeInfo *scope)
{
    for (uint32_t i = 0; i < scope->cell.size; i++) {
        if (scope->variables[i].flags & VARIABLE_IN_CONTEXT)
            return true;
    }
    return false;
}

/* The chain of contexts that a condition was compiled to expect. A context that only retains
 * copies may not have been made yet (see retention.h). The condition never reads its slots, so an
 * empty stand-in serves in any case, and escape analysis removes that. */
static Node *context_for_condition(Builder *b, const ScopeInfo *scope)
{
    const FunctionInfo *info = b->unit->info;
    Node *context = NULL;
    VEC(const ScopeInfo *) absent = { 0 };
    for (; !context; scope = scope->parent) {
        if (scope == info->outer_scope || scope->kind == SCOPE_MODULE) {
            context = build_frame_access(b, OP_GetFunctionContext);
            break;
        }
        if (has_captured_variable(scope))
            context = register_or_undefined(b, b->registers, scope->context_register);
        else if (scope->cell.flags & SCOPE_HAS_CONTEXT)
            ARENA_PUSH(b->arena, &absent, scope);
    }
    while (absent.count)
        context = build_context(b, context, node_constant(b, VALUE(VEC_POP(&absent))), 0);
    return context;
}

void build_breakpoint(Builder *b)
{
    FunctionInfo *info = b->unit->info;
    uint32_t offset = (uint32_t)(b->unit->pc - info->bytecode->instructions);
    uint32_t location = break_location_at(info->bytecode, offset);
    const DebugHooks *hooks = b->vm->debug_hooks;
    FunctionInfo *test =
        hooks && !b->condition ? hooks->sole_condition(b->vm, info, location) : NULL;
    if (!test || !test->feedback || !builder_analysis_of(b, test)->can_optimize) {
        flow_deoptimize(b, DEOPT_BREAKPOINT);
        return;
    }
    Node *context = context_for_condition(b, function_scope_at(info, offset));
    Node *handle = node_constant(b, value_from_smi(0));
    b->condition = &(InlinedCondition){ b->unit, b->registers, frame_state_before(b),
                                        info->bytecode->locations[location].position };
    CallParts call = { .callee = build_closure_of(b, test, context),
                       .arguments = &handle,
                       .count = 1,
                       .frequency = 1 };
    flow_check(b,
               IS(TRUTHY, inlining_call(b, test, &call, node_constant(b, VALUE(b->realm->global)))),
               false, DEOPT_BREAKPOINT);
    b->condition = NULL;
}

Node *build_frame_variable(Builder *b)
{
    const InlinedCondition *condition = b->condition;
    const ScopeInfo *scope = AS(ScopeInfo, site_source(b, 3)->value);
    int32_t index = value_smi(site_source(b, 4)->value);
    if (!condition || scope->function != condition->unit->info)
        return NULL;
    if (index >= 0) {
        const VariableInfo *variable = &scope->variables[index];
        return variable_register_is_stale(variable, condition->position)
                   ? node_constant(b, VALUE_HOLE)
                   : register_or_undefined(b, condition->registers, variable->index);
    }
    if (index != IMPLICIT_THIS)
        return NULL;
    Node *receiver = condition->unit->header[INLINED_RECEIVER];
    if (!(scope->function->cell.flags & FUNCTION_STRICT))
        flow_check(b, IS_TYPE(ANY_OBJECT, receiver), true, DEOPT_BREAKPOINT);
    return receiver;
}
