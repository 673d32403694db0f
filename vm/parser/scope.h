/* scope.h: declarations and their resolution, kept up while parsing.
 * A reference waits on a stack until a scope that declares its name closes. What a function leaves
 * there is its free names, which is all that survives of one whose tree is dropped. */
#pragma once
#include "vm/base/vec.h"
#include "vm/core/bytecode/scope_info.h"
#include "vm/parser/names.h"

typedef struct Node Node;
typedef struct FunctionNode FunctionNode;
typedef struct Scope Scope;

#define NO_POSITION UINT32_MAX

typedef enum VariableLocation {
    LOCATION_REGISTER,
    LOCATION_CONTEXT,
    LOCATION_BINDING,  /* a context slot holds its Binding */
    LOCATION_PROPERTY, /* a context slot holds the object that has it, under the variable's name */
    LOCATION_KEYED_PROPERTY, /* the same, under the name that the next slot holds */
    LOCATION_FRAME,          /* in a register of another frame, which only a debugger can reach */
} VariableLocation;

enum { MANY_WRITES = 2 };

typedef struct Variable {
    Name *name; /* NULL if only the compiler knows it */
    Scope *scope;
    struct Variable *next;     /* in its scope, in order of declaration */
    struct Variable *shadowed; /* the binding of the same name around it */
    uint32_t position;
    uint32_t initialized_at;    /* code from here on is past its dead zone */
    uint32_t last_var_position; /* just after the start of the latest `var` that named it */
    uint32_t next_write;        /* scratch while resolving */
    int32_t index;              /* its register or slot, once the generator has chosen */
    uint8_t kind;               /* a VariableKind */
    uint8_t location;           /* a VariableLocation */
    uint8_t writes;             /* how often it can be assigned, up to MANY_WRITES */
    bool is_final;              /* set with `index` */
    bool is_used;
    bool may_be_read_unset;
    bool escapes;           /* some use lacks NODE_NEEDS_NO_OBJECT */
    bool is_forwarded;      /* some use has NODE_IS_FORWARDED */
    bool is_function;       /* a declaration initializes it on entry to the scope */
    bool is_plain_function; /* sloppy code may declare it again */
    bool is_only_hoisted;   /* a `var` that exists only for functions in blocks */
    bool is_static;         /* a private name */
} Variable;

struct Scope {
    Scope *parent;
    Scope *var_scope;
    FunctionNode *function; /* NULL for a scope compiled earlier */
    Variable *variables, *last_variable;
    Variable *object; /* has further names as its properties; see SCOPE_HAS_OBJECT */
    FunctionNode *declarations, *last_declaration; /* the functions to create on entry */
    uint32_t start, end;
    int32_t depth;
    uint32_t first_reference, first_block_function;
    uint32_t duplicate_parameter; /* the position of the first, or 0 */
    uint32_t inner_registers;     /* the most that the scopes inside it need at once */
    uint8_t kind;                 /* a ScopeKind */
    bool is_switch;               /* control can jump over its declarations */
    bool has_await_using;
    bool contains_eval;
    bool contains_function;
    bool has_sloppy_eval; /* which may add variables to it */
    bool keeps_vars;      /* false where they become globals or go to the caller of eval */

    /* Set by the generator, or from the table of a scope compiled earlier. */
    bool has_context;
    ScopeInfo *info;     /* its own table, or else the nearest one */
    Scope *object_scope; /* the nearest that has an object, itself included */
    uint32_t slot_count;
    uint32_t copy_count; /* of those slots, the last ones, which retain registers for a debugger */
    uint32_t context_depth;   /* how many contexts there are from here outward */
    int32_t context_register; /* holds the innermost of them */
    uint32_t reached_at;      /* for one compiled earlier: as Reference.position */
};

typedef struct Reference {
    Name *name;
    Node *node;        /* NULL if it comes from a function without a tree */
    uint32_t position; /* the earliest point in the enclosing code at which it can run */
    bool is_written;   /* without a node */
    bool is_in_closure;
    bool is_in_loop;
} Reference;

/* A function in a sloppy block that may also be assigned to a `var`. */
typedef struct BlockFunction {
    FunctionNode *function;
    Name *name;
    Scope *block;
} BlockFunction;

typedef struct ScopeTracker {
    Arena *arena;
    NameTable *names;
    Scope *current;
    VEC(Reference) references;
    VEC(BlockFunction) block_functions;
    uint32_t last_mark; /* for Name.mark */
} ScopeTracker;

void scopes_free(ScopeTracker *tracker);

Scope *scope_open(ScopeTracker *tracker, ScopeKind kind, uint32_t start);
Scope *scope_open_function(ScopeTracker *tracker, ScopeKind kind, FunctionNode *function);
void scope_close(ScopeTracker *tracker, uint32_t end);

/* Opens a closed scope again: a class's initializer is written in pieces. */
void scope_resume(ScopeTracker *tracker, Scope *scope);

/* Adds a variable that no reference can find, in the scope's context. */
Variable *scope_add_hidden(Arena *arena, Scope *scope, Name *name);

/* NULL if the name is taken. */
Variable *scopes_declare(ScopeTracker *tracker, Name *name, VariableKind kind, uint32_t position);
Variable *scopes_declare_function(ScopeTracker *tracker, FunctionNode *function, Name *name,
                                  uint32_t position, bool is_strict);

/* Ends the dead zone of the variables declared after `earlier`, or of all if it is NULL. */
void scope_mark_initialized(Scope *scope, const Variable *earlier, uint32_t position);

void scopes_note_eval(ScopeTracker *tracker, bool is_strict);
void scopes_forget_references(ScopeTracker *tracker, uint32_t from_position);

/* Called with the references from `first` on once a function's scopes have closed. Dropping
 * leaves one a name, without nodes. */
void scopes_drop_nodes(ScopeTracker *tracker, uint32_t first);
void scopes_leave_function(ScopeTracker *tracker, uint32_t first, FunctionNode *function);

void reference_bind(const Reference *reference, Variable *variable);

/* Sets what follows from the scopes around, once `has_context` is known. */
static inline void scope_attach(Scope *scope, Scope *parent)
{
    scope->parent = parent;
    scope->context_depth = (parent ? parent->context_depth : 0) + scope->has_context;
    scope->object_scope = scope->object ? scope : parent ? parent->object_scope : NULL;
}

static inline bool variable_has_dead_zone(const Variable *variable)
{
    return variable->initialized_at != 0;
}

static inline bool variable_is_property(const Variable *variable)
{
    return variable->location == LOCATION_PROPERTY || variable->location == LOCATION_KEYED_PROPERTY;
}

/* Whether its name is looked up as if it had not been declared. */
static inline bool variable_lives_outside(const Variable *variable)
{
    const Scope *scope = variable->scope;
    return scope->kind == SCOPE_SCRIPT || (!scope->keeps_vars && variable->kind == VARIABLE_VAR);
}

/* `this` and its like are declared only in the functions that turn out to use them. */
static inline bool name_is_implicit(const Name *name)
{
    return name->word == TOKEN_THIS || name->word == TOKEN_ARGUMENTS ||
           name->word == TOKEN_NEW_TARGET || name->word == TOKEN_ACTIVE_FUNCTION;
}

/* The scope's own variable of this name, in time proportional to their number. */
Variable *scope_find_word(const Scope *scope, TokenKind word);
