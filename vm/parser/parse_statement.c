/* parse_statement.c: declarations, and statements other than loops. */
#include "vm/parser/typescript/typescript.h"

static const char lexical_in_single_statement[] =
    "Lexical declaration cannot appear in a single-statement context";

static bool names_a_resource(Token token)
{
    return token_is_identifier(token.kind) && !token.after_newline;
}

bool at_declaration(Parser *p, DeclarationKind *kind)
{
    Token next;
    switch (current(p)) {
    case TOKEN_VAR:
        return *kind = DECLARE_VAR, true;
    case TOKEN_CONST:
        return *kind = DECLARE_CONST, true;
    case TOKEN_LET:
        next = peek(p);
        *kind = DECLARE_LET;
        return token_is_identifier(next.kind) || next.kind == TOKEN_LBRACKET ||
               next.kind == TOKEN_LBRACE;
    case TOKEN_USING:
        *kind = DECLARE_USING;
        return names_a_resource(peek(p));
    case TOKEN_AWAIT:
        next = peek(p);
        *kind = DECLARE_AWAIT_USING;
        return at_await_expression(p) && next.kind == TOKEN_USING && !next.after_newline &&
               names_a_resource(lexer_peek(&p->lexer, 2));
    default:
        return false;
    }
}

static void begin_using(Parser *p, DeclarationKind kind)
{
    Scope *scope = p->scopes.current;
    if (scope->kind == SCOPE_SCRIPT || scope->kind == SCOPE_EVAL || scope->is_switch)
        fail_at(p, here(p), "Using declarations are not allowed here; wrap them in a block");
    if (kind == DECLARE_AWAIT_USING) {
        scope->has_await_using = true;
        note_await(p);
        advance(p);
    }
}

static Node *parse_declarator(Parser *p, DeclarationKind kind, InRule in)
{
    Variable *earlier = p->scopes.current->last_variable;
    Node *node = parse_binding_target(p, kind);
    bool is_pattern = node_is_pattern(node);
    if (is_pattern && declaration_is_using(kind))
        return fail_at(p, node->start, "Using declarations may not have binding patterns");
    if (is_typescript(p)) {
        consume_on_line(p, TOKEN_NOT);
        require_syntax(p, skip_annotation(p));
    }
    bool is_loop_variable = in == IN_FORBIDDEN && (at(p, TOKEN_IN) || at(p, TOKEN_OF));
    if (is_loop_variable || at(p, TOKEN_ASSIGN))
        node->flags |= NODE_IS_WRITTEN;
    if (consume(p, TOKEN_ASSIGN)) {
        uint32_t position = here(p);
        node = assignment_new(p, node, parse_assignment(p, in), position);
    } else if (!is_loop_variable && (is_pattern || declaration_is_constant(kind))) {
        return fail_at(p, node->start, "Missing initializer in %s declaration",
                       is_pattern              ? "destructuring"
                       : kind == DECLARE_CONST ? "const"
                                               : "using");
    }
    if (kind != DECLARE_VAR)
        scope_mark_initialized(p->scopes.current, earlier, p->lexer.previous_end);
    return node;
}

Node *parse_declaration(Parser *p, DeclarationKind kind, InRule in)
{
    Node *node = node_new(p, NODE_DECLARATION, here(p));
    node->op = kind;
    if (declaration_is_using(kind))
        begin_using(p, kind);
    advance(p);
    NodeList list = { 0 };
    do
        node_list_append(&list, parse_declarator(p, kind, in));
    while (consume(p, TOKEN_COMMA));
    return finish_list(p, node, list);
}

Node *parse_declaration_statement(Parser *p, DeclarationKind kind)
{
    Node *node = parse_declaration(p, kind, IN_ALLOWED);
    expect_semicolon(p);
    return node;
}

/* The declaration that a class or a default export amounts to. A debugger stops at `position`. */
Node *declaration_of(Parser *p, DeclarationKind kind, Node *target, Node *value, uint32_t position)
{
    Node *node = node_new(p, NODE_DECLARATION, value->start);
    Node *declarator = assignment_new(p, target, value, position);
    node->op = kind;
    if (!p->failed)
        target->variable->initialized_at = p->lexer.previous_end;
    return finish_list(p, node, (NodeList){ declarator, declarator, 1 });
}

