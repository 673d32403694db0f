/* parse_expression.c: operators, from the comma down to the unary ones. */
#include <math.h>

#include "vm/parser/typescript/typescript.h"

/* An object literal may hold what only a pattern can, and parentheses what only parameters can.
 * The first such error waits until it is known which was meant. */
void defer_cover_error(Parser *p, uint32_t position, const char *message)
{
    if (!p->cover_error.message)
        p->cover_error = (CoverError){ message, position };
}

void report_cover_error(Parser *p)
{
    if (UNLIKELY(p->cover_error.message))
        fail_at(p, p->cover_error.position, "%s", p->cover_error.message);
}

/* After parentheses that may hold an arrow's parameters. A colon may begin its return type, so the
 * error then stays pending. */
void end_cover_of_parameters(Parser *p, CoverError outer)
{
    bool may_have_type = is_typescript(p) && at(p, TOKEN_COLON);
    if (!may_have_type && !at(p, TOKEN_ARROW))
        report_cover_error(p);
    if (!may_have_type || outer.message)
        p->cover_error = outer;
}

static bool is_int32(double number)
{
    return number >= INT32_MIN && number <= INT32_MAX && number == (int32_t)number;
}

static double fold_bitwise(TokenKind op, uint32_t a, uint32_t b)
{
    switch (op) {
    case TOKEN_BIT_OR:
        return (int32_t)(a | b);
    case TOKEN_BIT_XOR:
        return (int32_t)(a ^ b);
    case TOKEN_BIT_AND:
        return (int32_t)(a & b);
    case TOKEN_SHL:
        return (int32_t)(a << (b & 31));
    case TOKEN_SAR:
        return (int32_t)a >> (b & 31);
    case TOKEN_SHR:
        return a >> (b & 31);
    default:
        return NAN;
    }
}

/* NaN for what is left to run time: all that C does not compute just as JavaScript does. */
static double fold(TokenKind op, double a, double b)
{
    switch (op) {
    case TOKEN_ADD:
        return a + b;
    case TOKEN_SUB:
        return a - b;
    case TOKEN_MUL:
        return a * b;
    case TOKEN_DIV:
        return b != 0 ? a / b : NAN;
    default:
        return is_int32(a) && is_int32(b)
                   ? fold_bitwise(op, (uint32_t)(int32_t)a, (uint32_t)(int32_t)b)
                   : NAN;
    }
}

/* Minifiers write `!0` and `!1` for the booleans. */
static Node *fold_unary(Node *node)
{
    if (node->operand->kind != NODE_NUMBER)
        return node;
    double number = node->operand->number;
    if (node->op == TOKEN_NOT) {
        node->kind = number == 0 ? NODE_TRUE : NODE_FALSE;
    } else if (node->op == TOKEN_SUB || node->op == TOKEN_ADD) {
        node->kind = NODE_NUMBER;
        node->number = node->op == TOKEN_SUB ? -number : number;
    }
    return node;
}

bool at_await_expression(Parser *p)
{
    return at(p, TOKEN_AWAIT) && p->grammar.allows_await;
}

/* A module becomes asynchronous by awaiting. */
void note_await(Parser *p)
{
    p->scopes.current->function->is_async = true;
}

static void check_deletion(Parser *p, const Node *operand)
{
    const Node *link = operand->kind == NODE_OPTIONAL_CHAIN ? operand->operand : operand;
    note_object_exposed(link);
    if (link->kind == NODE_PRIVATE_MEMBER)
        fail_at(p, link->position, "Private fields can not be deleted");
    if (p->grammar.is_strict && operand->kind == NODE_IDENTIFIER &&
        token_is_identifier(operand->name->word))
        fail_at(p, operand->start, "Delete of an unqualified identifier in strict mode.");
}

static Node *parse_prefixed(Parser *p, NodeKind kind)
{
    TokenKind op = current(p);
    Node *node = node_from_token(p, kind);
    if (out_of_stack(p))
        return node_new(p, NODE_INVALID, node->start);
    node->op = op;
    node->operand = parse_unary(p);
    if (kind != NODE_UPDATE && at(p, TOKEN_EXP))
        fail_at(p, node->start,
                "Unary operator used immediately before exponentiation expression. Parenthesis "
                "must be used to disambiguate operator precedence");
    return finish(p, node);
}

static Node *parse_postfix(Parser *p)
{
    uint32_t start = here(p);
    Node *operand = parse_left_hand_side(p);
    TokenKind op = current(p);
    if (LIKELY(op != TOKEN_INC && op != TOKEN_DEC) || after_newline(p))
        return operand;
    make_simple_target(p, operand, true, "Invalid left-hand side expression in postfix operation");
    Node *node = node_from_token(p, NODE_UPDATE);
    node->start = start;
    node->op = op;
    node->operand = operand;
    return node;
}

