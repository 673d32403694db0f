/* Arms and restores break locations. */
#include "vm/core/interpreter/interpreter.h"
#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/runtime/feedback.h"
#include "vm/core/tiers.h"

uint32_t break_location_at(const Bytecode *bytecode, uint32_t offset)
{
    uint32_t low = 0, high = bytecode->location_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (bytecode->locations[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool function_prepare_for_debugging(Vm *vm, FunctionInfo *info)
{
    if (!function_prepare(vm, info))
        return false;
    jit_ensure_baseline(vm, info->feedback);
    return true;
}

void function_arm_location(Vm *vm, FunctionInfo *info, uint32_t location, bool armed)
{
    Instruction *head = &info->bytecode->instructions[info->bytecode->locations[location].offset];
    bool was_armed = *head & INSTRUCTION_ARMED;
    if (!armed && !was_armed)
        return;
    function_prepare_for_debugging(vm, info);
    *head = (*head & ~INSTRUCTION_ARMED) | (armed ? INSTRUCTION_ARMED : 0);
    info->feedback->armed_count += armed - was_armed;
    jit_update_break(vm, info, location, armed);
}

void function_hold_in_interpreter(Vm *vm, FunctionInfo *info, bool is_held)
{
    FeedbackVector *feedback = info->feedback;
    if (is_held)
        jit_withdraw_code(vm, info);
    feedback->cannot_compile = feedback->cannot_inline = is_held;
    feedback->budget = is_held ? INT32_MAX : jit_initial_budget(vm);
}

/* Generated code stores into a typed array only if the site has recorded its kind. */
static void reroute(Cell *cell, void *vm)
{
    if (cell->kind == KIND_FUNCTION_INFO && cell->flags & FUNCTION_NATIVE)
        ((FunctionInfo *)cell)->entry = jit_default_entry(vm, cell->flags);
    for (uint32_t i = 0; cell->kind == KIND_FEEDBACK_VECTOR && i < cell->size; i++) {
        FeedbackSlot *slot = &((FeedbackVector *)cell)->slots[i];
        if (feedback_kind(slot) == FEEDBACK_SET_KEYED && slot->seen & SEEN_TYPED_ELEMENT) {
            slot->seen &= ~SEEN_TYPED_ELEMENT;
            slot->offset = 0;
        }
    }
}

void vm_watch_memory(Vm *vm, bool watches)
{
    if (vm->watches_memory == watches)
        return;
    vm->watches_memory = watches;
    vm_discard_optimized_code(vm);
    heap_for_each_cell(vm, reroute, vm);
}
