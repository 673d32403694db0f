/* arithmetic.h: the full meaning of the arithmetic and relational operators, for any operands. */
#pragma once
#include "vm/bytecode/opcodes.h"

/* OP_Add to OP_ShiftRightUnsigned. */
Value arithmetic_binary(Vm *vm, Opcode opcode, Value left, Value right);

/* OP_Negate to OP_ToNumeric. */
Value arithmetic_unary(Vm *vm, Opcode opcode, Value operand);

/* OP_BranchLess to OP_BranchGreaterEqual: 1, 0 or -1. */
int arithmetic_compare(Vm *vm, Opcode opcode, Value left, Value right);

double number_remainder(double left, double right);
double number_power(double base, double exponent);