Node *parse_unary(Parser *p)
{
    Node *node;
    switch (current(p)) {
    case TOKEN_NOT:
    case TOKEN_BIT_NOT:
    case TOKEN_ADD:
    case TOKEN_SUB:
    case TOKEN_TYPEOF:
    case TOKEN_VOID:
    case TOKEN_DELETE:
        node = parse_prefixed(p, NODE_UNARY);
        if (node->op == TOKEN_DELETE)
            check_deletion(p, node->operand);
        return p->failed ? node : fold_unary(node);
    case TOKEN_INC:
    case TOKEN_DEC:
        node = parse_prefixed(p, NODE_UPDATE);
        if (p->failed)
            return node;
        node->flags |= NODE_IS_PREFIX;
        node->position = node->operand->position;
        make_simple_target(p, node->operand, true,
                           "Invalid left-hand side expression in prefix operation");
        return node;
    case TOKEN_AWAIT:
        if (!at_await_expression(p))
            return parse_postfix(p);
        if (p->grammar.in_parameters)
            return fail_at(p, here(p),
                           "Illegal await-expression in formal parameters of an async "
                           "function");
        note_await(p);
        return parse_prefixed(p, NODE_AWAIT);
    case TOKEN_LT:
        if (is_typescript(p))
            return parse_type_assertion(p);
        return token_is_word(peek(p).kind) || peek(p).kind == TOKEN_GT
                   ? fail_at(p, here(p), JSX_MESSAGE)
                   : fail_unexpected(p);
    default:
        return parse_postfix(p);
    }
}

/* `??` does not mix with `&&` or `||` without parentheses. */
static bool mixes_logical_kinds(const Node *operand, TokenKind op)
{
    return operand->kind == NODE_LOGICAL && !(operand->flags & NODE_IS_PARENTHESIZED) &&
           (operand->op == TOKEN_NULLISH) != (op == TOKEN_NULLISH);
}

static Node *parse_binary(Parser *p, int lowest, InRule in);

static Node *parse_binary_operator(Parser *p, Node *left, uint32_t start, InRule in)
{
    TokenKind op = current(p);
    uint32_t position = here(p);
    advance(p);
    /* `**` groups to the right, so only it recurses without limit. */
    if (op == TOKEN_EXP && out_of_stack(p))
        return left;
    Node *right = parse_binary(p, token_precedence[op] + (op != TOKEN_EXP), in);
    Node *node = finish(p, node_new(p, token_is_logical(op) ? NODE_LOGICAL : NODE_BINARY, start));
    if (left->kind == NODE_NUMBER && right->kind == NODE_NUMBER) {
        double folded = fold(op, left->number, right->number);
        if (!isnan(folded)) {
            node->kind = NODE_NUMBER;
            node->number = folded;
            return node;
        }
    }
    if (token_is_logical(op) && (mixes_logical_kinds(left, op) || mixes_logical_kinds(right, op)))
        fail_at(p, position, "Unexpected token '%s'",
                token_info[mixes_logical_kinds(left, op) ? op : right->op].text);
    node->op = op;
    node->position = position;
    node->left = left;
    node->right = right;
    return node;
}

/* `#name` is an operand only as the whole left side of `in`. */
static Node *parse_private_in(Parser *p, int lowest, InRule in)
{
    if (peek(p).kind != TOKEN_IN || in == IN_FORBIDDEN || lowest > token_precedence[TOKEN_IN])
        return fail_unexpected(p);
    uint32_t start = here(p);
    Node *node = parse_binary_operator(p, parse_private_reference(p), start, in);
    node->kind = NODE_PRIVATE_IN;
    return node;
}

static Node *parse_binary(Parser *p, int lowest, InRule in)
{
    uint32_t start = here(p);
    Node *node =
        UNLIKELY(at(p, TOKEN_PRIVATE_NAME)) ? parse_private_in(p, lowest, in) : parse_unary(p);
    while (token_precedence[current(p)] >= lowest) {
        if (UNLIKELY(token_is_identifier(current(p)))) { /* `as` or `satisfies` */
            if (!is_typescript(p) || after_newline(p))
                break;
            node = parse_cast(p, node, start);
        } else if (in == IN_FORBIDDEN && at(p, TOKEN_IN)) {
            break;
        } else {
            node = parse_binary_operator(p, node, start, in);
        }
    }
    return node;
}

static Node *parse_conditional_rest(Parser *p, Node *test, uint32_t start, InRule in)
{
    Node *node = node_new(p, NODE_CONDITIONAL, start);
    advance(p);
    node->test = test;
    node->then = parse_assignment(p, IN_ALLOWED_BEFORE_COLON);
    expect(p, TOKEN_COLON);
    node->otherwise = parse_assignment(p, in);
    return finish(p, node);
}

static bool ends_yield(TokenKind kind)
{
    return kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_RBRACE ||
           kind == TOKEN_RBRACKET || kind == TOKEN_RPAREN || kind == TOKEN_COLON ||
           kind == TOKEN_COMMA || kind == TOKEN_IN;
}

