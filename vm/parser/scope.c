#include "vm/parser/ast.h"

void scopes_free(ScopeTracker *tracker)
{
    VEC_FREE(&tracker->references);
    VEC_FREE(&tracker->block_functions);
}

static void enter(ScopeTracker *tracker, Scope *scope)
{
    scope->first_reference = tracker->references.count;
    scope->first_block_function = tracker->block_functions.count;
    tracker->current = scope;
}

static bool holds_vars(ScopeKind kind)
{
    return kind == SCOPE_SCRIPT || kind == SCOPE_MODULE || kind == SCOPE_EVAL ||
           kind == SCOPE_FUNCTION || kind == SCOPE_BODY || kind == SCOPE_NAMESPACE;
}

Scope *scope_open(ScopeTracker *tracker, ScopeKind kind, uint32_t start)
{
    Scope *scope = ARENA_NEW(tracker->arena, Scope), *parent = tracker->current;
    scope->kind = kind;
    scope->start = start;
    scope->parent = parent;
    scope->keeps_vars = kind != SCOPE_SCRIPT;
    scope->var_scope = scope;
    if (parent) {
        scope->depth = parent->depth + 1;
        scope->function = parent->function;
        if (!holds_vars(kind))
            scope->var_scope = parent->var_scope;
    }
    enter(tracker, scope);
    return scope;
}

Scope *scope_open_function(ScopeTracker *tracker, ScopeKind kind, FunctionNode *function)
{
    Scope *scope = scope_open(tracker, kind, function->position);
    scope->function = function;
    return scope;
}

/* Puts the variable among its name's bindings, which are ordered innermost first. */
static void link_binding(Variable *variable)
{
    Variable **link = &variable->name->binding;
    while (*link && (*link)->scope->depth > variable->scope->depth)
        link = &(*link)->shadowed;
    variable->shadowed = *link;
    *link = variable;
}

void scope_resume(ScopeTracker *tracker, Scope *scope)
{
    enter(tracker, scope);
    for (Variable *variable = scope->variables; variable; variable = variable->next)
        link_binding(variable);
}

static Variable *append(Arena *arena, Scope *scope, Name *name, VariableKind kind)
{
    Variable *variable = ARENA_NEW(arena, Variable);
    variable->name = name;
    variable->scope = scope;
    variable->kind = kind;
    variable->position = scope->start;
    variable->next_write = NO_POSITION;
    if (scope->kind == SCOPE_SCRIPT && name)
        name->is_script_variable = true;
    if (kind == VARIABLE_LET || kind == VARIABLE_CONST)
        variable->initialized_at = NO_POSITION;
    *(scope->last_variable ? &scope->last_variable->next : &scope->variables) = variable;
    return scope->last_variable = variable;
}

Variable *scope_add_hidden(Arena *arena, Scope *scope, Name *name)
{
    Variable *variable = append(arena, scope, name, VARIABLE_HIDDEN);
    variable->location = LOCATION_CONTEXT;
    return variable;
}

static void add_object(ScopeTracker *tracker, Scope *scope)
{
    scope->object =
        scope_add_hidden(tracker->arena, scope, name_of_word(tracker->names, TOKEN_OBJECT));
}

static Variable *add(ScopeTracker *tracker, Scope *scope, Name *name, VariableKind kind)
{
    Variable *variable = append(tracker->arena, scope, name, kind);
    link_binding(variable);
    return variable;
}

/* For a scope that is open. */
static Variable *find(const Scope *scope, const Name *name)
{
    Variable *variable = name->binding;
    while (variable && variable->scope->depth > scope->depth)
        variable = variable->shadowed;
    return variable && variable->scope == scope ? variable : NULL;
}

Variable *scope_find_word(const Scope *scope, TokenKind word)
{
    Variable *variable = scope->variables;
    while (variable && !(variable->name && variable->name->word == word))
        variable = variable->next;
    return variable;
}

static bool binds_this(const Scope *scope)
{
    return scope->kind == SCOPE_FUNCTION && scope->function->form != FORM_ARROW;
}

