/* Conversions between representations, arithmetic and comparisons. */
#include "vm/core/runtime/arithmetic.h"
#include "vm/core/runtime/conversions.h"
#include "vm/optimizer/builder.h"

static bool is_constant_number(const Node *node, double *number)
{
    if (node->op != N_CONSTANT || (node->rep == REP_TAGGED && !value_is_number(node->value)))
        return false;
    *number = node->rep == REP_TAGGED ? value_number(node->value)
              : node->rep == REP_INT  ? (int32_t)node->aux
                                      : node->number;
    return true;
}

static bool is_small_int_constant(const Node *node, int32_t low, int32_t high)
{
    return is_int_constant(node) && node->aux >= low && node->aux <= high;
}

static bool is_made_small(const Node *node, int depth)
{
    if (node->op == N_INT_OP && node->aux == ALU_AND)
        return depth && (is_made_small(node->inputs.items[1], depth - 1) ||
                         is_made_small(node->inputs.items[0], depth - 1));
    if (node->op == N_INT_SHIFT && node->aux == SHIFT_SHR)
        return is_small_int_constant(node->inputs.items[1], 2, 31);
    if (node->op == N_LOAD_TYPED)
        return node->aux == KIND_UINT8_ARRAY || node->aux == KIND_UINT8_CLAMPED_ARRAY ||
               node->aux == KIND_UINT16_ARRAY;
    return node->op == N_STRING_UNIT || is_small_int_constant(node, 0, SMI_MAX);
}

/* Is the integer known to be a smi, and not negative? */
static bool is_small_natural(const Node *node)
{
    enum { MASK_DEPTH_MAX = 4 };
    return is_made_small(node, MASK_DEPTH_MAX);
}

Type tagged_type(const Node *node)
{
    if (node->rep == REP_DOUBLE)
        return T_NUMBER;
    bool was_smi = node->op == N_TO_INT && node->inputs.items[0]->rep == REP_TAGGED && !node->aux;
    return VALUE_IS_64_BIT || was_smi || is_small_natural(node) ||
                   is_small_int_constant(node, SMI_MIN, SMI_MAX)
               ? T_SMI
               : T_NUMBER;
}

static Node *convert(Builder *b, Op op, Rep rep, intptr_t aux, Node *node, bool *is_new)
{
    Node *result = recall(b, op, aux, node, NULL);
    *is_new = !result;
    if (!result)
        remember(b, op, aux, node, NULL, result = add_node(b, op, rep, aux, node, NULL), 0);
    return result;
}

Node *to_tagged(Builder *b, Node *node)
{
    double number;
    bool is_new;
    if (node->rep == REP_TAGGED)
        return node;
    if (is_constant_number(node, &number))
        return constant(b, value_from_double(b->vm, number));
    if ((node->op == N_TO_INT && !node->aux && node->inputs.items[0]->rep == REP_TAGGED) ||
        (node->op == N_TO_DOUBLE && !node->aux))
        return to_tagged(b, node->inputs.items[0]);
    Node *tagged = node->rep == REP_INT
                       ? convert(b, N_TAG, REP_TAGGED, 0, node, &is_new)
                       : convert(b, N_BOX, REP_TAGGED, !node->is_fractional, node, &is_new);
    tagged->type = tagged_type(node);
    return tagged;
}

/* Looks through the tagging, and an integer's widening. */
static Node *untagged(Node *node)
{
    if (node->op == N_TAG || node->op == N_BOX)
        node = node->inputs.items[0];
    return node->op == N_TO_DOUBLE && !node->aux && node->inputs.items[0]->rep == REP_INT
               ? node->inputs.items[0]
               : node;
}

static Node *convert_checked(Builder *b, Op op, Rep rep, intptr_t aux, Node *node, Type accepted)
{
    bool is_new;
    Type known = type_of(b, node);
    Node *result = convert(b, op, rep, aux, node, &is_new);
    if (!is_new)
        return result;
    result->detail = known;
    if ((known & ~accepted) || (op == N_TO_INT && known != T_SMI))
        guard(b, result, op == N_TO_INT ? DEOPT_NOT_INTEGER : DEOPT_NOT_NUMBER);
    learn_type(b, node, accepted);
    return result;
}

