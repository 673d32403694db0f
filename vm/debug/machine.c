#include "vm/debug/machine.h"

#include "vm/core/bytecode/disassemble.h"
#include "vm/core/runtime/feedback.h"
#include "vm/debug/debugger.h"
#include "vm/tiering/machine.h"

const char *debug_cpu_name(void)
{
    return machine_name();
}

static SourcePlace place_at(const FunctionInfo *info, uint32_t offset)
{
    return function_is_debuggable(info)
               ? (SourcePlace){ info->script, function_position_at(info, offset) }
               : (SourcePlace){ 0 };
}

static const char *site_name(const FunctionInfo *info, uint32_t location)
{
    static const char *const names[] = {
        [BREAK_STATEMENT] = "slot", [BREAK_CALL] = "call",     [BREAK_CONSTRUCT] = "construct",
        [BREAK_RETURN] = "return",  [BREAK_DEBUGGER] = "none",
    };
    return names[info->bytecode->locations[location].kind];
}

/* A finally block is entered by code that has no position of its own. */
static uint32_t handler_start(const Bytecode *bytecode, const Handler *handler)
{
    uint32_t first = break_location_at(bytecode, handler->target);
    return handler->kind == HANDLER_FINALLY && first < bytecode->location_count
               ? bytecode->locations[first].offset
               : handler->target;
}

static void describe_handlers(const FrameIterator *it, StackFrameView *view)
{
    const Handler *handler = NULL;
    while (it->info && (handler = handler_covering(it->info->bytecode, it->offset, handler)))
        VEC_PUSH(&view->handlers,
                 (HandlerView){ handler_kind_name(handler->kind),
                                place_at(it->info, handler_start(it->info->bytecode, handler)) });
}

static void describe_safepoint(SafepointView safepoint, StackFrameView *view)
{
    view->has_safepoint = true;
    view->pc_offset = safepoint.pc_offset;
    view->slot_count = safepoint.slot_count;
    for (uint32_t slot = 0; slot < safepoint.slot_count; slot++) {
        if (safepoint_slot_is_tagged(safepoint, slot))
            VEC_PUSH(&view->tagged_slots, slot);
    }
}

static StackFrameView describe_frame(const FrameIterator *it)
{
    bool is_of_script = function_is_debuggable(it->info);
    StackFrameView view = {
        .type = frame_type_name(it->info && !is_of_script ? FRAME_BUILTIN : it->type),
        .fp = it->frame,
        .pc = it->pc,
        .is_of_script = is_of_script,
        .is_inlined = it->inline_depth,
    };
    if (it->info && it->type == FRAME_INTERPRETED)
        view.pc = it->info->bytecode->instructions + it->offset;
    if (it->info || it->type == FRAME_BUILTIN) {
        view.function_name = function_debug_name(it->vm, frame_function(it));
        view.argument_count = frame_argument_count(it);
    }
    if (it->type == FRAME_OPTIMIZED && !it->inline_depth)
        describe_safepoint(machine_safepoint(it), &view);
    describe_handlers(it, &view);
    return view;
}

uint32_t debug_visit_stack(Vm *vm, StackFrameVisitor *visit, void *data)
{
    uint32_t count = 0;
    for (FrameIterator it = frames_begin(vm); it.frame; frames_next(&it)) {
        if (count < PAUSE_FRAMES_MAX) {
            StackFrameView view = describe_frame(&it);
            visit(data, &view);
            VEC_FREE(&view.handlers);
            VEC_FREE(&view.tagged_slots);
        }
        count += function_is_debuggable(it.info);
    }
    return count - MIN(count, (uint32_t)PAUSE_FRAMES_MAX);
}

const char *debug_pause_site_name(const Pause *pause)
{
    return pause->site ? site_name(pause->site->info, pause->site->location) : "none";
}

bool debug_saved_register(Vm *vm, const Pause *pause, uint32_t index, RegisterView *out)
{
    if (!pause->site || index >= pause->site->register_count)
        return false;
    const SiteRegister *saved = &pause->site->registers[index];
    Value value = saved->is_tagged ? *saved->word : value_from_int64(vm, (uint32_t)*saved->word);
    bool is_feedback = value_is_kind(value, KIND_FEEDBACK_VECTOR);
    *out = (RegisterView){ saved->name, saved->role, *saved->word, is_feedback ? VALUE_HOLE : value,
                           is_feedback ? AS(Cell, value)->size : 0 };
    return true;
}

static CodeExtent extent_of(const CodeView *view)
{
    return (CodeExtent){ .kind = view->kind,
                         .start = view->start,
                         .size = view->size,
                         .is_native = true,
                         .stub_name = view->name,
                         .function_name = view->info ? inspect_function(view->info).name : NULL };
}

