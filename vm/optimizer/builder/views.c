/* DataView's integer accessors, a byte at a time, which suits either order and any alignment. */
#include "vm/core/objects/typed_array.h"
#include "vm/optimizer/builder/builder.h"

typedef struct ViewAccess {
    Node *view, *data, *index;
    int32_t size;
    CellKind kind;
} ViewAccess;

/* The index of the byte that has this significance. */
static Node *byte_index(Builder *b, const ViewAccess *at, int32_t rank, bool is_little_endian)
{
    return build_int_add(b, at->index, is_little_endian ? rank : at->size - 1 - rank);
}

static Node *shift_bytes(Builder *b, IntOp op, Node *value, int32_t count)
{
    return count ? node_add(b, N_INT_SHIFT, REP_INT, op, value, node_int(b, 8 * count)) : value;
}

static Node *load_bytes(Builder *b, const ViewAccess *at, bool is_little_endian)
{
    bool is_signed = element_formats[at->kind].is_signed && at->size < W32;
    Node *value = NULL;
    for (int32_t rank = 0; rank < at->size; rank++) {
        CellKind kind = is_signed && rank == at->size - 1 ? KIND_INT8_ARRAY : KIND_UINT8_ARRAY;
        Node *byte = node_add(b, N_LOAD_TYPED, REP_INT, kind, at->data,
                              byte_index(b, at, rank, is_little_endian));
        node_add_input(b, byte, at->view);
        byte = shift_bytes(b, INT_SHIFT_LEFT, byte, rank);
        value = value ? node_add(b, N_INT_OP, REP_INT, INT_OR, value, byte) : byte;
    }
    return value;
}

static Node *store_bytes(Builder *b, const ViewAccess *at, bool is_little_endian, Node *value)
{
    for (int32_t rank = 0; rank < at->size; rank++) {
        Node *byte = shift_bytes(b, INT_SHIFT_RIGHT, value, rank);
        Node *store = node_add(b, N_STORE_TYPED, REP_NONE, KIND_UINT8_ARRAY, at->data,
                               byte_index(b, at, rank, is_little_endian));
        node_add_input(b, store, byte);
        node_add_input(b, store, at->view);
    }
    return node_constant(b, VALUE_UNDEFINED);
}

static Node *transfer(Builder *b, const ViewAccess *at, bool is_little_endian, Node *stored)
{
    return stored ? store_bytes(b, at, is_little_endian, stored)
                  : load_bytes(b, at, is_little_endian);
}

Node *build_view_access(Builder *b, const CallParts *call, CellKind kind, bool sets)
{
    uint32_t order_argument = 1U + sets;
    if (!kind_has_native_elements(kind) || kind_has_float_elements(kind) ||
        call->count < order_argument)
        return NULL;
    ViewAccess at = { convert_to_tagged(b, call->receiver), .size = (int32_t)element_size(kind),
                      .kind = kind };
    flow_check(b, IS(CELL, at.view), true, DEOPT_WRONG_TYPE);
    flow_check(b, IS_KIND(KIND_DATA_VIEW, at.view), true, DEOPT_WRONG_TYPE);
    at.index = build_position(b, call);
    Node *stored = sets ? convert_by_truncation(b, call->arguments[1]) : NULL;
    Node *length =
        memory_load(b, at.view, offsetof(TypedArray, length), REP_INT, T_SMI, EFFECT_UNKNOWN);
    flow_check(b, INTS(BELOW, at.index, length), true, DEOPT_OUT_OF_BOUNDS);
    flow_check(b, INTS(BELOW, build_int_add(b, at.index, at.size - 1), length), true,
               DEOPT_OUT_OF_BOUNDS);
    at.data = memory_load(b, at.view, offsetof(TypedArray, data), REP_RAW, 0, EFFECT_UNKNOWN);

    Merge little = { 0 }, done = { 0 };
    if (call->count > order_argument)
        flow_branch(b, IS(TRUTHY, call->arguments[order_argument]), true, &little, NULL);
    flow_jump(b, &done, transfer(b, &at, false, stored));
    flow_join(b, &little, NULL, NULL);
    Node *result = flow_join(b, &done, transfer(b, &at, true, stored), NULL);
    return kind == KIND_UINT32_ARRAY && !sets ? build_unsigned(b, result, true) : result;
}