Node *to_int(Builder *b, Node *node, unsigned leniency)
{
    double number;
    node = untagged(node);
    if (node->rep == REP_INT)
        return node;
    if (is_constant_number(node, &number) && number == double_to_int32(number) &&
        (number || !signbit(number)))
        return int_constant(b, (int32_t)number);
    if (has_type(b, node, T_SMI))
        leniency = 0;
    return convert_checked(b, N_TO_INT, REP_INT, leniency, node,
                           leniency & INT_FROM_DOUBLE ? T_NUMBER : T_SMI);
}

Node *to_float(Builder *b, Node *node)
{
    double number;
    node = untagged(node);
    if (node->rep == REP_DOUBLE)
        return node;
    if (is_constant_number(node, &number))
        return double_constant(b, number);
    if (has_type(b, node, T_SMI))
        node = to_int(b, node, 0);
    return convert_checked(b, N_TO_DOUBLE, REP_DOUBLE, 0, node, T_NUMBER);
}

Node *to_rep(Builder *b, Node *node, Rep rep)
{
    return rep == REP_INT      ? to_int(b, node, 0)
           : rep == REP_DOUBLE ? to_float(b, node)
                               : to_tagged(b, node);
}

static int32_t fold(AluOp op, uint32_t left, uint32_t right)
{
    switch (op) {
    case ALU_ADD:
        return (int32_t)(left + right);
    case ALU_SUB:
        return (int32_t)(left - right);
    case ALU_AND:
        return (int32_t)(left & right);
    case ALU_OR:
        return (int32_t)(left | right);
    default:
        return (int32_t)(left ^ right);
    }
}

/* Wraps around on overflow. */
static Node *int_op(Builder *b, AluOp op, Node *left, Node *right)
{
    if (is_int_constant(left) && is_int_constant(right))
        return int_constant(b, fold(op, (uint32_t)left->aux, (uint32_t)right->aux));
    if (is_int_constant(left) && op != ALU_SUB)
        return int_op(b, op, right, left);
    if (is_int_constant(right) && right->aux == (op == ALU_AND ? -1 : 0))
        return left;
    return add_node(b, N_INT_OP, REP_INT, op, left, right);
}

Node *int_add(Builder *b, Node *left, int32_t right)
{
    return int_op(b, ALU_ADD, left, int_constant(b, right));
}

/* Is the double a short sum of 32-bit integers, and so exact? */
static bool is_exact_sum(const Node *node, int depth)
{
    if (node->op == N_CONSTANT)
        return fabs(node->number) <= UINT32_MAX && node->number == trunc(node->number);
    if (node->op == N_TO_DOUBLE)
        return node->inputs.items[0]->rep == REP_INT;
    return depth && node->op == N_DOUBLE_OP && (node->aux == SSE_ADD || node->aux == SSE_SUB) &&
           is_exact_sum(node->inputs.items[0], depth - 1) &&
           is_exact_sum(node->inputs.items[1], depth - 1);
}

Node *to_truncated(Builder *b, Node *node)
{
    enum { SUM_DEPTH_MAX = 8 };
    double number;
    node = untagged(node);
    if (natural_rep(b, node) == REP_INT)
        return to_int(b, node, 0);
    if (is_constant_number(node, &number))
        return int_constant(b, double_to_int32(number));
    if (node->op == N_TO_DOUBLE)
        return node->aux ? node->inputs.items[0] : to_truncated(b, node->inputs.items[0]);
    if (node->rep == REP_DOUBLE && is_exact_sum(node, SUM_DEPTH_MAX))
        return int_op(b, node->aux == SSE_ADD ? ALU_ADD : ALU_SUB,
                      to_truncated(b, node->inputs.items[0]),
                      to_truncated(b, node->inputs.items[1]));
    return convert_checked(b, N_TRUNCATE, REP_INT, 0, node, T_NUMBER);
}

Node *double_op(Builder *b, SseOp op, Node *left, Node *right)
{
    Node *node = add_node(b, N_DOUBLE_OP, REP_DOUBLE, op, left, right);
    node->is_fractional = op == SSE_SQRT || left->is_fractional || (right && right->is_fractional);
    return node;
}

Node *call_math(Builder *b, const void *function, Node *first, Node *second)
{
    return add_node(b, N_CALL_MATH, REP_DOUBLE, (intptr_t)function, first, second);
}

