/* retainers.h: what keeps each node of a heap graph alive. Each array has an item for each node. */
#pragma once
#include "clients/cli/profiles/heap_graph.h"

typedef struct Retainers {
    /* The node before it on a shortest path from the root, by way of the program's own globals if
     * there is such a path. NO_NODE for the root, and for what is held only weakly. */
    uint32_t *holders;
    /* The nearest node that lies on every path to it; likewise NO_NODE. */
    uint32_t *dominators;
    /* The bytes that would be freed with it. */
    uint64_t *sizes;
} Retainers;

Retainers retainers_find(const HeapGraph *graph);
void retainers_free(Retainers *retainers);

/* The link by which its holder holds a node. */
const HeapLink *retainers_link_to(const Retainers *retainers, const HeapGraph *graph,
                                  uint32_t node);
