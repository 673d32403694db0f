/* parse_module.c: import and export declarations, which are gathered into the ModuleSyntax. */
#include "vm/parser/typescript/typescript.h"

static bool is_well_formed(Chars chars)
{
    for (uint32_t i = 0; i < chars.length;) {
        if (is_surrogate(chars_next_code_point(chars, &i)))
            return false;
    }
    return true;
}

Name *parse_word_or_string(Parser *p)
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

void add_request(Parser *p, RequestSyntax request, uint32_t first_link)
{
    for (uint32_t i = first_link; i < p->module.links.count; i++)
        p->module.links.items[i].request = p->module.requests.count;
    ARENA_PUSH(&p->arena, &p->module.requests, request);
}

/* Reads the specifier and the rest of the declaration, whose links start at `first_link`. */
static void parse_request(Parser *p, uint32_t first_link)
{
    RequestSyntax request = { .position = here(p) };
    request.specifier = parse_string_name(p);
    if (consume(p, TOKEN_WITH) || (is_typescript(p) && consume_on_line(p, TOKEN_ASSERT)))
        parse_attributes(p, &request);
    expect_semicolon(p);
    add_request(p, request, first_link);
}

void add_link(Parser *p, Name *export_name, Name *import_name, Node *local, uint32_t position)
{
    ARENA_PUSH(&p->arena, &p->module.links,
               (LinkSyntax){ export_name, import_name, local, NO_REQUEST, position, false });
}

Node *declare_import(Parser *p, Name *name, uint32_t position)
{
    Node *local = bind_name(p, name, position, DECLARE_CONST);
    if (!p->failed)
        local->variable->kind = VARIABLE_IMPORT;
    return local;
}

/* TypeScript declares it later, if it is a value; see typescript/elision.c. */
static void parse_import_binding(Parser *p, Name *import_name, uint32_t position)
{
    Node *local = parse_undeclared_name(p);
    if (is_typescript(p))
        local->name->is_imported = true;
    else
        local = declare_import(p, local->name, local->start);
    add_link(p, NULL, import_name, local, position);
}

static void parse_import_specifier(Parser *p)
{
    uint32_t position = here(p);
    Name *name = p->lexer.token.name;
    if (!token_is_word(current(p)) || peek(p).kind == TOKEN_AS) {
        name = parse_export_name(p);
        expect(p, TOKEN_AS);
    }
    parse_import_binding(p, name, position);
}

static void parse_named_imports(Parser *p)
{
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE)) {
        if (!is_typescript(p) || !skip_type_specifier(p, true))
            parse_import_specifier(p);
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
    bool is_bare = at(p, TOKEN_STRING);
    if (!is_bare) {
        parse_import_clause(p);
        expect(p, TOKEN_FROM);
    }
    parse_request(p, first_link);
    VEC_LAST(&p->module.requests).is_bare = is_bare;
}

void export_local(Parser *p, Name *export_name, Name *local, uint32_t position)
{
    if (p->typescript.namespace)
        export_from_namespace(p, local, local->binding, position);
    else
        add_link(p, export_name, NULL, reference(p, local, position), position);
}

static void parse_export_list(Parser *p)
{
    uint32_t first_link = p->module.links.count, first_string = 0;
    while (before(p, TOKEN_RBRACE)) {
        uint32_t position = here(p);
        if (at(p, TOKEN_STRING) && !first_string)
            first_string = position;
        if (!is_typescript(p) || !skip_type_specifier(p, false)) {
            Name *name = parse_export_name(p);
            add_link(p, consume(p, TOKEN_AS) ? parse_export_name(p) : name, name, NULL, position);
        }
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
        link->local->flags |= NODE_MAY_BE_TYPE;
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
    if (is_typescript(p) && skip_default_export_of_type(p))
        return erased_statement(p, start);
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
        if (is_typescript(p))
            note_default_export(p, node);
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

Node *parse_exported_declaration(Parser *p)
{
    Node *node = is_typescript(p) ? parse_typescript_declaration(p, true) : NULL;
    if (node)
        return node;
    DeclarationKind kind;
    if (!(at_declaration(p, &kind) && !declaration_is_using(kind)) && !at(p, TOKEN_FUNCTION) &&
        !at(p, TOKEN_CLASS) && !(at(p, TOKEN_ASYNC) && at_async_function(p)))
        return fail_unexpected(p);
    node = parse_javascript_item(p);
    export_targets(p, node);
    return node;
}

bool at_import_declaration(Parser *p)
{
    if (!at(p, TOKEN_IMPORT))
        return false;
    TokenKind next = peek(p).kind;
    return next != TOKEN_LPAREN && next != TOKEN_DOT;
}

Node *parse_link_declaration(Parser *p)
{
    uint32_t start = here(p), request_count = p->module.requests.count;
    bool is_import = at(p, TOKEN_IMPORT);
    advance(p);
    if (is_import)
        parse_import(p);
    else if (consume(p, TOKEN_MUL))
        parse_export_star(p, start);
    else if (consume(p, TOKEN_LBRACE))
        parse_export_list(p);
    else
        return consume(p, TOKEN_DEFAULT) ? parse_default_export(p, start)
                                         : parse_exported_declaration(p);
    Node *statement = finish(p, node_new(p, NODE_EMPTY, start));
    if (p->module.requests.count != request_count)
        VEC_LAST(&p->module.requests).statement = statement;
    return statement;
}

Node *parse_module_item(Parser *p)
{
    bool is_link = !is_typescript(p) && (at(p, TOKEN_EXPORT) || at_import_declaration(p));
    return is_link ? parse_link_declaration(p) : parse_item(p);
}

static void check_exports(Parser *p)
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

/* Until the generator sets it, an import's `index` is that of its link. */
static void forward_exported_imports(ModuleSyntax *module)
{
    VEC_FOR_EACH (link, &module->links) {
        if (link->local && !link->export_name)
            link->local->variable->index = (int32_t)(link - module->links.items);
    }
    VEC_FOR_EACH (link, &module->links) {
        if (!link->local || !link->export_name || link->local->variable->kind != VARIABLE_IMPORT)
            continue;
        const LinkSyntax *import = &module->links.items[link->local->variable->index];
        link->import_name = import->import_name;
        link->request = import->request;
        link->may_be_type = import->may_be_type;
        link->local = NULL;
    }
}

/* Once the module's scope has closed. An import that is exported again becomes a re-export. */
void finish_links(Parser *p)
{
    check_exports(p);
    if (!p->failed)
        forward_exported_imports(&p->module);
}
