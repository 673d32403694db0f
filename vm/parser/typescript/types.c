/* types.c: passes over types. Only where one ends matters, so `|` and `&` are read alike. */
#include "vm/parser/typescript/typescript.h"

/* Between `extends` and `?` a type cannot itself be conditional, unless it is in brackets. */
typedef enum Conditionals { CONDITIONALS_ALLOWED, CONDITIONALS_FORBIDDEN } Conditionals;

static bool skip_type_with(Parser *p, Conditionals conditionals);

bool skip_word(Parser *p)
{
    return token_is_word(current(p)) && (advance(p), true);
}

bool skip_name(Parser *p)
{
    return token_is_identifier(current(p)) && (advance(p), true);
}

bool skip_qualifiers(Parser *p)
{
    while (consume(p, TOKEN_DOT)) {
        if (!skip_word(p) && !consume(p, TOKEN_PRIVATE_NAME))
            return false;
    }
    return true;
}

/* The lexer reads `<<`, `>>` and `>=` as one token, of which a type may own only the start. */
static bool skip_first_character(Parser *p, char character)
{
    if (token_info[current(p)].text[0] != character)
        return false;
    lexer_seek(&p->lexer, here(p) + 1);
    return true;
}

bool skip_closing_angle(Parser *p)
{
    return skip_first_character(p, '>');
}

static bool skip_type_list(Parser *p)
{
    do {
        if (!skip_type(p))
            return false;
    } while (consume(p, TOKEN_COMMA) && token_info[current(p)].text[0] != '>');
    return true;
}

/* `a < b, c < d, e < f` looks like lists nested ever deeper. Were a failure not remembered, each
 * comparison would read all those after it again. */
bool skip_type_arguments(Parser *p)
{
    uint32_t start = here(p);
    if (position_is_marked(p, p->typescript.dead_ends, start))
        return false;
    if (skip_first_character(p, '<') && skip_type_list(p) && skip_closing_angle(p))
        return true;
    mark_position(p, &p->typescript.dead_ends, start);
    return false;
}

static bool skip_type_arguments_on_line(Parser *p)
{
    return !at_opening_angle(p) || after_newline(p) || skip_type_arguments(p);
}

static bool at_variance(Parser *p)
{
    return at(p, TOKEN_CONST) || at(p, TOKEN_IN) ||
           (at(p, TOKEN_OUT) && token_is_identifier(peek(p).kind));
}

static bool skip_type_parameter(Parser *p)
{
    while (at_variance(p))
        advance(p);
    return skip_name(p) && (!consume(p, TOKEN_EXTENDS) || skip_type(p)) &&
           (!consume(p, TOKEN_ASSIGN) || skip_type(p));
}

bool skip_type_parameters(Parser *p)
{
    if (!consume(p, TOKEN_LT))
        return true;
    do {
        if (!skip_type_parameter(p))
            return false;
    } while (consume(p, TOKEN_COMMA) && !at(p, TOKEN_GT));
    return skip_closing_angle(p);
}

bool skip_annotation(Parser *p)
{
    return !consume(p, TOKEN_COLON) || skip_type(p);
}

bool skip_template(Parser *p, bool (*skip_substitution)(Parser *))
{
    for (;;) {
        bool continues = lexer_rescan_template(&p->lexer);
        if (!consume(p, TOKEN_TEMPLATE))
            return false;
        if (!continues)
            return true;
        if (!skip_substitution(p) || !at(p, TOKEN_RBRACE))
            return false;
    }
}

/* Stops at a closing bracket that it has not seen opened. Gives up at what could begin a regular
 * expression or a default value, which only real code has and only the parser can pass. */
static bool skip_to_closer(Parser *p)
{
    if (out_of_stack(p))
        return false;
    for (;;) {
        switch (current(p)) {
        case TOKEN_RPAREN:
        case TOKEN_RBRACKET:
        case TOKEN_RBRACE:
            return true;
        case TOKEN_END:
        case TOKEN_ILLEGAL:
        case TOKEN_ASSIGN:
        case TOKEN_ASSIGN_DIV:
        case TOKEN_DIV:
            return false;
        case TOKEN_LPAREN:
        case TOKEN_LBRACKET:
        case TOKEN_LBRACE:
            if (!skip_brackets(p))
                return false;
            break;
        case TOKEN_TEMPLATE:
            if (!skip_template(p, skip_to_closer))
                return false;
            break;
        default:
            advance(p);
        }
    }
}

/* At an opening bracket: an expression that never runs, such as a computed key in a type. */
bool skip_brackets(Parser *p)
{
    TokenKind closer = at(p, TOKEN_LPAREN)     ? TOKEN_RPAREN
                       : at(p, TOKEN_LBRACKET) ? TOKEN_RBRACKET
                                               : TOKEN_RBRACE;
    advance(p);
    return skip_to_closer(p) && consume(p, closer);
}

static bool at_tuple_label(Parser *p)
{
    if (!token_is_word(current(p)))
        return false;
    TokenKind next = peek(p).kind;
    return (next == TOKEN_QUESTION ? lexer_peek(&p->lexer, 2).kind : next) == TOKEN_COLON;
}

static bool skip_tuple(Parser *p)
{
    advance(p);
    while (!at(p, TOKEN_RBRACKET)) {
        consume(p, TOKEN_ELLIPSIS);
        if (at_tuple_label(p)) {
            advance(p);
            consume(p, TOKEN_QUESTION);
            advance(p);
        }
        if (!skip_type(p))
            return false;
        consume(p, TOKEN_QUESTION);
        if (!consume(p, TOKEN_COMMA))
            break;
    }
    return consume(p, TOKEN_RBRACKET);
}

