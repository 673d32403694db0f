/* parse_access.c: property accesses, calls, `new`, `super` and `import` expressions. */
#include "vm/parser/typescript/typescript.h"

Node *parse_private_reference(Parser *p)
{
    Name *name = p->lexer.token.name;
    uint32_t start = here(p);
    advance(p);
    return reference(p, name, start);
}

/* The arguments of `async(` may turn out to be parameters. */
static void parse_arguments(Parser *p, Node *call)
{
    bool may_be_parameters = node_is_word(call->callee, TOKEN_ASYNC);
    CoverError outer = p->cover_error;
    p->cover_error.message = NULL;
    NodeList list = { 0 };
    expect(p, TOKEN_LPAREN);
    while (before(p, TOKEN_RPAREN)) {
        Node *argument = parse_spread_or_element(p);
        if (argument->kind == NODE_SPREAD)
            call->flags |= NODE_HAS_SPREAD;
        node_list_append(&list, argument);
        if (UNLIKELY(may_be_parameters) && is_typescript(p))
            parse_cover_annotation(p);
        if (!at(p, TOKEN_RPAREN) && !consume(p, TOKEN_COMMA))
            fail_expected(p, "missing ) after argument list");
    }
    if (may_be_parameters) {
        end_cover_of_parameters(p, outer);
    } else {
        report_cover_error(p);
        p->cover_error = outer;
    }
    if (list.count > MAX_PARAMETERS)
        fail_at(p, call->position, "Too many arguments in function call (only %d allowed)",
                MAX_PARAMETERS);
    finish_list(p, call, list);
}

static Node *link_new(Parser *p, NodeKind kind, Node *base, uint32_t start)
{
    Node *node = node_new(p, kind, start);
    node->position = here(p);
    node->object = base;
    if (kind == NODE_CALL)
        note_object_exposed(base);
    return node;
}

/* After the dot. */
static Node *parse_property_name(Parser *p, Node *object, uint32_t start)
{
    Node *node = link_new(p, NODE_MEMBER, object, start);
    if (LIKELY(token_is_word(current(p)))) {
        node->property = p->lexer.token.name;
        if (at(p, TOKEN_LENGTH))
            object->flags |= NODE_NEEDS_NO_OBJECT;
        advance(p);
    } else if (at(p, TOKEN_PRIVATE_NAME) && object->kind != NODE_SUPER) {
        node->kind = NODE_PRIVATE_MEMBER;
        node->index = parse_private_reference(p);
    } else {
        return fail_unexpected(p);
    }
    return finish(p, node);
}

static Node *parse_index(Parser *p, Node *object, uint32_t start)
{
    Node *node = link_new(p, NODE_INDEX, object, start);
    object->flags |= NODE_NEEDS_NO_OBJECT;
    advance(p);
    node->index = parse_expression(p, IN_ALLOWED);
    expect(p, TOKEN_RBRACKET);
    return finish(p, node);
}

/* Becomes a call whose first argument is the template object. */
static Node *parse_tagged_template(Parser *p, Node *tag, uint32_t start)
{
    Node *call = link_new(p, NODE_CALL, tag, start);
    Node *template = parse_template(p, true);
    NodeList parts = { 0 }, arguments = { template, template, 1 };
    for (Node *item = template->list, *next; item; item = next) {
        next = item->next;
        item->next = NULL;
        node_list_append(item->kind == NODE_TEMPLATE_PART ? &parts : &arguments, item);
    }
    template->kind = NODE_TEMPLATE_OBJECT;
    finish_list(p, template, parts);
    call->flags |= NODE_IS_TAGGED_CALL;
    return finish_list(p, call, arguments);
}

/* A call is reported at the identifier before its parenthesis, if there is one. */
static void place_call(Node *call)
{
    const Node *callee = call->callee;
    if (callee->flags & NODE_IS_PARENTHESIZED)
        return;
    if (callee->kind == NODE_IDENTIFIER || callee->kind == NODE_SUPER)
        call->position = callee->start;
    else if (callee->kind == NODE_MEMBER && token_is_identifier(callee->property->word))
        call->position = callee->end - callee->property->chars.length;
}

static Node *parse_call(Parser *p, Node *callee, uint32_t start, bool is_optional)
{
    Node *call = link_new(p, NODE_CALL, callee, start);
    if (!is_optional)
        place_call(call);
    if (node_is_word(callee, TOKEN_EVAL) && !is_optional) {
        call->flags |= NODE_IS_DIRECT_EVAL;
        scopes_note_eval(&p->scopes, p->grammar.is_strict);
    }
    parse_arguments(p, call);
    /* `f.apply(x, arguments)` can pass on the frame's arguments, with no object. */
    if (call->count == 2 && callee->kind == NODE_MEMBER && callee->property->word == TOKEN_APPLY &&
        !(call->flags & NODE_HAS_SPREAD))
        call->list->next->flags |= NODE_NEEDS_NO_OBJECT | NODE_IS_FORWARDED;
    return call;
}

