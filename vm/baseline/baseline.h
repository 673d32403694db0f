/* baseline.h: the second tier. One pass turns bytecode into native code that keeps the
 * interpreter's frame, holds nothing in registers between instructions, and has room for a break
 * at every location. */
#pragma once
#include "vm/jit/code.h"

/* NULL if the function cannot be compiled or the region is full. */
Code *baseline_compile(Vm *vm, FeedbackVector *feedback);

/* The instruction that the byte at `pc`, an offset in baseline code, belongs to. */
uint32_t baseline_offset_at(const Code *code, uint32_t pc);
const uint8_t *baseline_address_of(Code *code, uint32_t offset);
