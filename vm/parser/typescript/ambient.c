/* ambient.c: passes over declarations that make no code: types, and all that follows `declare`.
 * Only their names are noted, so that an export of one can be dropped. */
#include "vm/parser/typescript/typescript.h"

bool skip_statement_end(Parser *p)
{
    return consume(p, TOKEN_SEMICOLON) || after_newline(p) || at(p, TOKEN_RBRACE) ||
           (at(p, TOKEN_END) && !p->failed);
}

static bool skip_constant_operand(Parser *p)
{
    while (at(p, TOKEN_ADD) || at(p, TOKEN_SUB) || at(p, TOKEN_BIT_NOT))
        advance(p);
    if (at(p, TOKEN_TEMPLATE))
        return skip_template(p, skip_constant);
    if (consume(p, TOKEN_LPAREN))
        return skip_constant(p) && consume(p, TOKEN_RPAREN);
    if (!token_has(current(p), TRAIT_LITERAL | TRAIT_WORD))
        return false;
    advance(p);
    while (skip_qualifiers(p)) {
        if (after_newline(p) || !(at(p, TOKEN_LBRACKET) || at(p, TOKEN_LPAREN)))
            return true;
        if (!skip_brackets(p))
            break;
    }
    return false;
}

/* What an ambient constant or enum member may be set to: literals, names and arithmetic. */
bool skip_constant(Parser *p)
{
    while (!out_of_stack(p) && skip_constant_operand(p)) {
        if (!token_has(current(p), TRAIT_ARITHMETIC))
            return true;
        advance(p);
    }
    return false;
}

static void note_type(Name *name, Declared where)
{
    name->is_type |= where != DECLARED_INSIDE;
}

static void note_value(Parser *p, Token name, Declared where)
{
    p->typescript.ambient_values++;
    name.name->is_ambient |= where != DECLARED_INSIDE;
    if (where == DECLARED_AND_EXPORTED && p->typescript.namespace)
        export_from_namespace(p, name.name, NULL, name.start);
}

static bool skip_type_name(Parser *p, Declared where)
{
    if (token_is_identifier(current(p)))
        note_type(p->lexer.token.name, where);
    return skip_name(p);
}

static bool skip_value_name(Parser *p, Declared where)
{
    if (token_is_identifier(current(p)))
        note_value(p, p->lexer.token, where);
    return skip_name(p);
}

bool skip_heritage(Parser *p, TokenKind keyword)
{
    if (!consume(p, keyword))
        return true;
    do {
        if (!skip_word(p) || !skip_qualifiers(p) || (at(p, TOKEN_LPAREN) && !skip_brackets(p)) ||
            (at_opening_angle(p) && !skip_type_arguments(p)))
            return false;
    } while (consume(p, TOKEN_COMMA));
    return true;
}

/* Of a class or an interface. */
static bool skip_after_class_name(Parser *p)
{
    return skip_type_parameters(p) && skip_heritage(p, TOKEN_EXTENDS) &&
           skip_heritage(p, TOKEN_IMPLEMENTS) && skip_members(p);
}

static bool skip_variables(Parser *p, Declared where)
{
    do {
        if (!(skip_value_name(p, where) || skip_binding(p)) || !skip_annotation(p) ||
            (consume(p, TOKEN_ASSIGN) && !skip_constant(p)))
            return false;
    } while (consume(p, TOKEN_COMMA));
    return skip_statement_end(p);
}

static bool skip_block(Parser *p)
{
    if (out_of_stack(p) || !consume(p, TOKEN_LBRACE))
        return false;
    while (!consume(p, TOKEN_RBRACE)) {
        if (!skip_ambient_statement(p, DECLARED_INSIDE))
            return false;
    }
    return true;
}

/* A namespace is a value only if it holds one. */
static bool skip_namespace(Parser *p, Declared where)
{
    if (consume(p, TOKEN_STRING))
        return at(p, TOKEN_LBRACE) ? skip_block(p) : skip_statement_end(p);
    Token name = p->lexer.token;
    uint32_t values = p->typescript.ambient_values;
    if (!skip_name(p) || !skip_qualifiers(p) || !skip_block(p))
        return false;
    if (p->typescript.ambient_values == values)
        note_type(name.name, where);
    else
        note_value(p, name, where);
    return true;
}

