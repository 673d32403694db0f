/* parse_pattern.c: binding patterns, and expressions reread as the targets of assignments. */
#include "vm/parser/parser_internal.h"

static const char invalid_target[] = "Invalid destructuring assignment target";
static const char rest_not_last[] = "Rest element must be last element";

Node *assignment_new(Parser *p, Node *target, Node *value, uint32_t position)
{
    Node *node = node_new(p, NODE_ASSIGN, target->start);
    node->op = TOKEN_ASSIGN;
    node->position = position;
    node->target = target;
    node->value = value;
    return finish(p, node);
}

void check_binding_name(Parser *p, const Name *name, uint32_t position)
{
    if (UNLIKELY(name->word == TOKEN_EVAL || name->word == TOKEN_ARGUMENTS) && p->grammar.is_strict)
        fail_at(p, position, "Unexpected eval or arguments in strict mode");
}

Node *bind_name(Parser *p, Name *name, uint32_t start, DeclarationKind kind)
{
    static const uint8_t variable_kinds[] = {
        [DECLARE_VAR] = VARIABLE_VAR,           [DECLARE_LET] = VARIABLE_LET,
        [DECLARE_CONST] = VARIABLE_CONST,       [DECLARE_USING] = VARIABLE_CONST,
        [DECLARE_AWAIT_USING] = VARIABLE_CONST, [DECLARE_PARAMETER] = VARIABLE_PARAMETER,
        [DECLARE_CATCH_PATTERN] = VARIABLE_LET,
    };
    check_binding_name(p, name, start);
    if (name->word == TOKEN_LET && (kind == DECLARE_LET || declaration_is_constant(kind)))
        return fail_at(p, start, "let is disallowed as a lexically bound name");
    Variable *variable = parser_declare(p, name, variable_kinds[kind], start);
    /* A `var` is initialized by assignment, which `with` or a catch parameter can intercept. */
    if (kind == DECLARE_VAR)
        return reference(p, name, start);
    Node *node = finish(p, node_new(p, NODE_IDENTIFIER, start));
    node->name = name;
    node->variable = variable;
    return node;
}

static Node *parse_binding_identifier(Parser *p, DeclarationKind kind)
{
    uint32_t start = here(p);
    return bind_name(p, parse_identifier(p), start, kind);
}

/* For the names inside a pattern, which always receive a value. */
static Node *written(Node *target)
{
    target->flags |= NODE_IS_WRITTEN;
    return target;
}

Node *parse_default(Parser *p, Node *target)
{
    uint32_t position = here(p);
    if (!consume(p, TOKEN_ASSIGN))
        return target;
    return assignment_new(p, target, parse_assignment(p, IN_ALLOWED), position);
}

Node *parse_binding_element(Parser *p, DeclarationKind kind)
{
    return parse_default(p, written(parse_binding_target(p, kind)));
}

Node *parse_binding_rest(Parser *p, DeclarationKind kind)
{
    Node *rest = node_from_token(p, NODE_SPREAD);
    rest->operand = written(parse_binding_target(p, kind));
    if (at(p, TOKEN_ASSIGN))
        fail_at(p, here(p), "Rest parameter may not have a default initializer");
    return finish(p, rest);
}

static Node *parse_binding_property(Parser *p, DeclarationKind kind)
{
    Node *property = node_new(p, NODE_PROPERTY, here(p));
    Node *key = property->key = parse_property_key(p, property, KEY_IN_OBJECT);
    if (consume(p, TOKEN_COLON)) {
        property->value = parse_binding_element(p, kind);
    } else if (key->kind == NODE_NAME && token_is_identifier(key->name->word)) {
        check_identifier(p, key->name, key->start);
        property->value = parse_default(p, written(bind_name(p, key->name, key->start, kind)));
    } else {
        return fail_unexpected(p);
    }
    return finish(p, property);
}