Node *unsigned_result(Builder *b, Node *bits, bool may_be_large)
{
    if (is_small_natural(bits) || (bits->op == N_INT_SHIFT && bits->aux == SHIFT_SHR &&
                                   is_small_int_constant(bits->inputs.items[1], 1, 31)))
        return bits;
    if (may_be_large)
        return add_node(b, N_TO_DOUBLE, REP_DOUBLE, true, bits, NULL);
    check(b, INTS(GREATER_EQUAL, bits, int_constant(b, 0)), true, DEOPT_OVERFLOW);
    return bits;
}

/* The number that undefined, null or a boolean stands for, if the site has seen those. */
static Node *operand(Builder *b, int index, unsigned seen)
{
    Node *value = source(b, index);
    if (!(seen & SEEN_ODDBALL) || !(type_of(b, value) & T_ODDBALL))
        return value;
    Merge done = { 0 };
    branch(b, IS_TYPE(NUMBER, value), true, &done, value);
    branch(b, IS_SAME(value, constant(b, VALUE_TRUE)), true, &done, int_constant(b, 1));
    branch(b, IS_SAME(value, constant(b, VALUE_FALSE)), true, &done, int_constant(b, 0));
    branch(b, IS_SAME(value, constant(b, VALUE_NULL)), true, &done, int_constant(b, 0));
    check(b, IS_SAME(value, constant(b, VALUE_UNDEFINED)), true, DEOPT_NOT_NUMBER);
    return join(b, &done, double_constant(b, NAN), NULL);
}

/* The site's feedback, corrected by what is known of its operands. */
static unsigned seen_with(Builder *b, Node *left, Node *right)
{
    enum { NOT_NUMERIC = SEEN_ODDBALL | SEEN_STRING | SEEN_OBJECT | SEEN_BIGINT | SEEN_UNINTERNED };
    unsigned seen = current_site(b)->seen;
    if (!may_speculate(b))
        seen |= SEEN_NUMBER | SEEN_OVERFLOW | (seen & SEEN_NUMBER ? NOT_NUMERIC : 0);
    if (has_type(b, left, T_NUMBER) && has_type(b, right, T_NUMBER))
        seen &= ~(unsigned)NOT_NUMERIC;
    if (natural_rep(b, untagged(left)) == REP_INT && natural_rep(b, untagged(right)) == REP_INT)
        return VALUE_IS_64_BIT || !(seen & SEEN_NUMBER) ? seen & ~(unsigned)SEEN_NUMBER : seen;
    for (int i = 0; i < 2; i++) {
        Node *node = untagged(i ? right : left);
        if (node->rep == REP_DOUBLE || has_type(b, node, T_DOUBLE))
            seen |= SEEN_NUMBER;
        else if (!(type_of(b, node) & T_NUMBER))
            seen |= has_type(b, node, T_ODDBALL)  ? SEEN_ODDBALL
                    : has_type(b, node, T_STRING) ? SEEN_STRING
                                                  : SEEN_OBJECT;
    }
    return seen;
}

static bool is_numeric(unsigned seen)
{
    return !(seen & (SEEN_STRING | SEEN_OBJECT | SEEN_BIGINT));
}

static bool has_only_integers(unsigned seen)
{
    return !(seen & (SEEN_NUMBER | SEEN_ODDBALL));
}

static Node *build_bitwise(Builder *b, Opcode opcode, Node *left, Node *right, unsigned seen)
{
    left = has_only_integers(seen) ? to_int(b, left, 0) : to_truncated(b, left);
    right = has_only_integers(seen) ? to_int(b, right, 0) : to_truncated(b, right);
    if (opcode <= OP_BitXor)
        return int_op(b, masm_bitwise_op(opcode), left, right);
    right = is_int_constant(right) ? int_constant(b, right->aux & 31) : right;
    ShiftOp op = masm_shift_op(opcode);
    if (is_int_constant(left) && is_int_constant(right) && op == SHIFT_SHL)
        return int_constant(b, (int32_t)((uint32_t)left->aux << right->aux));
    Node *result = is_small_int_constant(right, 0, 0)
                       ? left
                       : add_node(b, N_INT_SHIFT, REP_INT, op, left, right);
    return op == SHIFT_SHR ? unsigned_result(b, result, seen & SEEN_OVERFLOW) : result;
}

