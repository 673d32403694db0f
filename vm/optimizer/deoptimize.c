/* Reads optimized frames through their tables, and turns them into interpreted ones. */
#include "vm/core/interpreter/interpreter.h"
#include "vm/core/tiers.h"
#include "vm/jit/machine.h"
#include "vm/optimizer/ir.h"
#include "vm/optimizer/optimizer.h"
#include "vm/optimizer/tables.h"

/* After this many exits at breakpoints, their conditions have new feedback to compile with. */
enum { BREAKPOINT_EXITS_MAX = 16 };

void optimized_tables_free(OptimizedTables *tables)
{
    if (!tables)
        return;
    VEC_FREE(&tables->safepoints);
    VEC_FREE(&tables->layouts);
    VEC_FREE(&tables->words);
    VEC_FREE(&tables->bitmaps);
    VEC_FREE(&tables->functions);
    VEC_FREE(&tables->origins);
    VEC_FREE(&tables->origin_runs);
    free(tables);
}

static int compare_pc(const void *pc, const void *safepoint)
{
    return (int)(*(const uint32_t *)pc - ((const Safepoint *)safepoint)->pc);
}

const Safepoint *optimized_safepoint_at(const Code *code, uint32_t pc)
{
    const OptimizedTables *tables = code->tables;
    return tables->safepoints.count
               ? bsearch(&pc, tables->safepoints.items, tables->safepoints.count, sizeof(Safepoint),
                         compare_pc)
               : NULL;
}

static const FrameLayout *layout_at(const Code *code, int32_t index)
{
    return index < 0 ? NULL : &code->tables->layouts.items[index];
}

static uint32_t depth_of(const Code *code, const FrameLayout *layout)
{
    uint32_t depth = 0;
    while ((layout = layout_at(code, layout->caller)))
        depth++;
    return depth;
}

static const FrameLayout *layout_of(const FrameIterator *it, uint32_t depth)
{
    const FrameLayout *layout = layout_at(it->code, it->safepoint->layout);
    for (uint32_t steps = depth_of(it->code, layout) - depth; steps; steps--)
        layout = layout_at(it->code, layout->caller);
    return layout;
}

static void describe_depth(FrameIterator *it, uint32_t depth)
{
    const FrameLayout *layout = layout_of(it, it->inline_depth = depth);
    it->info = layout->info;
    it->offset = layout->offset;
}

void optimized_describe_innermost(FrameIterator *it)
{
    if (it->safepoint->layout >= 0)
        describe_depth(it, depth_of(it->code, layout_at(it->code, it->safepoint->layout)));
}

void jit_describe_inlined(FrameIterator *it)
{
    describe_depth(it, it->inline_depth - 1);
}

void optimized_source_at(const Code *code, uint32_t pc, FunctionInfo **info, uint32_t *offset)
{
    const Safepoint *safepoint = optimized_safepoint_at(code, pc);
    if (safepoint && safepoint->layout >= 0) {
        *info = layout_at(code, safepoint->layout)->info;
        *offset = layout_at(code, safepoint->layout)->offset;
    }
}

uint32_t jit_optimized_frame_size(Vm *vm, const void *pc)
{
    return code_cache_lookup(vm, (const uint8_t *)pc - 1)->code->tables->frame_words;
}

SafepointView machine_safepoint(const FrameIterator *it)
{
    const OptimizedTables *tables = it->code->tables;
    return (SafepointView){ it->safepoint->pc, tables->frame_words,
                            tables->bitmaps.items + it->safepoint->tagged_slots };
}

void jit_trace_optimized_frame(const FrameIterator *it, Tracer *tracer)
{
    SafepointView view = machine_safepoint(it);
    tracer_visit(tracer, VALUE(it->code));
    if (it->frame->flags & FRAME_MARKED)
        tracer_visit(tracer, VALUE(it->frame->record));
    for (uint32_t slot = 0; slot < view.slot_count; slot++) {
        if (safepoint_slot_is_tagged(view, slot))
            tracer_visit(tracer, *frame_register(it->frame, (int32_t)slot));
    }
}

typedef struct Reader {
    const FrameIterator *it;
    const SavedRegisters *registers; /* NULL at a call, where none holds a value */
    ValueArray *objects;
} Reader;

static Value read_location(const Reader *reader, Location location)
{
    Vm *vm = reader->it->vm;
    const Frame *frame = reader->it->frame;
    uint32_t index = location >> LOCATION_KIND_BITS;
    LocationKind kind = location % (1 << LOCATION_KIND_BITS);
    switch (kind) {
    case AT_CONSTANT:
        return reader->it->code->references->values[index];
    case AT_PARAMETER:
        return index < frame->argument_count ? frame->arguments[index] : VALUE_UNDEFINED;
    case AT_FRAME_FIELD:
        return *(const Value *)((const char *)frame + index);
    case AT_OBJECT:
        return reader->objects->values[index];
    default:
        break;
    }
    const void *place =
        index >= LOCATION_FIRST_SLOT
            ? (const void *)frame_register(frame, (int32_t)(index - LOCATION_FIRST_SLOT))
        : kind == AT_DOUBLE ? (const void *)&reader->registers->sse[index]
                            : (const void *)&reader->registers->general[index];
    if (kind == AT_TAGGED)
        return *(const Value *)place;
    return kind == AT_INT ? value_from_int64(vm, *(const int32_t *)place)
                          : value_from_double(vm, *(const double *)place);
}

