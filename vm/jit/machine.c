#include "vm/jit/machine.h"

#include <Zydis/Zydis.h>

#include "vm/core/runtime/debug_hooks.h"
#include "vm/jit/code.h"
#include "vm/optimizer/optimizer.h"

const char *machine_name(void)
{
    return CPU_NAME;
}

static bool view_code(const Code *code, CodeView *out)
{
    static const char kinds[][12] = { "stub", "baseline", "optimized", "regexp" };
    if (code)
        *out = (CodeView){ code,      kinds[code_kind(code)], code->name, code->info, code->start,
                           code->size };
    return code;
}

bool machine_find_code(Vm *vm, const void *address, CodeView *out)
{
    return vm->jit && view_code(code_cache_lookup(vm, address)->code, out);
}

bool machine_baseline_code(Vm *vm, FunctionInfo *info, CodeView *out)
{
    return function_prepare_for_debugging(vm, info) && view_code(info->feedback->baseline, out);
}

/* `*location` is the first break site that has not been passed. */
static void annotate_baseline(const Code *code, uint32_t pc, uint32_t *location,
                              MachineInstruction *out)
{
    const Bytecode *bytecode = code->info->bytecode;
    if (pc >= code->pcs[0].pc) {
        out->info = code->info;
        out->offset = baseline_offset_at(code, pc);
    }
    if (*location < bytecode->location_count && code->break_sites[*location] == pc) {
        out->is_break_site = true;
        out->is_armed = bytecode->instructions[out->offset] & INSTRUCTION_ARMED;
        out->location = (*location)++;
    }
}

static void decode(MachineInstruction *out, size_t available)
{
    ZydisDisassembledInstruction decoded;
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, false);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    ZydisMachineMode mode =
        VALUE_IS_64_BIT ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32;
    bool is_valid = ZYAN_SUCCESS(
        ZydisDisassembleIntel(mode, (uintptr_t)out->address, out->address, available, &decoded));
    out->length = is_valid ? decoded.info.length : 1;
    if (is_valid)
        ZydisFormatterFormatInstruction(&formatter, &decoded.info, decoded.operands,
                                        decoded.info.operand_count_visible, out->text,
                                        sizeof out->text, (uintptr_t)out->address, NULL);
    else
        snprintf(out->text, sizeof out->text, "(bad)");
}

void machine_disassemble(Vm *vm, const CodeView *view,
                         void (*visit)(const MachineInstruction *instruction, void *data),
                         void *data)
{
    const Code *code = view->code;
    for (uint32_t pc = 0, location = 0; pc < code->size;) {
        MachineInstruction instruction = { .address = code->start + pc };
        decode(&instruction, code->size - pc);
        if (code_kind(code) == CODE_BASELINE)
            annotate_baseline(code, pc, &location, &instruction);
        else if (code_kind(code) == CODE_OPTIMIZED)
            optimized_source_at(code, pc + instruction.length, &instruction.info,
                                &instruction.offset);
        visit(&instruction, data);
        pc += instruction.length;
    }
}

uint32_t machine_deoptimizations(const FunctionInfo *info, const Deoptimization **records)
{
    const Bytes *log = info->feedback ? info->feedback->deoptimizations : NULL;
    *records = log ? (const Deoptimization *)log->data : NULL;
    return log ? log->cell.size / sizeof(Deoptimization) : 0;
}
