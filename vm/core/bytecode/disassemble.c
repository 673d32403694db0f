#include "vm/core/bytecode/disassemble.h"

#include "vm/core/runtime/errors.h"

static void append_quoted(Vm *vm, Buffer *out, String *string)
{
    enum { MAX_SHOWN = 40 };
    Chars chars = string_chars(vm, string);
    buffer_append_byte(out, '"');
    for (uint32_t i = 0; i < MIN(chars.length, MAX_SHOWN); i++) {
        uint32_t c = chars_at(chars, i);
        buffer_printf(out,
                      c < ' ' || c > '~'      ? "\\u%04x"
                      : c == '"' || c == '\\' ? "\\%c"
                                              : "%c",
                      c);
    }
    buffer_append_text(out, chars.length > MAX_SHOWN ? "\"..." : "\"");
}

static void append_constant(Vm *vm, Buffer *out, Value value)
{
    if (value == VALUE_HOLE) {
        buffer_append_text(out, "<hole>");
    } else if (value_is_string(value)) {
        append_quoted(vm, out, AS(String, value));
    } else if (value_is_kind(value, KIND_FUNCTION_INFO)) {
        buffer_append_text(out, "<function ");
        append_quoted(vm, out, AS(FunctionInfo, value)->name);
        buffer_append_byte(out, '>');
    } else if (value_is_cell(value) && !value_is_number(value) && !value_is_bigint(value) &&
               !value_is_symbol(value)) {
        buffer_printf(out, "<%s>", cell_classes[AS(Cell, value)->kind]->name);
    } else {
        describe_value(vm, value, out);
    }
}

void bytecode_disassemble_instruction(Vm *vm, Buffer *out, const FunctionInfo *info,
                                      uint32_t offset)
{
    const Instruction *pc = info->bytecode->instructions + offset;
    const OpcodeInfo *opcode = &opcode_table[instruction_opcode(pc)];
    buffer_append_text(out, opcode->name);
    for (uint32_t i = 1; i < instruction_length(pc); i++) {
        char type = instruction_operand_type(pc, i);
        buffer_append_text(out, i == 1 ? " " : ", ");
        if (type == 's' && pc[i] < 0)
            append_constant(vm, out, info->constants->values[~pc[i]]);
        else
            buffer_printf(out, "%s%d", type == 'i' ? "" : type == 'j' ? "@" : "r", pc[i]);
    }
    if (opcode->feedback)
        buffer_printf(out, " [%u]", instruction_slot(pc));
}

const char *handler_kind_name(HandlerKind kind)
{
    static const char *const names[] = { "catch", "finally", "cleanup", "async" };
    return names[kind];
}

void bytecode_disassemble(Vm *vm, Buffer *out, const FunctionInfo *info)
{
    static const char *const break_kinds[] = { "statement", "call", "construct", "return",
                                               "debugger" };
    const Bytecode *bytecode = info->bytecode;
    const BreakLocation *location = bytecode->locations;
    for (uint32_t offset = 0; offset < bytecode->length;
         offset += instruction_length(bytecode->instructions + offset)) {
        buffer_printf(out, "%5u  ", offset);
        bytecode_disassemble_instruction(vm, out, info, offset);
        if (location < bytecode->locations + bytecode->location_count &&
            location->offset == offset) {
            LineColumn where = script_locate(vm, info->script, location->position);
            buffer_printf(out, "  ; %s %u:%u", break_kinds[location++->kind], where.line + 1,
                          where.column + 1);
        }
        buffer_append_byte(out, '\n');
    }
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        const Handler *handler = &bytecode->handlers[i];
        buffer_printf(out, "%s @%u..@%u -> @%u\n", handler_kind_name(handler->kind), handler->start,
                      handler->end, handler->target);
    }
}
