/* Conversions between representations. Each is made at most once on a path, and one that would undo
 * another gives back the original, so values move between tagged and untagged only where they must.
 */
#include "vm/core/runtime/conversions.h"
#include "vm/optimizer/builder/builder.h"

static bool is_constant_number(const Node *node, double *number)
{
    if (node->op != N_CONSTANT || (node->rep == REP_TAGGED && !value_is_number(node->value)))
        return false;
    *number = node->rep == REP_TAGGED ? value_number(node->value)
              : node->rep == REP_INT  ? (int32_t)node->aux
                                      : node->number;
    return true;
}

bool node_is_int_between(const Node *node, int32_t low, int32_t high)
{
    return node_is_int(node) && node->aux >= low && node->aux <= high;
}

static bool is_made_small(const Node *node, int depth)
{
    if (node->op == N_INT_OP && node->aux == INT_AND)
        return depth && (is_made_small(node_input(node, 1), depth - 1) ||
                         is_made_small(node_input(node, 0), depth - 1));
    if (node->op == N_INT_SHIFT && node->aux == INT_SHIFT_RIGHT_UNSIGNED)
        return node_is_int_between(node_input(node, 1), 2, 31);
    if (node->op == N_LOAD_TYPED)
        return node->aux == KIND_UINT8_ARRAY || node->aux == KIND_UINT8_CLAMPED_ARRAY ||
               node->aux == KIND_UINT16_ARRAY;
    return node->op == N_STRING_UNIT || node_is_int_between(node, 0, SMI_MAX);
}

bool node_is_small_natural(const Node *node)
{
    enum { MASK_DEPTH_MAX = 4 };
    return is_made_small(node, MASK_DEPTH_MAX);
}

TypeSet convert_tagged_type(const Node *node)
{
    if (node->rep == REP_DOUBLE)
        return T_NUMBER;
    bool was_smi = node->op == N_TO_INT && node_input(node, 0)->rep == REP_TAGGED && !node->aux;
    return VALUE_IS_64_BIT || was_smi || node_is_small_natural(node) ||
                   node_is_int_between(node, SMI_MIN, SMI_MAX)
               ? T_SMI
               : T_NUMBER;
}

static Node *convert(Builder *b, NodeOp op, Rep rep, intptr_t aux, Node *node, bool *is_new)
{
    Node *result = facts_recall(b, op, aux, node, NULL);
    *is_new = !result;
    if (!result)
        facts_remember(b, op, aux, node, NULL, result = node_add(b, op, rep, aux, node, NULL), 0);
    return result;
}

Node *convert_to_tagged(Builder *b, Node *node)
{
    double number;
    bool is_new;
    if (node->rep == REP_TAGGED)
        return node;
    if (is_constant_number(node, &number))
        return node_constant(b, value_from_double(b->vm, number));
    if ((node->op == N_TO_INT && !node->aux && node_input(node, 0)->rep == REP_TAGGED) ||
        (node->op == N_TO_DOUBLE && !node->aux))
        return convert_to_tagged(b, node_input(node, 0));
    Node *tagged = node->rep == REP_INT
                       ? convert(b, N_TAG, REP_TAGGED, 0, node, &is_new)
                       : convert(b, N_BOX, REP_TAGGED, !node->is_fractional, node, &is_new);
    tagged->type = convert_tagged_type(node);
    return tagged;
}

Node *node_untagged(Node *node)
{
    if (node->op == N_TAG || node->op == N_BOX)
        node = node_input(node, 0);
    return node->op == N_TO_DOUBLE && !node->aux && node_input(node, 0)->rep == REP_INT
               ? node_input(node, 0)
               : node;
}

static Node *convert_checked(Builder *b, NodeOp op, Rep rep, intptr_t aux, Node *node,
                             TypeSet accepted)
{
    bool is_new;
    TypeSet known = facts_type(b, node);
    Node *result = convert(b, op, rep, aux, node, &is_new);
    if (!is_new)
        return result;
    result->detail = known;
    if ((known & ~accepted) || (op == N_TO_INT && known != T_SMI))
        node_guard(b, result, op == N_TO_INT ? DEOPT_NOT_INTEGER : DEOPT_NOT_NUMBER);
    facts_learn_type(b, node, accepted);
    return result;
}

Node *convert_to_int(Builder *b, Node *node, unsigned leniency)
{
    double number;
    node = node_untagged(node);
    if (node->rep == REP_INT)
        return node;
    if (is_constant_number(node, &number) && number == double_to_int32(number) &&
        (number || !signbit(number)))
        return node_int(b, (int32_t)number);
    if (facts_has_type(b, node, T_SMI))
        leniency = 0;
    return convert_checked(b, N_TO_INT, REP_INT, leniency, node,
                           leniency & INT_FROM_DOUBLE ? T_NUMBER : T_SMI);
}

Node *convert_to_double(Builder *b, Node *node)
{
    double number;
    node = node_untagged(node);
    if (node->rep == REP_DOUBLE)
        return node;
    if (is_constant_number(node, &number))
        return node_double(b, number);
    if (facts_has_type(b, node, T_SMI))
        node = convert_to_int(b, node, 0);
    return convert_checked(b, N_TO_DOUBLE, REP_DOUBLE, 0, node, T_NUMBER);
}

Node *convert_to_rep(Builder *b, Node *node, Rep rep)
{
    return rep == REP_INT      ? convert_to_int(b, node, 0)
           : rep == REP_DOUBLE ? convert_to_double(b, node)
                               : convert_to_tagged(b, node);
}

/* Is the double a short sum of 32-bit integers, and so exact? */
static bool is_exact_sum(const Node *node, int depth)
{
    if (node->op == N_CONSTANT)
        return fabs(node->number) <= UINT32_MAX && node->number == trunc(node->number);
    if (node->op == N_TO_DOUBLE)
        return node_input(node, 0)->rep == REP_INT;
    return depth && node->op == N_DOUBLE_OP &&
           (node->aux == FLOAT_ADD || node->aux == FLOAT_SUBTRACT) &&
           is_exact_sum(node_input(node, 0), depth - 1) &&
           is_exact_sum(node_input(node, 1), depth - 1);
}

/* The low 32 bits of an exact sum are the wrapping sum of its terms. */
static Node *truncate_sum(Builder *b, const Node *sum)
{
    Node *right = convert_by_truncation(b, node_input(sum, 1));
    Node *left = convert_by_truncation(b, node_input(sum, 0));
    return build_int_op(b, sum->aux == FLOAT_ADD ? INT_ADD : INT_SUBTRACT, left, right);
}

Node *convert_by_truncation(Builder *b, Node *node)
{
    enum { SUM_DEPTH_MAX = 8 };
    double number;
    node = node_untagged(node);
    if (facts_best_rep(b, node) == REP_INT)
        return convert_to_int(b, node, 0);
    if (is_constant_number(node, &number))
        return node_int(b, double_to_int32(number));
    if (node->op == N_TO_DOUBLE)
        return node->aux ? node_input(node, 0) : convert_by_truncation(b, node_input(node, 0));
    if (node->rep == REP_DOUBLE && is_exact_sum(node, SUM_DEPTH_MAX))
        return truncate_sum(b, node);
    return convert_checked(b, N_TRUNCATE, REP_INT, 0, node, T_NUMBER);
}
