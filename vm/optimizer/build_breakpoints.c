/* Armed locations. One whose only breakpoint has a condition gets the condition inlined, and
 * leaves the code only when it is true. The inlined condition may have no effect: wherever it
 * would need one, or guesses wrong, the code leaves before the location and the debugger runs the
 * condition from its start. */
#include "vm/core/bytecode/scope_info.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/runtime/realm.h"
#include "vm/optimizer/builder.h"

static Node *register_or_undefined(Builder *b, Node **registers, uint32_t index)
{
    return registers[index] ? registers[index] : constant(b, VALUE_UNDEFINED);
}

static Node *innermost_context(Builder *b, uint32_t offset)
{
    const FunctionInfo *info = b->unit->info;
    const ScopeInfo *scope = function_scope_at(info, offset);
    while (scope != info->outer_scope && !(scope->cell.flags & SCOPE_HAS_CONTEXT))
        scope = scope->parent;
    if (scope == info->outer_scope || scope->kind == SCOPE_MODULE)
        return build_frame_access(b, OP_GetFunctionContext);
    return register_or_undefined(b, b->registers, scope->context_register);
}

void build_breakpoint(Builder *b)
{
    FunctionInfo *info = b->unit->info;
    uint32_t offset = (uint32_t)(b->unit->pc - info->bytecode->instructions);
    uint32_t location = break_location_at(info->bytecode, offset);
    const DebugHooks *hooks = b->vm->debug_hooks;
    FunctionInfo *test =
        hooks && !b->condition ? hooks->sole_condition(b->vm, info, location) : NULL;
    if (!test || !test->feedback || !analysis_of(b, test)->can_optimize) {
        deoptimize(b, DEOPT_BREAKPOINT);
        return;
    }
    Node *context = innermost_context(b, offset), *handle = constant(b, value_from_smi(0));
    b->condition = &(InlinedCondition){ b->unit, b->registers, state_before(b),
                                        info->bytecode->locations[location].position };
    Call call = { .callee = allocate_closure(b, test, context),
                  .arguments = &handle,
                  .count = 1,
                  .frequency = 1 };
    check(b, IS(TRUTHY, inline_call(b, test, &call, constant(b, VALUE(b->realm->global)))), false,
          DEOPT_BREAKPOINT);
    b->condition = NULL;
}

Node *build_frame_variable(Builder *b)
{
    const InlinedCondition *condition = b->condition;
    const ScopeInfo *scope = AS(ScopeInfo, source(b, 3)->value);
    int32_t index = value_smi(source(b, 4)->value);
    if (!condition || scope->function != condition->unit->info)
        return NULL;
    if (index >= 0) {
        const VariableInfo *variable = &scope->variables[index];
        return variable_register_is_stale(variable, condition->position)
                   ? constant(b, VALUE_HOLE)
                   : register_or_undefined(b, condition->registers, variable->index);
    }
    if (index != IMPLICIT_THIS)
        return NULL;
    Node *receiver = condition->unit->header[INLINED_RECEIVER];
    if (!(scope->function->cell.flags & FUNCTION_STRICT))
        check(b, IS_TYPE(ANY_OBJECT, receiver), true, DEOPT_BREAKPOINT);
    return receiver;
}
