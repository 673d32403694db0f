/* Prepares a graph for code generation: dominators, dead nodes, positions and live ranges.
 * A node reads its inputs at its position, and the values of its frame state one after. */
#include "vm/optimizer/ir.h"

static Block *common_dominator(Block *first, Block *second)
{
    while (first != second) {
        if (first->index > second->index)
            first = first->dominator;
        else
            second = second->dominator;
    }
    return first;
}

void graph_find_dominators(Graph *graph)
{
    Block **blocks = graph->blocks.items;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        Block *block = blocks[i];
        block->index = i;
        block->tree_size = 1;
        for (uint32_t j = 0; j < (block_is_loop_header(block) ? 1 : block->predecessors.count);
             j++) {
            Block *predecessor = block->predecessors.items[j];
            block->dominator = j ? common_dominator(block->dominator, predecessor) : predecessor;
        }
    }
    for (uint32_t i = graph->blocks.count; --i;)
        blocks[i]->dominator->tree_size += blocks[i]->tree_size;
    /* Until positions are given out, `start` is where a block's next child goes. */
    blocks[0]->start = 1;
    for (uint32_t i = 1; i < graph->blocks.count; i++) {
        blocks[i]->tree_start = blocks[i]->dominator->start;
        blocks[i]->dominator->start += blocks[i]->tree_size;
        blocks[i]->start = blocks[i]->tree_start + 1;
    }
}

static void visit_value(Graph *graph, Node *value, const Node *user, StateVisitor *visit,
                        void *data)
{
    if (!value->is_virtual) {
        visit(value, user, data);
        return;
    }
    if (value->mark == graph->last_mark)
        return;
    value->mark = graph->last_mark;
    visit(value, user, data);
    Node *store;
    /* The visitor may have made it escape, which is how escape analysis bounds this recursion. */
    for (uint32_t cursor = 0;
         value->is_virtual && (store = virtual_next_field(value, user, &cursor));)
        visit_value(graph, virtual_field_value(store), user, visit, data);
}

void graph_visit_state(Graph *graph, const Node *user, StateVisitor *visit, void *data)
{
    graph->last_mark++;
    for (FrameState *state = user->state; state; state = state->caller) {
        if (state->visit_round == graph->visit_round && state->visit_loop == user->block->loop)
            continue;
        state->visit_round = graph->visit_round;
        state->visit_loop = user->block->loop;
        for (uint32_t i = 0; i < state->value_count; i++) {
            Node *value = state->values[i];
            if (!value || node_is_floating(value))
                continue;
            if (value->is_virtual)
                state->visit_round = 0;
            visit_value(graph, value, user, visit, data);
        }
    }
}

typedef struct Marker {
    Graph *graph;
    NodeVec pending;
} Marker;

static void mark(Marker *marker, Node *node, bool is_real)
{
    if (node->is_virtual || (node->is_live && (node->has_real_use || !is_real)))
        return;
    node->is_live = true;
    node->has_real_use |= is_real;
    ARENA_PUSH(marker->graph->arena, &marker->pending, node);
}

static void mark_state_value(Node *value, const Node *user, void *marker)
{
    mark(marker, value, false);
}

/* A conversion that can fail stays, since what follows relies on its check. So does a walk up
 * the prototypes, which a proxy can see. */
static bool is_root(const Node *node)
{
    if (node->op == N_STORE)
        return !node->inputs.items[0]->is_virtual;
    return node->op >= N_CHECK || node->op == N_INHERITS ||
           (node->state && node->op >= N_TO_INT && node->op <= N_TO_DOUBLE);
}

static uint32_t number_nodes(NodeVec *nodes, uint32_t position, uint32_t step)
{
    VEC_FOR_EACH (node, nodes) {
        (*node)->is_live = (*node)->has_real_use = false;
        (*node)->position = position += step;
    }
    return position;
}

