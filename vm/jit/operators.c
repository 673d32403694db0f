#include "vm/jit/operators.h"

#define WITH(right) .is_unary = true, .implied = (right)

const Operator operator_table[OPCODE_COUNT] = {
    [OP_Add] = { OPERATOR_SUM, INT_ADD, .float_op = FLOAT_ADD },
    [OP_Subtract] = { OPERATOR_SUM, INT_SUBTRACT, .float_op = FLOAT_SUBTRACT },
    [OP_Increment] = { OPERATOR_SUM, INT_ADD, FLOAT_ADD, WITH(1) },
    [OP_Decrement] = { OPERATOR_SUM, INT_SUBTRACT, FLOAT_SUBTRACT, WITH(1) },
    [OP_Multiply] = { OPERATOR_PRODUCT, INT_MULTIPLY, .float_op = FLOAT_MULTIPLY },
    [OP_Negate] = { OPERATOR_PRODUCT, INT_MULTIPLY, FLOAT_MULTIPLY, WITH(-1) },
    [OP_Divide] = { OPERATOR_QUOTIENT, .float_op = FLOAT_DIVIDE },
    [OP_Remainder] = { .kind = OPERATOR_REMAINDER },
    [OP_Power] = { .kind = OPERATOR_POWER },
    [OP_BitAnd] = { OPERATOR_BITWISE, .int_op = INT_AND },
    [OP_BitOr] = { OPERATOR_BITWISE, .int_op = INT_OR },
    [OP_BitXor] = { OPERATOR_BITWISE, .int_op = INT_XOR },
    [OP_BitNot] = { OPERATOR_BITWISE, INT_XOR, WITH(-1) },
    [OP_ShiftLeft] = { OPERATOR_SHIFT, .int_op = INT_SHIFT_LEFT },
    [OP_ShiftRight] = { OPERATOR_SHIFT, .int_op = INT_SHIFT_RIGHT },
    [OP_ShiftRightUnsigned] = { OPERATOR_SHIFT, .int_op = INT_SHIFT_RIGHT_UNSIGNED },
    [OP_ToNumber] = { OPERATOR_CONVERSION, WITH(1) },
    [OP_ToNumeric] = { OPERATOR_CONVERSION, WITH(1) },
    [OP_BranchStrictEqual] = { OPERATOR_COMPARISON, .condition = IF_EQUAL },
    [OP_BranchEqual] = { OPERATOR_COMPARISON, .condition = IF_EQUAL },
    [OP_BranchLess] = { OPERATOR_COMPARISON, .condition = IF_LESS },
    [OP_BranchLessEqual] = { OPERATOR_COMPARISON, .condition = IF_LESS_EQUAL },
    [OP_BranchGreater] = { OPERATOR_COMPARISON, .condition = IF_GREATER },
    [OP_BranchGreaterEqual] = { OPERATOR_COMPARISON, .condition = IF_GREATER_EQUAL },
};
