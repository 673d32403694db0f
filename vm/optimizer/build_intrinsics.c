/* The builtins that are built in place of being called. Each gives NULL to make the call. */
#include "vm/core/objects/typed_array.h"
#include "vm/core/runtime/arithmetic.h"
#include "vm/core/runtime/builtin.h"
#include "vm/core/runtime/realm.h"
#include "vm/optimizer/builder.h"

static Node *argument(Builder *b, const Call *call, uint32_t index)
{
    return index < call->count ? call->arguments[index] : constant(b, VALUE_UNDEFINED);
}

static bool are_integers(Builder *b, const Call *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        if (natural_rep(b, call->arguments[i]) != REP_INT)
            return false;
    }
    return true;
}

/* The first failure at a site only stops the guess that a result is an integer. */
static bool expects_integer(const Builder *b)
{
    return !(current_site(b)->seen & SEEN_OVERFLOW);
}

static Node *build_rounding(Builder *b, const Call *call, Primitive primitive)
{
    if (are_integers(b, call))
        return call->arguments[0];
    Node *number = to_float(b, call->arguments[0]), *whole;
    if (!__builtin_cpu_supports("sse4.1"))
        return NULL;
    if (primitive == PRIMITIVE_MATH_ROUND) {
        /* The ceiling, less one if that is more than a half above. */
        Merge done = { 0 };
        whole = add_node(b, N_DOUBLE_ROUND, REP_DOUBLE, ROUND_UP, number, NULL);
        Node *halfway = double_op(b, SSE_SUB, whole, double_constant(b, 0.5));
        branch(b, (Question){ TEST_DOUBLE, OP_BranchGreater, halfway, number }, false, &done,
               whole);
        whole = join(b, &done, double_op(b, SSE_SUB, whole, double_constant(b, 1)), NULL);
    } else {
        Rounding mode = primitive == PRIMITIVE_MATH_FLOOR  ? ROUND_DOWN
                        : primitive == PRIMITIVE_MATH_CEIL ? ROUND_UP
                                                           : ROUND_TO_ZERO;
        whole = add_node(b, N_DOUBLE_ROUND, REP_DOUBLE, mode, number, NULL);
    }
    if (!expects_integer(b))
        return whole;
    return guard(b, to_int(b, whole, INT_FROM_DOUBLE), DEOPT_OVERFLOW);
}

static Node *pick_double(Builder *b, Node *left, Node *right, bool wants_max)
{
    Merge done = { 0 };
    Opcode better = wants_max ? OP_BranchGreater : OP_BranchLess;
    branch(b, (Question){ TEST_DOUBLE, better, left, right }, true, &done, left);
    branch(b, (Question){ TEST_DOUBLE, better, right, left }, true, &done, right);
    /* Equal values differ at most in the sign of zero; otherwise one is NaN. */
    Node *nan = double_constant(b, NAN);
    branch(b, (Question){ TEST_DOUBLE, OP_BranchEqual, left, right }, false, &done, nan);
    return join(b, &done, double_op(b, wants_max ? SSE_AND : SSE_OR, left, right), NULL);
}

/* Arguments of unknown type are tried as integers first. */
static bool try_integers(Builder *b, const Call *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        if (natural_rep(b, call->arguments[i]) != REP_INT &&
            (!expects_integer(b) || call->arguments[i]->rep == REP_DOUBLE ||
             !(type_of(b, call->arguments[i]) & T_SMI)))
            return false;
    }
    for (uint32_t i = 0; i < call->count; i++) {
        if (natural_rep(b, call->arguments[i]) != REP_INT)
            check(b, IS_TYPE(SMI, call->arguments[i]), true, DEOPT_OVERFLOW);
    }
    return true;
}

static Node *build_extreme(Builder *b, const Call *call, bool wants_max)
{
    Rep rep = try_integers(b, call) ? REP_INT : REP_DOUBLE;
    Node *best = to_rep(b, call->arguments[0], rep);
    for (uint32_t i = 1; i < call->count; i++) {
        Node *next = to_rep(b, call->arguments[i], rep);
        best = rep == REP_INT ? add_node(b, N_INT_SELECT, REP_INT, wants_max ? IF_GREATER : IF_LESS,
                                         best, next)
                              : pick_double(b, best, next, wants_max);
    }
    return best;
}

