#include "vm/jit/budget.h"

enum {
    OPTIMIZER_BUDGET = 600 * BUDGET_CALL,
    OPTIMIZER_BUDGET_PER_BRANCH = 1600,
    EAGER_OPTIMIZER_BUDGET = 3 * BUDGET_CALL,
    /* After a failure to get baseline code: enough that trying again costs little in all. */
    RETRY_BUDGET = 20000,
    RETRY_BUDGET_PER_WORD = 64,
};

int32_t jit_initial_budget(const Vm *vm)
{
    if (vm->options.tier == TIER_INTERPRETER)
        return INT32_MAX;
    return vm->options.jit_eager ? 0 : BASELINE_BUDGET;
}

/* Branches make a function wait: a call runs only part of it, and its feedback settles later. */
void jit_refill_budget(const Vm *vm, FeedbackVector *feedback)
{
    int64_t budget =
        OPTIMIZER_BUDGET + (int64_t)feedback->branch_count * OPTIMIZER_BUDGET_PER_BRANCH;
    if (vm->options.jit_eager)
        budget = EAGER_OPTIMIZER_BUDGET;
    /* Each two failed attempts double the wait for the next. */
    budget <<= MIN(feedback->optimization_count / 2, 8);
    if (!feedback->baseline)
        budget = RETRY_BUDGET + (int64_t)feedback->info->bytecode->length * RETRY_BUDGET_PER_WORD;
    bool is_final = feedback->baseline
                        ? vm->options.tier < TIER_OPTIMIZED || feedback->cannot_optimize
                        : vm->options.tier == TIER_INTERPRETER;
    feedback->budget = is_final ? INT32_MAX : (int32_t)MIN(budget, INT32_MAX);
}
