/* budget.h: how long a function waits for its next tier. Calls and loops spend its budget. */
#pragma once
#include "vm/core/runtime/feedback.h"
#include "vm/core/tiers.h"

enum { BASELINE_BUDGET = 16 * BUDGET_CALL };

void jit_refill_budget(const Vm *vm, FeedbackVector *feedback);
