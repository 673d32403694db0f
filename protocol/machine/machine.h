/* machine.h: the Machine domain, which shows the real stack, registers, feedback and code.
 * Addresses and raw words are hexadecimal strings. */
#pragma once
#include "protocol/debugger/state.h"
#include "protocol/stack_trace.h"
#include "vm/debug/machine.h"

void machine_write_address(Buffer *out, const char *key, const void *address);

/* From the request's `callFrameId`, or the `objectId` of a function. */
bool machine_read_subject(CdpRequest *request, CodeSubject *subject);

CdpHandler machine_get_slow_sites, machine_get_frames, machine_get_registers;
CdpHandler machine_get_feedback_vector, machine_find_code_at, machine_disassemble_code;