static Node *build_absolute(Builder *b, const Call *call)
{
    if (expects_integer(b) && try_integers(b, call)) {
        Node *number = to_int(b, call->arguments[0], 0);
        Node *negated = guard(
            b, add_node(b, N_INT_OP, REP_INT, ALU_SUB, int_constant(b, 0), number), DEOPT_OVERFLOW);
        return add_node(b, N_INT_SELECT, REP_INT, IF_GREATER, number, negated);
    }
    double all_but_sign;
    memcpy(&all_but_sign, &(int64_t){ INT64_MAX }, sizeof all_but_sign);
    return double_op(b, SSE_AND, to_float(b, call->arguments[0]), double_constant(b, all_but_sign));
}

static Node *build_math(Builder *b, const Call *call, const Builtin *builtin)
{
    Primitive primitive = builtin->primitive;
    Node *first = call->arguments[0], *result;
    bool is_binary = primitive == PRIMITIVE_MATH_IMUL || primitive == PRIMITIVE_MATH_POW;
    if (primitive == PRIMITIVE_MATH_MAX || primitive == PRIMITIVE_MATH_MIN)
        return build_extreme(b, call, primitive == PRIMITIVE_MATH_MAX);
    if (call->count != 1U + is_binary)
        return NULL;
    switch (primitive) {
    case PRIMITIVE_MATH_ABS:
        return build_absolute(b, call);
    case PRIMITIVE_MATH_CLZ32:
        return add_node(b, N_INT_LEADING_ZEROS, REP_INT, 0, to_truncated(b, first), NULL);
    case PRIMITIVE_MATH_IMUL:
        first = to_truncated(b, first);
        return add_node(b, N_INT_MULTIPLY, REP_INT, 0, first, to_truncated(b, call->arguments[1]));
    case PRIMITIVE_MATH_POW:
        first = to_float(b, first);
        return call_math(b, number_power, first, to_float(b, call->arguments[1]));
    case PRIMITIVE_MATH_SQRT:
        return double_op(b, SSE_SQRT, to_float(b, first), NULL);
    case PRIMITIVE_MATH_FROUND:
        return double_op(b, SSE_TO_FLOAT, to_float(b, first), NULL);
    case PRIMITIVE_MATH_UNARY:
        result = call_math(b, builtin->detail, to_float(b, first), NULL);
        result->is_fractional = true;
        return result;
    default:
        return build_rounding(b, call, primitive);
    }
}

Node *unit_string(Builder *b, Node *unit)
{
    Node *string = add_node(b, N_UNIT_STRING, REP_TAGGED, 0, unit, NULL);
    string->type = T_STRING;
    return string;
}

Node *to_position(Builder *b, const Call *call)
{
    return call->count ? to_int(b, call->arguments[0], INT_FROM_DOUBLE | INT_FROM_NEGATIVE_ZERO)
                       : int_constant(b, 0);
}

static Node *build_string_unit(Builder *b, const Call *call, bool as_string)
{
    Merge done = { 0 };
    Node *string = to_tagged(b, call->receiver);
    check(b, IS_TYPE(STRING, string), true, DEOPT_WRONG_TYPE);
    Node *index = to_position(b, call);
    Question is_inside = INTS(BELOW, index, load_string_length(b, string));
    if (expects_integer(b))
        check(b, is_inside, true, DEOPT_OVERFLOW);
    else
        branch(b, is_inside, false, &done,
               as_string ? constant(b, KEY(b->vm, empty))
                         : constant(b, value_box_double(b->vm, NAN)));
    Node *unit = add_node(b, N_STRING_UNIT, REP_INT, 0, string, index);
    return join(b, &done,
                as_string    ? unit_string(b, unit)
                : done.count ? to_tagged(b, unit)
                             : unit,
                NULL);
}

static bool check_fast_array(Builder *b, Node *value)
{
    if (!assume_if_holds(b, b->vm->no_inherited_elements))
        return false;
    uint32_t id = known_shape(b, value);
    if (id < SHAPE_ID_FIRST_OBJECT) {
        check_plain_array(b, value);
        return true;
    }
    const Shape *shape = b->vm->shapes.by_id[id];
    return shape->object_kind == KIND_ARRAY &&
           !(shape->cell.flags & (SHAPE_SPARSE | SHAPE_DICTIONARY));
}

