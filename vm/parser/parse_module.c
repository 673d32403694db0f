/* parse_module.c: import and export declarations, which are gathered into the ModuleSyntax. */
#include "vm/parser/parser_internal.h"

static bool is_well_formed(Chars chars)
{
    for (uint32_t i = 0; i < chars.length;) {
        if (is_surrogate(chars_next_code_point(chars, &i)))
            return false;
    }
    return true;
}

static Name *parse_word_or_string(Parser *p)
{
    if (!token_is_word(current(p)))
        return parse_string_name(p);
    Name *name = p->lexer.token.name;
    advance(p);
    return name;
}

static Name *parse_export_name(Parser *p)
{
    uint32_t start = here(p);
    Name *name = parse_word_or_string(p);
    if (!is_well_formed(name->chars))
        fail_at(p, start, "Invalid module export name: contains unpaired surrogate");
    return name;
}

static void parse_attributes(Parser *p, RequestSyntax *request)
{
    uint32_t mark = ++p->scopes.last_mark;
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE)) {
        uint32_t start = here(p);
        Name *key = parse_word_or_string(p);
        if (key->mark == mark)
            fail_at(p, start, "Import attribute has duplicate key '%s'",
                    parser_text(p, key->chars));
        key->mark = mark;
        expect(p, TOKEN_COLON);
        ARENA_PUSH(&p->arena, &request->attributes, (ImportAttribute){ key, parse_string_name(p) });
        expect_comma_or(p, TOKEN_RBRACE);
    }
}

/* Reads the specifier and the rest of the declaration, whose links start at `first_link`. */
static void parse_request(Parser *p, uint32_t first_link)
{
    RequestSyntax request = { .position = here(p) };
    request.specifier = parse_string_name(p);
    if (consume(p, TOKEN_WITH))
        parse_attributes(p, &request);
    expect_semicolon(p);
    for (uint32_t i = first_link; i < p->module.links.count; i++)
        p->module.links.items[i].request = p->module.requests.count;
    ARENA_PUSH(&p->arena, &p->module.requests, request);
}

static void add_link(Parser *p, Name *export_name, Name *import_name, Node *local,
                     uint32_t position)
{
    ARENA_PUSH(&p->arena, &p->module.links,
               (LinkSyntax){ export_name, import_name, local, NO_REQUEST, position });
}

static void parse_import_binding(Parser *p, Name *import_name, uint32_t position)
{
    uint32_t start = here(p);
    Node *local = bind_name(p, parse_identifier(p), start, DECLARE_CONST);
    if (!p->failed)
        local->variable->kind = VARIABLE_IMPORT;
    add_link(p, NULL, import_name, local, position);
}

static void parse_named_imports(Parser *p)
{
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE)) {
        uint32_t position = here(p);
        Name *name = p->lexer.token.name;
        if (!token_is_word(current(p)) || peek(p).kind == TOKEN_AS) {
            name = parse_export_name(p);
            expect(p, TOKEN_AS);
        }
        parse_import_binding(p, name, position);
        expect_comma_or(p, TOKEN_RBRACE);
    }
}

static void parse_import_clause(Parser *p)
{
    uint32_t position = here(p);
    if (!at(p, TOKEN_MUL) && !at(p, TOKEN_LBRACE)) {
        parse_import_binding(p, name_of_word(&p->lexer.names, TOKEN_DEFAULT), position);
        if (!consume(p, TOKEN_COMMA))
            return;
    }
    if (consume(p, TOKEN_MUL)) {
        expect(p, TOKEN_AS);
        parse_import_binding(p, NULL, position);
    } else {
        parse_named_imports(p);
    }
}

static void parse_import(Parser *p)
{
    uint32_t first_link = p->module.links.count;
    if (!at(p, TOKEN_STRING)) {
        parse_import_clause(p);
        expect(p, TOKEN_FROM);
    }
    parse_request(p, first_link);
}

static void export_local(Parser *p, Name *export_name, Name *local, uint32_t position)
{
    add_link(p, export_name, NULL, reference(p, local, position), position);
}

