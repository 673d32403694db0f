#include "vm/core/frames/stack_copy.h"

#include "vm/core/tiers.h"

static bool is_on_stack(const Vm *vm, const Frame *frame)
{
    uintptr_t address = (uintptr_t)frame;
    return address >= vm->stack_floor && address <= vm->stack_top - sizeof(Frame) &&
           address % _Alignof(Frame) == 0;
}

/* Generated code keeps its frame in a register, and tells the VM only when it calls C. */
void stack_copy_make(const Vm *vm, const SignalContext *context, StackCopy *copy)
{
    *copy = (StackCopy){ 0 };
    const Frame *frame = context ? jit_interrupted_frame(vm, context, copy) : NULL, *below = NULL;
    if (!is_on_stack(vm, frame)) {
        *copy = (StackCopy){ .pc = vm->top_pc };
        frame = vm->top_frame;
    }
    Frame *next = (Frame *)copy->frames;
    for (; frame > below && is_on_stack(vm, frame) && copy->depth < STACK_COPY_DEPTH_MAX;
         below = frame, frame = frame->caller, next++) {
        *next = *frame;
        next->caller = NULL;
        if (copy->depth++)
            next[-1].caller = next;
    }
}

static bool describe_interpreted(FrameIterator *it, FunctionInfo *info)
{
    const Bytecode *bytecode = info->bytecode;
    uintptr_t offset = ((uintptr_t)it->frame->pc - (uintptr_t)bytecode->instructions);
    offset /= sizeof(Instruction);
    if (offset < bytecode->length)
        it->offset = (uint32_t)offset;
    return offset < bytecode->length;
}

static bool describe_generated(FrameIterator *it)
{
    const StackCopy *copy = it->copy;
    if (jit_describe_any_pc(it))
        return true;
    if (it->frame != (const Frame *)copy->frames)
        return false;
    it->pc = copy->native_top;
    return jit_describe_any_pc(it);
}

void stack_copy_describe(FrameIterator *it)
{
    if (it->type < FRAME_INTERPRETED || it->type > FRAME_BUILTIN) {
        it->type = FRAME_INTERNAL;
        return;
    }
    const Cell *callee = heap_small_cell_at(it->vm, it->frame->callee);
    CellKind kind = callee ? callee->kind : KIND_OBJECT;
    FunctionInfo *info = kind == KIND_FUNCTION ? it->frame->callee->info : NULL;
    if (!info || !info->bytecode) {
        it->type = kind == KIND_NATIVE_FUNCTION ? FRAME_BUILTIN : FRAME_INTERNAL;
        return;
    }
    it->info = info;
    if (!(it->type == FRAME_INTERPRETED ? describe_interpreted(it, info) : describe_generated(it)))
        it->offset = AT_FUNCTION_START;
}