void graph_mark_live(Graph *graph)
{
    Marker marker = { graph, { 0 } };
    uint32_t position = 0;
    graph->visit_round++;
    VEC_FOR_EACH (block, &graph->blocks) {
        (*block)->start = position += 2;
        number_nodes(&(*block)->phis, position, 0);
        position = number_nodes(&(*block)->nodes, position, 2);
        position = number_nodes(&(NodeVec){ &(*block)->end, 1, 1 }, position, 2);
    }
    VEC_FOR_EACH (block, &graph->blocks) {
        VEC_FOR_EACH (node, &(*block)->nodes) {
            if (is_root(*node))
                mark(&marker, *node, true);
        }
        mark(&marker, (*block)->end, true);
    }
    while (marker.pending.count) {
        Node *node = VEC_POP(&marker.pending);
        VEC_FOR_EACH (input, &node->inputs)
            mark(&marker, *input, node->op != N_PHI || node->has_real_use);
        graph_visit_state(graph, node, mark_state_value, &marker);
    }
}

static void drop_dead(NodeVec *nodes)
{
    uint32_t kept = 0;
    VEC_FOR_EACH (node, nodes) {
        if ((*node)->is_live)
            nodes->items[kept++] = *node;
    }
    nodes->count = kept;
}

static uint32_t loop_end(const Loop *loop)
{
    return loop->last->end->position;
}

/* A value from outside a loop lives through all of it. */
static void add_use(Graph *graph, Node *value, const Block *block, uint32_t position, bool is_real)
{
    value->last_use = MAX(value->last_use, position);
    if (is_real)
        ARENA_PUSH(graph->arena, &value->uses, position);
    for (Loop *loop = block->loop; loop && value->position < loop->header->start;
         loop = loop->outer) {
        value->last_use = MAX(value->last_use, loop_end(loop) + 1);
        bool is_first =
            value->uses.count < 2 || value->uses.items[value->uses.count - 2] < loop->header->start;
        if (is_real && is_first)
            ARENA_PUSH(graph->arena, &loop->invariants, value);
    }
}

static void add_state_use(Node *value, const Node *user, void *graph)
{
    add_use(graph, value, user->block, user->position + 1, false);
}

/* The array behind raw data is an input only so that it stays alive. */
static bool is_real_input(const Node *node, uint32_t index)
{
    return !((node->op == N_LOAD_TYPED || node->op == N_STORE_TYPED) &&
             index + 1 == node->inputs.count);
}

static void add_uses(Graph *graph, const Node *node)
{
    for (uint32_t i = 0; i < node->inputs.count; i++)
        add_use(graph, node->inputs.items[i], node->block, node->position, is_real_input(node, i));
    for (Loop *loop = node->block->loop; loop && node_is_call(node); loop = loop->outer)
        loop->has_call = true;
}

static void add_block_uses(Graph *graph, const Block *block)
{
    VEC_FOR_EACH (node, &block->nodes)
        add_uses(graph, *node);
    add_uses(graph, block->end);
    if (block->end->op == N_JUMP) {
        VEC_FOR_EACH (phi, &block->successors.items[0]->phis)
            add_use(graph, (*phi)->inputs.items[block->edge_index], block, block->end->position,
                    (*phi)->has_real_use);
    }
    for (const Loop *loop = block->loop; loop && loop->last == block; loop = loop->outer) {
        VEC_FOR_EACH (value, &loop->invariants)
            ARENA_PUSH(graph->arena, &(*value)->uses, loop_end(loop));
    }
}

/* Backward, since only a state's last user counts. */
static void add_state_uses(Graph *graph)
{
    graph->visit_round++;
    for (uint32_t i = graph->blocks.count; i--;) {
        const Block *block = graph->blocks.items[i];
        graph_visit_state(graph, block->end, add_state_use, graph);
        for (uint32_t j = block->nodes.count; j--;)
            graph_visit_state(graph, block->nodes.items[j], add_state_use, graph);
    }
}

void graph_schedule(Graph *graph)
{
    graph_mark_live(graph);
    VEC_FOR_EACH (block, &graph->blocks) {
        drop_dead(&(*block)->phis);
        drop_dead(&(*block)->nodes);
    }
    VEC_FOR_EACH (block, &graph->blocks)
        add_block_uses(graph, *block);
    add_state_uses(graph);
}
