/* cpu_tree.h: a Profiler.Profile as a tree with times, and as a flame graph. */
#pragma once
#include "clients/cli/base/text.h"

typedef struct CpuNode {
    int id;
    const cJSON *json;
    char *title;            /* owned; NULL to keep the name that the profile gives */
    struct CpuNode *parent; /* NULL for a root */
    int depth, samples;
    double self, total; /* in microseconds */
    double start;       /* where it lies when its parent's children are laid side by side */
} CpuNode;

typedef struct CpuTree {
    VEC(CpuNode) nodes;     /* by id */
    VEC(CpuNode *) ordered; /* what the root leads to, parents before their children */
} CpuTree;

/* The tree points into the profile. Links that would not make a tree are left out. */
CpuTree cpu_tree_read(const cJSON *profile);
void cpu_tree_free(CpuTree *tree);

static inline const char *cpu_node_name(const CpuNode *node)
{
    const char *name =
        node->title ?: member_text(json_get(node->json, "callFrame"), "functionName");
    return *name ? name : "(anonymous)";
}

/* An SVG image with no script. */
void flame_graph_write(const CpuTree *tree, Buffer *out);
