/* builder.h: turns bytecode and feedback into a graph, by abstract interpretation.
 *
 * What is known on the current path (types, shapes, loaded values) removes checks and loads as
 * nodes are made. An innermost loop's first pass is built apart, so that what it establishes
 * holds on entry to the rest. A loop is built on the guess that it keeps its variables' types and
 * writes only what that pass wrote; a wrong guess is recorded, and the whole graph is built again.
 */
#pragma once
#include "vm/optimizer/analysis.h"
#include "vm/optimizer/ir.h"

/* A bit for each class of memory. Loads of different classes cannot alias. */
typedef uint64_t Effects;
enum {
    EFFECT_SHAPES = 1,
    EFFECT_STORAGE = 2, /* which arrays hold an object's slots and elements */
    EFFECT_LENGTHS = 4,
    EFFECT_ELEMENTS = 8,
    EFFECT_UNKNOWN = 16, /* changed only by calls */
};
#define EFFECTS_ALL (~(Effects)0)

static inline Effects field_effect(Key key)
{
    return (Effects)1 << (8 + key_stable_hash(key) % 40);
}

static inline Effects variable_effect(uint32_t number)
{
    return (Effects)1 << (48 + number % 16);
}

/* A node like this one is `result`, until one of `effects` happens. */
typedef struct Fact {
    uint8_t op;
    Type type; /* of FACT_TYPE */
    int32_t detail;
    intptr_t aux;
    Node *first, *second, *result;
    Effects effects;
} Fact;

enum { FACT_TYPE = N_JUMP, FACT_SHAPE, FACTS_MAX = 56 };

/* Shared between paths until one of them changes it. */
typedef struct Facts {
    Fact *items;
    uint32_t count, capacity;
    bool is_shared;
} Facts;

typedef struct Edge {
    Block *block;
    Node **registers;
    Facts facts;
    Node *value;
} Edge;

/* Where paths meet. Zeroed, none has arrived. */
typedef VEC(Edge) Merge;

/* What earlier builds found a loop to do. */
typedef struct LoopGuess {
    uint32_t key;
    Effects effects;
    Type *types;
    uint8_t *reps;
    uint32_t count;
} LoopGuess;

/* A loop whose body is being walked. Without a header, this is a pass that is built apart. */
typedef struct OpenLoop {
    struct OpenLoop *outer;
    const BytecodeLoop *source;
    Block *header;
    Node **phis; /* by register */
    LoopGuess *guess;
    Effects effects;
    Merge again;
} OpenLoop;

/* One function that is being walked: the outermost, or an inlined one. */
typedef struct Unit {
    struct Unit *caller;
    FrameState *caller_state;
    Node **caller_registers;
    FunctionInfo *info;
    const Analysis *analysis;
    Node **header; /* as in a FrameState; of the outermost, only callee and receiver */
    uint32_t argument_count;
    Merge **merges; /* by offset */
    Merge returns;
    OpenLoop *loop;
    const Instruction *pc;
    FrameState *state_before;
    uint32_t origin; /* the latest, as in a Node */
    uint32_t depth;
    double frequency; /* calls for each call of the outermost */
} Unit;

/* The place of a breakpoint, while its condition is being built. */
typedef struct InlinedCondition {
    const Unit *unit;
    Node **registers;
    FrameState *state;
    uint32_t position;
} InlinedCondition;

enum { INTERNED_BUCKETS = 256 };

typedef struct Builder {
    Graph *graph;
    Vm *vm;
    Arena *arena;
    Realm *realm;
    /* These last from one build to the next. */
    Arena *lasting;
    VEC(Analysis *) analyses;
    VEC(LoopGuess *) guesses;
    bool is_pessimistic;
    bool is_cautious; /* the function has often deoptimized: guess only where a site can learn */

    bool must_rebuild;
    Unit *unit;
    const InlinedCondition *condition;
    Block *block; /* NULL where no path reaches */
    Loop *loop;
    Node **registers;
    Facts facts;
    uint32_t entry_offset; /* of the loop at which the frame enters, until it is reached */
    uint32_t path;         /* tells apart the copies of one loop */
    uint32_t inlined_length, node_count;
    uint32_t call_depth; /* of `build_call`, which looks through call, apply and bound functions */
    Node *interned[INTERNED_BUCKETS];
} Builder;

/* A test, before it becomes a check or a branch. */
typedef struct Question {
    Test test;
    intptr_t aux;
    Node *first, *second;
} Question;

