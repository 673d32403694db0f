#include "vm/profiler/call_tree.h"

static void trace(Tracer *tracer, void *data)
{
    VEC_FOR_EACH (node, &((CallTree *)data)->nodes) {
        tracer_visit(tracer, VALUE(node->frame.info));
        tracer_visit(tracer, VALUE(node->frame.native));
    }
}

void call_tree_init(Vm *vm, CallTree *tree)
{
    *tree = (CallTree){ 0 };
    VEC_PUSH(&tree->nodes, (CallNode){ .frame.label = "(root)" });
    heap_add_roots(vm, (RootSet){ .trace = trace, .data = tree });
}

void call_tree_free(Vm *vm, CallTree *tree)
{
    heap_remove_roots(vm, tree);
    VEC_FREE(&tree->nodes);
    index_map_free(&tree->children);
}

static uint32_t child_of(CallTree *tree, uint32_t parent, const ProfileFrame *frame)
{
    const void *identity = (void *)frame->info ?: (void *)frame->native ?: (void *)frame->label;
    uint32_t *child = index_map_at(&tree->children, identity, parent);
    if (!*child) {
        *child = tree->nodes.count;
        VEC_PUSH(&tree->nodes, (CallNode){ *frame, 0, tree->nodes.items[parent].first_child });
        tree->nodes.items[parent].first_child = *child;
    }
    return *child;
}

uint32_t call_tree_add(CallTree *tree, const ProfileStack *stack)
{
    uint32_t node = 0;
    for (uint32_t i = stack->depth; i--;)
        node = child_of(tree, node, &stack->frames[i]);
    return node;
}