bool debug_find_code(Vm *vm, const void *address, CodeExtent *out)
{
    CodeView view;
    NEED_OR(machine_find_code(vm, address, &view), false);
    *out = extent_of(&view);
    return true;
}

bool debug_function_has_run(const FunctionInfo *info)
{
    return info->feedback;
}

static bool find_native_code(const CodeSubject *subject, CodeView *out)
{
    const DebugFrame *frame = subject->frame;
    if (frame && frame->it.pc)
        return machine_find_code(subject->vm, (const uint8_t *)frame->it.pc - 1, out);
    return (!frame && machine_optimized_code(subject->vm, subject->info, out)) ||
           machine_baseline_code(subject->vm, subject->info, out);
}

CodeExtent debug_code_of(const CodeSubject *subject)
{
    const Bytecode *bytecode = subject->info->bytecode;
    CodeView view;
    if (find_native_code(subject, &view))
        return extent_of(&view);
    return (CodeExtent){ .kind = "bytecode",
                         .start = bytecode->instructions,
                         .size = bytecode->length * sizeof(Instruction) };
}

typedef struct Listener {
    InstructionVisitor *visit;
    void *data;
} Listener;

static void pass_instruction(const MachineInstruction *instruction, void *data)
{
    const Listener *listener = data;
    const FunctionInfo *info = instruction->info;
    listener->visit(listener->data,
                    &(InstructionView){
                        instruction->address, instruction->length, instruction->text,
                        place_at(info, instruction->offset),
                        instruction->is_break_site ? site_name(info, instruction->location) : NULL,
                        instruction->is_armed });
}

static void disassemble_bytecode(Vm *vm, FunctionInfo *info, InstructionVisitor *visit, void *data)
{
    const Bytecode *bytecode = info->bytecode;
    Buffer text = { 0 };
    for (uint32_t offset = 0, location = 0; offset < bytecode->length;) {
        const Instruction *pc = bytecode->instructions + offset;
        bool is_site =
            location < bytecode->location_count && bytecode->locations[location].offset == offset;
        text.size = 0;
        bytecode_disassemble_instruction(vm, &text, info, offset);
        visit(data, &(InstructionView){ (const uint8_t *)pc, instruction_length(pc) * sizeof *pc,
                                        buffer_text(&text), place_at(info, offset),
                                        is_site ? site_name(info, location) : NULL,
                                        *pc & INSTRUCTION_ARMED });
        location += is_site;
        offset += instruction_length(pc);
    }
    buffer_free(&text);
}

void debug_disassemble(const CodeSubject *subject, MachineDecoder *decode,
                       InstructionVisitor *visit, void *data)
{
    CodeView view;
    if (find_native_code(subject, &view))
        machine_disassemble(subject->vm, &view, decode, pass_instruction,
                            &(Listener){ visit, data });
    else
        disassemble_bytecode(subject->vm, subject->info, visit, data);
}

const void *debug_feedback_address(const FunctionInfo *info)
{
    return info->feedback;
}

void debug_visit_feedback(Vm *vm, const FunctionInfo *info, FeedbackVisitor *visit, void *data)
{
    static const char *const states[] = {
        [CACHE_UNINITIALIZED] = "uninitialized",
        [CACHE_MONOMORPHIC] = "monomorphic",
        [CACHE_POLYMORPHIC] = "polymorphic",
        [CACHE_MEGAMORPHIC] = "megamorphic",
    };
    const Instruction *start = info->bytecode->instructions, *end = start + info->bytecode->length;
    for (const Instruction *pc = start; pc < end; pc += instruction_length(pc)) {
        if (!opcode_table[instruction_opcode(pc)].feedback)
            continue;
        const FeedbackSlot *slot = &info->feedback->slots[instruction_slot(pc)];
        FeedbackView view = { .index = instruction_slot(pc),
                              .kind = feedback_kind_name(feedback_kind(slot)),
                              .state = states[feedback_state(slot)],
                              .place = place_at(info, (uint32_t)(pc - start)) };
        view.has_targets = feedback_describe_targets(vm, slot, &view.targets);
        visit(data, &view);
        buffer_free(&view.targets);
    }
}

void debug_visit_deoptimizations(Debugger *debugger, const FunctionInfo *info,
                                 DeoptimizationVisitor *visit, void *data)
{
    const Deoptimization *records;
    uint32_t count = deoptimization_log(info, &records);
    for (uint32_t i = 0; i < count; i++)
        visit(data, records[i].reason,
              (SourcePlace){ debug_find_script(debugger, records[i].script_id),
                             records[i].position });
}
