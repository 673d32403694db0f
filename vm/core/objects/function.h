/* function.h: callable objects and the contexts that closures capture. */
#pragma once
#include "vm/core/bytecode/function_info.h"
#include "vm/core/objects/object.h"

/* Variables that outlive their frame. `cell.size` counts the slots, which start as holes. */
struct Context {
    Cell cell;
    HEAP_REF(Context) parent;
    HEAP_REF(ScopeInfo) scope;
    HeapValue slots[];
};

Context *context_new(Vm *vm, Context *parent, ScopeInfo *scope, uint32_t slot_count);

/* Every callable object begins like this, a proxy too, so a call needs no test of its kind. */
struct Function {
    Object object;
    HEAP_REF(FunctionInfo) info; /* the realm's `native_info` unless the kind is KIND_FUNCTION */
    union {
        HEAP_REF(Context) context;     /* KIND_FUNCTION */
        const struct Builtin *builtin; /* the others */
    };
};

/* A function written in C, with values of its own for it to find through its callee. */
typedef struct NativeFunction {
    Function function;
    HeapValue data[3];
} NativeFunction;

typedef struct BoundFunction {
    Function function;
    HEAP_REF(Function) target;
    HeapValue receiver;
    HEAP_REF(ValueArray) arguments; /* exactly as long as its capacity */
} BoundFunction;

/* A closure. Its length, name and prototype are made when first asked for. */
Function *function_new(Vm *vm, FunctionInfo *info, Context *context);

/* What a new closure of `info` starts with. */
Shape *function_initial_shape(Vm *vm, const FunctionInfo *info);

static inline uint16_t function_object_flags(const FunctionInfo *info)
{
    return OBJECT_CALLABLE | (info->cell.flags & FUNCTION_CONSTRUCTOR ? OBJECT_CONSTRUCTOR : 0);
}

/* A function of the current realm whose length and name come from `builtin`, which must outlive
 * it. They too are made when first asked for. */
NativeFunction *native_function_new(Vm *vm, const struct Builtin *builtin);

/* Sets up the Function part of a new bound function or callable proxy. */
void function_init_native(Vm *vm, Function *function, const struct Builtin *builtin,
                          bool is_constructor);

/* Makes the lazy properties real. */
void function_materialize(Vm *vm, Function *function);

/* The name for a stack trace or a debugger, found without running a script. */
String *function_debug_name(Vm *vm, Function *function);

/* CellClass.trace for the kinds of function that are not KIND_FUNCTION. */
static inline void trace_native_info(Tracer *tracer, Cell *cell)
{
    tracer_visit(tracer, VALUE(((Function *)cell)->info));
}

/* What Function.prototype.toString gives. */
String *function_source_text(Vm *vm, Function *function);

/* GetFunctionRealm; fails for a revoked proxy. */
Realm *function_realm(Vm *vm, Function *function);

/* A native function with its first two values set. */
static inline Value native_closure(Vm *vm, const struct Builtin *builtin, Value first, Value second)
{
    NativeFunction *function = native_function_new(vm, builtin);
    HEAP_SET(vm, function, data[0], first);
    HEAP_SET(vm, function, data[1], second);
    return VALUE(function);
}

/* NULL unless the value is a function written in C. */
static inline const struct Builtin *native_builtin(Value value)
{
    return value_is_kind(value, KIND_NATIVE_FUNCTION) ? AS(Function, value)->builtin : NULL;
}
