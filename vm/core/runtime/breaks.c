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
