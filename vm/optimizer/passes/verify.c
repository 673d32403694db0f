/* Checks a graph against ir.h, node_ops.h and passes.h. It changes nothing that a pass reads. */
#include <stdio.h>

#include "vm/optimizer/passes/passes.h"

#ifdef NDEBUG

void graph_verify(Graph *graph, GraphStage stage)
{
}

#else

static const struct {
    const char *name, *inputs;
} rows[] = {
#define X(NAME, inputs, ...) { #NAME, inputs },
    NODE_OPS(X)
#undef X
};

typedef struct Verifier {
    Graph *graph;
    GraphStage stage;
    const Block *block;
    const Node *node;
    uint32_t mark; /* of the nodes that come before this one in the graph's order */
} Verifier;

static void require(const Verifier *v, bool holds, const char *rule)
{
    if (holds)
        return;
    fprintf(stderr, "The optimizer's graph is wrong at stage %d, at N_%s: %s\n", v->stage,
            v->node ? rows[v->node->op].name : "nothing", rule);
    abort();
}

static bool fits(char letter, Rep rep)
{
    static const char letters[] = {
        [REP_INT] = 'i', [REP_DOUBLE] = 'd', [REP_TAGGED] = 't', [REP_RAW] = 'r', [REP_NONE] = 0
    };
    return letter == 'a' ? rep != REP_NONE : letter == letters[rep];
}

static void verify_signature(const Verifier *v)
{
    const char *letter = rows[v->node->op].inputs;
    VEC_FOR_EACH (input, &v->node->inputs) {
        require(v, *letter, "it has too many inputs");
        require(v, fits(*letter, (*input)->rep), "an input has the wrong representation");
        if (letter[1] != '*')
            letter += letter[1] == '?' ? 2 : 1;
    }
    require(v, !*letter || letter[1] == '*' || letter[1] == '?', "it has too few inputs");
}

/* `block` and `position` are those of the use. */
static void verify_use(const Verifier *v, const Node *value, const Block *block, uint32_t position)
{
    if (node_is_floating(value) || (v->stage == STAGE_RANGED && value->is_virtual))
        return;
    require(v, value->block, "it uses a value from a path that is never taken");
    require(v, value->mark == v->mark, "it uses a value that comes later, or is not in the graph");
    if (v->stage >= STAGE_DOMINATED)
        require(v, block_dominates(value->block, block), "a value is not made on every path to it");
    if (v->stage == STAGE_RANGED)
        require(v, value->last_use >= position, "it uses a value past the end of its range");
}

static void verify_state(const Verifier *v)
{
    for (const FrameState *state = v->node->state; state; state = state->caller) {
        require(v, !state->caller == !state->header_count, "only an inlined frame has a header");
        for (uint32_t i = 0; i < state->value_count; i++) {
            const Node *value = state->values[i];
            if (!value)
                continue;
            require(v, value->rep != REP_RAW && value->rep != REP_NONE, "its state holds no value");
            verify_use(v, value, v->block, v->node->position + 1);
        }
    }
}

static void verify_virtuals(const Verifier *v)
{
    const Node *node = v->node;
    require(v, !node->is_virtual || node->op == N_ALLOCATE, "only an allocation can be virtual");
    if (!node->is_live || (node->op == N_STORE && node_input(node, 0)->is_virtual))
        return;
    VEC_FOR_EACH (input, &node->inputs)
        require(v, !(*input)->is_virtual, "it reads an object that is never made");
}

static void verify_node(Verifier *v, Node *node)
{
    v->node = node;
    require(v, node->block == v->block, "it is listed in another's block");
    require(v, !node_is_floating(node), "it floats, yet is in a block");
    require(v, node_has_trait(node, NODE_ENDS_BLOCK) == (node == v->block->end),
            "a block has one end, which comes last");
    require(v, node->state || !node_has_trait(node, NODE_CALLS), "a call needs a frame state");
    require(v, v->stage < STAGE_RANGED || node->is_live, "it is dead, yet still there");
    verify_signature(v);
    for (uint32_t i = 0; node->op != N_PHI && i < node->inputs.count; i++)
        verify_use(v, node_input(node, i), v->block, node->position);
    verify_state(v);
    if (v->stage >= STAGE_VIRTUAL)
        verify_virtuals(v);
    node->mark = v->mark;
}

/* A phi reads each input at the end of the block that it comes from. */
static void verify_jump(Verifier *v, const Block *target)
{
    const Block *block = v->block;
    require(v, target->predecessors.items[block->edge_index] == block, "its edge index is wrong");
    VEC_FOR_EACH (phi, &target->phis) {
        v->node = *phi;
        require(v, (*phi)->inputs.count == target->predecessors.count, "an edge has no input");
        const Node *input = node_input(*phi, block->edge_index);
        require(v, input->rep == (*phi)->rep, "an input has another representation");
        verify_use(v, input, block, block->end->position);
    }
}

static void verify_edges(Verifier *v)
{
    const Block *block = v->block;
    VEC_FOR_EACH (each, &block->successors) {
        const Block *next = *each;
        bool is_backward = next->end && next->end->mark == v->mark;
        require(v, is_backward == (block_is_loop_header(next) && block->edge_index > 0),
                "only a loop's back edges lead backward");
        require(v, block->end->op == N_JUMP || (next->predecessors.count == 1 && !next->phis.count),
                "a branch leads straight to a merge");
    }
    if (block->end->op == N_JUMP)
        verify_jump(v, block->successors.items[0]);
}

void graph_verify(Graph *graph, GraphStage stage)
{
    Verifier v = { graph, stage, .mark = ++graph->last_mark };
    VEC_FOR_EACH (block, &graph->blocks) {
        v.block = *block;
        require(&v, v.block->end, "the next block has no end");
        VEC_FOR_EACH (phi, &v.block->phis)
            verify_node(&v, *phi);
        VEC_FOR_EACH (node, &v.block->nodes)
            verify_node(&v, *node);
        verify_node(&v, v.block->end);
        verify_edges(&v);
    }
}

#endif
