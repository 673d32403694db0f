#include "clients/cli/profiles/cpu_tree.h"

static int by_id(const void *a, const void *b)
{
    int left = ((const CpuNode *)a)->id, right = ((const CpuNode *)b)->id;
    return (left > right) - (left < right);
}

static CpuNode *find(const CpuTree *tree, const cJSON *id)
{
    return bsearch(&(CpuNode){ .id = id->valueint }, tree->nodes.items, tree->nodes.count,
                   sizeof(CpuNode), by_id);
}

static void link_nodes(CpuTree *tree)
{
    CpuNode *root = tree->nodes.items;
    VEC_PUSH(&tree->ordered, root);
    for (uint32_t i = 0; i < tree->ordered.count; i++) {
        CpuNode *parent = tree->ordered.items[i];
        const cJSON *id;
        cJSON_ArrayForEach (id, json_get(parent->json, "children")) {
            CpuNode *child = find(tree, id);
            if (child && child != root && !child->parent) {
                child->parent = parent;
                child->depth = parent->depth + 1;
                VEC_PUSH(&tree->ordered, child);
            }
        }
    }
}

/* A sample lasts until the next one, as in DevTools. */
static void add_times(CpuTree *tree, const cJSON *profile)
{
    const cJSON *id, *delta = cJSON_GetArrayItem(json_get(profile, "timeDeltas"), 1);
    cJSON_ArrayForEach (id, json_get(profile, "samples")) {
        CpuNode *node = find(tree, id);
        if (node) {
            node->samples++;
            node->self += delta ? MAX(delta->valuedouble, 0) : 0;
        }
        delta = delta ? delta->next : NULL;
    }
    for (uint32_t i = tree->ordered.count; i--;) {
        CpuNode *node = tree->ordered.items[i];
        node->total += node->self;
        if (node->parent) {
            node->start = node->parent->total;
            node->parent->total += node->total;
        }
    }
    VEC_FOR_EACH (node, &tree->ordered)
        (*node)->start += (*node)->parent ? (*node)->parent->start : 0;
}

CpuTree cpu_tree_read(const cJSON *profile)
{
    CpuTree tree = { 0 };
    const cJSON *json;
    cJSON_ArrayForEach (json, json_get(profile, "nodes"))
        VEC_PUSH(&tree.nodes, (CpuNode){ .id = json_get_int(json, "id", 0), .json = json });
    if (tree.nodes.count) {
        qsort(tree.nodes.items, tree.nodes.count, sizeof(CpuNode), by_id);
        link_nodes(&tree);
        add_times(&tree, profile);
    }
    return tree;
}

void cpu_tree_free(CpuTree *tree)
{
    VEC_FOR_EACH (node, &tree->nodes)
        free(node->title);
    VEC_FREE(&tree->nodes);
    VEC_FREE(&tree->ordered);
}
