/* ir.h: the optimizer's graph: blocks of low-level nodes in SSA form.
 * Blocks are in an order where only a loop's back edge leads backward. A block that ends in a
 * branch leads only to blocks that have it as their one predecessor. */
#pragma once
#include "vm/base/arena.h"
#include "vm/core/tiers.h"
#include "vm/jit/code.h"
#include "vm/optimizer/tables.h"

typedef enum Rep { REP_INT, REP_DOUBLE, REP_TAGGED, REP_RAW, REP_NONE } Rep;

/* The kinds of value that a node may have. Any REP_INT node counts as a smi. */
typedef uint16_t Type;
enum {
    T_SMI = 1,
    T_DOUBLE = 2,
    T_STRING = 4,
    T_SYMBOL = 8,
    T_BIGINT = 16,
    T_OBJECT = 32,
    T_BOOLEAN = 64,
    T_UNDEFINED = 128,
    T_NULL = 256,
    T_HOLE = 512,
    T_INTERNAL = 1024,
    T_NUMBER = T_SMI | T_DOUBLE,
    T_NULLISH = T_UNDEFINED | T_NULL,
    T_ODDBALL = T_NULLISH | T_BOOLEAN,
    T_CELL =
        T_STRING | T_SYMBOL | T_BIGINT | T_OBJECT | T_INTERNAL | (VALUE_IS_64_BIT ? 0 : T_DOUBLE),
    T_VALUE = T_HOLE - 1,
    T_ANY = T_VALUE | T_HOLE | T_INTERNAL,
};

/* A node that has a `state` may deoptimize. */
typedef enum Op {
    /* These belong to no block, and are made again wherever they are needed. */
    N_CONSTANT,    /* value, integer or number, by its rep */
    N_PARAMETER,   /* aux: index */
    N_FRAME_FIELD, /* aux: offset in the header */

    N_PHI,
    N_ENTRY_VALUE, /* aux: a register of the frame that is entered at a loop */
    N_NEW_TARGET,
    N_ARGUMENT_COUNT,
    N_ARGUMENT,     /* index */
    N_LOAD,         /* base; aux: offset */
    N_LOAD_ELEMENT, /* ValueArray, index */
    N_LOAD_TYPED,   /* data, index, owner; aux: kind */
    N_STRING_UNIT,  /* string, index */
    N_UNIT_STRING,
    N_INHERITS, /* object, prototype */
    N_ALLOCATE, /* aux: size; detail: kind and flags */

    N_TAG,          /* of an integer */
    N_BOX,          /* aux: makes a smi when it can */
    N_TO_INT,       /* of a tagged value or a double; aux: INT_FROM_* */
    N_TRUNCATE,     /* likewise */
    N_TO_DOUBLE,    /* of a tagged value or an integer; aux: which is unsigned */
    N_INT_OP,       /* aux: AluOp; with a state, checks for overflow */
    N_INT_MULTIPLY, /* aux: checks for negative zero */
    N_INT_DIVIDE,
    N_INT_REMAINDER,
    N_INT_SHIFT,  /* aux: ShiftOp */
    N_INT_SELECT, /* aux: the Condition under which the first of two is taken */
    N_INT_LEADING_ZEROS,
    N_DOUBLE_OP,    /* aux: SseOp, of one input or two */
    N_DOUBLE_ROUND, /* aux: Rounding */
    N_CALL_MATH,    /* pointer: the C function */

    /* From here on, nodes stay even if nothing uses them. */
    N_CHECK,         /* deoptimizes unless its test gives `sense` */
    N_POLL,          /* deoptimizes if an interrupt waits */
    N_STORE,         /* base, value; aux: offset */
    N_STORE_ELEMENT, /* ValueArray, index, value */
    N_STORE_TYPED,   /* data, index, value, owner; aux: kind */
    N_PRESERVING,    /* two arguments; aux: the stub */
    /* These may throw, and spoil every register. Their state is the one after them. */
    N_CALL,      /* callee, receiver, arguments; pointer: the callee's FunctionInfo if known */
    N_CONSTRUCT, /* callee, receiver, arguments, new.target; aux: the stub */
    N_FORWARD,   /* callee, receiver */
    N_STUB,      /* sources; pointer: the stub */

    /* The last node of a block. */
    N_JUMP,
    N_BRANCH, /* to the first successor if its test gives `sense` */
    N_SWITCH, /* index; the last successor is the default */
    N_RETURN,
    N_DEOPTIMIZE,
} Op;

enum { INT_FROM_DOUBLE = 1, INT_FROM_NEGATIVE_ZERO = 2 };

/* In the `detail` of a check or a branch. */
typedef enum Test {
    TEST_INT,    /* aux: Condition */
    TEST_DOUBLE, /* aux: the Opcode of a comparison */
    TEST_SAME,
    TEST_STRICT_EQUAL,
    TEST_TYPE, /* aux: TypeTest */
    TEST_CELL,
    TEST_NULLISH,
    TEST_TRUTHY,
    TEST_SHAPE,  /* of a cell; aux: the id */
    TEST_KIND,   /* of a cell; aux: the kind */
    TEST_THROWN, /* of a call that `catches` */
} Test;

