/* numeric.h: what the Number, Boolean, BigInt and Math builtins share. */
#pragma once
#include "vm/core/runtime/builtin.h"

/* The receiver or the primitive that it wraps, if `accepts` it; else a TypeError. */
Value receiver_primitive(Vm *vm, const Args *args, bool (*accepts)(Value), const char *type);

/* The primitive for a plain call, or a wrapper for `new`. */
Value construct_primitive(Vm *vm, const Args *args, Value primitive, IntrinsicId prototype);

/* Like install_class, for a class whose prototype is itself a wrapper of `primitive`. */
Object *install_wrapper_class(Vm *vm, const ClassSpec *spec, IntrinsicId id, Value primitive);

/* The argument of toString: 2 to 36, or -1. */
int to_radix(Vm *vm, Value value);

typedef struct NumberConstant {
    const char *name;
    double value;
} NumberConstant;

/* The table ends with { 0 }. */
void install_constants(Vm *vm, Object *target, const NumberConstant *table);

Value math_sum_precise(Vm *vm, const Args *args);