static Variable *declare_implicit(ScopeTracker *tracker, Scope *scope, Name *name)
{
    Variable *variable = find(scope, name);
    if (name->word == TOKEN_ARGUMENTS) {
        if (variable && variable->kind == VARIABLE_VAR)
            variable->kind = VARIABLE_ARGUMENTS;
        return variable ? variable : add(tracker, scope, name, VARIABLE_ARGUMENTS);
    }
    if (variable)
        return variable;
    variable = add(tracker, scope, name, VARIABLE_HIDDEN);
    if (name->word == TOKEN_THIS && scope->function->form == FORM_DERIVED_CONSTRUCTOR)
        variable->initialized_at = scope->function->super_called_at;
    return variable;
}

static Variable *declare_var(ScopeTracker *tracker, Name *name, uint32_t position)
{
    Scope *scope = tracker->current->var_scope;
    Variable *variable = name->binding;
    for (; variable && variable->scope->depth >= scope->depth; variable = variable->shadowed) {
        if (variable_kind_is_lexical(variable->kind))
            return NULL;
        if (variable->scope == scope)
            break;
    }
    if (!variable || variable->scope != scope) {
        /* It starts with the value of what it shadows among the parameters. */
        if (name->word == TOKEN_ARGUMENTS && scope->kind == SCOPE_BODY && binds_this(scope->parent))
            declare_implicit(tracker, scope->parent, name)->escapes = true;
        variable = add(tracker, scope, name, VARIABLE_VAR);
        variable->position = position;
    }
    variable->last_var_position = position + 1;
    return variable;
}

/* A `var` clashes with each block that it was hoisted through, though it is in none of them. Those
 * are the open blocks that began before it was last declared. */
static bool lexical_name_is_taken(const Scope *scope, const Name *name)
{
    const Variable *variable = name->binding;
    if (!variable)
        return false;
    bool follows_parameters = scope->kind == SCOPE_BODY ||
                              (scope->kind == SCOPE_BLOCK && scope->parent->kind == SCOPE_CATCH);
    if (variable->scope == scope || (follows_parameters && variable->scope == scope->parent))
        return true;
    variable = find(scope->var_scope, name);
    return variable && variable->last_var_position > scope->start;
}

Variable *scopes_declare(ScopeTracker *tracker, Name *name, VariableKind kind, uint32_t position)
{
    Scope *scope = tracker->current;
    if (kind == VARIABLE_VAR)
        return declare_var(tracker, name, position);
    if (lexical_name_is_taken(scope, name)) {
        if (kind != VARIABLE_PARAMETER)
            return NULL;
        if (!scope->duplicate_parameter)
            scope->duplicate_parameter = position;
        return name->binding;
    }
    Variable *variable = add(tracker, scope, name, kind);
    variable->position = position;
    return variable;
}

static void note_write(Variable *variable, bool can_repeat)
{
    variable->writes = can_repeat || variable->writes ? MANY_WRITES : 1;
}

static Variable *declare_block_function(ScopeTracker *tracker, FunctionNode *function, Name *name,
                                        uint32_t position, bool is_strict)
{
    Scope *scope = tracker->current;
    bool is_plain = !is_strict && !function->is_async && !function->is_generator;
    Variable *variable = find(scope, name);
    if (!is_plain || !variable || !variable->is_plain_function)
        variable = scopes_declare(tracker, name, VARIABLE_BLOCK_FUNCTION, position);
    if (variable && is_plain) {
        variable->is_plain_function = true;
        VEC_PUSH(&tracker->block_functions, (BlockFunction){ function, name, scope });
    }
    return variable;
}

Variable *scopes_declare_function(ScopeTracker *tracker, FunctionNode *function, Name *name,
                                  uint32_t position, bool is_strict)
{
    Scope *scope = tracker->current;
    Variable *variable = scope == scope->var_scope && scope->kind != SCOPE_MODULE
                             ? declare_var(tracker, name, position)
                             : declare_block_function(tracker, function, name, position, is_strict);
    if (!variable)
        return NULL;
    variable->is_function = true;
    if (variable->kind != VARIABLE_BLOCK_FUNCTION)
        note_write(variable, false);
    *(scope->last_declaration ? &scope->last_declaration->next_declaration : &scope->declarations) =
        function;
    scope->last_declaration = function;
    return variable;
}

void scope_mark_initialized(Scope *scope, const Variable *earlier, uint32_t position)
{
    for (Variable *variable = earlier ? earlier->next : scope->variables; variable;
         variable = variable->next)
        variable->initialized_at = position;
}