/* All are made before any is filled, since they may refer to each other. */
static void make_objects(Reader *reader)
{
    Vm *vm = reader->it->vm;
    const uint16_t *words = reader->it->code->tables->words.items + reader->it->safepoint->objects;
    reader->objects = value_array_new(vm, words[0]);
    for (int fills = false; fills <= true; fills++) {
        const uint16_t *object = words + 1;
        for (uint32_t i = 0; i < words[0]; i++) {
            const uint16_t *field = object + OBJECT_HEADER_WORDS,
                           *end = field + 2 * object[OBJECT_FIELD_COUNT];
            if (!fills)
                value_array_set(vm, reader->objects, i,
                                VALUE(heap_alloc(vm, object[OBJECT_KIND], object[OBJECT_SIZE])));
            char *cell = AS(char, reader->objects->values[i]);
            ((Cell *)cell)->flags = object[OBJECT_FLAGS];
            for (; fills && field < end; field += 2) {
                Value value = read_location(reader, field[1]);
                if (field[0] & FIELD_IS_INTEGER)
                    *(int32_t *)(cell + field[0] - FIELD_IS_INTEGER) = (int32_t)value_number(value);
                else
                    *(Value *)(cell + field[0]) = value;
            }
            object = end;
        }
    }
}

/* Where a function's values begin in the record, which has the outermost function's first. */
static uint32_t record_start(const Code *code, const FrameLayout *layout)
{
    uint32_t start = 0;
    while ((layout = layout_at(code, layout->caller)))
        start += layout->value_count;
    return start;
}

static ValueArray *make_record(const FrameIterator *it, const SavedRegisters *registers)
{
    Vm *vm = it->vm;
    const FrameLayout *layout = layout_at(it->code, it->safepoint->layout);
    Reader reader = { it, registers, NULL };
    heap_defer_collection(vm);
    ValueArray *record = value_array_new(vm, record_start(it->code, layout) + layout->value_count);
    make_objects(&reader);
    for (; layout; layout = layout_at(it->code, layout->caller)) {
        const Location *locations = it->code->tables->words.items + layout->locations;
        for (uint32_t i = 0, start = record_start(it->code, layout); i < layout->value_count; i++)
            value_array_set(vm, record, start + i, read_location(&reader, locations[i]));
    }
    heap_allow_collection(vm);
    return record;
}

/* Where the frame's pc is kept now. That of the top frame moves to an ENTRY frame while C calls a
 * script, and back again; any other stays in its callee's header. */
static const void **current_pc_slot(const FrameIterator *it)
{
    Vm *vm = it->vm;
    if (vm->top_frame == it->frame)
        return &vm->top_pc;
    if (it->pc_slot != &vm->top_pc)
        return it->pc_slot;
    Frame *callee = vm->top_frame;
    while (callee->caller != it->frame)
        callee = callee->caller;
    return &callee->return_address;
}

void jit_mark_frame(const FrameIterator *it)
{
    Frame *frame = it->frame;
    if (frame->flags & FRAME_MARKED)
        return;
    frame->flags |= FRAME_MARKED;
    frame->original_pc = it->pc;
    frame->record = NULL;
    *current_pc_slot(it) = it->vm->jit->stubs[STUB_DEOPTIMIZE_LAZY];
}

static ValueArray *record_of(const FrameIterator *it)
{
    jit_mark_frame(it);
    if (!it->frame->record)
        it->frame->record = make_record(it, NULL);
    return it->frame->record;
}

static uint32_t index_of_part(const FrameLayout *layout, int32_t part)
{
    if (part >= 0)
        return layout->header_count + (uint32_t)part;
    return part <= PART_FIRST_ARGUMENT ? INLINED_ARGUMENTS + (uint32_t)(PART_FIRST_ARGUMENT - part)
                                       : (uint32_t)(PART_CALLEE - part);
}

/* A virtual object must keep its identity from now on, so reading one marks the frame. */
Value jit_read_optimized(const FrameIterator *it, int32_t part)
{
    const FrameLayout *layout = layout_of(it, it->inline_depth);
    if (part == PART_ARGUMENT_COUNT)
        return value_from_smi(layout->header_count - INLINED_ARGUMENTS);
    uint32_t index = index_of_part(layout, part);
    Location location = it->code->tables->words.items[layout->locations + index];
    bool has_record = (it->frame->flags & FRAME_MARKED) && it->frame->record;
    if (has_record || location % (1 << LOCATION_KIND_BITS) == AT_OBJECT)
        return record_of(it)->values[record_start(it->code, layout) + index];
    return read_location(&(Reader){ it, NULL, NULL }, location);
}