static bool skip_import_type(Parser *p)
{
    advance(p);
    return at(p, TOKEN_LPAREN) && skip_brackets(p) && skip_qualifiers(p) &&
           skip_type_arguments_on_line(p);
}

static bool skip_type_query(Parser *p)
{
    advance(p);
    if (at(p, TOKEN_IMPORT))
        return skip_import_type(p);
    return skip_word(p) && skip_qualifiers(p) && skip_type_arguments_on_line(p);
}

/* A named type, or a predicate: `x is T`, `asserts x`, `asserts x is T`. */
static bool skip_reference(Parser *p)
{
    TokenKind first = current(p);
    if (first == TOKEN_ASSERTS && followed_on_line_by(p, TRAIT_WORD))
        advance(p);
    else if (!token_has(first, TRAIT_NAME | TRAIT_PLAIN_TYPE) && first != TOKEN_THIS)
        return false;
    advance(p);
    if (consume_on_line(p, TOKEN_IS))
        return skip_type(p);
    if (first == TOKEN_THIS || (token_has(first, TRAIT_PLAIN_TYPE) && !at(p, TOKEN_DOT)))
        return true;
    return skip_qualifiers(p) && skip_type_arguments_on_line(p);
}

static bool skip_primary_type(Parser *p)
{
    switch (current(p)) {
    case TOKEN_SUB:
        advance(p);
        return consume(p, TOKEN_NUMBER) || consume(p, TOKEN_BIGINT);
    case TOKEN_NUMBER:
    case TOKEN_BIGINT:
    case TOKEN_STRING:
    case TOKEN_CONST: /* as const */
        advance(p);
        return true;
    case TOKEN_TEMPLATE:
        return skip_template(p, skip_type);
    case TOKEN_LBRACE:
        return skip_members(p);
    case TOKEN_LBRACKET:
        return skip_tuple(p);
    case TOKEN_LPAREN:
        advance(p);
        return skip_type(p) && consume(p, TOKEN_RPAREN);
    case TOKEN_IMPORT:
        return skip_import_type(p);
    case TOKEN_TYPEOF:
        return skip_type_query(p);
    default:
        return skip_reference(p);
    }
}

static bool skip_branches(Parser *p)
{
    return consume(p, TOKEN_QUESTION) && skip_type(p) && consume(p, TOKEN_COLON) && skip_type(p);
}

/* In `infer U extends T`, what looked like a constraint is a condition if `?` may follow it. */
static bool skip_inference(Parser *p, Conditionals conditionals)
{
    advance(p);
    if (!skip_name(p))
        return false;
    if (!consume(p, TOKEN_EXTENDS))
        return true;
    return skip_type_with(p, CONDITIONALS_FORBIDDEN) &&
           (conditionals == CONDITIONALS_FORBIDDEN || !at(p, TOKEN_QUESTION) || skip_branches(p));
}

static bool skip_operand(Parser *p, Conditionals conditionals)
{
    while (at(p, TOKEN_KEYOF) || at(p, TOKEN_READONLY) || at(p, TOKEN_UNIQUE))
        advance(p);
    if (at(p, TOKEN_INFER))
        return skip_inference(p, conditionals);
    if (!skip_primary_type(p))
        return false;
    while (consume_on_line(p, TOKEN_LBRACKET)) {
        if ((!at(p, TOKEN_RBRACKET) && !skip_type(p)) || !consume(p, TOKEN_RBRACKET))
            return false;
    }
    return true;
}

static bool skip_operators(Parser *p)
{
    bool has_bar = consume(p, TOKEN_BIT_OR);
    return consume(p, TOKEN_BIT_AND) || has_bar;
}

/* After `(`. The first parameter is enough to tell them from a type in parentheses. */
static bool skip_start_of_parameters(Parser *p)
{
    if (at(p, TOKEN_RPAREN) || at(p, TOKEN_ELLIPSIS))
        return true;
    if (!consume(p, TOKEN_THIS) && !skip_binding(p))
        return false;
    return at(p, TOKEN_COLON) || at(p, TOKEN_COMMA) || at(p, TOKEN_QUESTION) ||
           (consume(p, TOKEN_RPAREN) && at(p, TOKEN_ARROW));
}

static bool at_function_type(Parser *p)
{
    if (!at(p, TOKEN_LPAREN))
        return at(p, TOKEN_LT) || at(p, TOKEN_NEW) ||
               (at(p, TOKEN_ABSTRACT) && peek(p).kind == TOKEN_NEW);
    LexerMark mark = lexer_mark(&p->lexer);
    advance(p);
    bool has_parameters = skip_start_of_parameters(p);
    go_back(p, &mark);
    return has_parameters;
}

static bool skip_function_type(Parser *p)
{
    consume(p, TOKEN_ABSTRACT);
    consume(p, TOKEN_NEW);
    return skip_type_parameters(p) && skip_parameters(p) && consume(p, TOKEN_ARROW) && skip_type(p);
}

static bool skip_type_with(Parser *p, Conditionals conditionals)
{
    if (UNLIKELY(++p->steps % STEPS_PER_CHECK == 0))
        parser_check_limits(p);
    if (out_of_stack(p))
        return false;
    if (at_function_type(p))
        return skip_function_type(p);
    skip_operators(p);
    do {
        if (!skip_operand(p, conditionals))
            return false;
    } while (skip_operators(p));
    if (conditionals == CONDITIONALS_FORBIDDEN || !consume_on_line(p, TOKEN_EXTENDS))
        return true;
    return skip_type_with(p, CONDITIONALS_FORBIDDEN) && skip_branches(p);
}

bool skip_type(Parser *p)
{
    return skip_type_with(p, CONDITIONALS_ALLOWED);
}
