/* disassemble.h: bytecode as text. The function must be compiled. No script runs. */
#pragma once
#include "vm/base/buffer.h"
#include "vm/core/bytecode/function_info.h"

/* One instruction, such as `GetNamed r3, r0, "length" [2]`, where 2 is its feedback slot. */
void bytecode_disassemble_instruction(Vm *vm, Buffer *out, const FunctionInfo *info,
                                      uint32_t offset);

/* Every instruction on a line, with its offset and any break location, and then the handlers. */
void bytecode_disassemble(Vm *vm, Buffer *out, const FunctionInfo *info);

const char *handler_kind_name(HandlerKind kind);