static Node *build_push(Builder *b, const Call *call)
{
    Node *array = to_tagged(b, call->receiver);
    if (!call->count || !check_fast_array(b, array))
        return NULL;
    Node *length = load(b, array, offsetof(Array, length), REP_INT, T_SMI, EFFECT_LENGTHS);
    if (call->count > 1)
        check(b, INTS(GREATER_EQUAL, length, int_constant(b, 0)), true, DEOPT_CANNOT_GROW);
    Node *elements = reach_element(b, array, int_add(b, length, (int32_t)call->count - 1));
    for (uint32_t i = 0; i < call->count; i++)
        store_element(b, elements, int_add(b, length, (int32_t)i), call->arguments[i]);
    length = int_add(b, length, (int32_t)call->count);
    store(b, array, offsetof(Array, length), length, EFFECT_LENGTHS);
    return length;
}

static Node *build_pop(Builder *b, const Call *call)
{
    Merge done = { 0 };
    Node *array = to_tagged(b, call->receiver);
    if (!check_fast_array(b, array))
        return NULL;
    Node *length = load(b, array, offsetof(Array, length), REP_INT, T_SMI, EFFECT_LENGTHS),
         *hole = constant(b, VALUE_HOLE);
    branch(b, INTS(EQUAL, length, int_constant(b, 0)), true, &done, constant(b, VALUE_UNDEFINED));
    Node *last = int_add(b, length, -1), *elements = load_elements(b, array);
    check(b, INTS(BELOW, last, load_capacity(b, elements)), true, DEOPT_OUT_OF_BOUNDS);
    Node *value = load_element(b, elements, last);
    check(b, IS_SAME(value, hole), false, DEOPT_HOLE);
    store_element(b, elements, last, hole);
    store(b, array, offsetof(Array, length), last, EFFECT_LENGTHS);
    return join(b, &done, value, NULL);
}

static Node *build_is_array(Builder *b, Node *value)
{
    Merge done = { 0 };
    branch(b, IS_TYPE(ANY_OBJECT, value), false, &done, constant(b, VALUE_FALSE));
    branch(b, IS_KIND(KIND_ARRAY, value), true, &done, constant(b, VALUE_TRUE));
    check(b, IS_KIND(KIND_PROXY, value), false, DEOPT_WRONG_TYPE);
    return join(b, &done, constant(b, VALUE_FALSE), NULL);
}

static Node *build_typed_length(Builder *b, Node *array)
{
    uint32_t id = known_shape(b, array);
    if (id < SHAPE_ID_FIRST_OBJECT || !kind_is_typed_array(b->vm->shapes.by_id[id]->object_kind))
        return NULL;
    return load(b, array, offsetof(TypedArray, length), REP_INT, T_SMI, EFFECT_UNKNOWN);
}

/* Anything but one unit of a whole character is left to the builtin. */
static Node *build_code_point(Builder *b, const Call *call)
{
    enum { SURROGATES_START = 0xd800 };
    Merge done = { 0 }, other = { 0 };
    Node *string = to_tagged(b, call->receiver);
    check(b, IS_TYPE(STRING, string), true, DEOPT_WRONG_TYPE);
    Node *index = to_position(b, call);
    branch(b, INTS(BELOW, index, load_string_length(b, string)), false, &other, NULL);
    Node *unit = add_node(b, N_STRING_UNIT, REP_INT, 0, string, index);
    Question is_whole = INTS(BELOW, unit, int_constant(b, SURROGATES_START));
    branch(b, is_whole, true, &done, unit);
    join(b, &other, NULL, NULL);
    if (expects_integer(b))
        deoptimize(b, DEOPT_OVERFLOW);
    return join(b, &done, b->block ? build_plain_call(b, call) : unit, NULL);
}