Node *parse_block_in(Parser *p, ScopeKind kind)
{
    Node *block = node_new(p, NODE_BLOCK, here(p));
    block->scope = scope_open(&p->scopes, kind, here(p));
    expect(p, TOKEN_LBRACE);
    NodeList list = { 0 };
    while (before(p, TOKEN_RBRACE))
        node_list_append(&list, parse_item(p));
    block->list = list.first;
    scope_close(&p->scopes, p->lexer.previous_end);
    return finish(p, block);
}

static Node *parse_block(Parser *p)
{
    return parse_block_in(p, SCOPE_BLOCK);
}

Node *parse_condition(Parser *p)
{
    expect(p, TOKEN_LPAREN);
    Node *condition = parse_expression(p, IN_ALLOWED);
    expect(p, TOKEN_RPAREN);
    return condition;
}

static bool at_sloppy_function(Parser *p)
{
    if (!at(p, TOKEN_FUNCTION) || p->grammar.is_strict)
        return false;
    if (peek(p).kind == TOKEN_MUL)
        fail_at(p, here(p), "Generators can only be declared at the top level or inside a block.");
    return true;
}

/* A function declaration here acts as if it had a block around it. */
static Node *parse_branch(Parser *p)
{
    if (!at_sloppy_function(p))
        return parse_statement(p);
    Node *block = node_new(p, NODE_BLOCK, here(p));
    block->scope = scope_open(&p->scopes, SCOPE_BLOCK, here(p));
    block->list = parse_function_declaration(p, false);
    scope_close(&p->scopes, p->lexer.previous_end);
    return finish(p, block);
}

/* A loop, so that a long chain of `else if` needs no stack. */
static Node *parse_if(Parser *p)
{
    Node *first;
    for (Node **link = &first;;) {
        Node *node = *link = node_from_token(p, NODE_IF);
        node->test = parse_condition(p);
        node->then = parse_branch(p);
        if (!consume(p, TOKEN_ELSE))
            break;
        link = &node->otherwise;
        if (!at(p, TOKEN_IF)) {
            *link = parse_branch(p);
            break;
        }
    }
    return finish(p, first);
}

static const Label *find_label(const Parser *p, const Name *name)
{
    const Label *label = p->grammar.labels;
    while (label && label->name != name)
        label = label->outer;
    return label;
}

static Node *parse_jump(Parser *p)
{
    bool is_break = at(p, TOKEN_BREAK);
    Node *node = node_from_token(p, is_break ? NODE_BREAK : NODE_CONTINUE);
    if (token_is_identifier(current(p)) && !after_newline(p)) {
        uint32_t position = here(p);
        const Label *label = find_label(p, node->name = parse_identifier(p));
        if (!label)
            return fail_at(p, position, "Undefined label '%s'", parser_text(p, node->name->chars));
        if (!is_break && !label->is_loop)
            return fail_at(p, position,
                           "Illegal continue statement: '%s' does not denote an iteration "
                           "statement",
                           parser_text(p, node->name->chars));
    } else if (!p->grammar.in_loop && !(is_break && p->grammar.in_switch)) {
        return fail_at(p, node->start,
                       is_break ? "Illegal break statement"
                                : "Illegal continue statement: no surrounding iteration statement");
    }
    expect_semicolon(p);
    return finish(p, node);
}

static Node *parse_return(Parser *p)
{
    if (!p->grammar.allows_return)
        return fail_at(p, here(p), "Illegal return statement");
    Node *node = node_from_token(p, NODE_RETURN);
    if (!after_newline(p) && !at(p, TOKEN_SEMICOLON) && !at(p, TOKEN_RBRACE))
        node->operand = parse_expression(p, IN_ALLOWED);
    expect_semicolon(p);
    return finish(p, node);
}