void scopes_note_eval(ScopeTracker *tracker, bool is_strict)
{
    tracker->current->contains_eval = true;
    if (!is_strict)
        tracker->current->var_scope->has_sloppy_eval = true;
}

void scopes_forget_references(ScopeTracker *tracker, uint32_t from_position)
{
    while (tracker->references.count > tracker->current->first_reference &&
           VEC_LAST(&tracker->references).position >= from_position)
        tracker->references.count--;
}

static bool stops_hoisting(const Scope *scope, const Name *name)
{
    const Variable *variable = find(scope, name);
    if (variable && variable_kind_is_lexical(variable->kind))
        return true;
    const Scope *parameters = scope->kind == SCOPE_BODY ? scope->parent : scope;
    if (parameters->kind != SCOPE_FUNCTION)
        return false;
    variable = find(parameters, name);
    return (variable && variable->kind == VARIABLE_PARAMETER) ||
           (name->word == TOKEN_ARGUMENTS && binds_this(parameters));
}

/* A function in a sloppy block gets a `var` unless that would clash on the way out. */
static void hoist_block_functions(ScopeTracker *tracker, Scope *scope)
{
    uint32_t kept = scope->first_block_function;
    for (uint32_t i = kept; i < tracker->block_functions.count; i++) {
        BlockFunction candidate = tracker->block_functions.items[i];
        Name *name = candidate.name;
        if (candidate.block != scope && stops_hoisting(scope, name))
            continue;
        if (scope != scope->var_scope) {
            tracker->block_functions.items[kept++] = candidate;
            continue;
        }
        Variable *variable = find(scope, name);
        if (!variable) {
            variable = add(tracker, scope, name, VARIABLE_VAR);
            variable->is_only_hoisted = true;
        }
        note_write(variable, true);
        candidate.function->hoisted_variable = variable;
    }
    tracker->block_functions.count = kept;
}

static void move_to_context(Variable *variable)
{
    if (variable->location == LOCATION_REGISTER)
        variable->location = LOCATION_CONTEXT;
}

/* An eval may read, write or capture anything in its reach. */
static void expose_to_eval(ScopeTracker *tracker, Scope *scope)
{
    static const TokenKind implicit[] = { TOKEN_THIS, TOKEN_NEW_TARGET, TOKEN_ACTIVE_FUNCTION,
                                          TOKEN_ARGUMENTS };
    if (binds_this(scope)) {
        size_t count = COUNT_OF(implicit) - (scope->function->form == FORM_INITIALIZER);
        for (size_t i = 0; i < count; i++)
            declare_implicit(tracker, scope, name_of_word(tracker->names, implicit[i]));
    }
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        move_to_context(variable);
        variable->writes = MANY_WRITES;
        variable->is_used = variable->escapes = true;
        variable->may_be_read_unset = variable_has_dead_zone(variable);
    }
    if (scope->has_sloppy_eval && scope->keeps_vars)
        add_object(tracker, scope);
    if (scope->parent)
        scope->parent->contains_eval = true;
}

static inline bool is_written(const Reference *reference)
{
    return reference->node ? reference->node->flags & NODE_IS_WRITTEN : reference->is_written;
}

/* A variable's references must come last first. */
void reference_bind(const Reference *reference, Variable *variable)
{
    Node *node = reference->node;
    bool may_be_unset =
        variable_has_dead_zone(variable) &&
        (reference->position < variable->initialized_at || variable->scope->is_switch);
    variable->is_used = true;
    variable->may_be_read_unset |= may_be_unset;
    if (reference->is_in_closure && variable->scope->function)
        move_to_context(variable);
    if (is_written(reference))
        note_write(variable, reference->is_in_closure || reference->is_in_loop);
    variable->escapes |= !node || !(node->flags & NODE_NEEDS_NO_OBJECT);
    if (!node)
        return;
    variable->is_forwarded |= node->flags & NODE_IS_FORWARDED;
    node->variable = variable;
    node->next_write = variable->next_write;
    if (may_be_unset)
        node->flags |= NODE_MAY_BE_UNSET;
    if (node->flags & NODE_IS_WRITTEN)
        variable->next_write = node->start;
}

/* Backward, so that each use learns where the next write is. What is not found here stays on the
 * stack, in order, for the scope outside. */