void jit_write_optimized(const FrameIterator *it, int32_t index, Value value)
{
    const FrameLayout *layout = layout_of(it, it->inline_depth);
    value_array_set(it->vm, record_of(it),
                    record_start(it->code, layout) + index_of_part(layout, index), value);
}

/* The outermost function keeps the optimized frame's header. */
static void push_frames(Vm *vm, const Code *code, const FrameLayout *layout,
                        const ValueArray *record)
{
    const Value *values = record->values + record_start(code, layout);
    if (layout->caller >= 0) {
        push_frames(vm, code, layout_at(code, layout->caller), record);
        uint32_t count = layout->header_count - INLINED_ARGUMENTS;
        Frame *place = frame_below(stack_bottom(vm), count);
        if (values[INLINED_NEW_TARGET] != VALUE_UNDEFINED) {
            place = frame_push_construct(vm, stack_bottom(vm), values[INLINED_CALLEE],
                                         values[INLINED_NEW_TARGET], count);
            vm->top_frame->receiver = values[INLINED_RECEIVER];
        }
        frame_push(vm, place, values[INLINED_CALLEE], values[INLINED_RECEIVER], count);
        memcpy(place->arguments, values + INLINED_ARGUMENTS, count * sizeof(Value));
    }
    Frame *frame = vm->top_frame;
    frame->type = FRAME_INTERPRETED;
    frame->flags = 0;
    frame->feedback = layout->info->feedback;
    frame->pc = layout->info->bytecode->instructions + layout->offset;
    for (uint32_t i = layout->header_count; i < layout->value_count; i++)
        *frame_register(frame, (int32_t)(i - layout->header_count)) = values[i];
}

static void convert(const FrameIterator *it, const SavedRegisters *registers)
{
    bool has_record = (it->frame->flags & FRAME_MARKED) && it->frame->record;
    push_frames(it->vm, it->code, layout_at(it->code, it->safepoint->layout),
                has_record ? it->frame->record : make_record(it, registers));
}

bool jit_catch_in_optimized(const FrameIterator *it, bool is_first_catch)
{
    if (is_first_catch)
        optimizer_retire(it->vm, it->code, DEOPT_UNREACHED, it->info, it->offset);
    if (!it->safepoint->catches || (it->frame->flags & FRAME_MARKED))
        return false;
    it->vm->top_frame = it->frame;
    jit_continue_at(it->vm, it->frame, it->pc);
    return true;
}

void jit_convert_for_unwinding(const FrameIterator *it)
{
    convert(it, NULL);
}

Value deoptimize_lazily(Vm *vm, Value result)
{
    FrameIterator it = frames_begin(vm);
    convert(&it, NULL);
    return result;
}

/* Makes sure that the next compilation does not repeat the guess. */
static void learn_from_failure(const FrameIterator *it, DeoptReason reason)
{
    const Instruction *pc = it->info->bytecode->instructions + it->offset;
    FeedbackVector *feedback = it->info->feedback;
    if (reason == DEOPT_NOT_OBJECT)
        it->code->info->feedback->has_primitive_receiver = true;
    else if (reason == DEOPT_NEEDS_FRAME)
        feedback->cannot_inline = true;
    feedback->has_object_key |= instruction_opcode(pc) == OP_ToKey;
    feedback->has_varied_entry |= instruction_opcode(pc) == OP_LoopHeader;
    if (reason <= DEOPT_UNREACHED || opcode_table[instruction_opcode(pc)].feedback == FEEDBACK_NONE)
        return;
    FeedbackSlot *site = &feedback->slots[instruction_slot(pc)];
    feedback_suspect(feedback, site);
    if (reason == DEOPT_OVERFLOW && feedback_kind(site) == FEEDBACK_CALL)
        site->seen |= SEEN_OVERFLOW;
}

static bool stays_in_use(const FrameIterator *it, DeoptReason reason)
{
    if (reason == DEOPT_FORCED)
        it->vm->jit->deopt_countdown = it->vm->options.deopt_interval;
    if (reason != DEOPT_BREAKPOINT)
        return reason <= DEOPT_FORCED;
    if (++it->code->tables->breakpoint_exits != BREAKPOINT_EXITS_MAX)
        return true;
    it->info->feedback->breakpoint_retirements++;
    return false;
}

void deoptimize_eagerly(Vm *vm, const SavedRegisters *registers)
{
    FrameIterator it = frames_begin(vm);
    DeoptReason reason = it.safepoint->reason;
    convert(&it, registers);
    if (stays_in_use(&it, reason) || it.code->is_discarded)
        return;
    learn_from_failure(&it, reason);
    optimizer_retire(vm, it.code, reason, it.info, it.offset);
}
