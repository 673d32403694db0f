#include "vm/optimizer/record.h"

typedef struct Reader {
    const FrameIterator *it;
    const SavedRegisters *registers;
    ValueArray *objects;
} Reader;

static Value read_location(const Reader *reader, Location location)
{
    Vm *vm = reader->it->vm;
    const Frame *frame = reader->it->frame;
    uint32_t index = location >> LOCATION_KIND_BITS;
    LocationKind kind = location_kind(location);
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
        : kind == AT_DOUBLE ? (const void *)&reader->registers->floats[index]
                            : (const void *)&reader->registers->general[index];
    if (kind == AT_TAGGED)
        return *(const Value *)place;
    return kind == AT_INT ? value_from_int64(vm, *(const int32_t *)place)
                          : value_from_double(vm, *(const double *)place);
}

static const uint16_t *object_after(const uint16_t *object)
{
    return object + OBJECT_HEADER_WORDS + 2 * object[OBJECT_FIELD_COUNT];
}

static void fill_object(const Reader *reader, const uint16_t *object, char *cell)
{
    for (const uint16_t *field = object + OBJECT_HEADER_WORDS; field < object_after(object);
         field += 2) {
        Value value = read_location(reader, field[1]);
        if (field[0] & FIELD_IS_INTEGER)
            *(int32_t *)(cell + field[0] - FIELD_IS_INTEGER) = (int32_t)value_number(value);
        else
            *(Value *)(cell + field[0]) = value;
    }
}

/* All are made before any is filled, since they may refer to each other. Collection is deferred, so
 * they stay young and need no barrier. */
static void make_objects(Reader *reader)
{
    Vm *vm = reader->it->vm;
    const uint16_t *words = reader->it->code->tables->words.items + reader->it->safepoint->objects;
    uint32_t count = words[0];
    reader->objects = value_array_new(vm, count);
    const uint16_t *object = words + 1;
    for (uint32_t i = 0; i < count; i++, object = object_after(object)) {
        Cell *cell = heap_alloc(vm, object[OBJECT_KIND], object[OBJECT_SIZE]);
        cell->flags = object[OBJECT_FLAGS];
        value_array_set(vm, reader->objects, i, VALUE(cell));
    }
    object = words + 1;
    for (uint32_t i = 0; i < count; i++, object = object_after(object))
        fill_object(reader, object, AS(char, reader->objects->values[i]));
}

uint32_t record_start(const Code *code, const FrameLayout *layout)
{
    uint32_t start = 0;
    while ((layout = optimized_layout_at(code, layout->caller)))
        start += layout->value_count;
    return start;
}

static bool has_record(const Frame *frame)
{
    return (frame->flags & FRAME_MARKED) && frame->record;
}

ValueArray *record_read_frame(const FrameIterator *it, const SavedRegisters *registers)
{
    Vm *vm = it->vm;
    if (has_record(it->frame))
        return it->frame->record;
    const FrameLayout *layout = optimized_layout_at(it->code, it->safepoint->layout);
    Reader reader = { it, registers, NULL };
    heap_defer_collection(vm);
    ValueArray *record = value_array_new(vm, record_start(it->code, layout) + layout->value_count);
    make_objects(&reader);
    for (; layout; layout = optimized_layout_at(it->code, layout->caller)) {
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
    return it->frame->record = record_read_frame(it, NULL);
}

static uint32_t index_of_part(const FrameLayout *layout, int32_t part)
{
    if (part >= 0)
        return layout->header_count + (uint32_t)part;
    if (part <= PART_FIRST_ARGUMENT)
        return INLINED_ARGUMENTS + (uint32_t)(PART_FIRST_ARGUMENT - part);
    return part == PART_CALLEE     ? INLINED_CALLEE
           : part == PART_RECEIVER ? INLINED_RECEIVER
                                   : INLINED_NEW_TARGET;
}

/* A virtual object must keep its identity from now on, so reading one marks the frame. */
Value jit_read_optimized(const FrameIterator *it, int32_t part)
{
    const FrameLayout *layout = optimized_layout_of(it);
    if (part == PART_ARGUMENT_COUNT)
        return value_from_smi(layout->header_count - INLINED_ARGUMENTS);
    uint32_t index = index_of_part(layout, part);
    Location location = it->code->tables->words.items[layout->locations + index];
    if (has_record(it->frame) || location_kind(location) == AT_OBJECT)
        return record_of(it)->values[record_start(it->code, layout) + index];
    return read_location(&(Reader){ it, NULL, NULL }, location);
}

void jit_write_optimized(const FrameIterator *it, int32_t index, Value value)
{
    const FrameLayout *layout = optimized_layout_of(it);
    value_array_set(it->vm, record_of(it),
                    record_start(it->code, layout) + index_of_part(layout, index), value);
}
