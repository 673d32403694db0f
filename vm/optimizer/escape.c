/* Escape analysis. The builder has already forwarded stores to loads, so an allocation that is
 * only stored into need not be made: a deoptimization makes it from the stores so far. */
#include "vm/optimizer/ir.h"

/* Every safepoint describes each removed object that it can reach, field by field. These bound
 * that work, which would otherwise grow with the cube of a long function's length. */
enum { VIRTUAL_STORES_MAX = 160, VIRTUALS_PER_STATE_MAX = 64 };

typedef struct Search {
    Graph *graph;
    NodeVec escaped; /* whose fields have yet to follow */
    uint32_t virtuals_in_state;
    bool has_changed;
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
            Node *value = (*store)->inputs.items[1];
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
    if (node->op == N_STORE && node->inputs.items[0]->is_virtual) {
        if (node->block->loop == node->inputs.items[0]->block->loop &&
            node->inputs.items[0]->stores.count <= VIRTUAL_STORES_MAX)
            return;
        escape(search, node->inputs.items[0]);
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

static void find_candidate(Search *search, Node *node)
{
    if (node->op == N_ALLOCATE)
        search->has_changed = node->is_virtual = true;
    else if (node->op == N_STORE && node->inputs.items[0]->op == N_ALLOCATE)
        ARENA_PUSH(search->graph->arena, &node->inputs.items[0]->stores, node);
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
    for_each_node(&search, find_candidate);
    if (!search.has_changed)
        return;
    VEC_FOR_EACH (block, &graph->blocks) {
        VEC_FOR_EACH (node, &(*block)->nodes)
            (*node)->is_virtual = false;
    }
    graph_mark_live(graph);
    VEC_FOR_EACH (block, &graph->blocks) {
        VEC_FOR_EACH (node, &(*block)->nodes)
            (*node)->is_virtual = (*node)->op == N_ALLOCATE;
    }
    graph->visit_round++;
    while (search.has_changed) {
        search.has_changed = false;
        for_each_node(&search, inspect);
        if (!search.has_changed)
            for_each_node(&search, inspect_state);
    }
}
