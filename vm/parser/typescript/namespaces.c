/* namespaces.c: namespaces and enums. Each is an object, which every declaration of its name adds
 * to, and a scope in which the object's members are variables that live in its properties. */
#include "vm/parser/typescript/typescript.h"

static Merged *merged_for(Parser *p, const Name *name, uint32_t position, bool is_exported)
{
    const Scope *scope = p->scopes.current;
    const Merged *outer = p->typescript.namespace;
    uint32_t owner = outer && is_exported ? outer->id : scope->parent ? scope->start : NO_POSITION;
    return merged_add(p, owner, name, position);
}

static void place_in_property(Variable *variable)
{
    variable->location = LOCATION_PROPERTY;
    variable->initialized_at = 0;
}

/* An earlier body may have used the name, and has by now taken it for an outer variable. That is
 * rare enough to be mended by reading the text again, with every member known. */
void export_from_namespace(Parser *p, Name *name, Variable *variable_or_null, uint32_t position)
{
    const Merged *namespace = p->typescript.namespace;
    Merged *member = merged_add(p, namespace->id, name, position);
    p->typescript.needs_second_pass |=
        namespace->has_ended_body && member->role != MEMBER_OF_NAMESPACE;
    member->role = MEMBER_OF_NAMESPACE;
    if (!variable_or_null)
        return;
    if (variable_or_null->is_function)
        p->scopes.current->last_declaration->is_exported = true;
    else
        place_in_property(variable_or_null);
}

/* A body declares those members from elsewhere that it mentions, and no others. */
static void close_body(Parser *p, const Merged *owner, MemberRole role)
{
    ScopeTracker *scopes = &p->scopes;
    for (uint32_t i = scopes->current->first_reference; i < scopes->references.count; i++) {
        Name *name = scopes->references.items[i].name;
        if (name->binding && name->binding->scope == scopes->current)
            continue;
        const Merged *member = merged_find(&p->typescript.merged, owner->id, name);
        if (member && member->role == role && token_is_identifier(name->word))
            place_in_property(parser_declare(p, name, VARIABLE_LET, scopes->current->start));
    }
    scope_close(scopes, p->lexer.previous_end);
}

/* Gives the statement the variable that holds its object, which a function, a class or an earlier
 * statement may have declared. As with tsc, that is a `var` except in a block. */
static Node *bind_object(Parser *p, Node *node, Name *name, uint32_t position, bool is_exported)
{
    const Scope *scope = p->scopes.current;
    if (name->binding && name->binding->scope == scope) {
        node->target = reference(p, name, position);
        return finish(p, node);
    }
    node->op = scope == scope->var_scope ? DECLARE_VAR : DECLARE_LET;
    node->target = bind_name(p, name, position, node->op);
    node->target->flags |= NODE_IS_WRITTEN;
    if (p->failed)
        return node;
    name->binding->initialized_at =
        node->op == DECLARE_LET && !(node->flags & NODE_IS_HOISTED) ? position : 0;
    if (is_exported)
        export_local(p, name, name, position);
    return finish(p, node);
}

static Node *parse_namespace_from_name(Parser *p, uint32_t start, bool is_exported);

static Node *parse_namespace_items(Parser *p)
{
    if (consume(p, TOKEN_DOT))
        return parse_namespace_from_name(p, here(p), true);
    uint32_t first_alias = p->typescript.aliases.count;
    NodeList list = { 0 };
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE))
        node_list_append(&list, parse_item(p));
    settle_aliases(p, first_alias);
    return list.first;
}

static bool has_code(const Node *statement)
{
    while (statement && statement->kind == NODE_EMPTY)
        statement = statement->next;
    return statement;
}

