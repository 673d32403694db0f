/* parser_internal.h: token helpers and the productions that the parser's files share.
 * After an error the lexer gives only TOKEN_END and productions return placeholders, never NULL,
 * so the descent unwinds without checks. Every loop must therefore stop at TOKEN_END. */
#pragma once
#include "vm/parser/parser.h"

enum { MAX_PARAMETERS = 65534, MAX_NODES = 1 << 24 };

typedef struct Label {
    struct Label *outer;
    Name *name;
    uint32_t start, body_start;
    bool is_loop;
} Label;

/* What may end an expression that could otherwise go on. */
typedef enum InRule {
    IN_ALLOWED,
    IN_FORBIDDEN,            /* `in` does, as in the first clause of a `for` */
    IN_ALLOWED_BEFORE_COLON, /* a colon must, so it need not begin an arrow's return type */
} InRule;

#define JSX_MESSAGE "Unexpected token '<': JSX is not supported"

typedef enum KeyContext { KEY_IN_OBJECT, KEY_IN_CLASS } KeyContext;

/* parser.c */
Node *fail_at(Parser *p, uint32_t position, const char *format, ...) PRINTF_LIKE(3);
Node *fail_unexpected(Parser *p);
Node *fail_expected(Parser *p, const char *message); /* unless the token is itself the problem */
Node *fail_outside_module(Parser *p, uint32_t position, const char *message);
void fail_too_many_parameters(Parser *p, uint32_t position);
Variable *fail_redeclared(Parser *p, Name *name, uint32_t position); /* gives a placeholder */
Variable *parser_declare(Parser *p, Name *name, VariableKind kind, uint32_t position);
bool out_of_stack(Parser *p);
void parser_check_limits(Parser *p);
bool parser_allows(void *parser, size_t extra_memory); /* for an Overseer */
void expect_semicolon(Parser *p);
void check_identifier(Parser *p, const Name *name, uint32_t position);
Name *parse_identifier(Parser *p);
Name *parse_string_name(Parser *p);
Node *parse_undeclared_name(Parser *p); /* which neither declares nor refers to anything yet */
Node *reference(Parser *p, Name *name, uint32_t start);
Node *reference_word(Parser *p, TokenKind word, uint32_t start);
/* A set has a bit for each position, and is NULL while it is empty. */
void mark_position(const Parser *p, uint8_t **set, uint32_t position);
void unmark_position(const Parser *p, uint8_t *set, uint32_t position);
void read_again_from(Parser *p, uint32_t position);

/* parse_expression.c */
Node *parse_expression(Parser *p, InRule in);
Node *parse_assignment(Parser *p, InRule in);
Node *parse_cover_assignment(Parser *p, InRule in); /* may leave a cover error pending */
Node *parse_sequence_rest(Parser *p, Node *first, uint32_t start, InRule in);
void defer_cover_error(Parser *p, uint32_t position, const char *message);
void report_cover_error(Parser *p);
void end_cover_of_parameters(Parser *p, CoverError outer);
Node *parse_unary(Parser *p);
Node *reparse_as_arrow(Parser *p, uint32_t start, InRule in);
bool at_await_expression(Parser *p);
void note_await(Parser *p);

/* parse_access.c */
Node *parse_left_hand_side(Parser *p);
Node *parse_private_reference(Parser *p);

/* parse_primary.c */
Node *parse_primary(Parser *p);
Node *parse_literal(Parser *p);
Node *parse_template(Parser *p, bool is_tagged);
Node *parse_spread_or_element(Parser *p);
Node *parse_property_key(Parser *p, Node *property, KeyContext context);
Node *parse_member_head(Parser *p, KeyContext context, FunctionNode **method);
TokenKind key_word(Parser *p, const Node *property);

/* parse_pattern.c */
Node *parse_binding_target(Parser *p, DeclarationKind kind);
Node *parse_binding_element(Parser *p, DeclarationKind kind);
Node *parse_default(Parser *p, Node *target);
Node *parse_binding_rest(Parser *p, DeclarationKind kind);
Node *bind_name(Parser *p, Name *name, uint32_t start, DeclarationKind kind);
void check_binding_name(Parser *p, const Name *name, uint32_t position);
void make_simple_target(Parser *p, Node *node, bool allows_call, const char *message);
void make_target(Parser *p, Node *node, const char *message);
Node *assignment_new(Parser *p, Node *target, Node *value, uint32_t position);

