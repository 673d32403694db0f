/* parse_class.c: classes. Field initializers and static blocks become the bodies of two hidden
 * methods, which are compiled along with the code around the class. */
#include "vm/parser/typescript/typescript.h"

static VariableKind private_kind_of(MemberKind member)
{
    return member == MEMBER_FIELD    ? VARIABLE_PRIVATE_FIELD
           : member == MEMBER_METHOD ? VARIABLE_PRIVATE_METHOD
           : member == MEMBER_GETTER ? VARIABLE_PRIVATE_GETTER
                                     : VARIABLE_PRIVATE_SETTER;
}

static bool completes_accessor_pair(const Variable *first, VariableKind second, bool is_static)
{
    return first->is_static == is_static &&
           ((first->kind == VARIABLE_PRIVATE_GETTER && second == VARIABLE_PRIVATE_SETTER) ||
            (first->kind == VARIABLE_PRIVATE_SETTER && second == VARIABLE_PRIVATE_GETTER));
}

static void declare_private_name(Parser *p, Node *member)
{
    Node *key = member->key;
    VariableKind kind = private_kind_of(member->op);
    bool is_static = member->flags & NODE_IS_STATIC;
    Variable *variable = key->name->binding;
    if (key->name == name_borrow(&p->lexer.names, chars_latin1("#constructor", 12)))
        fail_at(p, key->start, "Classes may not have a field named '#constructor'");
    if (variable && variable->scope == p->scopes.current &&
        completes_accessor_pair(variable, kind, is_static)) {
        variable->kind = VARIABLE_PRIVATE_ACCESSORS;
    } else {
        variable = parser_declare(p, key->name, kind, key->start);
        if (member->op == MEMBER_GETTER || member->op == MEMBER_SETTER) /* the setter's slot */
            scope_add_hidden(&p->arena, p->scopes.current, NULL);
    }
    variable->is_static = is_static;
    variable->location = LOCATION_CONTEXT;
    key->variable = variable;
}

/* A function with no text of its own. */
static FunctionNode *hidden_function(Parser *p, FunctionForm form, uint32_t position)
{
    FunctionNode *function = function_node_new(p, form, position);
    function->has_tree = function->facts.is_strict = function->facts.has_simple_parameters = true;
    function->facts.end = position;
    function->scope = function->body_scope =
        scope_open_function(&p->scopes, SCOPE_FUNCTION, function);
    reference_word(p, TOKEN_THIS, position);
    scope_close(&p->scopes, position);
    return function;
}

static FunctionNode *initializer_for(Parser *p, ClassNode *class, const Node *member)
{
    FunctionNode **slot =
        member->flags & NODE_IS_STATIC ? &class->static_initializer : &class->instance_initializer;
    if (!*slot) {
        *slot = hidden_function(p, FORM_INITIALIZER, member->start);
        (*slot)->is_static = member->flags & NODE_IS_STATIC;
    }
    return *slot;
}

static Node *parse_initializer_piece(Parser *p, ClassNode *class, const Node *member)
{
    FunctionNode *function = initializer_for(p, class, member);
    Grammar outer = p->grammar;
    uint32_t first_reference = p->scopes.references.count;
    p->grammar = grammar_of(p, function);
    scope_resume(&p->scopes, function->scope);
    Node *node = NULL;
    if (member->op == MEMBER_STATIC_BLOCK) {
        p->grammar.await_is_keyword = true;
        node = parse_block_in(p, SCOPE_BODY);
    } else if (consume(p, TOKEN_ASSIGN)) {
        node = parse_assignment(p, IN_ALLOWED);
    }
    function->facts.end = p->lexer.previous_end;
    function->facts.contains_eval = function->scope->contains_eval;
    scope_close(&p->scopes, function->facts.end);
    scopes_leave_function(&p->scopes, first_reference, function);
    p->grammar = outer;
    return node;
}

