/* Escape analysis: an allocation that is only stored into need not be made.
 *
 * Assumes dominators, and that the builder has forwarded every store that it could to its loads. A
 * load that is left, a call, a phi or a test therefore counts as an escape. Frame states do not: a
 * deoptimization makes the object from the stores so far. For that, each of those stores must have
 * run on every path to the state, exactly once, which means in the allocation's own loop.
 *
 * All allocations start out virtual, and escape until nothing changes. Their nodes stay in the
 * graph until live ranges drop them. */
#include "vm/optimizer/passes/passes.h"

/* Every safepoint describes each removed object that it can reach, field by field. These bound
 * that work, which would otherwise grow with the cube of a long function's length. */
enum { VIRTUAL_STORES_MAX = 160, VIRTUALS_PER_STATE_MAX = 64 };

typedef struct Search {
    Graph *graph;
    NodeVec escaped; /* whose fields have yet to follow */
    uint32_t virtuals_in_state;
    bool has_allocation, has_changed;
} Search;

Node *virtual_next_field(const Node *allocation, const Node *user, uint32_t *cursor)
{
    const NodeVec *stores = &allocation->stores;
    while (*cursor < stores->count && stores->items[*cursor]->position < user->position) {
        Node *store = stores->items[(*cursor)++];
        bool is_latest = true;
        for (uint32_t i = *cursor; i < stores->count && stores->items[i]->position < user->position;
             i++)
            is_latest &= stores->items[i]->aux != store->aux;
        if (is_latest)
            return store;
    }
    return NULL;
}

/* What is stored in an object that escapes does so too. */
static void escape(Search *search, Node *node)
{
    if (!node->is_virtual)
        return;
    search->has_changed = true;
    node->is_virtual = false;
    ARENA_PUSH(search->graph->arena, &search->escaped, node);
    while (search->escaped.count) {
        const Node *owner = VEC_POP(&search->escaped);
        VEC_FOR_EACH (store, &owner->stores) {
            Node *value = node_input(*store, 1);
            if (value->is_virtual)
                ARENA_PUSH(search->graph->arena, &search->escaped, value);
            value->is_virtual = false;
        }
    }
}

/* Its fields must not depend on the path that led to the user. */
static void require_known_fields(Node *value, const Node *user, void *data)
{
    Search *search = data;
    if (!value->is_virtual)
        return;
    if (++search->virtuals_in_state > VIRTUALS_PER_STATE_MAX)
        escape(search, value);
    VEC_FOR_EACH (store, &value->stores) {
        if ((*store)->position < user->position && !block_dominates((*store)->block, user->block))
            escape(search, value);
    }
}

static void inspect(Search *search, Node *node)
{
    if (!node->is_live)
        return;
    if (node->op == N_STORE && node_input(node, 0)->is_virtual) {
        if (node->block->loop == node_input(node, 0)->block->loop &&
            node_input(node, 0)->stores.count <= VIRTUAL_STORES_MAX)
            return;
        escape(search, node_input(node, 0));
    }
    VEC_FOR_EACH (input, &node->inputs)
        escape(search, *input);
}

static void for_each_node(Search *search, void (*visit)(Search *, Node *))
{
    VEC_FOR_EACH (block, &search->graph->blocks) {
        VEC_FOR_EACH (phi, &(*block)->phis)
            visit(search, *phi);
        VEC_FOR_EACH (node, &(*block)->nodes)
            visit(search, *node);
        visit(search, (*block)->end);
    }
}

static void list_store(Search *search, Node *node)
{
    search->has_allocation |= node->op == N_ALLOCATE;
    if (node->op == N_STORE && node_input(node, 0)->op == N_ALLOCATE)
        ARENA_PUSH(search->graph->arena, &node_input(node, 0)->stores, node);
}

static void presume_virtual(Search *search, Node *node)
{
    node->is_virtual = node->op == N_ALLOCATE;
}

static void inspect_state(Search *search, Node *node)
{
    search->virtuals_in_state = 0;
    if (node->is_live)
        graph_visit_state(search->graph, node, require_known_fields, search);
}

void graph_remove_allocations(Graph *graph)
{
    Search search = { .graph = graph };
    for_each_node(&search, list_store);
    if (!search.has_allocation)
        return;
    /* A dead node lets nothing escape. */
    graph_mark_live(graph);
    for_each_node(&search, presume_virtual);
    graph->visit_round++;
    do {
        search.has_changed = false;
        for_each_node(&search, inspect);
        /* States are many, so they wait until the cheap rule has settled. */
        if (!search.has_changed)
            for_each_node(&search, inspect_state);
    } while (search.has_changed);
}
