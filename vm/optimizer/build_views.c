/* DataView's integer accessors, a byte at a time, which suits either order and any alignment. */
#include "vm/core/objects/typed_array.h"
#include "vm/optimizer/builder.h"

typedef struct ViewAccess {
    Node *view, *data, *index;
    int32_t size;
    CellKind kind;
} ViewAccess;

/* The index of the byte that has this significance. */
static Node *byte_index(Builder *b, const ViewAccess *at, int32_t rank, bool is_little_endian)
{
    return int_add(b, at->index, is_little_endian ? rank : at->size - 1 - rank);
}

static Node *shift_bytes(Builder *b, ShiftOp op, Node *value, int32_t count)
{
    return count ? add_node(b, N_INT_SHIFT, REP_INT, op, value, int_constant(b, 8 * count)) : value;
}

static Node *load_bytes(Builder *b, const ViewAccess *at, bool is_little_endian)
{
    bool is_signed = at->kind == KIND_INT8_ARRAY || at->kind == KIND_INT16_ARRAY;
    Node *value = NULL;
    for (int32_t rank = 0; rank < at->size; rank++) {
        CellKind kind = is_signed && rank == at->size - 1 ? KIND_INT8_ARRAY : KIND_UINT8_ARRAY;
        Node *byte = add_node(b, N_LOAD_TYPED, REP_INT, kind, at->data,
                              byte_index(b, at, rank, is_little_endian));
        add_input(b, byte, at->view);
        byte = shift_bytes(b, SHIFT_SHL, byte, rank);
        value = value ? add_node(b, N_INT_OP, REP_INT, ALU_OR, value, byte) : byte;
    }
    return value;
}

static Node *store_bytes(Builder *b, const ViewAccess *at, bool is_little_endian, Node *value)
{
    for (int32_t rank = 0; rank < at->size; rank++) {
        Node *byte = shift_bytes(b, SHIFT_SAR, value, rank);
        Node *store = add_node(b, N_STORE_TYPED, REP_NONE, KIND_UINT8_ARRAY, at->data,
                               byte_index(b, at, rank, is_little_endian));
        add_input(b, store, byte);
        add_input(b, store, at->view);
    }
    return constant(b, VALUE_UNDEFINED);
}

static Node *transfer(Builder *b, const ViewAccess *at, bool is_little_endian, Node *stored)
{
    return stored ? store_bytes(b, at, is_little_endian, stored)
                  : load_bytes(b, at, is_little_endian);
}

Node *build_view_access(Builder *b, const Call *call, CellKind kind, bool sets)
{
    uint32_t order_argument = 1U + sets;
    if (kind > KIND_UINT32_ARRAY || call->count < order_argument)
        return NULL;
    ViewAccess at = { to_tagged(b, call->receiver), .size = (int32_t)element_size(kind),
                      .kind = kind };
    check(b, IS(CELL, at.view), true, DEOPT_WRONG_TYPE);
    check(b, IS_KIND(KIND_DATA_VIEW, at.view), true, DEOPT_WRONG_TYPE);
    at.index = to_position(b, call);
    Node *stored = sets ? to_truncated(b, call->arguments[1]) : NULL;
    Node *length = load(b, at.view, offsetof(TypedArray, length), REP_INT, T_SMI, EFFECT_UNKNOWN);
    check(b, INTS(BELOW, at.index, length), true, DEOPT_OUT_OF_BOUNDS);
    check(b, INTS(BELOW, int_add(b, at.index, at.size - 1), length), true, DEOPT_OUT_OF_BOUNDS);
    at.data = load(b, at.view, offsetof(TypedArray, data), REP_RAW, 0, EFFECT_UNKNOWN);

    Merge little = { 0 }, done = { 0 };
    if (call->count > order_argument)
        branch(b, IS(TRUTHY, call->arguments[order_argument]), true, &little, NULL);
    jump(b, &done, transfer(b, &at, false, stored));
    join(b, &little, NULL, NULL);
    Node *result = join(b, &done, transfer(b, &at, true, stored), NULL);
    return kind == KIND_UINT32_ARRAY && !sets ? unsigned_result(b, result, true) : result;
}
