/* disassembler.c: built into the debug server's library, so that the engine's needs no Zydis. */
#include <Zydis/Zydis.h>
#include <stdio.h>

#include "vm/jit/machine.h"

void machine_decode(MachineInstruction *out, size_t available)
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