typedef struct Node Node;
typedef struct Block Block;

/* An interpreter frame as it would be at one instruction. */
typedef struct FrameState {
    struct FrameState *caller; /* NULL for the function that is being compiled */
    FunctionInfo *info;
    uint32_t offset;
    /* An inlined function's callee, receiver, new.target and arguments; then the registers,
     * NULL where nothing can read them. */
    Node **values;
    uint32_t header_count, value_count;
    int32_t encoding; /* the latest, as an index in the tables plus one */
    /* Its latest visit, if that met no virtual value. */
    uint32_t visit_round;
    const struct Loop *visit_loop;
} FrameState;

enum { INLINED_CALLEE, INLINED_RECEIVER, INLINED_NEW_TARGET, INLINED_ARGUMENTS };

typedef VEC(Node *) NodeVec;

struct Node {
    uint8_t op, rep;
    uint8_t reason; /* DeoptReason */
    bool sense;
    Type type;
    bool is_fractional; /* a double that is not expected to be whole */
    bool is_in_condition;
    bool catches;       /* a call that gives VALUE_EXCEPTION when it throws */
    uint8_t fact_kinds; /* a bit for each kind of Fact that has ever been about it */
    int32_t detail;
    uint32_t origin; /* one more than an index into the graph's origins, or 0 */
    union {
        intptr_t aux;
        Value value;
        double number;
        const void *pointer;
        uint64_t bits;
    };
    NodeVec inputs;
    FrameState *state;
    FeedbackSlot *site;
    FunctionInfo *closure_of; /* of an allocation that is a closure */
    union {
        Block *block;
        Node *next_interned; /* of a floating node */
    };

    /* For scheduling and code generation. */
    bool is_live, has_real_use, is_spilled;
    bool is_virtual; /* an allocation that is made only when deoptimizing */
    int16_t reg;
    int32_t slot;
    uint32_t position, last_use;
    VEC(uint32_t) uses; /* positions that want it in a register, ascending */
    uint32_t next_use;
    NodeVec stores; /* into an allocation, in order */
    uint32_t mark;
};

typedef struct Loop {
    struct Loop *outer;
    Block *header, *last;
    NodeVec invariants; /* made before the loop, and used in it */
    bool has_call;
} Loop;

enum { ALL_REGISTERS = REGISTER_COUNT + SSE_REGISTER_COUNT };

struct Block {
    NodeVec phis, nodes;
    Node *end;
    VEC(Block *) predecessors;
    VEC(Block *) successors;
    uint32_t edge_index; /* its place among the predecessors of the block that it jumps to */
    Loop *loop;          /* the innermost */

    uint32_t index, start;
    Block *dominator;
    uint32_t tree_start, tree_size; /* its range in a preorder walk of the dominator tree */
    Label label;
    bool has_entry;
    uint32_t entry_mask;
    Node **entry; /* what each register holds on entry */
};

typedef struct Graph {
    Vm *vm;
    Arena *arena;
    FunctionInfo *info;
    uint32_t entry_offset; /* AT_FUNCTION_START, or a loop header */
    VEC(Block *) blocks;
    VEC(Validity *) assumptions;
    VEC(Value) references;
    VEC(FunctionInfo *) functions;
    VEC(Origin) origins;
    NodeVec floating;
    bool is_specialized;            /* for the function's only closure */
    bool lacked_stack, lacked_room; /* failures that a later attempt may not meet */
    uint32_t last_mark, visit_round;
} Graph;

static inline bool node_is_floating(const Node *node)
{
    return node->op <= N_FRAME_FIELD;
}

static inline bool node_is_call(const Node *node)
{
    return node->op >= N_CALL && node->op <= N_STUB;
}

static inline bool block_dominates(const Block *first, const Block *second)
{
    return second->tree_start - first->tree_start < first->tree_size;
}

static inline bool block_is_loop_header(const Block *block)
{
    return block->loop && block->loop->header == block;
}

/* False if the function is beyond the optimizer. `callee` is the closure that is running. */
bool graph_build(Graph *graph, Function *callee);

void graph_find_dominators(Graph *graph);

/* Makes virtual the allocations that only frame states can see. */
void graph_remove_allocations(Graph *graph);

/* The store whose value a virtual allocation's field has at `user`, one field after another. */
Node *virtual_next_field(const Node *allocation, const Node *user, uint32_t *cursor);

static inline Node *virtual_field_value(const Node *store)
{
    Node *value = store->inputs.items[1];
    return value->op == N_TAG || value->op == N_BOX ? value->inputs.items[0] : value;
}

/* Visits the values of a node's frame states, and the fields of virtual ones among them. Within one
 * `visit_round` and one loop, a state with no virtual value is visited for its first user alone. */
typedef void StateVisitor(Node *value, const Node *user, void *data);
void graph_visit_state(Graph *graph, const Node *user, StateVisitor *visit, void *data);

/* Numbers the nodes, and finds which are live. */
void graph_mark_live(Graph *graph);

/* Drops dead nodes, numbers the rest, and finds where each value is used. */
void graph_schedule(Graph *graph);

Code *graph_generate(Graph *graph);
