/* generator.h: allocates registers and emits code in one forward walk over the graph.
 *
 * A value that must ever leave its register is stored to its spill slot where it is made, so the
 * walk runs twice: the first finds those values, and its code is thrown away. Both make the same
 * choices of registers. */
#pragma once
#include "vm/optimizer/ir.h"
#include "vm/optimizer/tables.h"

typedef struct Generator Generator;

/* Code that is placed after the function's body. */
typedef struct Deferred {
    Label entry, back;
    void (*emit)(Generator *g, struct Deferred *deferred);
    const Node *node;
    int first, second; /* registers */
    Operand field;
    Safepoint safepoint;
} Deferred;

/* Registers are numbered with the SSE ones after the general ones. */
typedef uint32_t RegisterMask;
#define SSE_REGISTERS ((RegisterMask)((1U << SSE_SCRATCH) - 1) << REGISTER_COUNT)

struct Generator {
    Masm masm;
    Graph *graph;
    bool is_final;
    bool is_too_large;
    Block *block;
    Node *node;
    Node *held[ALL_REGISTERS];
    RegisterMask in_use;
    RegisterMask locked;     /* for the current node */
    uint32_t outgoing_words; /* of the largest call */
    Node **slot_owners;
    const Node *fresh; /* an allocation that no collection can have aged */
    VEC(Deferred *) deferred;
    OptimizedTables *tables;
};

/* A copy of a value to a register, or to the spill slot of `to`. */
typedef struct Move {
    int reg;
    const Node *to;
    const Node *from;
    int from_reg;
    bool is_parked; /* its source is in the native scratch space */
} Move;

typedef VEC(Move) Moves;

/* registers.c. Each function that gives a register keeps it for the current node, and may spill
 * another value, so none may be called once the node's code has begun to branch. An SSE register
 * is given by its own number. */

int use(Generator *g, Node *node);
int use_among(Generator *g, Node *node, RegisterMask allowed);
Operand use_any(Generator *g, Node *node); /* a register or a spill slot */
Register take_among(Generator *g, RegisterMask allowed);
Register take(Generator *g);
SseRegister take_sse(Generator *g);

/* The register for the current node's result. */
int define(Generator *g);
void define_at(Generator *g, int number);

/* The same, for a node that reads all its inputs before it writes: that of `input` if it dies. */
int define_over(Generator *g, Node *input);

/* The same, holding a copy of `input` at first. */
int define_from(Generator *g, Node *input);

/* Empties these registers, for a call. */
void spill_registers(Generator *g, RegisterMask mask);

Operand slot_operand(const Node *node);
void load_value(Generator *g, int number, const Node *node);
void add_move(Generator *g, Moves *moves, int number, const Node *to, const Node *from);
void emit_moves(Generator *g, Moves *moves);

void begin_block(Generator *g, Block *block);
void finish_node(Generator *g);

/* For a block that this one alone leads to. */
void pass_registers(Generator *g, Block *successor);

/* What the jump that ends `from` must move. */
Moves plan_edge(Generator *g, Block *from);

/* Gives each spilled value its slot, and returns the frame's size in words. */
uint32_t assign_slots(Graph *graph);

/* safepoints.c */

/* Describes this point of the current node. With `has_state`, its frame state too. */
Safepoint describe_point(Generator *g, bool has_state);

/* Follows a call. */
void add_safepoint(Generator *g, Safepoint safepoint);

/* Gives the constants their places in the graph's references. */
void number_constants(Generator *g);

/* emit.c and emit_numbers.c */

Deferred *defer(Generator *g, void (*emit)(Generator *, Deferred *), int first, int second);

/* The same for code that calls a preserving stub, and so may collect. */
Deferred *defer_call(Generator *g, void (*emit)(Generator *, Deferred *), int first, int second);

/* Where to jump to deoptimize; call it after taking the node's registers. */
Label *exit_label(Generator *g);

/* The result is left in `result`, unless that is NO_REGISTER. */
void call_preserving(Generator *g, Stub stub, Register result, Safepoint safepoint);

void emit_node(Generator *g, Node *node);
void emit_number_node(Generator *g, Node *node);

/* The test of a check or a branch: takes its registers, then jumps if the answer is `sense`. */
typedef struct TestOperands {
    Operand first, second;
} TestOperands;

TestOperands prepare_test(Generator *g, const Node *node);
void emit_test(Generator *g, const Node *node, TestOperands operands, bool sense, Label *label);

static inline bool is_immediate(const Node *node)
{
    return node->op == N_CONSTANT && node->rep == REP_INT;
}

#define MASM (&g->masm)
#define INPUT(index) (node->inputs.items[index])
