/* statements.c: declarations, and statements other than loops and `try`. */
#include "vm/compiler/generator/generator.h"

enum { MIN_TABLE_CASES = 4, MAX_TABLE_SPARSENESS = 16 };

void reset_completion(Generator *g)
{
    if (g->completion != ANYWHERE)
        move(g, g->completion, undefined(g));
}

/* Gives a declared target a value that is already computed. */
void gen_declared(Generator *g, DeclarationKind kind, const Node *target, Operand value,
                  const Node *source)
{
    if (declaration_is_using(kind))
        add_resource(g, value, kind == DECLARE_AWAIT_USING);
    gen_binding(g, target, value, source, kind != DECLARE_VAR);
}

static void gen_lexical_initializer(Generator *g, DeclarationKind kind, const Node *declarator)
{
    const Variable *variable = declarator->target->variable;
    Operand hint = ANYWHERE;
    if (!declaration_is_using(kind) && variable->location == LOCATION_REGISTER &&
        !variable_lives_outside(variable))
        hint = variable->index;
    if (hint != ANYWHERE && !variable->may_be_read_unset)
        g->unobserved = hint;
    Operand value = gen_named(g, declarator->value, naming_for(declarator->target), hint);
    g->unobserved = NO_REGISTER;
    gen_declared(g, kind, declarator->target, value, NULL);
}

static void gen_declarator(Generator *g, DeclarationKind kind, const Node *declarator)
{
    if (declarator->kind != NODE_ASSIGN) {
        if (kind == DECLARE_VAR || variable_is_property(declarator->variable))
            return;
        begin_statement(g, declarator->start, NULL);
        name_initialize(g, declarator->variable, undefined(g));
        return;
    }
    if (declarator->position != NO_POSITION)
        begin_statement(g, declarator->position, declarator->value);
    if (kind == DECLARE_VAR) {
        gen_effect(g, declarator);
    } else if (node_is_pattern(declarator->target)) {
        Operand value = gen_kept(g, declarator->value, NO_POSITION);
        gen_declared(g, kind, declarator->target, value, declarator->value);
    } else {
        gen_lexical_initializer(g, kind, declarator);
    }
    end_statement(g, declarator);
}

/* A `using` declaration keeps its temporaries until its scope is left. */
static void gen_declaration(Generator *g, const Node *node)
{
    for (const Node *declarator = node->list; declarator; declarator = declarator->next) {
        Operand mark = g->next_temporary;
        gen_declarator(g, node->op, declarator);
        if (!declaration_is_using(node->op))
            g->next_temporary = mark;
    }
}

static void gen_expression_statement(Generator *g, const Node *node)
{
    bool is_completion = g->completion != ANYWHERE;
    if (!is_completion && node_is_literal(node->operand))
        return;
    begin_statement(g, node->start, node->operand);
    if (is_completion)
        move(g, g->completion, gen_value(g, node->operand));
    else
        gen_effect(g, node->operand);
    end_statement(g, node->operand);
}

static void gen_block(Generator *g, const Node *node)
{
    ScopeEntry entry = scope_enter(g, node->scope);
    gen_statements(g, node->list);
    scope_leave(g, entry);
}

static void gen_if(Generator *g, const Node *node)
{
    JumpLabel done = { 0 };
    uint32_t end = node->end;
    reset_completion(g);
    for (; node && node->kind == NODE_IF; node = node->otherwise) {
        JumpLabel otherwise = { 0 };
        if (!node_is_literal(node->test))
            begin_statement(g, node->start, node->test);
        gen_branch(g, node->test, false, &otherwise);
        emitter_flush_statement(&g->out);
        count_block(g, node->then->start, node->then->end);
        gen_statement(g, node->then);
        if (node->otherwise)
            jump(g, &done);
        bind(g, &otherwise);
        if (node->otherwise)
            count_block(g, node->then->end, end);
    }
    if (node)
        gen_statement(g, node);
    bind(g, &done);
}

static void gen_return(Generator *g, const Node *node)
{
    bool is_body = g->function->has_expression_body;
    begin_statement(g, is_body ? node->operand->position : node->start, node->operand);
    Operand value = node->operand ? gen_value(g, node->operand) : undefined(g);
    if (node->operand && g->function->is_async && g->function->is_generator) {
        Operand awaited = temporary(g);
        emit_await(g, awaited, value);
        value = awaited;
    }
    emit_exit(g, (Exit){ EXIT_RETURN, NULL }, value, node->end);
}

static void gen_throw(Generator *g, const Node *node)
{
    begin_statement(g, node->start, node->operand);
    Operand value = gen_value(g, node->operand);
    locate(g, node->start);
    EMIT(g, Throw, value);
}

static bool case_number(Generator *g, const Node *clause, int32_t *number)
{
    Value value = clause->test->kind == NODE_NUMBER ? constant_value(g, clause->test) : VALUE_NULL;
    *number = value_smi(value);
    return value_is_smi(value);
}

static bool dispatch_by_table(Generator *g, const Node *cases, Operand value, JumpLabel *labels)
{
    int32_t lowest = INT32_MAX, highest = INT32_MIN, number;
    int64_t count = 0;
    for (const Node *clause = cases; clause; clause = clause->next) {
        if (!clause->test)
            continue;
        if (!case_number(g, clause, &number))
            return false;
        lowest = MIN(lowest, number);
        highest = MAX(highest, number);
        count++;
    }
    int64_t span = (int64_t)highest - lowest + 1;
    if (count < MIN_TABLE_CASES || span > count * MAX_TABLE_SPARSENESS)
        return false;
    JumpLabel **table = ARENA_ARRAY(g->arena, JumpLabel *, (size_t)span);
    for (const Node *clause = cases; clause; clause = clause->next, labels++) {
        if (clause->test && case_number(g, clause, &number) && !table[number - lowest])
            table[number - lowest] = labels;
    }
    emit_switch(&g->out, value, lowest, table, (uint32_t)span);
    return true;
}

