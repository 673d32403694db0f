/* parse_loop.c: the iteration statements. */
#include "vm/parser/parser_internal.h"

static Node *parse_loop_body(Parser *p)
{
    bool was_in_loop = p->grammar.in_loop;
    p->grammar.in_loop = true;
    Node *body = parse_statement(p);
    p->grammar.in_loop = was_in_loop;
    return body;
}

static void check_loop_variable(Parser *p, const Node *declaration)
{
    bool is_in = at(p, TOKEN_IN);
    const char *loop = is_in ? "for-in" : "for-of";
    const Node *first = declaration->list;
    if (declaration->count != 1)
        fail_at(p, first->start, "Invalid left-hand side in %s loop: Must have a single binding.",
                loop);
    else if (is_in && declaration_is_using(declaration->op))
        fail_at(p, declaration->start, "Using declarations are not allowed in a for-in loop");
    else if (first->kind == NODE_ASSIGN &&
             (!is_in || p->grammar.is_strict || declaration->op != DECLARE_VAR ||
              node_is_pattern(first->target)))
        fail_at(p, first->start, "%s loop variable declaration may not have an initializer.", loop);
}

static bool at_iteration_keyword(const Parser *p)
{
    return at(p, TOKEN_IN) || at(p, TOKEN_OF);
}

static bool at_loop_declaration(Parser *p, DeclarationKind *kind)
{
    if (!at_declaration(p, kind))
        return false;
    /* `for (using of x)` iterates into a variable named `using`. */
    return *kind != DECLARE_USING || peek(p).kind != TOKEN_OF ||
           lexer_peek(&p->lexer, 2).kind == TOKEN_ASSIGN;
}

/* The first clause, when it declares nothing: a target if `in` or `of` follows. */
static Node *parse_loop_expression(Parser *p, bool is_awaited)
{
    uint32_t start = here(p);
    TokenKind first = current(p);
    CoverError outer = p->cover_error;
    p->cover_error.message = NULL;
    Node *node = parse_cover_assignment(p, IN_FORBIDDEN);
    if (at(p, TOKEN_OF) && first == TOKEN_LET)
        fail_at(p, start, "The left-hand side of a for-of loop may not be 'let'.");
    if (at(p, TOKEN_OF) && first == TOKEN_ASYNC && node->kind == NODE_IDENTIFIER && !is_awaited)
        fail_at(p, start, "The left-hand side of a for-of loop may not be 'async'.");
    if (at_iteration_keyword(p)) {
        make_target(p, node, "Invalid left-hand side in for-loop");
    } else {
        report_cover_error(p);
        Node *statement = node_new(p, NODE_EXPRESSION_STATEMENT, start);
        statement->operand = parse_sequence_rest(p, node, start, IN_FORBIDDEN);
        node = finish(p, statement);
    }
    p->cover_error = outer;
    return node;
}

static void parse_iteration_clause(Parser *p, Node *node)
{
    Loop *loop = node->loop;
    if (loop->init->kind == NODE_DECLARATION)
        check_loop_variable(p, loop->init);
    node->kind = at(p, TOKEN_IN) ? NODE_FOR_IN : NODE_FOR_OF;
    advance(p);
    loop->test = node->kind == NODE_FOR_IN ? parse_expression(p, IN_ALLOWED)
                                           : parse_assignment(p, IN_ALLOWED);
    if (loop->scope)
        scope_mark_initialized(loop->scope, NULL, here(p));
}

static void parse_counting_clauses(Parser *p, Loop *loop)
{
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_SEMICOLON))
        loop->test = parse_expression(p, IN_ALLOWED);
    expect(p, TOKEN_SEMICOLON);
    if (!at(p, TOKEN_RPAREN))
        loop->update = parse_expression(p, IN_ALLOWED);
}

static void parse_for(Parser *p, Node *node)
{
    Loop *loop = node->loop;
    bool is_awaited = at_await_expression(p);
    if (is_awaited) {
        node->flags |= NODE_IS_AWAITED;
        note_await(p);
        advance(p);
    }
    expect(p, TOKEN_LPAREN);
    DeclarationKind kind;
    if (at_loop_declaration(p, &kind)) {
        if (kind != DECLARE_VAR)
            loop->scope = scope_open(&p->scopes, SCOPE_BLOCK, here(p));
        loop->init = parse_declaration(p, kind, IN_FORBIDDEN);
    } else if (!at(p, TOKEN_SEMICOLON)) {
        loop->init = parse_loop_expression(p, is_awaited);
    }
    if (is_awaited && !at(p, TOKEN_OF))
        fail_unexpected(p);
    if (loop->init && loop->init->kind != NODE_EXPRESSION_STATEMENT && at_iteration_keyword(p))
        parse_iteration_clause(p, node);
    else
        parse_counting_clauses(p, loop);
    expect(p, TOKEN_RPAREN);
    loop->body = parse_loop_body(p);
    if (loop->scope)
        scope_close(&p->scopes, p->lexer.previous_end);
}

/* Every label directly before a loop is one that `continue` may name. */
Node *parse_loop(Parser *p)
{
    uint32_t start = here(p);
    for (Label *label = p->grammar.labels; label && label->body_start == start;
         label = label->outer) {
        label->is_loop = true;
        start = label->start;
    }
    TokenKind keyword = current(p);
    Node *node = node_from_token(p, keyword == TOKEN_DO ? NODE_DO : NODE_FOR);
    Loop *loop = node->loop = ARENA_NEW(&p->arena, Loop);
    p->loop_depth++;
    if (keyword == TOKEN_FOR) {
        parse_for(p, node);
    } else if (keyword == TOKEN_WHILE) {
        loop->test = parse_condition(p);
        loop->body = parse_loop_body(p);
    } else {
        loop->body = parse_loop_body(p);
        expect(p, TOKEN_WHILE);
        loop->test = parse_condition(p);
        consume(p, TOKEN_SEMICOLON);
    }
    p->loop_depth--;
    return finish(p, node);
}
