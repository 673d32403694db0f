/* signatures.c: passes over parameters and members that have no code. Object types, interfaces and
 * ambient classes share one grammar here, though each allows only part of it. */
#include "vm/parser/typescript/typescript.h"

/* A modifier's word may also be the name that is being declared. */
bool at_modifier(Parser *p)
{
    if (!token_has(current(p), TRAIT_MODIFIER))
        return false;
    Token next = peek(p);
    return (!next.after_newline || at(p, TOKEN_STATIC)) &&
           (token_has(next.kind, TRAIT_STARTS_KEY) || next.kind == TOKEN_LBRACE ||
            next.kind == TOKEN_MUL);
}

static void skip_modifiers(Parser *p)
{
    while (at_modifier(p))
        advance(p);
}

static bool skip_key(Parser *p)
{
    if (at(p, TOKEN_LBRACKET))
        return skip_brackets(p);
    return token_has(current(p), TRAIT_STARTS_KEY) && (advance(p), true);
}

static bool skip_pattern_element(Parser *p, TokenKind closer)
{
    if (consume(p, TOKEN_ELLIPSIS))
        return skip_binding(p);
    if (closer == TOKEN_RBRACKET)
        return at(p, TOKEN_COMMA) || skip_binding(p);
    return skip_key(p) && (!consume(p, TOKEN_COLON) || skip_binding(p));
}

/* A name, or a pattern without defaults. */
bool skip_binding(Parser *p)
{
    if (!at(p, TOKEN_LBRACKET) && !at(p, TOKEN_LBRACE))
        return skip_name(p);
    TokenKind closer = at(p, TOKEN_LBRACKET) ? TOKEN_RBRACKET : TOKEN_RBRACE;
    advance(p);
    while (!at(p, closer)) {
        if (out_of_stack(p) || !skip_pattern_element(p, closer))
            return false;
        if (!consume(p, TOKEN_COMMA))
            break;
    }
    return consume(p, closer);
}

static bool skip_parameter(Parser *p)
{
    skip_modifiers(p);
    consume(p, TOKEN_ELLIPSIS);
    if (!consume(p, TOKEN_THIS) && !skip_binding(p))
        return false;
    consume(p, TOKEN_QUESTION);
    return skip_annotation(p);
}

static bool skip_parameters_until(Parser *p, TokenKind closer)
{
    while (!at(p, closer)) {
        if (!skip_parameter(p))
            return false;
        if (!consume(p, TOKEN_COMMA))
            break;
    }
    return consume(p, closer);
}

bool skip_parameters(Parser *p)
{
    return consume(p, TOKEN_LPAREN) && skip_parameters_until(p, TOKEN_RPAREN);
}

bool skip_signature(Parser *p)
{
    return skip_type_parameters(p) && skip_parameters(p) && skip_annotation(p);
}

/* A default value stops the look ahead, and rightly: only a function with a body may have one. */
bool skip_overload(Parser *p)
{
    LexerMark mark = lexer_mark(&p->lexer);
    if (skip_signature(p) && !at(p, TOKEN_LBRACE) && skip_statement_end(p))
        return true;
    go_back(p, &mark);
    return false;
}

/* `[name` and then this token. */
static bool at_bracketed_name(Parser *p, TokenKind third)
{
    return at(p, TOKEN_LBRACKET) && token_is_identifier(peek(p).kind) &&
           lexer_peek(&p->lexer, 2).kind == third;
}

bool at_index_signature(Parser *p)
{
    return at_bracketed_name(p, TOKEN_COLON);
}

static bool skip_sign(Parser *p)
{
    return consume(p, TOKEN_ADD) || consume(p, TOKEN_SUB);
}

/* `[K in T as U]-`, where the sign belongs to a following `?`. */
static bool skip_mapped_key(Parser *p)
{
    lexer_seek(&p->lexer, lexer_peek(&p->lexer, 2).end);
    return skip_type(p) && (!consume(p, TOKEN_AS) || skip_type(p)) && consume(p, TOKEN_RBRACKET) &&
           (!skip_sign(p) || at(p, TOKEN_QUESTION));
}

/* `new` and a call's signature need no case of their own: they look like a method's. */
static bool skip_member_head(Parser *p)
{
    if (skip_sign(p) && !at(p, TOKEN_READONLY))
        return false;
    skip_modifiers(p);
    if ((at(p, TOKEN_GET) || at(p, TOKEN_SET) || at(p, TOKEN_ASYNC)) &&
        token_has(peek(p).kind, TRAIT_STARTS_KEY))
        advance(p);
    consume(p, TOKEN_MUL);
    if (at_bracketed_name(p, TOKEN_IN))
        return skip_mapped_key(p);
    if (at_index_signature(p))
        return advance(p), skip_parameters_until(p, TOKEN_RBRACKET);
    return at(p, TOKEN_LPAREN) || at(p, TOKEN_LT) || skip_key(p);
}

bool skip_member(Parser *p)
{
    if (!skip_member_head(p))
        return false;
    consume(p, TOKEN_QUESTION);
    bool is_whole = at(p, TOKEN_LPAREN) || at(p, TOKEN_LT)
                        ? skip_signature(p)
                        : skip_annotation(p) && (!consume(p, TOKEN_ASSIGN) || skip_constant(p));
    return is_whole && (consume(p, TOKEN_COMMA) || skip_statement_end(p));
}

bool skip_members(Parser *p)
{
    if (!consume(p, TOKEN_LBRACE))
        return false;
    while (!consume(p, TOKEN_RBRACE)) {
        if (!consume(p, TOKEN_SEMICOLON) && !skip_member(p))
            return false;
    }
    return true;
}
