/* Tells the frame iterator what an address in generated code means: a return address or, for the
 * profiler, any instruction. */
#include "vm/baseline/baseline.h"
#include "vm/core/frames/stack_copy.h"
#include "vm/core/tiers.h"
#include "vm/optimizer/tables.h"

/* A return address may be the first byte of the next instruction, so the byte before it counts. */
void jit_describe_frame(FrameIterator *it)
{
    CodeCacheEntry *entry = code_cache_lookup(it->vm, (const uint8_t *)it->pc - 1);
    Code *code = it->code = entry->code;
    if (!entry->is_described) {
        uint32_t pc = (uint32_t)((const uint8_t *)it->pc - code->start);
        if (code_kind(code) == CODE_BASELINE)
            entry->offset = baseline_offset_at(code, pc - 1);
        else
            entry->safepoint = optimized_safepoint_at(code, pc);
        entry->is_described = true;
    }
    it->info = code->info;
    it->offset = entry->offset;
    it->safepoint = entry->safepoint;
    if (it->safepoint)
        optimized_describe_innermost(it);
}

const Frame *jit_interrupted_frame(const Vm *vm, const SignalContext *context, StackCopy *copy)
{
    uintptr_t pc = signal_context_pc(context);
    if (!vm->jit || !code_pages_hold(&vm->jit->pages, pc))
        return NULL;
    copy->pc = (const void *)(pc + 1);
    copy->native_top = masm_pending_return_address(context);
    return (const Frame *)signal_context_register(context, R_FRAME);
}

static bool describe_origin(FrameIterator *it, uint32_t index)
{
    if (!index)
        return false;
    const Origin *origin = &it->code->tables->origins.items[index - 1];
    it->info = origin->info;
    it->offset = origin->offset;
    it->inline_depth = origin->depth;
    it->outer_origin = origin->caller;
    return true;
}

bool jit_describe_any_pc(FrameIterator *it)
{
    const uint8_t *inside = (const uint8_t *)((uintptr_t)it->pc - 1);
    Code *code = it->vm->jit ? code_cache_lookup(it->vm, inside)->code : NULL;
    if (!code || code->info != it->info)
        return false;
    it->code = code;
    uint32_t pc = (uint32_t)(inside - code->start);
    if (code_kind(code) == CODE_OPTIMIZED)
        return describe_origin(it, optimized_origin_at(code->tables, pc));
    it->offset = baseline_offset_at(code, pc);
    return true;
}

void jit_describe_outer_origin(FrameIterator *it)
{
    describe_origin(it, it->outer_origin);
}