#define IS(test, first) ((Question){ TEST_##test, 0, first, NULL })
#define IS_TYPE(type, value) ((Question){ TEST_TYPE, TYPE_##type, value, NULL })
#define IS_KIND(kind, cell) ((Question){ TEST_KIND, kind, cell, NULL })
#define IS_SHAPE(id, cell) ((Question){ TEST_SHAPE, id, cell, NULL })
#define IS_SAME(first, second) ((Question){ TEST_SAME, 0, first, second })
#define INTS(condition, first, second) ((Question){ TEST_INT, IF_##condition, first, second })

/* nodes.c */

Node *node_new(Builder *b, Op op, Rep rep, Type type);
Node *append(Builder *b, Node *node);
void add_input(Builder *b, Node *node, Node *input);

/* Makes and appends a node of up to two inputs. */
Node *add_node(Builder *b, Op op, Rep rep, intptr_t aux, Node *first, Node *second);

/* Lets the node deoptimize to just before the current instruction. */
Node *guard(Builder *b, Node *node, DeoptReason reason);

Node *constant(Builder *b, Value value);
Node *int_constant(Builder *b, int32_t number);
Node *double_constant(Builder *b, double number);
Node *floating(Builder *b, Op op, intptr_t aux);

/* The node's value if it is a tagged constant; else VALUE_EXCEPTION. */
Value node_value(const Node *node);
bool is_int_constant(const Node *node);

void keep_alive(Builder *b, const void *cell);
void assume(Builder *b, Validity *validity);
bool assume_if_holds(Builder *b, Validity *validity);

FrameState *state_before(Builder *b);
FrameState *state_during(Builder *b);

Node *load(Builder *b, Node *base, size_t offset, Rep rep, Type type, Effects effects);
void store(Builder *b, Node *base, size_t offset, Node *value, Effects effects);

bool needs_barrier(Builder *b, Node *stored);

/* A store into a new cell, which disturbs no other. */
void initialize(Builder *b, Node *base, size_t offset, Node *value, Effects effects);
Node *allocate(Builder *b, CellKind kind, size_t size, uint32_t shape_id_or_size, unsigned flags);
Node *allocate_object(Builder *b, const Shape *shape, size_t size, unsigned flags, Node *elements);

/* facts.c */

Node *recall(Builder *b, Op op, intptr_t aux, Node *first, Node *second);
void remember(Builder *b, Op op, intptr_t aux, Node *first, Node *second, Node *result,
              Effects effects);
void forget(Builder *b, Effects effects);
Type type_of(Builder *b, Node *node);
bool has_type(Builder *b, Node *node, Type type);
void learn_type(Builder *b, Node *node, Type type);
uint32_t known_shape(Builder *b, Node *node); /* SHAPE_ID_NONE if unknown */
void learn_shape(Builder *b, Node *node, uint32_t id);

/* Follows a change of one object's shape, which may be that of any node known to have had it. */
void forget_shape(Builder *b, uint32_t id, bool is_new_in_loop);
void facts_intersect(Builder *b, const Facts *other);

/* 1 or 0 if the answer is known, else -1. */
int decide(Builder *b, Question question);
void learn(Builder *b, Question question, bool answer);

/* control.c */

Block *block_new(Builder *b, Block *predecessor);
void end_block(Builder *b, Node *end);
void link_jump(Builder *b, Block *from, Block *to);
void check(Builder *b, Question question, bool sense, DeoptReason reason);
void deoptimize(Builder *b, DeoptReason reason);

/* Each may carry a value, which `join` gives back merged. */
void jump(Builder *b, Merge *merge, Node *value);
void branch(Builder *b, Question question, bool sense, Merge *merge, Node *value);

/* Continues where the paths meet, the current one included with `value`. Registers that are not
 * in `live` are dropped, unless that is NULL. */
Node *join(Builder *b, Merge *merge, Node *value, const uint64_t *live);

/* The best representation that the value can take without a check. */
Rep natural_rep(Builder *b, Node *node);

/* build_flow.c */

const Analysis *analysis_of(Builder *b, FunctionInfo *info);

/* Follows a call that may throw: leads to the handler around it, if that has ever run. */
void catch_if_thrown(Builder *b, Node *call);

/* Walks b->unit's bytecode, from its first instruction. */
void walk_function(Builder *b);

/* build_operations.c */

