#include "vm/compiler/emitter.h"

void emitter_free(Emitter *e)
{
    VEC_FREE(&e->code);
    VEC_FREE(&e->constants);
    VEC_FREE(&e->handlers);
    VEC_FREE(&e->locations);
    VEC_FREE(&e->positions);
    VEC_FREE(&e->scope_changes);
    VEC_FREE(&e->subjects);
    free(e->constant_index);
}

static void *copy_table(char **cursor, const void *items, size_t size)
{
    void *table = *cursor;
    *cursor += size;
    return size ? memcpy(table, items, size) : table;
}

#define SIZE_OF(vec) ((vec).count * sizeof *(vec).items)
#define COPY(vec) copy_table(&cursor, (vec).items, SIZE_OF(vec))

size_t emitter_size(const Emitter *e)
{
    return sizeof(Bytecode) + SIZE_OF(e->code) + SIZE_OF(e->handlers) + SIZE_OF(e->locations) +
           SIZE_OF(e->positions) + SIZE_OF(e->scope_changes) + SIZE_OF(e->subjects);
}

Bytecode *emitter_finish(const Emitter *e)
{
    Bytecode *bytecode = mem_alloc(emitter_size(e));
    char *cursor = (char *)(bytecode + 1);
    *bytecode = (Bytecode){
        .size = emitter_size(e),
        .length = e->code.count,
        .handler_count = e->handlers.count,
        .location_count = e->locations.count,
        .position_count = e->positions.count,
        .scope_change_count = e->scope_changes.count,
        .subject_count = e->subjects.count,
        .slot_count = e->slot_count,
    };
    bytecode->instructions = COPY(e->code);
    bytecode->handlers = COPY(e->handlers);
    bytecode->locations = COPY(e->locations);
    bytecode->positions = COPY(e->positions);
    bytecode->scope_changes = COPY(e->scope_changes);
    bytecode->subjects = COPY(e->subjects);
    return bytecode;
}

static uint32_t *find_constant(const Emitter *e, Value value)
{
    uint32_t hash = (uint32_t)((uint64_t)value * 0x9E3779B97F4A7C15u >> 32);
    for (;; hash++) {
        uint32_t *entry = &e->constant_index[hash & e->constant_mask];
        if (!*entry || e->constants.items[*entry - 1] == value)
            return entry;
    }
}

static void grow_constant_index(Emitter *e)
{
    free(e->constant_index);
    e->constant_mask = MAX(e->constant_mask * 4 + 3, 63u);
    e->constant_index = mem_zeroed((e->constant_mask + 1) * sizeof *e->constant_index);
    for (uint32_t i = 0; i < e->constants.count; i++)
        *find_constant(e, e->constants.items[i]) = i + 1;
}

Operand emitter_constant(Emitter *e, Value value)
{
    if (e->constants.count * 2 >= e->constant_mask)
        grow_constant_index(e);
    uint32_t *entry = find_constant(e, value);
    if (!*entry) {
        VEC_PUSH(&e->constants, value);
        *entry = e->constants.count;
    }
    return ~(Operand)(*entry - 1);
}

static void add_location(Emitter *e, BreakKind kind, uint32_t position)
{
    e->statement_is_pending = false;
    if (!e->omits_locations)
        VEC_PUSH(&e->locations,
                 (BreakLocation){ emitter_offset(e), position, e->statement_position, kind });
}

void emit(Emitter *e, Opcode opcode, const Operand *operands, uint32_t count)
{
    if (e->is_unreachable)
        return;
    if (e->statement_is_pending)
        add_location(e, BREAK_STATEMENT, e->statement_position);
    if (!e->positions.count || VEC_LAST(&e->positions).value != e->position)
        VEC_PUSH(&e->positions, (OffsetEntry){ emitter_offset(e), e->position });

    VEC_RESERVE(&e->code, MAX(e->code.count + count + 1, 128u));
    Instruction *pc = e->code.items + e->code.count;
    *pc = instruction_head(opcode, opcode_table[opcode].feedback ? e->slot_count++ : 0);
    for (uint32_t i = 0; i < count; i++)
        pc[i + 1] = operands[i];
    e->code.count += count + 1;
    e->is_unreachable = opcode_table[opcode].leaves;
}

/* The jumps to a label that is not bound yet form a list through their own target words. */
static void append_target(Emitter *e, JumpLabel *label)
{
    uint32_t word = label->after_target ? label->after_target - 1 : label->last_use;
    label->last_use = emitter_offset(e);
    VEC_PUSH(&e->code, (Instruction)word);
}

void emit_to(Emitter *e, JumpLabel *label, Opcode opcode, const Operand *operands, uint32_t count)
{
    if (e->is_unreachable)
        return;
    emit(e, opcode, operands, count);
    append_target(e, label);
}

void emit_switch(Emitter *e, Operand value, int32_t first, JumpLabel **labels, uint32_t count)
{
    if (e->is_unreachable)
        return;
    JumpLabel after = { 0 };
    emit(e, OP_Switch, (Operand[]){ value, first, (Operand)count }, 3);
    for (uint32_t i = 0; i < count; i++)
        append_target(e, labels[i] ? labels[i] : &after);
    emitter_bind(e, &after);
}

void emitter_bind(Emitter *e, JumpLabel *label)
{
    if (label->last_use) {
        emitter_flush_statement(e);
        e->is_unreachable = false;
    }
    label->after_target = emitter_offset(e) + 1;
    for (uint32_t use = label->last_use, previous; use; use = previous) {
        previous = (uint32_t)e->code.items[use];
        e->code.items[use] = (Instruction)emitter_offset(e);
    }
}

void emitter_statement(Emitter *e, uint32_t position)
{
    e->position = e->statement_position = position;
    e->statement_is_pending = !e->is_unreachable && !e->omits_locations;
}

void emitter_flush_statement(Emitter *e)
{
    if (e->statement_is_pending)
        emit(e, OP_Nop, NULL, 0);
}

void emitter_location(Emitter *e, BreakKind kind, uint32_t position)
{
    if (e->is_unreachable)
        return;
    if (e->statement_position != position)
        emitter_flush_statement(e);
    e->position = position;
    if (kind == BREAK_RETURN)
        e->statement_position = position;
    add_location(e, kind, position);
}

void emitter_subject(Emitter *e, uint32_t start, uint32_t end)
{
    if (!e->is_unreachable)
        VEC_PUSH(&e->subjects, (Subject){ emitter_offset(e), start, end });
}

void emitter_change_scope(Emitter *e, uint32_t scope_index)
{
    if (e->scope_changes.count && VEC_LAST(&e->scope_changes).offset == emitter_offset(e))
        e->scope_changes.count--;
    VEC_PUSH(&e->scope_changes, (OffsetEntry){ emitter_offset(e), scope_index });
}

void emit_handler(Emitter *e, HandlerKind kind, uint32_t start, uint32_t end, Operand exception)
{
    assert(e->is_unreachable);
    if (start == end)
        return;
    e->is_unreachable = false;
    VEC_PUSH(&e->handlers, (Handler){ start, end, emitter_offset(e), kind });
    emit(e, OP_Catch, &exception, 1);
}