static Node *parse_binding_pattern(Parser *p, DeclarationKind kind)
{
    bool is_array = at(p, TOKEN_LBRACKET);
    TokenKind closer = is_array ? TOKEN_RBRACKET : TOKEN_RBRACE;
    Node *pattern = node_from_token(p, is_array ? NODE_ARRAY : NODE_OBJECT);
    NodeList list = { 0 };
    while (!out_of_stack(p) && before(p, closer)) {
        Node *element = at(p, TOKEN_ELLIPSIS) ? parse_binding_rest(p, kind)
                        : !is_array           ? parse_binding_property(p, kind)
                        : at(p, TOKEN_COMMA)  ? node_new(p, NODE_HOLE, here(p))
                                              : parse_binding_element(p, kind);
        if (element->kind == NODE_SPREAD) {
            pattern->flags |= NODE_HAS_SPREAD;
            if (!is_array && node_is_pattern(element->operand))
                fail_at(p, element->operand->start,
                        "`...` must be followed by an identifier in declaration contexts");
            if (at(p, TOKEN_COMMA))
                fail_at(p, element->start, rest_not_last);
        }
        node_list_append(&list, element);
        expect_comma_or(p, closer);
    }
    return finish_list(p, pattern, list);
}

Node *parse_binding_target(Parser *p, DeclarationKind kind)
{
    if (at(p, TOKEN_LBRACKET) || at(p, TOKEN_LBRACE))
        return parse_binding_pattern(p, kind);
    return parse_binding_identifier(p, kind);
}

/* Sloppy code may assign to a call; that fails when it runs. */
void make_simple_target(Parser *p, Node *node, bool allows_call, const char *message)
{
    note_object_exposed(node);
    if (node->kind == NODE_IDENTIFIER && token_is_identifier(node->name->word)) {
        check_binding_name(p, node->name, node->start);
        node->flags |= NODE_IS_WRITTEN;
    } else if (node->kind == NODE_CALL) {
        if (!allows_call || p->grammar.is_strict || node->flags & NODE_IS_TAGGED_CALL)
            fail_at(p, node->start, "%s", message);
    } else if (!node_is_property_access(node)) {
        fail_at(p, node->start, "%s", message);
    }
}

static bool is_bare(const Node *node)
{
    return !(node->flags & NODE_IS_PARENTHESIZED);
}

static void make_pattern(Parser *p, Node *pattern);

static void make_nested_target(Parser *p, Node *node)
{
    if (node_is_pattern(node) && is_bare(node))
        make_pattern(p, node);
    else
        make_simple_target(p, node, false, invalid_target);
}

static void make_element(Parser *p, Node *element)
{
    if (element->kind != NODE_ASSIGN || element->op != TOKEN_ASSIGN || !is_bare(element))
        make_nested_target(p, element);
    else if (element->target->kind == NODE_CALL)
        fail_at(p, element->start, invalid_target);
}

static void make_rest(Parser *p, const Node *pattern, Node *rest)
{
    if (rest->flags & NODE_ENDS_IN_COMMA)
        fail_at(p, rest->start, rest_not_last);
    if (pattern->kind == NODE_ARRAY)
        make_nested_target(p, rest->operand);
    else
        make_simple_target(p, rest->operand, false,
                           "`...` must be followed by an assignable reference in assignment "
                           "contexts");
}

static void make_pattern(Parser *p, Node *pattern)
{
    for (Node *item = pattern->list; item && !out_of_stack(p); item = item->next) {
        if (item->kind == NODE_SPREAD)
            make_rest(p, pattern, item);
        else if (item->kind != NODE_HOLE)
            make_element(p, item->kind == NODE_PROPERTY ? item->value : item);
    }
}

void make_target(Parser *p, Node *node, const char *message)
{
    if (node_is_pattern(node) && is_bare(node))
        make_pattern(p, node);
    else
        make_simple_target(p, node, true, message);
}
