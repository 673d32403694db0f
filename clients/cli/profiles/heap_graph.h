/* heap_graph.h: a heap snapshot in V8's format, read into arrays. Node 0 is the root. */
#pragma once
#include "clients/cli/base/text.h"

enum { NO_NODE = UINT32_MAX };

/* The format's types that are told apart here. A snapshot numbers them as it likes. */
typedef enum LinkKind {
    LINK_VARIABLE,
    LINK_PROPERTY,
    LINK_ELEMENT,
    LINK_INTERNAL,
    LINK_HIDDEN,
    LINK_SHORTCUT,
    LINK_WEAK,
} LinkKind;

typedef struct HeapLink {
    uint32_t target;
    uint32_t label; /* an index, for an element or a hidden link; otherwise one of the strings */
    LinkKind kind;
} HeapLink;

typedef struct HeapNode {
    uint32_t id; /* the same in every snapshot of one run */
    uint32_t type, name;
    uint32_t first_link;
    uint32_t source; /* one more than an index of `sources`, or 0 */
    uint32_t size;
} HeapNode;

/* Where a function is defined. */
typedef struct HeapSource {
    uint32_t node, script_id;
    int line, column;
} HeapSource;

typedef VEC(const char *) HeapNames;

typedef struct HeapGraph {
    HeapNode *nodes; /* one more than the count, to end the last one's links */
    uint32_t node_count;
    HeapLink *links;
    VEC(HeapSource) sources;
    HeapNames strings, types;
    cJSON *meta, *string_table; /* own those */
} HeapGraph;

/* False if the text is not a sound snapshot. Either way, the graph must be freed. */
bool heap_graph_read(HeapGraph *graph, const char *text, size_t size);
void heap_graph_free(HeapGraph *graph);

#define FOR_EACH_LINK(link, graph, node)                                          \
    for (const HeapLink *link = (graph)->links + (graph)->nodes[node].first_link; \
         link < (graph)->links + (graph)->nodes[(node) + 1].first_link; link++)

static inline const char *heap_node_name(const HeapGraph *graph, uint32_t node)
{
    return graph->strings.items[graph->nodes[node].name];
}

static inline const char *heap_node_type(const HeapGraph *graph, uint32_t node)
{
    return graph->types.items[graph->nodes[node].type];
}

static inline bool heap_link_is_numbered(const HeapLink *link)
{
    return link->kind == LINK_ELEMENT || link->kind == LINK_HIDDEN;
}

/* The target of a node's link of that kind and name, or NO_NODE. NO_NODE has no links. */
uint32_t heap_node_follow(const HeapGraph *graph, uint32_t node, LinkKind kind, const char *label);
