/* typescript.h: where the JavaScript parser hands over to TypeScript's, and what the files of this
 * folder share. Only parse_item may be called for JavaScript.
 *
 * Types make no tree and mention no variable. A skip_* function only moves the lexer: when the text
 * is not what it expects, it returns false at the offending token and reports nothing, unless the
 * stack has run out. So it also serves to look ahead, and going back costs nothing. */
#pragma once
#include "vm/parser/parser_internal.h"

/* types.c */
bool skip_type(Parser *p);
bool skip_annotation(Parser *p); /* if there is one */
bool skip_type_arguments(Parser *p);
bool skip_type_parameters(Parser *p); /* if there are any */
bool skip_closing_angle(Parser *p);
bool skip_word(Parser *p);
bool skip_name(Parser *p);
bool skip_qualifiers(Parser *p); /* .a.b */
bool skip_template(Parser *p, bool (*skip_substitution)(Parser *));
bool skip_brackets(Parser *p);

/* signatures.c */
bool at_modifier(Parser *p);
bool at_index_signature(Parser *p);
bool skip_binding(Parser *p);
bool skip_parameters(Parser *p);
bool skip_signature(Parser *p);
bool skip_overload(Parser *p); /* moves only if the signature has no body */
bool skip_member(Parser *p);
bool skip_members(Parser *p);

/* ambient.c */
typedef enum Declared { DECLARED_INSIDE, DECLARED_HERE, DECLARED_AND_EXPORTED } Declared;
bool skip_constant(Parser *p);
bool skip_statement_end(Parser *p);
bool skip_heritage(Parser *p, TokenKind keyword); /* if there is such a clause */
bool skip_declaration(Parser *p, Declared where);
bool skip_ambient_statement(Parser *p, Declared where);
int skip_specifier(Parser *p, Name **last);
bool at_type_import(Parser *p);

/* expressions.c */
Node *parse_cast(Parser *p, Node *operand, uint32_t start);
bool parse_typed_suffix(Parser *p, Node **operand, uint32_t start); /* false if none follows */
Node *parse_type_assertion(Parser *p);
void parse_cover_annotation(Parser *p);
bool at_optional_mark(Parser *p);
Node *parse_arrow_if_typed(Parser *p, Node *head, uint32_t start, InRule in);
void explain_jsx(Parser *p);

/* classes.c */
Node *parse_typed_parameter(Parser *p, FunctionNode *function);
void skip_this_parameter(Parser *p);
bool parse_member_modifiers(Parser *p, bool *is_static); /* false if the member was all types */
void skip_class_types(Parser *p, const ClassNode *class);
void assign_parameter_properties(Parser *p, FunctionNode *constructor);
void declare_parameter_fields(Parser *p, ClassNode *class);

/* declarations.c. The first two give NULL at what JavaScript's productions can read. */
Node *parse_typescript_item(Parser *p);
Node *parse_typescript_declaration(Parser *p, bool is_exported);
bool skip_function_overload(Parser *p);
void skip_abstract(Parser *p);
Node *erased_statement(Parser *p, uint32_t start);

/* namespaces.c */
Node *parse_namespace(Parser *p, bool is_exported);
Node *parse_enum(Parser *p, bool is_exported);
void export_from_namespace(Parser *p, Name *name, Variable *variable_or_null, uint32_t position);

/* merged.c */
Merged *merged_find(const MergedTable *table, uint32_t owner, const Name *name);
Merged *merged_add(Parser *p, uint32_t owner, const Name *name, uint32_t position); /* or finds */

/* links.c */
Node *parse_typescript_link(Parser *p); /* at `import` or `export` */
bool skip_type_specifier(Parser *p, bool is_import);
bool skip_default_export_of_type(Parser *p);
void note_default_export(Parser *p, Node *statement);

/* elision.c */
void settle_aliases(Parser *p, uint32_t first_alias);
Node *settle_program(Parser *p, Node *body);

static inline void require_syntax(Parser *p, bool was_skipped)
{
    if (!was_skipped)
        fail_unexpected(p);
}

static inline void go_back(Parser *p, const LexerMark *mark)
{
    if (!p->failed)
        lexer_return(&p->lexer, mark);
}

static inline bool at_opening_angle(const Parser *p)
{
    return at(p, TOKEN_LT) || at(p, TOKEN_SHL);
}

static inline bool consume_on_line(Parser *p, TokenKind kind)
{
    return !after_newline(p) && consume(p, kind);
}

/* Whether the next token is on the same line, and has any of the traits. */
static inline bool followed_on_line_by(Parser *p, unsigned traits)
{
    Token next = peek(p);
    return !next.after_newline && token_has(next.kind, traits);
}

/* Only here can a namespace or an import be declared. */
static inline bool in_outermost_body(const Parser *p)
{
    const Scope *scope = p->scopes.current;
    return scope->kind == SCOPE_NAMESPACE ||
           (!scope->parent && scope->function->form == FORM_PROGRAM);
}

/* A statement or a declaration, of either language. */
static inline Node *parse_item(Parser *p)
{
    Node *node = is_typescript(p) ? parse_typescript_item(p) : NULL;
    return node ? node : parse_javascript_item(p);
}