static void parse_field(Parser *p, ClassNode *class, Node *member)
{
    member->op = MEMBER_FIELD;
    if (key_word(p, member) == TOKEN_CONSTRUCTOR)
        fail_at(p, member->key->start, "Classes may not have a field named 'constructor'");
    if (member->flags & NODE_IS_COMPUTED)
        member->key_variable = scope_add_hidden(&p->arena, class->body_scope, NULL);
    if (is_typescript(p))
        require_syntax(p, skip_annotation(p));
    member->value = parse_initializer_piece(p, class, member);
    expect_semicolon(p);
}

static FunctionForm constructor_form(const ClassNode *class)
{
    return class->heritage ? FORM_DERIVED_CONSTRUCTOR : FORM_BASE_CONSTRUCTOR;
}

static void make_constructor(Parser *p, ClassNode *class, FunctionNode *method, uint32_t position)
{
    if (method->form != FORM_METHOD || method->is_async || method->is_generator)
        fail_at(p, position, "Class constructor may not be %s",
                method->form != FORM_METHOD ? "an accessor"
                : method->is_generator      ? "a generator"
                                            : "an async method");
    if (class->constructor)
        fail_at(p, position, "A class may only have one constructor");
    method->form = constructor_form(class);
    class->constructor = method;
}

static bool at_static_modifier(Parser *p)
{
    if (!at(p, TOKEN_STATIC))
        return false;
    TokenKind next = peek(p).kind;
    return next != TOKEN_LPAREN && next != TOKEN_ASSIGN && next != TOKEN_SEMICOLON &&
           next != TOKEN_RBRACE;
}

static Node *parse_static_block(Parser *p, ClassNode *class, uint32_t start)
{
    Node *member = node_new(p, NODE_PROPERTY, start);
    member->op = MEMBER_STATIC_BLOCK;
    member->flags = NODE_IS_STATIC;
    member->value = parse_initializer_piece(p, class, member);
    return finish(p, member);
}

/* The fields that a constructor's parameters declare are read off its tree, so in TypeScript it has
 * one for a while. It is still compiled only when it is first called. */
static void parse_constructor(Parser *p, FunctionNode *constructor)
{
    constructor->has_tree = is_typescript(p);
    parse_function_rest(p, constructor, IN_ALLOWED);
    constructor->has_tree = false;
}

/* NULL for the constructor, and for a member that is only a type. */
static Node *parse_member(Parser *p, ClassNode *class)
{
    uint32_t start = here(p);
    bool is_static;
    if (!is_typescript(p))
        is_static = at_static_modifier(p) && consume(p, TOKEN_STATIC);
    else if (!parse_member_modifiers(p, &is_static))
        return NULL;
    if (is_static && at(p, TOKEN_LBRACE))
        return parse_static_block(p, class, start);

    FunctionNode *method;
    Node *member = parse_member_head(p, KEY_IN_CLASS, &method);
    if (method && is_typescript(p) && skip_overload(p)) {
        scopes_forget_references(&p->scopes, start);
        return NULL;
    }
    TokenKind word = key_word(p, member);
    if (is_static) {
        member->flags |= NODE_IS_STATIC;
        if (word == TOKEN_PROTOTYPE)
            fail_at(p, member->key->start,
                    "Classes may not have a static property named 'prototype'");
    }
    if (method && word == TOKEN_CONSTRUCTOR && !is_static) {
        make_constructor(p, class, method, member->key->start);
        parse_constructor(p, method);
        return NULL;
    }
    if (method) {
        parse_function_rest(p, method, IN_ALLOWED);
        member->value = function_node(p, NODE_FUNCTION, method);
    } else {
        parse_field(p, class, member);
    }
    if (member_is_private(member)) {
        declare_private_name(p, member);
        /* The initializer also gives each instance its private methods. */
        if (!is_static)
            initializer_for(p, class, member);
    }
    return finish(p, member);
}

static void add_class_variable(Parser *p, const ClassNode *class, TokenKind word)
{
    scope_add_hidden(&p->arena, class->body_scope, name_of_word(&p->lexer.names, word));
}

