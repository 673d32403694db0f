/* Generated code: what lies at an address, and a frame's instructions as they are now. */
#include <ctype.h>

#include "protocol/machine/machine.h"
#include "protocol/remote_object.h"
#include "vm/core/bytecode/disassemble.h"
#include "vm/tiering/machine.h"

static void write_extent(Buffer *out, const char *kind, const void *start, size_t size)
{
    json_text(out, "kind", kind);
    machine_write_address(out, "start", start);
    json_int(out, "size", (int64_t)size);
}

bool machine_find_code_at(CdpRequest *request)
{
    const char *text = json_get_text(request->params, "address");
    char *rest;
    unsigned long long address = strtoull(text, &rest, 16);
    if (!isxdigit((unsigned char)*text) || *rest)
        return cdp_fail_with(request, CDP_INVALID_PARAMS, "address must be a hexadecimal number");
    CodeView view;
    if (address != (uintptr_t)address ||
        !machine_find_code(request->vm, (const void *)(uintptr_t)address, &view))
        return true;
    Buffer *out = request->result;
    json_begin_object(out, "code");
    write_extent(out, view.kind, view.start, view.size);
    if (view.info)
        json_string(request->vm, out, "functionName", debugger_function_name(view.info));
    else if (view.name)
        json_text(out, "name", view.name);
    json_end_object(out);
    return true;
}

static void write_bytes(Buffer *out, const uint8_t *bytes, uint32_t count)
{
    JSON_LITERAL(out, "bytes", "\"");
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(out, "%02x", bytes[i]);
    buffer_append_byte(out, '"');
}

static void write_instruction(const MachineInstruction *instruction, void *data)
{
    CdpRequest *request = data;
    Buffer *out = request->result;
    json_begin_object(out, NULL);
    machine_write_address(out, "address", instruction->address);
    write_bytes(out, instruction->address, instruction->length);
    json_text(out, "text", instruction->text);
    machine_write_location(request->vm, out, instruction->info, instruction->offset);
    if (instruction->is_break_site) {
        json_text(out, "breakSite", machine_site_name(instruction->info, instruction->location));
        json_bool(out, "armed", instruction->is_armed);
    }
    json_end_object(out);
}

static void write_bytecode(CdpRequest *request, FunctionInfo *info)
{
    const Bytecode *bytecode = info->bytecode;
    Buffer text = { 0 };
    for (uint32_t offset = 0, location = 0; offset < bytecode->length;) {
        const Instruction *pc = bytecode->instructions + offset;
        MachineInstruction instruction = {
            .address = (const uint8_t *)pc,
            .length = instruction_length(pc) * sizeof *pc,
            .info = info,
            .offset = offset,
            .is_break_site = location < bytecode->location_count &&
                             bytecode->locations[location].offset == offset,
            .is_armed = *pc & INSTRUCTION_ARMED,
            .location = location,
        };
        text.size = 0;
        bytecode_disassemble_instruction(request->vm, &text, info, offset);
        memcpy(instruction.text, text.bytes, MIN(text.size, sizeof instruction.text - 1));
        write_instruction(&instruction, request);
        location += instruction.is_break_site;
        offset += instruction_length(pc);
    }
    buffer_free(&text);
}

/* An interpreted frame is shown the code that a breakpoint would move it to, if there is a JIT. */
bool machine_disassemble_frame(CdpRequest *request)
{
    Vm *vm = request->vm;
    const FrameIterator *it = &NEED_OR(debugger_read_frame(request), false)->it;
    const Bytecode *bytecode = it->info->bytecode;
    Buffer *out = request->result;
    CodeView view;
    bool is_native = it->pc ? machine_find_code(vm, (const uint8_t *)it->pc - 1, &view)
                            : machine_baseline_code(vm, it->info, &view);
    if (is_native && !VITRO_DISASSEMBLER)
        return cdp_fail(request, "This build of vitro has no disassembler");
    if (is_native)
        write_extent(out, view.kind, view.start, view.size);
    else
        write_extent(out, "bytecode", bytecode->instructions,
                     bytecode->length * sizeof(Instruction));
    json_begin_array(out, "instructions");
    if (is_native)
        machine_disassemble(vm, &view, VITRO_DISASSEMBLER ? machine_decode : NULL,
                            write_instruction, request);
    else
        write_bytecode(request, it->info);
    json_end_array(out);
    return true;
}
