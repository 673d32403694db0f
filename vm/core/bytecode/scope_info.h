/* scope_info.h: the tables that describe scopes after their syntax tree has gone.
 * Every scope with a variable has one, and so has every function and class, whether or not it needs
 * a Context at run time. Parents lead through the enclosing functions, and through the caller of a
 * direct eval. Globals, a script's top-level let and const among them, are in no table. */
#pragma once
#include "vm/core/bytecode/function_info.h"

typedef enum ScopeKind {
    SCOPE_SCRIPT,
    SCOPE_MODULE, /* its context is that of the module's body function */
    SCOPE_EVAL,
    SCOPE_FUNCTION, /* the parameters, and if they are simple the body's variables too */
    SCOPE_BODY,     /* of a function with other parameters, or of a static block */
    SCOPE_BLOCK,
    SCOPE_NAMESPACE, /* the body of a TypeScript namespace or enum */
    SCOPE_CATCH,
    SCOPE_WITH,
    SCOPE_CLASS,
    SCOPE_FUNCTION_NAME, /* just outside a named function expression, and part of its frame */
    SCOPE_HOME,          /* just outside a method that uses `super`; part of no frame */
} ScopeKind;

typedef enum VariableKind {
    VARIABLE_VAR,
    VARIABLE_PARAMETER,
    VARIABLE_ARGUMENTS,
    VARIABLE_CATCH,
    VARIABLE_FUNCTION_NAME,
    VARIABLE_HIDDEN, /* `this`, or one of the compiler's own, whose names start with a dot */
    VARIABLE_LET,
    VARIABLE_CONST,
    VARIABLE_BLOCK_FUNCTION,
    VARIABLE_IMPORT,
    VARIABLE_PRIVATE_FIELD,  /* holds the private symbol */
    VARIABLE_PRIVATE_METHOD, /* holds the function */
    /* These hold the getter, and the next slot holds the setter. */
    VARIABLE_PRIVATE_GETTER,
    VARIABLE_PRIVATE_SETTER,
    VARIABLE_PRIVATE_ACCESSORS,
} VariableKind;

enum {
    VARIABLE_IN_CONTEXT = 1, /* `index` is a slot of the scope's context, not a register */
    VARIABLE_IN_BINDING = 2, /* that slot holds the Binding that has the value */
    VARIABLE_IS_FINAL = 4,   /* never changes once it is neither a hole nor undefined */
    VARIABLE_IS_STATIC = 8,  /* a private name */
    /* That slot holds an object, and the value is its property of the variable's name or, with
     * VARIABLE_HAS_KEY, of the name in the next slot. */
    VARIABLE_IN_PROPERTY = 16,
    VARIABLE_HAS_KEY = 32,
};

typedef struct VariableInfo {
    HEAP_REF(String) name; /* interned */
    uint32_t index;
    uint32_t initialized_at; /* the source position at which its dead zone ends; 0 if it has none */
    uint8_t kind;            /* VariableKind */
    uint8_t flags;
    uint16_t copy; /* one more than the context slot that retains this register, or 0 */
} VariableInfo;

enum {
    SCOPE_HAS_CONTEXT = 1,
    SCOPE_HOLDS_VARS = 2,
    /* Its variable ".object" has further names as properties: a `with` statement's object, or the
     * variables that sloppy direct evals have added. */
    SCOPE_HAS_OBJECT = 4,
    SCOPE_IS_SWITCH = 8,
    SCOPE_IS_FRAME_EVALUATION = 16,   /* its variable ".frame" is the debugger's handle */
    SCOPE_HAS_BODY = 32,              /* a function's, whose body has a scope of its own */
    SCOPE_HAS_VIRTUAL_ARGUMENTS = 64, /* a function's, which reads `arguments` from its frame */
};

struct ScopeInfo {
    Cell cell; /* size: the number of variables; flags: SCOPE_* */
    HEAP_REF(ScopeInfo) parent;
    HEAP_REF(FunctionInfo) function; /* whose frame has the registers */
    uint32_t start, end;
    uint32_t context_register; /* with SCOPE_HAS_CONTEXT */
    uint32_t index_mask;       /* of the hash index after the variables; 0 if there are few */
    uint8_t kind;              /* ScopeKind */
    uint16_t receiver_copy; /* as a variable's `copy`, for a function that has no `this` variable */
    VariableInfo variables[]; /* in order of declaration */
};

/* Fill in every variable, then call scope_info_index. */
ScopeInfo *scope_info_new(Vm *vm, uint32_t variable_count);
void scope_info_index(ScopeInfo *scope);

/* `name` is interned. NULL if the scope has no such variable. */
const VariableInfo *scope_info_find(const ScopeInfo *scope, const String *name);

/* The innermost scope in force at an instruction. Early in the prologue that is the function's
 * `outer_scope`, which may be NULL. */
ScopeInfo *function_scope_at(const FunctionInfo *info, uint32_t offset);

/* The value of a variable that is in the context, found without running a script; or the hole. */
Value variable_peek(Vm *vm, const Context *context, const VariableInfo *variable);

/* For a variable with VARIABLE_IN_PROPERTY, once its slot has the object. */
Key variable_property_key(Vm *vm, const Context *context, const VariableInfo *variable);

static inline bool variable_kind_is_lexical(VariableKind kind)
{
    return kind >= VARIABLE_LET;
}

/* Whether a debugger lists it. */
static inline bool variable_is_visible(const VariableInfo *variable)
{
    return variable->kind != VARIABLE_HIDDEN && variable->kind < VARIABLE_PRIVATE_FIELD;
}

/* A variable in its dead zone holds the hole, except that a register may be stale instead: so it
 * is while its frame is at a source position for which this is true. */
static inline bool variable_register_is_stale(const VariableInfo *variable, uint32_t position)
{
    return variable->kind != VARIABLE_HIDDEN && position < variable->initialized_at;
}

/* In place of an index into `variables`, for what a function has but never mentions. */
typedef enum ImplicitVariable {
    IMPLICIT_THIS = -1, /* as the function would see it, so converted if it is sloppy */
    IMPLICIT_NEW_TARGET = -2,
    IMPLICIT_CALLEE = -3,
    IMPLICIT_ARGUMENTS = -4,
} ImplicitVariable;