static Node *parse_throw(Parser *p)
{
    Node *node = node_from_token(p, NODE_THROW);
    if (after_newline(p))
        return fail_at(p, node->start, "Illegal newline after throw");
    node->operand = parse_expression(p, IN_ALLOWED);
    expect_semicolon(p);
    return finish(p, node);
}

static Node *parse_catch_parameter(Parser *p)
{
    if (at(p, TOKEN_LBRACKET) || at(p, TOKEN_LBRACE))
        return parse_binding_target(p, DECLARE_CATCH_PATTERN);
    Node *name = parse_binding_target(p, DECLARE_PARAMETER);
    if (!p->failed)
        name->variable->kind = VARIABLE_CATCH;
    return name;
}

static Node *parse_catch(Parser *p)
{
    Node *node = node_from_token(p, NODE_CATCH);
    node->scope = scope_open(&p->scopes, SCOPE_CATCH, here(p));
    if (consume(p, TOKEN_LPAREN)) {
        node->target = parse_catch_parameter(p);
        if (is_typescript(p))
            require_syntax(p, skip_annotation(p));
        scope_mark_initialized(node->scope, NULL, here(p));
        expect(p, TOKEN_RPAREN);
    }
    node->body = parse_block(p);
    scope_close(&p->scopes, p->lexer.previous_end);
    return finish(p, node);
}

static Node *parse_try(Parser *p)
{
    Node *node = node_from_token(p, NODE_TRY);
    node->operand = parse_block(p);
    if (at(p, TOKEN_CATCH))
        node->handler = parse_catch(p);
    if (consume(p, TOKEN_FINALLY))
        node->finalizer = parse_block(p);
    else if (!node->handler)
        return fail_at(p, here(p), "Missing catch or finally after try");
    return finish(p, node);
}

static Node *parse_case(Parser *p, bool *has_default)
{
    Node *node = node_new(p, NODE_CASE, here(p));
    if (consume(p, TOKEN_CASE)) {
        node->test = parse_expression(p, IN_ALLOWED_BEFORE_COLON);
    } else {
        expect(p, TOKEN_DEFAULT);
        if (*has_default)
            fail_at(p, node->start, "More than one default clause in switch statement");
        *has_default = true;
    }
    expect(p, TOKEN_COLON);
    NodeList list = { 0 };
    while (!at(p, TOKEN_CASE) && !at(p, TOKEN_DEFAULT) && !at(p, TOKEN_RBRACE) && !p->failed)
        node_list_append(&list, parse_item(p));
    return finish_list(p, node, list);
}

static Node *parse_switch(Parser *p)
{
    Node *node = node_from_token(p, NODE_SWITCH);
    node->operand = parse_condition(p);
    node->scope = scope_open(&p->scopes, SCOPE_BLOCK, here(p));
    node->scope->is_switch = true;
    bool was_in_switch = p->grammar.in_switch, has_default = false;
    p->grammar.in_switch = true;
    NodeList cases = { 0 };
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE))
        node_list_append(&cases, parse_case(p, &has_default));
    node->list = cases.first;
    p->grammar.in_switch = was_in_switch;
    scope_close(&p->scopes, p->lexer.previous_end);
    return finish(p, node);
}

static Node *parse_with(Parser *p)
{
    if (p->grammar.is_strict)
        return fail_at(p, here(p), "Strict mode code may not include a with statement");
    Node *node = node_from_token(p, NODE_WITH);
    node->object = parse_condition(p);
    node->scope = scope_open(&p->scopes, SCOPE_WITH, here(p));
    node->scope->function->has_with = true;
    node->body = parse_statement(p);
    scope_close(&p->scopes, p->lexer.previous_end);
    return finish(p, node);
}

static Node *parse_any_statement(Parser *p, bool may_label_function);

