/* call_tree.h: the stacks that a profile has seen, merged where they begin alike.
 * A tree keeps its functions alive, and building it allocates no cells. */
#pragma once
#include "vm/objects/function.h"
#include "vm/profiler/index_map.h"

/* Deeper stacks lose their outermost frames. */
enum { PROFILE_DEPTH_MAX = 255 };

typedef struct ProfileFrame {
    /* One of these three. */
    FunctionInfo *info;
    Function *native;
    const char *label; /* a constant, such as "(garbage collector)" */

    uint32_t position; /* in the source of `info` */
} ProfileFrame;

/* Innermost first. */
typedef struct ProfileStack {
    uint32_t depth;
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

static inline void profile_stack_push(ProfileStack *stack, ProfileFrame frame)
{
    if (stack->depth < PROFILE_DEPTH_MAX)
        stack->frames[stack->depth++] = frame;
}

static inline void profile_stack_push_script(ProfileStack *stack, FunctionInfo *info,
                                             uint32_t offset)
{
    profile_stack_push(
        stack, (ProfileFrame){ .info = info, .position = function_position_at(info, offset) });
}

/* The name that profiles and coverage give to all closures of a function. */
static inline String *profile_function_name(const FunctionInfo *info)
{
    return info->name->length || !info->inferred_name ? info->name : info->inferred_name;
}
