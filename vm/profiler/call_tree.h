/* call_tree.h: the stacks that a profile has seen, merged where they begin alike.
 * A tree keeps its functions alive, and building it allocates no cells. */
#pragma once
#include "vm/core/frames/stack_copy.h"
#include "vm/profiler/index_map.h"

/* Deeper stacks lose their outermost frames. */
enum { PROFILE_DEPTH_MAX = STACK_COPY_DEPTH_MAX };

typedef struct ProfileFrame {
    /* One of these three. */
    FunctionInfo *info;
    Function *native;
    const char *label; /* a constant, such as "(garbage collector)" */
} ProfileFrame;

/* Innermost first. */
typedef struct ProfileStack {
    uint32_t depth;
    uint32_t position; /* in the source of the innermost frame */
    ProfileFrame frames[PROFILE_DEPTH_MAX];
} ProfileStack;

typedef struct CallNode {
    ProfileFrame frame;
    uint32_t first_child, next_sibling; /* 0 for none, which is the root's index */
} CallNode;

typedef struct CallTree {
    VEC(CallNode) nodes;
    IndexMap children;
} CallTree;

/* The tree must stay at its address until it is freed. */
void call_tree_init(Vm *vm, CallTree *tree);
void call_tree_free(Vm *vm, CallTree *tree);

/* The index of the node of the stack's innermost frame. */
uint32_t call_tree_add(CallTree *tree, const ProfileStack *stack);

/* A stack with no function in it is the label alone. */
void profile_stack_read(Vm *vm, ProfileStack *stack, StackCopy *copy, const char *label);

/* The name that profiles and coverage give to all closures of a function. */
static inline String *profile_function_name(const FunctionInfo *info)
{
    return info->name->length || !info->inferred_name ? info->name : info->inferred_name;
}

/* Not for a label. */
static inline String *profile_frame_name(Vm *vm, const ProfileFrame *frame)
{
    return frame->info ? profile_function_name(frame->info)
                       : function_debug_name(vm, frame->native);
}

/* NULL for a label or a builtin. */
static inline Script *profile_frame_script(const ProfileFrame *frame)
{
    return frame->info && !(frame->info->cell.flags & FUNCTION_BUILTIN) ? frame->info->script
                                                                        : NULL;
}

static inline const void *profile_frame_identity(const ProfileFrame *frame)
{
    return (void *)frame->info ?: (void *)frame->native ?: (void *)frame->label;
}