static Node *build_integer_arithmetic(Builder *b, Opcode opcode, Node *left, Node *right)
{
    if (opcode == OP_Add || opcode == OP_Subtract) {
        AluOp op = opcode == OP_Add ? ALU_ADD : ALU_SUB;
        if (is_small_natural(left) && is_small_natural(right) &&
            (!VALUE_IS_64_BIT || op == ALU_SUB))
            return int_op(b, op, left, right);
        if (is_small_int_constant(left, -(1 << 29), 1 << 29) &&
            is_small_int_constant(right, -(1 << 29), 1 << 29))
            return int_op(b, op, left, right);
        bool swaps = op == ALU_ADD && is_int_constant(left);
        return guard(b,
                     add_node(b, N_INT_OP, REP_INT, op, swaps ? right : left, swaps ? left : right),
                     DEOPT_OVERFLOW);
    }
    if (opcode != OP_Multiply)
        return guard(b,
                     add_node(b, opcode == OP_Divide ? N_INT_DIVIDE : N_INT_REMAINDER, REP_INT, 0,
                              left, right),
                     DEOPT_OVERFLOW);
    if (is_int_constant(left) && !is_int_constant(right))
        return build_integer_arithmetic(b, opcode, right, left);
    bool is_never_negative_zero = is_small_int_constant(right, 1, INT32_MAX) || left == right ||
                                  (is_small_natural(left) && is_small_natural(right));
    return guard(b, add_node(b, N_INT_MULTIPLY, REP_INT, !is_never_negative_zero, left, right),
                 DEOPT_OVERFLOW);
}

static Node *build_double_arithmetic(Builder *b, Opcode opcode, Node *left, Node *right,
                                     unsigned seen)
{
    static const uint16_t ops[] = { SSE_ADD, SSE_SUB, SSE_MUL, SSE_DIV };
    left = to_float(b, left);
    right = to_float(b, right);
    if (opcode == OP_Power && right->op == N_CONSTANT && right->number == 2)
        return double_op(b, SSE_MUL, left, left);
    if (opcode > OP_Divide)
        return call_math(b, opcode == OP_Power ? number_power : number_remainder, left, right);
    Node *result = double_op(b, ops[opcode - OP_Add], left, right);
    /* On ia32 a large integer counts as a number too, but boxing it is no cheaper for knowing. */
    result->is_fractional |= (seen & SEEN_NUMBER) && (seen & SEEN_OVERFLOW) &&
                             (VALUE_IS_64_BIT || opcode >= OP_Multiply);
    return result;
}

static Node *build_concatenation(Builder *b, unsigned seen)
{
    Node *parts[] = { source(b, 2), source(b, 3) };
    if ((seen & ~(unsigned)SEEN_UNINTERNED) == SEEN_STRING && may_speculate(b)) {
        check(b, IS_TYPE(STRING, parts[0]), true, DEOPT_WRONG_TYPE);
        check(b, IS_TYPE(STRING, parts[1]), true, DEOPT_WRONG_TYPE);
    }
    if (has_type(b, parts[0], T_STRING) && has_type(b, parts[1], T_STRING))
        return call_stub(b, b->vm->jit->stubs[STUB_CONCAT], parts, 2, T_STRING, 0);
    Node *result = build_generic(b);
    if (has_type(b, parts[0], T_STRING) || has_type(b, parts[1], T_STRING))
        result->type = T_STRING;
    return result;
}

/* Each unary operator is a binary one with a constant. */
static Opcode as_binary(Opcode opcode, int32_t *right)
{
    *right = opcode == OP_Negate || opcode == OP_BitNot ? -1 : 1;
    if (opcode == OP_Negate || opcode == OP_BitNot)
        return opcode == OP_Negate ? OP_Multiply : OP_BitXor;
    return opcode == OP_Increment ? OP_Add : opcode == OP_Decrement ? OP_Subtract : opcode;
}

