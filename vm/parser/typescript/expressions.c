/* expressions.c: the types within expressions, and the three places where they are ambiguous:
 * type arguments or a comparison, an assertion or a generic arrow, and a colon after parentheses.
 */
#include "vm/core/vm.h"
#include "vm/parser/typescript/typescript.h"

/* The node takes in the types around it, as if they were its parentheses, so that the text between
 * two operands is still only their operator. */
static Node *enclose(Parser *p, Node *node, uint32_t start)
{
    bool is_its_text =
        node->kind == NODE_STRING || node->kind == NODE_BIGINT || node->kind == NODE_REGEXP;
    if (is_its_text) {
        Node *sequence = node_new(p, NODE_SEQUENCE, node->start);
        node = finish_list(p, sequence, (NodeList){ node, node, 1 });
    }
    node->start = start;
    node->flags |= NODE_IS_PARENTHESIZED;
    return finish(p, node);
}

/* At `as` or `satisfies`. */
Node *parse_cast(Parser *p, Node *operand, uint32_t start)
{
    advance(p);
    require_syntax(p, skip_type(p));
    return enclose(p, operand, start);
}

/* `a < b > c` compares, and so does `a < b > -c`, but `a<b>(c)` calls and `a<b>;` instantiates. */
static bool may_follow_type_arguments(Parser *p)
{
    TokenKind next = current(p);
    if (next == TOKEN_LPAREN || next == TOKEN_TEMPLATE)
        return true;
    char first = token_info[next].text[0];
    bool splits_operator = here(p) == p->lexer.previous_end && first == '=';
    if (splits_operator || first == '>' || next == TOKEN_LT || next == TOKEN_ADD ||
        next == TOKEN_SUB)
        return false;
    return after_newline(p) || token_precedence[next] || !token_has(next, TRAIT_STARTS_EXPRESSION);
}

/* `async <T extends U>(` can only begin an arrow. */
static bool skip_async_type_parameters(Parser *p, const Node *operand)
{
    uint32_t start = here(p);
    if (!node_is_word(operand, TOKEN_ASYNC) || !skip_type_parameters(p) || !at(p, TOKEN_LPAREN))
        return false;
    defer_cover_error(p, start, "Unexpected token '<'");
    return true;
}

static bool skip_type_arguments_if_any(Parser *p, const Node *operand)
{
    LexerMark mark = lexer_mark(&p->lexer);
    if (skip_type_arguments(p) && may_follow_type_arguments(p))
        return true;
    go_back(p, &mark);
    if (skip_async_type_parameters(p, operand))
        return true;
    go_back(p, &mark);
    return false;
}

/* `!`, or type arguments. A call's are left out of its callee, whose name then places the call. */
bool parse_typed_suffix(Parser *p, Node **operand, uint32_t start)
{
    if (!consume_on_line(p, TOKEN_NOT)) {
        if (!at_opening_angle(p) || !skip_type_arguments_if_any(p, *operand))
            return false;
        if (at(p, TOKEN_LPAREN))
            return true;
    }
    *operand = enclose(p, *operand, start);
    return true;
}

/* Also reads the head of a generic arrow, as an assertion about its parameters. */
Node *parse_type_assertion(Parser *p)
{
    LexerMark mark = lexer_mark(&p->lexer);
    uint32_t start = here(p);
    if (out_of_stack(p))
        return node_new(p, NODE_INVALID, start);
    advance(p);
    if (at(p, TOKEN_GT))
        return fail_at(p, start, JSX_MESSAGE);
    p->typescript.last_tag = token_is_word(current(p)) ? p->lexer.token.name : NULL;
    p->typescript.last_tag_at = start;
    if (!skip_type(p) || !skip_closing_angle(p)) {
        go_back(p, &mark);
        require_syntax(p, skip_type_parameters(p) && at(p, TOKEN_LPAREN));
        defer_cover_error(p, start, "Unexpected token '<'");
    }
    return enclose(p, parse_unary(p), start);
}

/* By a limit, rather than by a fault in the text. */
static bool was_stopped(const Parser *p)
{
    return p->ran_out_of_stack || p->vm->unwinding;
}