static void resolve(ScopeTracker *tracker, Scope *scope)
{
    bool has_implicit = binds_this(scope);
    Reference *first = tracker->references.items + scope->first_reference;
    Reference *end = tracker->references.items + tracker->references.count, *kept = end;
    for (Reference *reference = end; reference-- != first;) {
        Variable *variable = reference->name->binding;
        if (has_implicit && name_is_implicit(reference->name))
            variable = declare_implicit(tracker, scope, reference->name);
        if (variable && variable->scope == scope && !variable_lives_outside(variable))
            reference_bind(reference, variable);
        else
            *--kept = *reference;
    }
    memmove(first, kept, (size_t)(end - kept) * sizeof *first);
    tracker->references.count -= (uint32_t)(kept - first);
}

void scope_close(ScopeTracker *tracker, uint32_t end)
{
    Scope *scope = tracker->current;
    scope->end = end;
    if (UNLIKELY(tracker->block_functions.count > scope->first_block_function))
        hoist_block_functions(tracker, scope);
    if (UNLIKELY(scope->contains_eval))
        expose_to_eval(tracker, scope);
    if ((scope->variables || scope->kind == SCOPE_FUNCTION) &&
        tracker->references.count > scope->first_reference)
        resolve(tracker, scope);
    if (scope->kind == SCOPE_WITH)
        add_object(tracker, scope);

    uint32_t registers = scope->inner_registers;
    bool has_context = scope->contains_function && scope->variables; /* under a debugger */
    for (Variable *variable = scope->variables; variable; variable = variable->next) {
        if (variable->name && variable->name->binding == variable)
            variable->name->binding = variable->shadowed;
        registers += variable->location == LOCATION_REGISTER;
        has_context |= variable->location != LOCATION_REGISTER;
    }
    Scope *parent = tracker->current = scope->parent;
    if (parent && parent->function == scope->function) {
        parent->inner_registers = MAX(parent->inner_registers, registers + has_context);
        parent->contains_function |= scope->contains_function;
    }
}

static Variable *home_of(ScopeTracker *tracker, FunctionNode *method)
{
    if (!method->home_scope) {
        Scope *scope = method->home_scope = scope_open(tracker, SCOPE_HOME, method->start);
        tracker->current = scope->parent;
        scope_add_hidden(tracker->arena, scope, name_of_word(tracker->names, TOKEN_HOME));
    }
    return method->home_scope->variables;
}

/* A method that uses `super`, or might, gets a scope around it for its home object. */
static void bind_home(ScopeTracker *tracker, uint32_t first, FunctionNode *method)
{
    if (method->facts.contains_eval)
        home_of(tracker, method);
    uint32_t kept = first;
    for (uint32_t i = first; i < tracker->references.count; i++) {
        const Reference *reference = &tracker->references.items[i];
        if (reference->name->word == TOKEN_HOME)
            reference_bind(reference, home_of(tracker, method));
        else
            tracker->references.items[kept++] = *reference;
    }
    tracker->references.count = kept;
}

void scopes_drop_nodes(ScopeTracker *tracker, uint32_t first)
{
    /* Marks above `base` are indexes of the references kept. */
    uint32_t base = tracker->last_mark + 1, kept = 0;
    for (uint32_t i = first; i < tracker->references.count; i++) {
        Reference *unique = tracker->references.items + first;
        Reference reference = tracker->references.items[i];
        Name *name = reference.name;
        if (name->mark < base) {
            name->mark = base + kept;
            unique[kept++] = (Reference){ .name = name, .position = reference.position };
        }
        unique[name->mark - base].is_written |= is_written(&reference);
    }
    tracker->last_mark += kept;
    tracker->references.count = first + kept;
}

/* A declared function is hoisted, so its code may run from the start of its scope. */
void scopes_leave_function(ScopeTracker *tracker, uint32_t first, FunctionNode *function)
{
    if (!tracker->current)
        return;
    tracker->current->function->makes_closures = tracker->current->contains_function = true;
    if (function->form != FORM_NORMAL && function->form != FORM_ARROW)
        bind_home(tracker, first, function);
    for (uint32_t i = first; i < tracker->references.count; i++) {
        Reference *reference = &tracker->references.items[i];
        reference->is_in_closure = true;
        if (function->is_declaration && !name_is_private(reference->name))
            reference->position = tracker->current->start;
    }
}
