/* machine.h: the Machine domain, which shows the real stack, registers, feedback and code.
 * Addresses and raw words are hexadecimal strings. */
#pragma once
#include "protocol/debugger/state.h"

void machine_write_address(Buffer *out, const char *key, const void *address);

/* The member `location`, for the instruction at a bytecode offset. */
void machine_write_location(Vm *vm, Buffer *out, const FunctionInfo *info, uint32_t offset);

/* "slot", "call", "construct" or "return" */
const char *machine_site_name(const FunctionInfo *info, uint32_t location);

CdpHandler machine_get_frames, machine_get_registers;
CdpHandler machine_get_feedback_vector, machine_find_code_at, machine_disassemble_frame;