static Node *parse_super(Parser *p, bool allows_call)
{
    Node *node = node_from_token(p, NODE_SUPER);
    bool is_call = at(p, TOKEN_LPAREN);
    if (is_call ? !allows_call || !p->grammar.allows_super_call
                : !p->grammar.allows_super_property || !(at(p, TOKEN_DOT) || at(p, TOKEN_LBRACKET)))
        return fail_at(p, node->start, "'super' keyword unexpected here");
    node->receiver = reference_word(p, TOKEN_THIS, node->start);
    if (is_call) {
        node->receiver->flags |= NODE_IS_WRITTEN;
        node->active_function = reference_word(p, TOKEN_ACTIVE_FUNCTION, node->start);
        node->new_target = reference_word(p, TOKEN_NEW_TARGET, node->start);
    } else {
        node->home = reference_word(p, TOKEN_HOME, node->start);
    }
    return node;
}

static Node *parse_import(Parser *p, bool allows_call)
{
    Node *node = node_from_token(p, NODE_IMPORT_META);
    if (consume(p, TOKEN_DOT)) {
        expect(p, TOKEN_META);
        if (!p->allows_import_meta)
            return fail_outside_module(p, node->start, "Cannot use 'import.meta' outside a module");
        return finish(p, node);
    }
    if (!at(p, TOKEN_LPAREN))
        return p->lexer.is_module
                   ? fail_unexpected(p)
                   : fail_outside_module(p, node->start,
                                         "Cannot use import statement outside a module");
    if (!allows_call)
        return fail_at(p, node->start, "Cannot use new with import");
    advance(p);
    if (at(p, TOKEN_RPAREN))
        return fail_at(p, node->start, "import() requires a specifier");
    node->kind = NODE_IMPORT_CALL;
    node->left = parse_assignment(p, IN_ALLOWED);
    if (consume(p, TOKEN_COMMA) && !at(p, TOKEN_RPAREN)) {
        node->right = parse_assignment(p, IN_ALLOWED);
        consume(p, TOKEN_COMMA);
    }
    expect(p, TOKEN_RPAREN);
    return finish(p, node);
}

static Node *parse_member_expression(Parser *p, bool allows_call);

static NOINLINE Node *parse_new(Parser *p)
{
    Node *node = node_from_token(p, NODE_NEW);
    if (consume(p, TOKEN_DOT)) {
        expect(p, TOKEN_TARGET);
        if (!p->grammar.allows_new_target)
            return fail_at(p, node->start, "new.target expression is not allowed here");
        return reference_word(p, TOKEN_NEW_TARGET, node->start);
    }
    if (out_of_stack(p))
        return node_new(p, NODE_INVALID, node->start);
    node->callee = parse_member_expression(p, false);
    if (at(p, TOKEN_QUESTION_DOT))
        return fail_at(p, here(p), "Invalid optional chain from new expression");
    if (at(p, TOKEN_LPAREN))
        parse_arguments(p, node);
    return finish(p, node);
}

static Node *parse_member_expression(Parser *p, bool allows_call)
{
    uint32_t start = here(p);
    Node *node = at(p, TOKEN_NEW)      ? parse_new(p)
                 : at(p, TOKEN_SUPER)  ? parse_super(p, allows_call)
                 : at(p, TOKEN_IMPORT) ? parse_import(p, allows_call)
                                       : parse_primary(p);
    for (;;) {
        if (consume(p, TOKEN_DOT))
            node = parse_property_name(p, node, start);
        else if (at(p, TOKEN_LBRACKET))
            node = parse_index(p, node, start);
        else if (at(p, TOKEN_TEMPLATE))
            node = parse_tagged_template(p, node, start);
        else if (!is_typescript(p) || !parse_typed_suffix(p, &node, start))
            return node;
    }
}

/* Out of line, so that the many operands with no call need not save its registers. */
static NOINLINE Node *parse_links(Parser *p, Node *node, uint32_t start)
{
    bool in_chain = false;
    for (;;) {
        if (!token_has(current(p), TRAIT_LINK)) {
            if (is_typescript(p) && parse_typed_suffix(p, &node, start))
                continue;
            break;
        }
        uint32_t position = here(p);
        bool is_optional = consume(p, TOKEN_QUESTION_DOT);
        in_chain |= is_optional;
        if (is_optional && is_typescript(p) && at_opening_angle(p))
            require_syntax(p, skip_type_arguments(p) && at(p, TOKEN_LPAREN));
        if (at(p, TOKEN_LPAREN)) {
            node = parse_call(p, node, start, is_optional);
        } else if (at(p, TOKEN_LBRACKET)) {
            node = parse_index(p, node, start);
        } else if (at(p, TOKEN_TEMPLATE)) {
            node = in_chain ? fail_at(p, here(p), "Invalid tagged template on optional chain")
                            : parse_tagged_template(p, node, start);
        } else {
            if (!is_optional)
                advance(p);
            node = parse_property_name(p, node, start);
            node->position = position;
        }
        if (is_optional) {
            node->flags |= NODE_IS_OPTIONAL;
            note_object_exposed(node);
        }
    }
    if (!in_chain)
        return node;
    Node *chain = finish(p, node_new(p, NODE_OPTIONAL_CHAIN, start));
    chain->position = node->position;
    chain->operand = node;
    return chain;
}

Node *parse_left_hand_side(Parser *p)
{
    uint32_t start = here(p);
    Node *node = parse_member_expression(p, true);
    return at(p, TOKEN_LPAREN) || at(p, TOKEN_QUESTION_DOT) ? parse_links(p, node, start) : node;
}
