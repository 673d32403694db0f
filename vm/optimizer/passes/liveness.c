/* Finds the nodes that matter, starting from those with an effect, and gives all their positions.
 *
 * Positions go up in twos: a node reads its inputs at its own, and the values of its frame state
 * one after. So a result may take the register of an input that dies there, but never that of a
 * value which an exit still needs.
 *
 * A frame state keeps a value alive without really using it. That is what makes it cheap to show a
 * debugger every variable: such a value may sit in its spill slot, and claims no register. */
#include "vm/optimizer/passes/passes.h"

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

/* A virtual value's fields depend on the user, so a state that has one is not skipped. */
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

/* A node is visited again when it gains a real use, since a phi passes that on. */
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

static bool is_root(const Node *node)
{
    if (node->op == N_STORE && node_input(node, 0)->is_virtual)
        return false;
    return node_has_trait(node, NODE_STAYS | (node->state ? NODE_STAYS_IF_GUARDED : 0));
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