static Node *parse_yield(Parser *p, InRule in)
{
    if (p->grammar.in_parameters)
        return fail_at(p, here(p), "Yield expression not allowed in formal parameter");
    Node *node = node_from_token(p, NODE_YIELD);
    if (after_newline(p) || ends_yield(current(p)))
        return node;
    if (consume(p, TOKEN_MUL))
        node->kind = NODE_YIELD_STAR;
    node->operand = parse_assignment(p, in);
    return finish(p, node);
}

static bool is_arrow_head(const Node *node, TokenKind first_token)
{
    if (node->flags & NODE_IS_PARENTHESIZED)
        return true;
    if (node->kind == NODE_CALL)
        return first_token == TOKEN_ASYNC && node->callee->kind == NODE_IDENTIFIER;
    return node->kind == NODE_IDENTIFIER;
}

/* What was read as an expression is read again as parameters. Remembering where keeps arrows
 * nested in each other's defaults from costing exponential time. */
Node *reparse_as_arrow(Parser *p, uint32_t start, InRule in)
{
    p->cover_error.message = NULL;
    mark_position(p, &p->arrow_starts, start);
    read_again_from(p, start);
    return parse_arrow_function(p, in);
}

static bool at_async_arrow_with_one_name(Parser *p)
{
    Token name = peek(p);
    return token_is_identifier(name.kind) && !name.after_newline &&
           lexer_peek(&p->lexer, 2).kind == TOKEN_ARROW;
}

static Node *parse_assignment_rest(Parser *p, Node *target, uint32_t start, InRule in)
{
    static const char invalid[] = "Invalid left-hand side in assignment";
    TokenKind op = current(p);
    if (op == TOKEN_ASSIGN)
        make_target(p, target, invalid);
    else
        make_simple_target(p, target, !token_is_logical(token_info[op].counterpart), invalid);
    if (node_is_pattern(target))
        p->cover_error.message = NULL;
    uint32_t position = here(p);
    advance(p);
    Node *node = assignment_new(p, target, parse_assignment(p, in), position);
    node->start = start;
    node->op = op;
    return node;
}

static ALWAYS_INLINE Node *parse_with_fresh_cover(Parser *p, InRule in)
{
    uint32_t start = here(p);
    TokenKind first = current(p);
    if (out_of_stack(p))
        return node_new(p, NODE_INVALID, start);
    if (UNLIKELY(first == TOKEN_YIELD) && p->grammar.yield_is_keyword)
        return parse_yield(p, in);
    if (UNLIKELY(token_has(first, TRAIT_STARTS_ARROW)) &&
        (position_is_marked(p, p->arrow_starts, start) ||
         (first == TOKEN_ASYNC && at_async_arrow_with_one_name(p))))
        return parse_arrow_function(p, in);

    Node *node = parse_binary(p, 1, in);
    if (!token_has(current(p), TRAIT_FOLLOWS_OPERAND))
        return node;
    switch (current(p)) {
    case TOKEN_QUESTION:
        return is_typescript(p) && at_optional_mark(p) ? node
                                                       : parse_conditional_rest(p, node, start, in);
    case TOKEN_COLON:
        return is_typescript(p) && token_has(first, TRAIT_STARTS_ARROW) &&
                       is_arrow_head(node, first)
                   ? parse_arrow_if_typed(p, node, start, in)
                   : node;
    case TOKEN_ARROW:
        return is_arrow_head(node, first)
                   ? reparse_as_arrow(p, start, in)
                   : fail_at(p, start, "Malformed arrow function parameter list");
    default:
        return parse_assignment_rest(p, node, start, in);
    }
}

static ALWAYS_INLINE Node *parse_and_settle_cover(Parser *p, InRule in, bool may_be_pattern)
{
    CoverError outer = p->cover_error;
    p->cover_error.message = NULL;
    Node *node = parse_with_fresh_cover(p, in);
    if (!may_be_pattern || !node_is_pattern(node))
        report_cover_error(p);
    if (UNLIKELY(outer.message))
        p->cover_error = outer;
    return node;
}

Node *parse_cover_assignment(Parser *p, InRule in)
{
    return parse_and_settle_cover(p, in, true);
}

Node *parse_assignment(Parser *p, InRule in)
{
    return parse_and_settle_cover(p, in, false);
}

Node *parse_sequence_rest(Parser *p, Node *first, uint32_t start, InRule in)
{
    if (!at(p, TOKEN_COMMA))
        return first;
    NodeList list = { first, first, 1 };
    while (consume(p, TOKEN_COMMA))
        node_list_append(&list, parse_assignment(p, in));
    return finish_list(p, node_new(p, NODE_SEQUENCE, start), list);
}

Node *parse_expression(Parser *p, InRule in)
{
    uint32_t start = here(p);
    return parse_sequence_rest(p, parse_assignment(p, in), start, in);
}
