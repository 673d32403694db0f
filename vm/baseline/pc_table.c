/* Finds the way between baseline code and the bytecode that it was made from. */
#include "vm/baseline/baseline.h"

uint32_t baseline_offset_at(const Code *code, uint32_t pc)
{
    uint32_t low = 0, high = code->pc_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (code->pcs[middle].pc <= pc)
            low = middle;
        else
            high = middle;
    }
    return code->pcs[low].offset;
}

/* Coroutines resume at the same few places again and again. */
const uint8_t *baseline_address_of(Code *code, uint32_t offset)
{
    uint32_t *recent = &code->recent_entries[offset * 0x9e3779b1U >> 28];
    if (code->pcs[*recent].offset == offset)
        return code->start + code->pcs[*recent].pc;
    uint32_t low = 0, high = code->instruction_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (code->pcs[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    *recent = low;
    return code->start + code->pcs[low].pc;
}