Node *build_arithmetic(Builder *b, Opcode opcode)
{
    bool is_unary = opcode >= OP_Negate;
    if (!current_site(b)->seen && prune(b))
        return source(b, 2);
    unsigned seen = seen_with(b, source(b, 2), source(b, is_unary ? 2 : 3));
    if (!is_numeric(seen))
        return opcode == OP_Add ? build_concatenation(b, seen) : NULL;
    int32_t implied;
    opcode = as_binary(opcode, &implied);
    Node *left = operand(b, 2, seen),
         *right = is_unary ? int_constant(b, implied) : operand(b, 3, seen);
    if (opcode >= OP_ToNumber)
        return has_only_integers(seen)       ? to_int(b, left, 0)
               : has_type(b, left, T_NUMBER) ? left
                                             : to_float(b, left);
    if (opcode >= OP_BitAnd)
        return build_bitwise(b, opcode, left, right, seen);
    if (has_only_integers(seen) && !(seen & SEEN_OVERFLOW) && opcode != OP_Power)
        return build_integer_arithmetic(b, opcode, to_int(b, left, 0), to_int(b, right, 0));
    if (has_only_integers(seen) && may_speculate(b))
        return build_double_arithmetic(b, opcode, to_int(b, left, 0), to_int(b, right, 0), seen);
    return build_double_arithmetic(b, opcode, left, right, seen);
}

/* For `==` on objects, undefined and null. */
static void build_loose_identity(Builder *b, Node *left, Node *right, bool sense, Merge *target)
{
    Merge other = { 0 }, *equal = sense ? target : &other, *different = sense ? &other : target;
    Merge left_nullish = { 0 };
    if (current_site(b)->seen & SEEN_ODDBALL) {
        branch(b, IS(NULLISH, left), true, &left_nullish, NULL);
        branch(b, IS(NULLISH, right), true, different, NULL);
    }
    check(b, IS_TYPE(ANY_OBJECT, left), true, DEOPT_WRONG_TYPE);
    check(b, IS_TYPE(ANY_OBJECT, right), true, DEOPT_WRONG_TYPE);
    branch(b, IS_SAME(left, right), sense, target, NULL);
    jump(b, &other, NULL);
    join(b, &left_nullish, NULL, NULL);
    branch(b, IS(NULLISH, right), true, equal, NULL);
    jump(b, different, NULL);
    join(b, &other, NULL, NULL);
}

/* False if `==` cannot be taken for `===` here. */
static bool check_same_type(Builder *b, Node *left, Node *right, unsigned seen)
{
    seen &= ~(unsigned)SEEN_UNINTERNED;
    if (seen != SEEN_STRING && seen != SEEN_ODDBALL)
        return false;
    Question question = { TEST_TYPE, seen == SEEN_STRING ? TYPE_STRING : TYPE_BOOLEAN, left, NULL };
    check(b, question, true, DEOPT_WRONG_TYPE);
    question.first = right;
    check(b, question, true, DEOPT_WRONG_TYPE);
    return true;
}

void build_comparison(Builder *b, Opcode opcode, bool sense, Merge *target)
{
    Node *left = source(b, 1), *right = source(b, 2);
    if (!current_site(b)->seen && prune(b))
        return;
    unsigned seen = seen_with(b, left, right);
    bool is_equality = opcode == OP_BranchStrictEqual || opcode == OP_BranchEqual;
    if (is_numeric(seen) && !(is_equality && (seen & SEEN_ODDBALL))) {
        left = operand(b, 1, seen);
        right = operand(b, 2, seen);
        bool are_ints =
            natural_rep(b, untagged(left)) == REP_INT && natural_rep(b, untagged(right)) == REP_INT;
        Question question =
            has_only_integers(seen) || are_ints
                ? (Question){ TEST_INT, masm_integer_condition(opcode), to_int(b, left, 0),
                              to_int(b, right, 0) }
                : (Question){ TEST_DOUBLE, opcode, to_float(b, left), to_float(b, right) };
        branch(b, question, sense, target, NULL);
    } else if (opcode == OP_BranchStrictEqual ||
               (is_equality && may_speculate(b) && check_same_type(b, left, right, seen))) {
        if (seen == SEEN_OBJECT && may_speculate(b) && !has_type(b, right, T_OBJECT))
            check(b, IS_TYPE(ANY_OBJECT, left), true, DEOPT_WRONG_TYPE);
        branch(b, (Question){ TEST_STRICT_EQUAL, 0, left, right }, sense, target, NULL);
    } else if (is_equality && may_speculate(b) && (seen & ~(unsigned)SEEN_ODDBALL) == SEEN_OBJECT) {
        build_loose_identity(b, left, right, sense, target);
    } else {
        branch(b, IS(TRUTHY, build_generic(b)), sense, target, NULL);
    }
}