/* At the keyword, with `declare` and `export` behind. */
bool skip_declaration(Parser *p, Declared where)
{
    if (at(p, TOKEN_ABSTRACT) || at(p, TOKEN_ASYNC) ||
        (at(p, TOKEN_CONST) && peek(p).kind == TOKEN_ENUM))
        advance(p);
    if (consume(p, TOKEN_TYPE))
        return skip_type_name(p, where) && skip_type_parameters(p) && consume(p, TOKEN_ASSIGN) &&
               skip_type(p) && skip_statement_end(p);
    if (consume(p, TOKEN_INTERFACE))
        return skip_type_name(p, where) && skip_after_class_name(p);
    if (consume(p, TOKEN_CLASS)) {
        skip_value_name(p, where); /* a default export need have none */
        return skip_after_class_name(p);
    }
    if (consume(p, TOKEN_FUNCTION)) {
        consume(p, TOKEN_MUL);
        skip_value_name(p, where);
        return skip_signature(p) && skip_statement_end(p);
    }
    if (consume(p, TOKEN_VAR) || consume(p, TOKEN_LET) || consume(p, TOKEN_CONST))
        return skip_variables(p, where);
    if (consume(p, TOKEN_ENUM))
        return skip_value_name(p, where) && skip_members(p);
    if (consume(p, TOKEN_NAMESPACE) || consume(p, TOKEN_MODULE))
        return skip_namespace(p, where);
    return consume(p, TOKEN_GLOBAL) && skip_block(p);
}

static bool skip_request(Parser *p)
{
    if (!consume(p, TOKEN_STRING))
        return false;
    if ((consume(p, TOKEN_WITH) || consume_on_line(p, TOKEN_ASSERT)) &&
        !(at(p, TOKEN_LBRACE) && skip_brackets(p)))
        return false;
    return skip_statement_end(p);
}

/* Returns how many words it has. The last is the name that an import declares. */
int skip_specifier(Parser *p, Name **last)
{
    enum { MAX_WORDS = 4 }; /* type a as b */
    int count = 0;
    for (; count < MAX_WORDS && (token_is_word(current(p)) || at(p, TOKEN_STRING)); count++) {
        *last = at(p, TOKEN_STRING) ? *last : p->lexer.token.name;
        advance(p);
    }
    return count;
}

static bool skip_specifiers(Parser *p, Declared where)
{
    while (!at(p, TOKEN_RBRACE)) {
        Name *last = NULL;
        if (!skip_specifier(p, &last))
            return false;
        if (last)
            note_type(last, where);
        if (!consume(p, TOKEN_COMMA))
            break;
    }
    return consume(p, TOKEN_RBRACE);
}

static bool skip_import(Parser *p, Declared where)
{
    if (at(p, TOKEN_STRING))
        return skip_request(p);
    if (at_type_import(p))
        advance(p);
    if (skip_type_name(p, where)) {
        if (consume(p, TOKEN_ASSIGN))
            return skip_constant(p) && skip_statement_end(p);
        consume(p, TOKEN_COMMA);
    }
    if (consume(p, TOKEN_MUL) ? !consume(p, TOKEN_AS) || !skip_type_name(p, where)
                              : consume(p, TOKEN_LBRACE) && !skip_specifiers(p, where))
        return false;
    return consume(p, TOKEN_FROM) && skip_request(p);
}

static bool at_default_declaration(Parser *p)
{
    return at(p, TOKEN_CLASS) || at(p, TOKEN_FUNCTION) || at(p, TOKEN_INTERFACE) ||
           ((at(p, TOKEN_ABSTRACT) || at(p, TOKEN_ASYNC)) && followed_on_line_by(p, TRAIT_WORD));
}

static bool skip_export(Parser *p, Declared where)
{
    if (consume(p, TOKEN_DEFAULT) || consume(p, TOKEN_ASSIGN))
        return at_default_declaration(p) ? skip_declaration(p, where)
                                         : skip_constant(p) && skip_statement_end(p);
    if (consume(p, TOKEN_AS))
        return consume(p, TOKEN_NAMESPACE) && skip_name(p) && skip_statement_end(p);
    if (at(p, TOKEN_TYPE) && !token_is_identifier(peek(p).kind))
        advance(p);
    if (consume(p, TOKEN_MUL))
        return (!consume(p, TOKEN_AS) || skip_word(p) || consume(p, TOKEN_STRING)) &&
               consume(p, TOKEN_FROM) && skip_request(p);
    if (consume(p, TOKEN_LBRACE))
        return skip_specifiers(p, DECLARED_INSIDE) &&
               (consume(p, TOKEN_FROM) ? skip_request(p) : skip_statement_end(p));
    return !at(p, TOKEN_EXPORT) && skip_ambient_statement(p, where);
}

/* Also serves for `import type` and `export type` among ordinary statements. */
bool skip_ambient_statement(Parser *p, Declared where)
{
    if (consume(p, TOKEN_IMPORT))
        return skip_import(p, where);
    if (consume(p, TOKEN_EXPORT))
        return skip_export(p, where);
    consume(p, TOKEN_DECLARE);
    return consume(p, TOKEN_SEMICOLON) || skip_declaration(p, where);
}

/* After `import`. In `import type from "a"` the word is a name; in `import type from from "a"` and
 * `import type from = b` it is not. */
bool at_type_import(Parser *p)
{
    if (!at(p, TOKEN_TYPE))
        return false;
    TokenKind next = peek(p).kind;
    if (next == TOKEN_FROM)
        return lexer_peek(&p->lexer, 2).kind != TOKEN_STRING;
    return token_is_identifier(next) || next == TOKEN_LBRACE || next == TOKEN_MUL;
}