/* Turns the identifier that was read as an expression into the label. */
static Node *parse_labeled(Parser *p, Node *node, bool may_label_function)
{
    scopes_forget_references(&p->scopes, node->start);
    if (find_label(p, node->name))
        return fail_at(p, node->start, "Label '%s' has already been declared",
                       parser_text(p, node->name->chars));
    advance(p);
    Label label = { p->grammar.labels, node->name, node->start, here(p), false };
    p->grammar.labels = &label;
    node->kind = NODE_LABELED;
    node->body = may_label_function && at_sloppy_function(p)
                     ? parse_function_declaration(p, false)
                     : parse_any_statement(p, may_label_function);
    p->grammar.labels = label.outer;
    return finish(p, node);
}

static Node *parse_expression_statement(Parser *p, bool may_label_function)
{
    uint32_t start = here(p);
    bool starts_with_name = token_is_identifier(current(p));
    Node *expression = parse_expression(p, IN_ALLOWED);
    if (at(p, TOKEN_COLON) && starts_with_name && expression->kind == NODE_IDENTIFIER)
        return parse_labeled(p, expression, may_label_function);
    Node *node = node_new(p, NODE_EXPRESSION_STATEMENT, start);
    node->operand = expression;
    expect_semicolon(p);
    return finish(p, node);
}

static Node *fail_misplaced_function(Parser *p)
{
    if (at(p, TOKEN_ASYNC))
        return fail_at(p, here(p),
                       "Async functions can only be declared at the top level or inside a block.");
    return fail_at(p, here(p),
                   p->grammar.is_strict
                       ? "In strict mode code, functions can only be declared at top level or "
                         "inside a block."
                       : "In non-strict mode code, functions can only be declared at top level, "
                         "inside a block, or as the body of an if statement.");
}

static Node *parse_any_statement(Parser *p, bool may_label_function)
{
    Node *node;
    if (out_of_stack(p))
        return node_new(p, NODE_INVALID, here(p));
    switch (current(p)) {
    case TOKEN_LBRACE:
        return parse_block(p);
    case TOKEN_SEMICOLON:
        return node_from_token(p, NODE_EMPTY);
    case TOKEN_VAR:
        return parse_declaration_statement(p, DECLARE_VAR);
    case TOKEN_IF:
        return parse_if(p);
    case TOKEN_DO:
    case TOKEN_WHILE:
    case TOKEN_FOR:
        return parse_loop(p);
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
        return parse_jump(p);
    case TOKEN_RETURN:
        return parse_return(p);
    case TOKEN_THROW:
        return parse_throw(p);
    case TOKEN_TRY:
        return parse_try(p);
    case TOKEN_SWITCH:
        return parse_switch(p);
    case TOKEN_WITH:
        return parse_with(p);
    case TOKEN_DEBUGGER:
        node = node_from_token(p, NODE_DEBUGGER);
        expect_semicolon(p);
        return finish(p, node);
    case TOKEN_CLASS:
        return fail_unexpected(p);
    case TOKEN_EXPORT:
        return p->lexer.is_module ? fail_unexpected(p)
                                  : fail_outside_module(p, here(p), "Unexpected token 'export'");
    case TOKEN_FUNCTION:
    case TOKEN_ASYNC:
        if (at(p, TOKEN_FUNCTION) || at_async_function(p))
            return fail_misplaced_function(p);
        break;
    case TOKEN_LET: {
        Token next = peek(p);
        if (next.kind == TOKEN_LBRACKET ||
            ((token_is_identifier(next.kind) || next.kind == TOKEN_LBRACE) && !next.after_newline))
            return fail_at(p, here(p), lexical_in_single_statement);
        break;
    }
    default:
        break;
    }
    return parse_expression_statement(p, may_label_function);
}

Node *parse_statement(Parser *p)
{
    return parse_any_statement(p, false);
}

Node *parse_javascript_item(Parser *p)
{
    DeclarationKind kind;
    if (at(p, TOKEN_FUNCTION) || (at(p, TOKEN_ASYNC) && at_async_function(p)))
        return parse_function_declaration(p, false);
    if (at(p, TOKEN_CLASS))
        return parse_class_declaration(p, false);
    if (at_declaration(p, &kind))
        return parse_declaration_statement(p, kind);
    return parse_any_statement(p, true);
}