/* An object has all of a class's private methods or none, so one private symbol stands for them. */
static void declare_brands(Parser *p, const ClassNode *class)
{
    bool needs_brand[2] = { false };
    for (const Variable *name = class->body_scope->variables; name; name = name->next)
        needs_brand[name->is_static] |=
            name->kind != VARIABLE_PRIVATE_FIELD && name->kind != VARIABLE_HIDDEN;
    if (needs_brand[false])
        add_class_variable(p, class, TOKEN_BRAND);
    if (needs_brand[true])
        add_class_variable(p, class, TOKEN_STATIC_BRAND);
}

static void parse_class_body(Parser *p, ClassNode *class, uint32_t class_start)
{
    NodeList members = { 0 };
    class->body_scope = scope_open(&p->scopes, SCOPE_CLASS, here(p));
    class->body_scope->function->makes_closures = class->body_scope->contains_function = true;
    expect(p, TOKEN_LBRACE);
    while (before(p, TOKEN_RBRACE)) {
        Node *member = consume(p, TOKEN_SEMICOLON) ? NULL : parse_member(p, class);
        if (member)
            node_list_append(&members, member);
    }
    class->members = members.first;
    if (!class->constructor) {
        class->constructor = hidden_function(p, constructor_form(class), class_start);
        class->constructor->is_default_constructor = true;
    }
    if (is_typescript(p))
        declare_parameter_fields(p, class);
    if (class->instance_initializer) {
        class->instance_initializer->body = class->members;
        class->instance_initializer->facts.end = p->lexer.previous_end;
        add_class_variable(p, class, TOKEN_FIELDS);
    }
    if (class->static_initializer)
        class->static_initializer->body = class->members;
    declare_brands(p, class);
    scope_close(&p->scopes, p->lexer.previous_end);
}

static bool at_class_name(const Parser *p)
{
    return !at(p, TOKEN_EXTENDS) && !at(p, TOKEN_LBRACE) &&
           !(is_typescript(p) && (at(p, TOKEN_LT) || at(p, TOKEN_IMPLEMENTS)));
}

/* `*binding`, if asked for, is the name declared in the enclosing scope. */
static Node *parse_class(Parser *p, bool needs_name, Node **binding)
{
    Node *node = node_from_token(p, NODE_CLASS);
    ClassNode *class = node->class = ARENA_NEW(&p->arena, ClassNode);
    bool was_strict = p->grammar.is_strict;
    p->grammar.is_strict = true;
    uint32_t name_start = here(p);
    if (needs_name || at_class_name(p))
        class->name = parse_identifier(p);
    if (is_typescript(p))
        require_syntax(p, skip_type_parameters(p));
    if (binding)
        *binding = bind_name(
            p, class->name ? class->name : name_of_word(&p->lexer.names, TOKEN_DEFAULT_EXPORT),
            name_start, DECLARE_LET);

    class->name_scope = scope_open(&p->scopes, SCOPE_CLASS, node->start);
    if (class->name)
        bind_name(p, class->name, name_start, DECLARE_CONST);
    if (consume(p, TOKEN_EXTENDS) && !out_of_stack(p)) {
        CoverError outer = p->cover_error;
        p->cover_error.message = NULL;
        class->heritage = parse_left_hand_side(p);
        report_cover_error(p);
        p->cover_error = outer;
    }
    if (is_typescript(p))
        skip_class_types(p, class);
    parse_class_body(p, class, node->start);
    class->start = node->start;
    class->end = p->lexer.previous_end;
    scope_mark_initialized(class->name_scope, NULL, p->lexer.previous_end);
    scope_close(&p->scopes, p->lexer.previous_end);
    p->grammar.is_strict = was_strict;
    return finish(p, node);
}

Node *parse_class_expression(Parser *p)
{
    return parse_class(p, false, NULL);
}

Node *parse_class_declaration(Parser *p, bool is_default_export)
{
    Node *binding, *class = parse_class(p, !is_default_export, &binding);
    return declaration_of(p, DECLARE_LET, binding, class, NO_POSITION);
}