/* The instruction's result, or any node if it has none; NULL to leave it to its stub. */
Node *build_operation(Builder *b, Opcode opcode);
Node *source(Builder *b, int operand);
Node *allocate_context(Builder *b, Node *parent, Node *scope, int32_t count);
FeedbackSlot *current_site(const Builder *b);

/* False where a guess has failed before. */
bool may_speculate(const Builder *b);

/* For a site with no feedback: ends the path and answers true, unless that has been wrong often. */
bool prune(Builder *b);

/* Calls a stub that may throw, with tagged arguments. */
Node *call_stub(Builder *b, const void *stub, Node **arguments, uint32_t count, Type type,
                Effects effects);

/* Runs the current instruction by its stub. */
Node *build_generic(Builder *b);

/* build_numbers.c. The conversions check what they cannot prove. */

/* The type that an untagged node has once it is tagged. */
Type tagged_type(const Node *node);

Node *to_tagged(Builder *b, Node *node);
Node *to_int(Builder *b, Node *node, unsigned leniency);
Node *to_float(Builder *b, Node *node);
Node *to_truncated(Builder *b, Node *node);
Node *to_rep(Builder *b, Node *node, Rep rep);
Node *int_add(Builder *b, Node *left, int32_t right);
Node *double_op(Builder *b, SseOp op, Node *left, Node *right);
Node *call_math(Builder *b, const void *function, Node *first, Node *second);
Node *unsigned_result(Builder *b, Node *bits, bool may_be_large);

/* These give NULL where only the stub will do, having built nothing. */
Node *build_arithmetic(Builder *b, Opcode opcode);
void build_comparison(Builder *b, Opcode opcode, bool sense, Merge *target);

/* build_properties.c and build_elements.c */

Node *build_get_named(Builder *b, Node *holder, Key key, Node *receiver);
Node *build_set_named(Builder *b, Node *object, Key key, Node *value);
Node *build_get_global(Builder *b);
Node *build_set_global(Builder *b);
Node *build_get_binding(Builder *b, Node *binding);
Node *build_instance_of(Builder *b);

/* Makes a constant object report its changes; false if code should not depend on it. */
bool watch_object(Builder *b, Object *object);

/* What a constant function, or a prototype, has at `key` for as long as the code is valid;
 * VALUE_EXCEPTION if that cannot be promised. */
Value watch_property(Builder *b, Object *object, Key key);

Node *build_get_keyed(Builder *b, Node *holder, Node *key, Node *receiver);
Node *build_set_keyed(Builder *b);
Node *build_has_element(Builder *b);
Node *load_elements(Builder *b, Node *object);
Node *load_capacity(Builder *b, Node *values);
Node *load_array_length(Builder *b, Node *array);
Node *load_string_length(Builder *b, Node *string);
Node *load_element(Builder *b, Node *elements, Node *index);
void store_element(Builder *b, Node *elements, Node *index, Node *value);

/* The object's elements, grown if need be to reach `index`. */
Node *reach_element(Builder *b, Node *object, Node *index);
Node *build_array_of(Builder *b, Node **values, uint32_t count);
void check_plain_array(Builder *b, Node *value);

/* build_calls.c, build_intrinsics.c and build_views.c */

typedef struct Call {
    Node *callee, *receiver;
    Node *new_target; /* NULL unless it constructs */
    Node **arguments;
    uint32_t count;
    bool forwards; /* passes the outermost frame's arguments in place of these */
    double frequency;
} Call;

Node *build_call_instruction(Builder *b, Opcode opcode);

/* Uses what is known of the callee, but not the site's feedback. */
Node *build_call(Builder *b, Call call);

/* Makes the call as it stands, with nothing inlined. */
Node *build_plain_call(Builder *b, const Call *call);

/* The first argument as an index. */
Node *to_position(Builder *b, const Call *call);
Node *build_view_access(Builder *b, const Call *call, CellKind kind, bool sets);
Node *build_intrinsic(Builder *b, const Call *call, const Function *callee);
Node *unit_string(Builder *b, Node *unit);
Node *build_frame_access(Builder *b, Opcode opcode);
Node *build_closure(Builder *b);
Node *allocate_closure(Builder *b, FunctionInfo *info, Node *context);
Node *inline_call(Builder *b, FunctionInfo *info, const Call *call, Node *receiver);

/* build_breakpoints.c */

void build_breakpoint(Builder *b);
Node *build_frame_variable(Builder *b);