static void parse_export_list(Parser *p)
{
    uint32_t first_link = p->module.links.count, first_string = 0;
    while (before(p, TOKEN_RBRACE)) {
        uint32_t position = here(p);
        if (at(p, TOKEN_STRING) && !first_string)
            first_string = position;
        Name *name = parse_export_name(p);
        add_link(p, consume(p, TOKEN_AS) ? parse_export_name(p) : name, name, NULL, position);
        expect_comma_or(p, TOKEN_RBRACE);
    }
    if (consume(p, TOKEN_FROM)) {
        parse_request(p, first_link);
        return;
    }
    if (first_string)
        fail_at(p, first_string, "Invalid module export name without 'from' clause");
    for (uint32_t i = first_link; i < p->module.links.count; i++) {
        LinkSyntax *link = &p->module.links.items[i];
        check_identifier(p, link->import_name, link->position);
        link->local = reference(p, link->import_name, link->position);
        link->import_name = NULL;
    }
    expect_semicolon(p);
}

static void parse_export_star(Parser *p, uint32_t position)
{
    add_link(p, consume(p, TOKEN_AS) ? parse_export_name(p) : NULL, NULL, NULL, position);
    expect(p, TOKEN_FROM);
    parse_request(p, p->module.links.count - 1);
}

static Node *parse_default_export(Parser *p, uint32_t start)
{
    Node *node;
    Name *local = name_of_word(&p->lexer.names, TOKEN_DEFAULT_EXPORT);
    if (at(p, TOKEN_FUNCTION) || (at(p, TOKEN_ASYNC) && at_async_function(p))) {
        node = parse_function_declaration(p, true);
        local = node->function->variable->name;
    } else if (at(p, TOKEN_CLASS)) {
        node = parse_class_declaration(p, true);
        if (!p->failed)
            local = node->list->target->name;
    } else {
        if (local->binding)
            return fail_at(p, start, "Duplicate export of 'default'");
        Node *target = bind_name(p, local, start, DECLARE_CONST);
        uint32_t position = here(p);
        node = declaration_of(p, DECLARE_CONST, target, parse_assignment(p, IN_ALLOWED), position);
        expect_semicolon(p);
    }
    export_local(p, name_of_word(&p->lexer.names, TOKEN_DEFAULT), local, start);
    return node;
}

static void export_targets(Parser *p, const Node *node)
{
    if (out_of_stack(p) || p->failed)
        return;
    switch (node->kind) {
    case NODE_IDENTIFIER:
    case NODE_FUNCTION_DECLARATION: {
        Name *name = node->kind == NODE_IDENTIFIER ? node->name : node->function->name;
        export_local(p, name, name, node->start);
        break;
    }
    case NODE_ASSIGN:
    case NODE_SPREAD:
        export_targets(p, node->target);
        break;
    case NODE_PROPERTY:
        export_targets(p, node->value);
        break;
    default:
        for (const Node *item = node->list; item; item = item->next)
            export_targets(p, item);
    }
}

static Node *parse_exported_declaration(Parser *p)
{
    DeclarationKind kind;
    if (!(at_declaration(p, &kind) && !declaration_is_using(kind)) && !at(p, TOKEN_FUNCTION) &&
        !at(p, TOKEN_CLASS) && !(at(p, TOKEN_ASYNC) && at_async_function(p)))
        return fail_unexpected(p);
    Node *node = parse_item(p);
    export_targets(p, node);
    return node;
}

Node *parse_module_item(Parser *p)
{
    uint32_t start = here(p);
    if (at(p, TOKEN_IMPORT) && peek(p).kind != TOKEN_LPAREN && peek(p).kind != TOKEN_DOT) {
        advance(p);
        parse_import(p);
    } else if (!consume(p, TOKEN_EXPORT)) {
        return parse_item(p);
    } else if (consume(p, TOKEN_MUL)) {
        parse_export_star(p, start);
    } else if (consume(p, TOKEN_LBRACE)) {
        parse_export_list(p);
    } else {
        return consume(p, TOKEN_DEFAULT) ? parse_default_export(p, start)
                                         : parse_exported_declaration(p);
    }
    return finish(p, node_new(p, NODE_EMPTY, start));
}

/* Runs once the module's scope has closed. */
void check_exports(Parser *p)
{
    uint32_t mark = ++p->scopes.last_mark;
    VEC_FOR_EACH (link, &p->module.links) {
        if (!link->export_name || p->failed)
            continue;
        if (link->export_name->mark == mark)
            fail_at(p, link->position, "Duplicate export of '%s'",
                    parser_text(p, link->export_name->chars));
        link->export_name->mark = mark;
        if (link->local &&
            (!link->local->variable || !token_is_identifier(link->local->name->word)) &&
            link->local->name->word != TOKEN_DEFAULT_EXPORT)
            fail_at(p, link->position, "Export '%s' is not defined in module",
                    parser_text(p, link->local->name->chars));
    }
}