static void dispatch_by_tests(Generator *g, const Node *cases, Operand value, JumpLabel *labels)
{
    Operand mark = g->next_temporary;
    for (const Node *clause = cases; clause; clause = clause->next, labels++) {
        if (clause->test)
            branch_if_equal(g, value, gen_value(g, clause->test), true, labels);
        g->next_temporary = mark;
    }
}

static void gen_switch(Generator *g, const Node *node)
{
    Control control = { .takes_break = true };
    JumpLabel *fallback = &control.break_label;
    uint32_t count = 0, tests_end = 0;
    for (const Node *clause = node->list; clause; clause = clause->next, count++)
        tests_end = clause->test && !node_is_literal(clause->test) ? clause->test->end : tests_end;
    JumpLabel *labels = ARENA_ARRAY(g->arena, JumpLabel, count), *label = labels;
    for (const Node *clause = node->list; clause; clause = clause->next, label++)
        fallback = clause->test ? fallback : label;

    reset_completion(g);
    begin_statement(g, node->start, node->operand);
    Operand mark = g->next_temporary, value = gen_kept(g, node->operand, tests_end);
    control_push(g, &control);
    ScopeEntry entry = scope_enter(g, node->scope);
    if (!dispatch_by_table(g, node->list, value, labels))
        dispatch_by_tests(g, node->list, value, labels);
    jump(g, fallback);
    g->next_temporary = mark;
    for (const Node *clause = node->list; clause; clause = clause->next) {
        bind(g, labels++);
        count_block(g, clause->start, clause->end);
        gen_statements(g, clause->list);
    }
    scope_leave(g, entry);
    control_pop(g);
}

static void gen_labeled(Generator *g, const Node *node)
{
    Control control = { .label = node->name };
    control_push(g, &control);
    gen_statement(g, node->body);
    control_pop(g);
}

static void gen_with(Generator *g, const Node *node)
{
    reset_completion(g);
    begin_statement(g, node->start, node->operand);
    Operand object = temporary(g), value = gen(g, node->object, object);
    locate(g, node->start);
    EMIT(g, ToObject, object, value);
    ScopeEntry entry = scope_enter(g, node->scope);
    variable_store(g, node->scope->object, object);
    gen_statement(g, node->body);
    scope_leave(g, entry);
}

static void gen_by_kind(Generator *g, const Node *node)
{
    switch (node->kind) {
    case NODE_EXPRESSION_STATEMENT:
        return gen_expression_statement(g, node);
    case NODE_FUNCTION_DECLARATION:
        if (node->function->hoisted_variable)
            store_hoisted_function(g, node->function);
        if (node->function->is_exported)
            gen_exported_function(g, node->function);
        return;
    case NODE_ENUM:
        return gen_enum(g, node);
    case NODE_NAMESPACE:
        return gen_namespace(g, node);
    case NODE_PARAMETER_PROPERTIES:
        return gen_parameter_properties(g, node);
    case NODE_REQUIRE:
        return gen_require(g, node);
    case NODE_BLOCK:
        return gen_block(g, node);
    case NODE_IF:
        return gen_if(g, node);
    case NODE_DO:
    case NODE_FOR:
    case NODE_FOR_IN:
    case NODE_FOR_OF:
        return gen_loop(g, node);
    case NODE_BREAK:
    case NODE_CONTINUE:
        begin_statement(g, node->start, NULL);
        return gen_jump_statement(g, node);
    case NODE_RETURN:
        return gen_return(g, node);
    case NODE_THROW:
        return gen_throw(g, node);
    case NODE_TRY:
        return gen_try(g, node);
    case NODE_SWITCH:
        return gen_switch(g, node);
    case NODE_LABELED:
        return gen_labeled(g, node);
    case NODE_WITH:
        return gen_with(g, node);
    case NODE_DEBUGGER:
        begin_statement(g, node->start, NULL);
        emitter_location(&g->out, BREAK_DEBUGGER, node->start);
        return EMIT(g, Debugger);
    default:
        assert(node->kind == NODE_EMPTY);
    }
}

void gen_statement(Generator *g, const Node *node)
{
    if (!can_descend(g))
        return;
    if (node->kind == NODE_DECLARATION)
        return gen_declaration(g, node);
    Operand mark = g->next_temporary;
    gen_by_kind(g, node);
    g->next_temporary = mark;
}

static bool may_divert(const Node *node)
{
    switch (node->kind) {
    case NODE_EXPRESSION_STATEMENT:
    case NODE_FUNCTION_DECLARATION:
    case NODE_DECLARATION:
    case NODE_EMPTY:
    case NODE_DEBUGGER:
    case NODE_ENUM:
    case NODE_NAMESPACE:
    case NODE_PARAMETER_PROPERTIES:
    case NODE_REQUIRE:
        return false;
    default:
        return true;
    }
}

void gen_statements(Generator *g, const Node *list)
{
    if (g->unit->parser->dialect)
        gen_hoisted_enums(g, list);
    for (; list; list = list->next) {
        gen_statement(g, list);
        if (g->counts_blocks && list->next && may_divert(list))
            count_after(g, list);
    }
}