/* A namespace that holds only types does not exist when the program runs. */
static Node *parse_namespace_from_name(Parser *p, uint32_t start, bool is_exported)
{
    uint32_t position = here(p), ambient_values = p->typescript.ambient_values;
    if (out_of_stack(p))
        return node_new(p, NODE_INVALID, start);
    Name *name = parse_identifier(p);
    Merged *outer = p->typescript.namespace, *merged = merged_for(p, name, position, is_exported);
    Node *node = node_new(p, NODE_NAMESPACE, start);
    node->scope = scope_open(&p->scopes, SCOPE_NAMESPACE, here(p));
    p->typescript.namespace = merged;
    node->list = parse_namespace_items(p);
    p->typescript.namespace = outer;
    close_body(p, merged, MEMBER_OF_NAMESPACE);
    if (!has_code(node->list) && p->typescript.ambient_values == ambient_values) {
        name->is_type = true;
        return erased_statement(p, start);
    }
    merged->has_ended_body = true;
    return bind_object(p, node, name, position, is_exported);
}

Node *parse_namespace(Parser *p, bool is_exported)
{
    uint32_t start = here(p);
    if (!in_outermost_body(p))
        return fail_at(p, start, "A namespace is only allowed at the top of a file or a namespace");
    Grammar outer = p->grammar;
    p->grammar.allows_return = p->grammar.allows_await = false;
    advance(p);
    Node *node = parse_namespace_from_name(p, start, is_exported);
    p->grammar = outer;
    return node;
}

static Name *parse_enum_key(Parser *p)
{
    if (!consume(p, TOKEN_LBRACKET))
        return parse_word_or_string(p);
    Name *name = parse_string_name(p);
    expect(p, TOKEN_RBRACKET);
    return name;
}

/* A member without a value is one more than the last: a constant, if that was. */
static Node *parse_enum_member(Parser *p, const Merged *owner, const Node *previous)
{
    Node *member = node_new(p, NODE_ENUM_MEMBER, here(p));
    member->name = parse_enum_key(p);
    merged_add(p, owner->id, member->name, member->start)->role = MEMBER_OF_ENUM;
    NodeKind before = !previous         ? NODE_NUMBER
                      : previous->value ? previous->value->kind
                                        : NODE_EMPTY;
    if (consume(p, TOKEN_ASSIGN)) {
        member->value = parse_assignment(p, IN_ALLOWED);
    } else if (before == NODE_NUMBER) {
        member->value = finish(p, node_new(p, NODE_NUMBER, member->start));
        member->value->number = previous ? previous->value->number + 1 : 0;
    } else if (before == NODE_STRING || before == NODE_TEMPLATE) {
        fail_at(p, member->start, "An enum member that follows a string must have an initializer");
    }
    return finish(p, member);
}

/* Whether the enum that has just ended mentions no variable but itself. */
static bool stands_alone(const Parser *p, const Scope *body, const Name *name)
{
    for (uint32_t i = body->first_reference; i < p->scopes.references.count; i++) {
        if (p->scopes.references.items[i].name != name)
            return false;
    }
    return true;
}

/* tsc copies a const enum's values to their uses, which may therefore come before it. */
Node *parse_enum(Parser *p, bool is_exported)
{
    Node *node = node_new(p, NODE_ENUM, here(p));
    bool is_const = consume(p, TOKEN_CONST);
    advance(p);
    uint32_t position = here(p);
    Name *name = parse_identifier(p);
    const Merged *merged = merged_for(p, name, position, is_exported);
    node->scope = scope_open(&p->scopes, SCOPE_NAMESPACE, here(p));
    NodeList members = { 0 };
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE)) {
        node_list_append(&members, parse_enum_member(p, merged, members.last));
        expect_comma_or(p, TOKEN_RBRACE);
    }
    node->list = members.first;
    close_body(p, merged, MEMBER_OF_ENUM);
    const Scope *scope = p->scopes.current;
    bool is_first = !name->binding || name->binding->scope != scope;
    if (is_const && is_first && !scope->is_switch && stands_alone(p, node->scope, name))
        node->flags |= NODE_IS_HOISTED;
    return bind_object(p, node, name, position, is_exported);
}
