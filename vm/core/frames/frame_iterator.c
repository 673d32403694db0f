#include "vm/core/frames/frame_iterator.h"

#include "vm/core/frames/stack_copy.h"
#include "vm/core/runtime/feedback.h"
#include "vm/core/tiers.h"

static void arrive(FrameIterator *it, Frame *frame, const void **pc_slot)
{
    Link *next = it->next_stack;
    for (; UNLIKELY(!frame && next); next = next->next) {
        NativeStack *stack = LIST_ITEM(next, NativeStack, in_suspended);
        frame = stack->top_frame;
        pc_slot = &stack->top_pc;
    }
    *it = (FrameIterator){
        .vm = it->vm, .copy = it->copy, .next_stack = next, .frame = frame, .pc_slot = pc_slot
    };
    if (!frame)
        return;
    it->type = frame->type;
    bool is_generated = it->type == FRAME_JAVA_SCRIPT || it->type == FRAME_OPTIMIZED;
    if (is_generated)
        it->pc = frame->flags & FRAME_MARKED ? frame->original_pc : *pc_slot;
    if (UNLIKELY(it->copy)) {
        stack_copy_describe(it);
    } else if (is_generated) {
        jit_describe_frame(it);
    } else if (it->type == FRAME_INTERPRETED) {
        it->info = frame->callee->info;
        it->offset = (uint32_t)(frame->pc - it->info->bytecode->instructions);
    }
}

FrameIterator frames_begin_copy(Vm *vm, StackCopy *copy)
{
    FrameIterator it = { .vm = vm, .copy = copy };
    arrive(&it, copy->depth ? (Frame *)copy->frames : NULL, &copy->pc);
    return it;
}

void frames_start(FrameIterator *it, Vm *vm)
{
    it->vm = vm;
    it->copy = NULL;
    it->next_stack = NULL;
    arrive(it, vm->top_frame, &vm->top_pc);
}

FrameIterator frames_begin(Vm *vm)
{
    FrameIterator it;
    frames_start(&it, vm);
    return it;
}

FrameIterator frames_begin_all(Vm *vm)
{
    FrameIterator it = { .vm = vm, .next_stack = vm->stacks.suspended.first };
    arrive(&it, vm->top_frame, &vm->top_pc);
    return it;
}

void frames_next(FrameIterator *it)
{
    if (it->inline_depth) {
        (it->copy ? jit_describe_outer_origin : jit_describe_inlined)(it);
    } else if (it->type == FRAME_ENTRY && it->frame->caller &&
               it->frame->caller->type != FRAME_ENTRY) {
        it->type = FRAME_EXIT;
    } else {
        arrive(it, it->frame->caller, &it->frame->return_address);
    }
}

const char *frame_type_name(FrameType type)
{
    static const char names[][12] = { "ENTRY",     "EXIT",    "INTERPRETED", "JAVA_SCRIPT",
                                      "OPTIMIZED", "BUILTIN", "CONSTRUCT",   "INTERNAL" };
    return names[type];
}

Function *frame_function(const FrameIterator *it)
{
    return it->inline_depth ? AS(Function, jit_read_optimized(it, PART_CALLEE)) : it->frame->callee;
}

Value frame_receiver(const FrameIterator *it)
{
    return it->inline_depth ? jit_read_optimized(it, PART_RECEIVER) : it->frame->receiver;
}

uint32_t frame_argument_count(const FrameIterator *it)
{
    return it->inline_depth ? (uint32_t)value_smi(jit_read_optimized(it, PART_ARGUMENT_COUNT))
                            : it->frame->argument_count;
}

Value frame_argument(const FrameIterator *it, uint32_t index)
{
    if (index >= frame_argument_count(it))
        return VALUE_UNDEFINED;
    return it->inline_depth ? jit_read_optimized(it, PART_FIRST_ARGUMENT - (int32_t)index)
                            : it->frame->arguments[index];
}

Value frame_get_new_target(const FrameIterator *it)
{
    return it->inline_depth ? jit_read_optimized(it, PART_NEW_TARGET) : frame_new_target(it->frame);
}

bool frame_is_constructing(const FrameIterator *it)
{
    return frame_get_new_target(it) != VALUE_UNDEFINED;
}

Value frame_read_register(const FrameIterator *it, int32_t index)
{
    return it->type == FRAME_OPTIMIZED ? jit_read_optimized(it, index)
                                       : *frame_register(it->frame, index);
}

void frame_write_register(const FrameIterator *it, int32_t index, Value value)
{
    if (it->type == FRAME_OPTIMIZED)
        jit_write_optimized(it, index, value);
    else
        *frame_register(it->frame, index) = value;
}

void frame_leave_optimized_code(const FrameIterator *it)
{
    if (it->type == FRAME_OPTIMIZED)
        jit_mark_frame(it);
}

const Handler *handler_covering(const Bytecode *bytecode, uint32_t offset, const Handler *previous)
{
    uint32_t index = previous ? (uint32_t)(previous - bytecode->handlers) + 1 : 0;
    for (; index < bytecode->handler_count; index++) {
        if (offset >= bytecode->handlers[index].start && offset < bytecode->handlers[index].end)
            return &bytecode->handlers[index];
    }
    return NULL;
}

void frame_restart(const FrameIterator *it, Value result)
{
    it->vm->exception = result;
    it->vm->unwinding = UNWIND_RESTART;
    it->vm->restart_frame = it->frame;
    it->vm->restart_inline_depth = it->inline_depth;
}

/* How many words below the header hold tagged values, in a frame that is not optimized. */
static uint32_t tagged_words(const Frame *frame)
{
    if (frame->type == FRAME_INTERPRETED || frame->type == FRAME_JAVA_SCRIPT)
        return frame->callee->info->bytecode->register_count;
    return frame->type == FRAME_INTERNAL ? frame->saved_count : 0;
}

void *stack_bottom(Vm *vm)
{
    Frame *frame = vm->top_frame;
    if (!frame)
        return (Value *)vm->stack_top - PARAMETERS_COMPILED_MAX;
    if (frame->type != FRAME_OPTIMIZED)
        return (Value *)frame - tagged_words(frame);
    return (Value *)frame - jit_optimized_frame_size(
                                vm, frame->flags & FRAME_MARKED ? frame->original_pc : vm->top_pc);
}

void frames_trace(Vm *vm, Tracer *tracer)
{
    for (FrameIterator it = frames_begin_all(vm); it.frame; frames_next(&it)) {
        Frame *frame = it.frame;
        if (it.inline_depth || it.type == FRAME_EXIT)
            continue;
        tracer_visit(tracer, VALUE(frame->callee));
        if (it.type == FRAME_ENTRY)
            continue;
        if (it.type == FRAME_CONSTRUCT)
            tracer_visit(tracer, frame->new_target);
        tracer_visit_range(tracer, &frame->receiver,
                           it.type == FRAME_CONSTRUCT ? 1 : frame->argument_count + 1);
        if (it.type == FRAME_OPTIMIZED)
            jit_trace_optimized_frame(&it, tracer);
        else
            tracer_visit_range(tracer, (Value *)frame - tagged_words(frame), tagged_words(frame));
    }
}
