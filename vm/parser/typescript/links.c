/* links.c: the forms of import and export that only TypeScript has. In a module, `require` and
 * `export =` go through the export named "module.exports", as they do between Node's two systems.
 */
#include "vm/parser/typescript/typescript.h"

static void check_link_allowed(Parser *p, uint32_t start, LinkRule least)
{
    if (p->typescript.namespace)
        fail_at(p, start, "Import and export declarations are not allowed in a namespace");
    else if (p->link_rule != LINKS_ALLOWED && p->link_rule != least)
        fail_outside_module(p, start, "Cannot use import or export outside a module");
    p->module.has_links = true;
}

/* In a list of imports or exports. The words of a specifier are `a` or `a as b`, and `type` may be
 * any of them, so it is a modifier just when they are even in number. */
bool skip_type_specifier(Parser *p, bool is_import)
{
    if (!at(p, TOKEN_TYPE))
        return false;
    LexerMark mark = lexer_mark(&p->lexer);
    Name *last = p->lexer.token.name;
    if (skip_specifier(p, &last) % 2) {
        go_back(p, &mark);
        return false;
    }
    last->is_type |= is_import;
    return true;
}

/* After `export default`. */
bool skip_default_export_of_type(Parser *p)
{
    skip_abstract(p);
    if (!at(p, TOKEN_INTERFACE))
        return skip_function_overload(p);
    require_syntax(p, skip_declaration(p, DECLARED_HERE));
    return true;
}

static bool note_if_lone_name(Node *value)
{
    bool is_name = value->kind == NODE_IDENTIFIER && !(value->flags & NODE_IS_PARENTHESIZED);
    value->flags |= is_name ? NODE_MAY_BE_TYPE : 0;
    return is_name;
}

void note_default_export(Parser *p, Node *statement)
{
    if (!p->failed && note_if_lone_name(statement->list->value)) {
        p->typescript.default_export = statement;
        p->typescript.default_name = statement->list->value->name;
    }
}

static Node *member_of(Parser *p, Node *object, Name *property, uint32_t position)
{
    Node *member = finish(p, node_new(p, NODE_MEMBER, object->start));
    member->position = position;
    member->object = object;
    member->property = property;
    return member;
}

static Node *assign_module_exports(Parser *p, Node *value, uint32_t start)
{
    Node *target = member_of(p, reference_word(p, TOKEN_MODULE, start),
                             name_of_word(&p->lexer.names, TOKEN_EXPORTS), start);
    Node *statement = finish(p, node_new(p, NODE_EXPRESSION_STATEMENT, start));
    statement->operand = assignment_new(p, target, value, start);
    return statement;
}

static Node *export_as_whole_module(Parser *p, Node *value, uint32_t start)
{
    NameTable *names = &p->lexer.names;
    Name *local = name_of_word(names, TOKEN_DEFAULT_EXPORT);
    Node *target = bind_name(p, local, start, DECLARE_CONST);
    export_local(p, name_of_word(names, TOKEN_DEFAULT), local, start);
    export_local(p, name_of_word(names, TOKEN_MODULE_EXPORTS), local, start);
    return declaration_of(p, DECLARE_CONST, target, value, value->start);
}

/* After `export =`. As with tsc, it takes effect after every other statement. */
static Node *parse_export_assignment(Parser *p, uint32_t start)
{
    TypeScriptState *state = &p->typescript;
    check_link_allowed(p, start, LINKS_OF_COMMONJS);
    if (state->export_assignment || state->default_export)
        fail_at(p, start, "A module with `export =` can have no other export");
    Node *value = parse_assignment(p, IN_ALLOWED);
    state->export_assignment = p->lexer.is_module ? export_as_whole_module(p, value, start)
                                                  : assign_module_exports(p, value, start);
    p->module.replaces_exports = true;
    if (note_if_lone_name(value)) {
        state->default_export = state->export_assignment;
        state->default_name = value->name;
    }
    expect_semicolon(p);
    return erased_statement(p, start);
}

static void parse_require(Parser *p, Node *local, Node *statement)
{
    check_link_allowed(p, statement->start, LINKS_OF_COMMONJS);
    advance(p);
    advance(p);
    RequestSyntax request = { .position = here(p), .statement = statement };
    request.specifier = parse_string_name(p);
    expect(p, TOKEN_RPAREN);
    local->name->is_imported = true;
    add_link(p, NULL, name_of_word(&p->lexer.names, TOKEN_MODULE_EXPORTS), local, local->start);
    add_request(p, request, p->module.links.count - 1);
}

/* Any part of the path may be a namespace of types, which does not exist, so it is read as if its
 * dots were `?.`. */
static void parse_alias(Parser *p, Node *local, Node *statement, bool is_exported)
{
    Node *root = parse_undeclared_name(p), *value = root;
    while (consume(p, TOKEN_DOT)) {
        uint32_t position = here(p);
        Name *property = p->lexer.token.name;
        require_syntax(p, skip_word(p));
        value = member_of(p, value, property, position);
        value->flags |= NODE_IS_OPTIONAL;
    }
    Node *chain = finish(p, node_new(p, NODE_OPTIONAL_CHAIN, root->start));
    chain->operand = value;
    ARENA_PUSH(&p->arena, &p->typescript.aliases,
               (Alias){ local, root, chain, statement, is_exported, false });
}

/* After `import`, at `name =`. */
static Node *parse_import_equals(Parser *p, uint32_t start, bool is_exported)
{
    Node *statement = node_new(p, NODE_EMPTY, start), *local = parse_undeclared_name(p);
    expect(p, TOKEN_ASSIGN);
    if (at(p, TOKEN_REQUIRE) && peek(p).kind == TOKEN_LPAREN) {
        parse_require(p, local, statement);
        if (is_exported)
            export_local(p, local->name, local->name, local->start);
    } else {
        parse_alias(p, local, statement, is_exported);
    }
    expect_semicolon(p);
    return finish(p, statement);
}

/* After `export`: `type {`, `type *` or `as namespace`. */
static bool at_export_of_types(Parser *p)
{
    return at(p, TOKEN_AS) ||
           (at(p, TOKEN_TYPE) && (peek(p).kind == TOKEN_LBRACE || peek(p).kind == TOKEN_MUL));
}

Node *parse_typescript_link(Parser *p)
{
    LexerMark mark = lexer_mark(&p->lexer);
    uint32_t start = here(p);
    bool is_export = consume(p, TOKEN_EXPORT), is_import = consume(p, TOKEN_IMPORT);
    bool is_types = is_import ? at_type_import(p) : at_export_of_types(p);
    if (!is_import && consume(p, TOKEN_ASSIGN))
        return parse_export_assignment(p, start);
    if (!is_import && p->typescript.namespace)
        return parse_exported_declaration(p);

    bool has_equals = is_import && lexer_peek(&p->lexer, 1 + is_types).kind == TOKEN_ASSIGN;
    if (!has_equals || (is_export && !p->typescript.namespace))
        check_link_allowed(p, start, has_equals ? LINKS_OF_COMMONJS : LINKS_ALLOWED);
    if (has_equals && !is_types)
        return parse_import_equals(p, start, is_export);
    go_back(p, &mark);
    if (!is_types)
        return parse_link_declaration(p);
    require_syntax(p, skip_ambient_statement(p, DECLARED_HERE));
    return erased_statement(p, start);
}