/* An element starts like an assertion, and goes wrong anywhere after. So an error is put down to
 * JSX if the latest assertion has a closing tag, or has `/>` before its statement or line is over.
 */
static bool looks_like_element(Parser *p)
{
    Lexer text = { .source = p->lexer.source };
    text.source.length = p->end;
    const char *tag = parser_text(p, p->typescript.last_tag->chars);
    bool is_near = true;
    for (uint32_t i = p->typescript.last_tag_at; i < p->end; i++) {
        is_near &= !lexer_text_is_at(&text, i, i < p->error_position ? ";" : "\n");
        if ((is_near && lexer_text_is_at(&text, i, "/>")) ||
            (lexer_text_is_at(&text, i, "</") && lexer_text_is_at(&text, i + 2, tag)))
            return true;
    }
    return false;
}

void explain_jsx(Parser *p)
{
    if (!p->typescript.last_tag || was_stopped(p) || p->met_module_syntax || !looks_like_element(p))
        return;
    p->error.size = 0;
    p->error_position = p->typescript.last_tag_at;
    buffer_append_text(&p->error, JSX_MESSAGE);
}

/* At a `?` that begins no conditional, since no expression follows it. */
bool at_optional_mark(Parser *p)
{
    TokenKind next = peek(p).kind;
    return next == TOKEN_COLON || next == TOKEN_COMMA || next == TOKEN_RPAREN ||
           next == TOKEN_ASSIGN;
}

/* After an item in parentheses: what only an arrow's parameter can have. */
void parse_cover_annotation(Parser *p)
{
    if (!at(p, TOKEN_QUESTION) && !at(p, TOKEN_COLON))
        return;
    defer_cover_error(p, here(p),
                      at(p, TOKEN_COLON) ? "Unexpected token ':'" : "Unexpected token '?'");
    consume(p, TOKEN_QUESTION);
    require_syntax(p, skip_annotation(p));
    if (consume(p, TOKEN_ASSIGN))
        parse_assignment(p, IN_ALLOWED);
}

static bool at_arrow_return_type(Parser *p)
{
    LexerMark mark = lexer_mark(&p->lexer);
    bool is_arrow = skip_annotation(p) && at(p, TOKEN_ARROW);
    go_back(p, &mark);
    return is_arrow;
}

static void undo_failure(Parser *p)
{
    p->failed = p->met_module_syntax = false;
    p->error.size = 0;
    p->lexer.source.length = p->end;
}

/* tsc never takes `async ()` or `async (...a)` before a colon for a call. */
static bool must_be_parameters(const Parser *p, const Node *head)
{
    bool is_call = head->kind == NODE_CALL && !(head->flags & NODE_IS_PARENTHESIZED);
    return p->cover_error.message || (is_call && (!head->list || head->list->kind == NODE_SPREAD));
}

/* At a colon after what may be an arrow's parameters; gives `head` if they are not.
 * In `a ? (b) : c => d` the colon may be the conditional's own. As in tsc, it starts a return type
 * only if the whole arrow parses and another colon follows. This is the one guess that is made with
 * the real parser. Its outcome is remembered, so nested guesses do not multiply. */
Node *parse_arrow_if_typed(Parser *p, Node *head, uint32_t start, InRule in)
{
    bool is_guess = in == IN_ALLOWED_BEFORE_COLON && !must_be_parameters(p, head);
    bool is_lone_name = head->kind == NODE_IDENTIFIER && !(head->flags & NODE_IS_PARENTHESIZED);
    if (is_lone_name || (is_guess && position_is_marked(p, p->typescript.dead_ends, start)) ||
        !at_arrow_return_type(p))
        return head;
    Node *arrow = reparse_as_arrow(p, start, in);
    if (!is_guess || at(p, TOKEN_COLON) || was_stopped(p))
        return arrow;
    undo_failure(p);
    unmark_position(p, p->arrow_starts, start);
    mark_position(p, &p->typescript.dead_ends, start);
    read_again_from(p, start);
    return parse_assignment(p, in);
}