/* parse_function.c */
FunctionNode *function_node_new(Parser *p, FunctionForm form, uint32_t start);
Node *function_node(Parser *p, NodeKind kind, FunctionNode *function);
bool at_async_function(Parser *p);
Node *parse_function_expression(Parser *p);
Node *parse_function_declaration(Parser *p, bool is_default_export);
Node *parse_arrow_function(Parser *p, InRule in);
void parse_function_rest(Parser *p, FunctionNode *function, InRule in);
Node *parse_body(Parser *p, TokenKind terminator);
Grammar grammar_of(const Parser *p, const FunctionNode *function);

/* parse_class.c */
Node *parse_class_expression(Parser *p);
Node *parse_class_declaration(Parser *p, bool is_default_export);

/* parse_statement.c */
Node *parse_javascript_item(Parser *p);
Node *parse_statement(Parser *p);
Node *parse_block_in(Parser *p, ScopeKind kind);
Node *parse_declaration_statement(Parser *p, DeclarationKind kind);
Node *declaration_of(Parser *p, DeclarationKind kind, Node *target, Node *value, uint32_t position);
Node *parse_declaration(Parser *p, DeclarationKind kind, InRule in);
bool at_declaration(Parser *p, DeclarationKind *kind);
Node *parse_condition(Parser *p);

/* parse_loop.c */
Node *parse_loop(Parser *p);

/* parse_module.c */
Node *parse_module_item(Parser *p);
bool at_import_declaration(Parser *p);
Node *parse_link_declaration(Parser *p); /* an import or an export */
Node *parse_exported_declaration(Parser *p);
Name *parse_word_or_string(Parser *p);
Node *declare_import(Parser *p, Name *name, uint32_t position);
void add_link(Parser *p, Name *export_name, Name *import_name, Node *local, uint32_t position);
void add_request(Parser *p, RequestSyntax request, uint32_t first_link);
void export_local(Parser *p, Name *export_name, Name *local, uint32_t position);
void finish_links(Parser *p);

static inline bool is_typescript(const Parser *p)
{
    return UNLIKELY(p->dialect);
}

static inline bool position_is_marked(const Parser *p, const uint8_t *set, uint32_t position)
{
    position -= p->start;
    return set && set[position / 8] >> position % 8 & 1;
}

static inline TokenKind current(const Parser *p)
{
    return p->lexer.token.kind;
}

static inline uint32_t here(const Parser *p)
{
    return p->lexer.token.start;
}

static inline bool at(const Parser *p, TokenKind kind)
{
    return current(p) == kind;
}

static inline bool after_newline(const Parser *p)
{
    return p->lexer.token.after_newline;
}

/* Of a function: its parameters, or its type parameters. */
static inline bool at_signature(const Parser *p)
{
    return at(p, TOKEN_LPAREN) || (at(p, TOKEN_LT) && is_typescript(p));
}

static inline void advance(Parser *p)
{
    lexer_advance(&p->lexer);
}

static inline Token peek(Parser *p)
{
    return lexer_peek(&p->lexer, 1);
}

static inline bool consume(Parser *p, TokenKind kind)
{
    if (!at(p, kind))
        return false;
    advance(p);
    return true;
}

static inline void expect(Parser *p, TokenKind kind)
{
    if (!consume(p, kind))
        fail_unexpected(p);
}

/* The condition of a loop over a list: consumes the token that closes it. */
static inline bool before(Parser *p, TokenKind closer)
{
    return !consume(p, closer) && !p->failed;
}

static inline void expect_comma_or(Parser *p, TokenKind closer)
{
    if (!at(p, closer))
        expect(p, TOKEN_COMMA);
}

static inline Node *node_new(Parser *p, NodeKind kind, uint32_t start)
{
    p->node_count++;
    if (UNLIKELY(++p->steps % STEPS_PER_CHECK == 0))
        parser_check_limits(p);
    Node *node = ARENA_NEW(&p->arena, Node);
    node->kind = kind;
    node->start = node->position = start;
    return node;
}

/* The node ends with the token consumed last. */
static inline Node *finish(Parser *p, Node *node)
{
    node->end = p->lexer.previous_end;
    return node;
}

/* A node that starts with the current token, which is consumed. */
static inline Node *node_from_token(Parser *p, NodeKind kind)
{
    Node *node = node_new(p, kind, here(p));
    advance(p);
    return finish(p, node);
}

/* The access, if it is one, writes to its object or passes it as a receiver. */
static inline void note_object_exposed(const Node *access)
{
    if (access->kind == NODE_OPTIONAL_CHAIN)
        access = access->operand;
    if (node_is_property_access(access))
        access->object->flags &= ~NODE_NEEDS_NO_OBJECT;
}

static inline Node *finish_list(Parser *p, Node *node, NodeList list)
{
    node->list = list.first;
    node->count = list.count;
    return finish(p, node);
}
