#include "vm/profiler/call_tree.h"

#include "vm/core/runtime/debug_hooks.h"
#include "vm/core/tiers.h"

_Static_assert((int)PROFILE_DEPTH_MAX == STACK_COPY_DEPTH_MAX, "a profile has what a copy has");

static void trace(Tracer *tracer, void *data)
{
    VEC_FOR_EACH (node, &((CallTree *)data)->nodes) {
        tracer_visit(tracer, VALUE(node->frame.info));
        tracer_visit(tracer, VALUE(node->frame.native));
    }
}

/* Only code that is optimized from now on says which inlined function each address is in. */
void call_tree_init(Vm *vm, CallTree *tree)
{
    if (!vm->origin_users++)
        vm_discard_optimized_code(vm);
    *tree = (CallTree){ 0 };
    VEC_PUSH(&tree->nodes, (CallNode){ .frame.label = "(root)" });
    heap_add_roots(vm, (RootSet){ .trace = trace, .data = tree });
}

void call_tree_free(Vm *vm, CallTree *tree)
{
    vm->origin_users--;
    heap_remove_roots(vm, tree);
    VEC_FREE(&tree->nodes);
    index_map_free(&tree->children);
}

static uint32_t child_of(CallTree *tree, uint32_t parent, const ProfileFrame *frame)
{
    uint32_t *child = index_map_at(&tree->children, profile_frame_identity(frame), parent);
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

void profile_stack_read(Vm *vm, ProfileStack *stack, StackCopy *copy, const char *label)
{
    stack->depth = stack->position = 0;
    for (FrameIterator it = frames_begin_copy(vm, copy);
         it.frame && stack->depth < PROFILE_DEPTH_MAX; frames_next(&it)) {
        if (it.info && !stack->depth)
            stack->position = it.offset == AT_FUNCTION_START
                                  ? it.info->position
                                  : function_position_at(it.info, it.offset);
        if (it.info)
            stack->frames[stack->depth++] = (ProfileFrame){ .info = it.info };
        else if (it.type == FRAME_BUILTIN)
            stack->frames[stack->depth++] = (ProfileFrame){ .native = it.frame->callee };
    }
    if (!stack->depth)
        stack->frames[stack->depth++] = (ProfileFrame){ .label = label };
}
