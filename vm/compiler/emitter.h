/* emitter.h: builds one function's Bytecode: instructions, constants, labels and side tables.
 * Instructions that control cannot reach are dropped, with everything attached to them.
 * Constants are held in C memory, so collection must be deferred. A zeroed Emitter is ready. */
#pragma once
#include "vm/core/bytecode/function_info.h"

/* A register if >= 0, else the constant at ~operand. */
typedef int32_t Operand;

/* Zeroed, it is unbound and unused. */
typedef struct JumpLabel {
    uint32_t after_target; /* its offset plus one, once bound */
    uint32_t last_use;     /* the word to patch, which holds the use before it; 0 for none */
} JumpLabel;

typedef struct Emitter {
    VEC(Instruction) code;
    VEC(Value) constants;
    uint32_t *constant_index; /* open addressing: a constant's place plus one */
    uint32_t constant_mask;
    VEC(Handler) handlers;
    VEC(BreakLocation) locations;
    VEC(OffsetEntry) positions, scope_changes;
    VEC(Subject) subjects;
    uint32_t slot_count;
    uint32_t position;           /* of the instructions from here on */
    uint32_t statement_position; /* of the statement under way */
    bool statement_is_pending;   /* the next instruction is its break location */
    bool is_unreachable;
    bool omits_locations;
} Emitter;

void emitter_free(Emitter *e);

/* Of the block that emitter_finish would make. */
size_t emitter_size(const Emitter *e);

/* One block for free(). The caller sets the counts of parameters and registers. */
Bytecode *emitter_finish(const Emitter *e);

static inline uint32_t emitter_offset(const Emitter *e)
{
    return e->code.count;
}

Operand emitter_constant(Emitter *e, Value value);

/* `operands` are all the words after the head. */
void emit(Emitter *e, Opcode opcode, const Operand *operands, uint32_t count);

/* The same with a jump target as a further, last operand. */
void emit_to(Emitter *e, JumpLabel *label, Opcode opcode, const Operand *operands, uint32_t count);

/* `labels` has one for each case, or NULL where control falls through. */
void emit_switch(Emitter *e, Operand value, int32_t first, JumpLabel **labels, uint32_t count);

void emitter_bind(Emitter *e, JumpLabel *label);

/* Begins a statement: a debugger can stop at its first instruction. */
void emitter_statement(Emitter *e, uint32_t position);

/* Gives a statement that has no instruction yet a Nop. */
void emitter_flush_statement(Emitter *e);

/* These two describe the very next instruction. */
void emitter_location(Emitter *e, BreakKind kind, uint32_t position);
void emitter_subject(Emitter *e, uint32_t start, uint32_t end);

void emitter_change_scope(Emitter *e, uint32_t scope_index);

/* Starts the handler for the instructions from `start` up to `end`, where control cannot fall into
 * it, and catches into `exception`. Inner handlers must be added first. */
void emit_handler(Emitter *e, HandlerKind kind, uint32_t start, uint32_t end, Operand exception);
