/* operators.h: what each arithmetic instruction and comparison does to numbers, in the
 * macro-assembler's terms. The stubs and both compilers read this one table. */
#pragma once
#include "vm/masm/masm.h"

typedef enum OperatorKind {
    OPERATOR_NONE,
    OPERATOR_SUM,
    OPERATOR_PRODUCT,
    OPERATOR_QUOTIENT,
    OPERATOR_REMAINDER,
    OPERATOR_POWER,
    OPERATOR_BITWISE,
    OPERATOR_SHIFT,
    OPERATOR_CONVERSION, /* leaves a number as it is */
    OPERATOR_COMPARISON,
} OperatorKind;

typedef struct Operator {
    uint8_t kind;      /* OperatorKind */
    uint8_t int_op;    /* IntOp, where one instruction does it */
    uint8_t float_op;  /* FloatOp, likewise */
    uint8_t condition; /* Condition, of a comparison */
    /* A unary operator is a binary one with this on its right. */
    bool is_unary;
    int8_t implied;
} Operator;

extern const Operator operator_table[OPCODE_COUNT];
