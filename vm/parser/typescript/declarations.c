/* declarations.c: tells TypeScript's statements from JavaScript's. Most of their keywords are also
 * names, and begin a declaration only if the right token follows on the same line. */
#include "vm/parser/typescript/typescript.h"

Node *erased_statement(Parser *p, uint32_t start)
{
    return finish(p, node_new(p, NODE_EMPTY, start));
}

/* Moves only if this is a function's declaration without a body. */
bool skip_function_overload(Parser *p)
{
    if (!at(p, TOKEN_FUNCTION) && !(at(p, TOKEN_ASYNC) && at_async_function(p)))
        return false;
    LexerMark mark = lexer_mark(&p->lexer);
    consume(p, TOKEN_ASYNC);
    advance(p);
    consume(p, TOKEN_MUL);
    skip_name(p);
    if (skip_overload(p))
        return true;
    go_back(p, &mark);
    return false;
}

/* The word after the current one, unless it is an operator, as in `type in a` or `declare as B`. */
static bool precedes_keyword(Parser *p)
{
    Token next = peek(p);
    return !next.after_newline && token_is_word(next.kind) && !token_precedence[next.kind];
}

static bool at_const_enum(Parser *p)
{
    return at(p, TOKEN_CONST) && peek(p).kind == TOKEN_ENUM;
}

static Node *parse_erased(Parser *p, uint32_t start, bool is_exported)
{
    require_syntax(p, skip_declaration(p, !in_outermost_body(p) ? DECLARED_INSIDE
                                          : is_exported         ? DECLARED_AND_EXPORTED
                                                                : DECLARED_HERE));
    return erased_statement(p, start);
}

Node *parse_typescript_declaration(Parser *p, bool is_exported)
{
    uint32_t start = here(p);
    switch (current(p)) {
    case TOKEN_TYPE:
    case TOKEN_INTERFACE:
        return followed_on_line_by(p, TRAIT_NAME) ? parse_erased(p, start, is_exported) : NULL;
    case TOKEN_DECLARE:
        if (!precedes_keyword(p))
            return NULL;
        advance(p);
        /* tsc copies a const enum's values to their uses, so even an ambient one must exist. */
        return at_const_enum(p) ? parse_enum(p, is_exported) : parse_erased(p, start, is_exported);
    case TOKEN_NAMESPACE:
    case TOKEN_MODULE:
        return followed_on_line_by(p, TRAIT_NAME) ? parse_namespace(p, is_exported) : NULL;
    case TOKEN_CONST:
    case TOKEN_ENUM:
        return at(p, TOKEN_ENUM) || at_const_enum(p) ? parse_enum(p, is_exported) : NULL;
    case TOKEN_ABSTRACT:
        skip_abstract(p);
        return NULL;
    default:
        return skip_function_overload(p) ? erased_statement(p, start) : NULL;
    }
}

/* If a class follows. */
void skip_abstract(Parser *p)
{
    if (at(p, TOKEN_ABSTRACT) && peek(p).kind == TOKEN_CLASS && !peek(p).after_newline)
        advance(p);
}

/* Of a declaration file, only the const enums exist when the program runs. */
static Node *parse_ambient_item(Parser *p)
{
    LexerMark mark = lexer_mark(&p->lexer);
    uint32_t start = here(p);
    bool is_exported = consume(p, TOKEN_EXPORT);
    consume(p, TOKEN_DECLARE);
    if (at_const_enum(p))
        return parse_enum(p, is_exported && p->link_rule == LINKS_ALLOWED);
    go_back(p, &mark);
    require_syntax(p, skip_ambient_statement(p, DECLARED_HERE));
    return erased_statement(p, start);
}

Node *parse_typescript_item(Parser *p)
{
    if (p->dialect & DIALECT_AMBIENT && in_outermost_body(p))
        return parse_ambient_item(p);
    if ((at(p, TOKEN_EXPORT) || at_import_declaration(p)) && in_outermost_body(p))
        return parse_typescript_link(p);
    return parse_typescript_declaration(p, false);
}