/* Takes its arguments from a short array whose length is known. */
static Node *build_listed_call(Builder *b, Call call, Node *list)
{
    enum { LISTED_MAX = 8 };
    Node *length = recall(b, N_LOAD, offsetof(Array, length), list, NULL);
    if (known_shape(b, list) != realm_array_shape(b->vm)->id || !length ||
        !is_int_constant(length) || (uint32_t)length->aux > LISTED_MAX)
        return NULL;
    call.count = (uint32_t)length->aux;
    call.arguments = ARENA_ARRAY(b->arena, Node *, call.count);
    Node *elements = load_elements(b, list);
    for (uint32_t i = 0; i < call.count; i++) {
        Node *index = int_constant(b, (int32_t)i);
        call.arguments[i] = recall(b, N_LOAD_ELEMENT, 0, elements, index);
        if (!call.arguments[i])
            return NULL;
        check(b, IS_SAME(call.arguments[i], constant(b, VALUE_HOLE)), false, DEOPT_HOLE);
    }
    check(b, IS_TYPE(FUNCTION, call.callee), true, DEOPT_WRONG_TYPE);
    return build_call(b, call);
}

static Node *build_apply(Builder *b, const Call *call, Primitive primitive)
{
    Node *first = argument(b, call, 0), *second = argument(b, call, 1);
    Call listed = { .callee = first, .frequency = call->frequency };
    if (primitive == PRIMITIVE_REFLECT_APPLY) {
        listed.receiver = second;
        return build_listed_call(b, listed, argument(b, call, 2));
    }
    if (primitive == PRIMITIVE_FUNCTION_APPLY) {
        listed.callee = call->receiver;
        listed.receiver = first;
        return build_listed_call(b, listed, second);
    }
    listed.new_target = call->count > 2 ? call->arguments[2] : first;
    return value_is_constructor(node_value(first)) &&
                   value_is_constructor(node_value(listed.new_target))
               ? build_listed_call(b, listed, second)
               : NULL;
}

Node *build_intrinsic(Builder *b, const Call *call, const Function *callee)
{
    Primitive primitive = callee->builtin->primitive;
    if (primitive == PRIMITIVE_ARRAY_CONSTRUCTOR)
        return call->count != 1 && call->count <= ARRAY_LITERAL_MAX &&
                       (!call->new_target || call->new_target == call->callee)
                   ? build_array_of(b, call->arguments, call->count)
                   : NULL;
    if (call->new_target)
        return NULL;
    if (primitive == PRIMITIVE_FUNCTION_CALL && call->count)
        return build_call(b, (Call){ call->receiver, call->arguments[0], NULL, call->arguments + 1,
                                     call->count - 1, false, call->frequency });
    if (primitive == PRIMITIVE_TYPED_ARRAY_LENGTH)
        return build_typed_length(b, call->receiver);
    if (!may_speculate(b) || feedback_kind(current_site(b)) != FEEDBACK_CALL)
        return NULL;
    switch (primitive) {
    case PRIMITIVE_FUNCTION_APPLY:
    case PRIMITIVE_REFLECT_APPLY:
    case PRIMITIVE_REFLECT_CONSTRUCT:
        return build_apply(b, call, primitive);
    case PRIMITIVE_DATA_VIEW_GET:
    case PRIMITIVE_DATA_VIEW_SET:
        if (b->vm->watches_memory)
            return NULL;
        return build_view_access(b, call, (CellKind)callee->builtin->variant,
                                 primitive == PRIMITIVE_DATA_VIEW_SET);
    case PRIMITIVE_STRING_CODE_POINT_AT:
        return build_code_point(b, call);
    case PRIMITIVE_ARRAY_IS_ARRAY:
        return build_is_array(b, to_tagged(b, argument(b, call, 0)));
    case PRIMITIVE_ARRAY_PUSH:
        return build_push(b, call);
    case PRIMITIVE_ARRAY_POP:
        return build_pop(b, call);
    case PRIMITIVE_STRING_CHAR_AT:
    case PRIMITIVE_STRING_CHAR_CODE_AT:
        return build_string_unit(b, call, primitive == PRIMITIVE_STRING_CHAR_AT);
    case PRIMITIVE_STRING_FROM_CHAR_CODE:
        return call->count == 1 ? unit_string(b, add_node(b, N_INT_OP, REP_INT, ALU_AND,
                                                          to_truncated(b, call->arguments[0]),
                                                          int_constant(b, UINT16_MAX)))
                                : NULL;
    default:
        return primitive >= PRIMITIVE_MATH_ABS && call->count ? build_math(b, call, callee->builtin)
                                                              : NULL;
    }
}
