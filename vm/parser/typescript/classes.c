/* classes.c: parameters and class members with their types and modifiers, and the fields that a
 * constructor's parameters declare. */
#include "vm/parser/typescript/typescript.h"

/* At the first parameter. */
void skip_this_parameter(Parser *p)
{
    if (!consume(p, TOKEN_THIS))
        return;
    require_syntax(p, skip_annotation(p));
    expect_comma_or(p, TOKEN_RPAREN);
}

static void add_parameter_property(Parser *p, FunctionNode *function, const Node *target,
                                   uint32_t start)
{
    if (function->form != FORM_BASE_CONSTRUCTOR && function->form != FORM_DERIVED_CONSTRUCTOR) {
        fail_at(p, start, "A parameter property is only allowed in a constructor");
    } else if (target->kind != NODE_IDENTIFIER) {
        fail_at(p, start, "A parameter property must be a plain name");
    } else {
        Node *property = finish(p, node_new(p, NODE_PARAMETER_PROPERTY, start));
        property->receiver = reference_word(p, TOKEN_THIS, property->end);
        property->value = reference(p, target->name, property->end);
        property->next = function->parameter_properties;
        function->parameter_properties = property;
    }
}

Node *parse_typed_parameter(Parser *p, FunctionNode *function)
{
    uint32_t start = here(p);
    bool is_property = at_modifier(p);
    while (at_modifier(p))
        advance(p);
    bool is_rest = at(p, TOKEN_ELLIPSIS);
    Node *target = is_rest ? parse_binding_rest(p, DECLARE_PARAMETER)
                           : parse_binding_target(p, DECLARE_PARAMETER);
    target->flags |= NODE_IS_WRITTEN;
    consume(p, TOKEN_QUESTION);
    require_syntax(p, skip_annotation(p));
    Node *parameter = is_rest ? target : parse_default(p, target);
    if (is_property)
        add_parameter_property(p, function, target, start);
    return parameter;
}

bool parse_member_modifiers(Parser *p, bool *is_static)
{
    bool has_code = true;
    for (*is_static = false; at_modifier(p) && !(*is_static && at(p, TOKEN_STATIC)); advance(p)) {
        *is_static |= at(p, TOKEN_STATIC);
        has_code &= !at(p, TOKEN_DECLARE) && !at(p, TOKEN_ABSTRACT);
        if (at(p, TOKEN_ACCESSOR) && has_code)
            fail_at(p, here(p), "Auto-accessors, which come with decorators, are not supported");
    }
    if (has_code && !at_index_signature(p))
        return true;
    require_syntax(p, skip_member(p));
    return false;
}

/* After the heritage. Before `{`, its type arguments did not pass for an instantiation. */
void skip_class_types(Parser *p, const ClassNode *class)
{
    bool has_arguments = class->heritage && at_opening_angle(p);
    require_syntax(p, (!has_arguments || skip_type_arguments(p)) &&
                          skip_heritage(p, TOKEN_IMPLEMENTS));
}

/* The link after a `super()` statement, which may lie in `try` blocks; or NULL. */
static Node **after_super_call(Parser *p, Node *statement)
{
    for (; statement && !out_of_stack(p); statement = statement->next) {
        if (statement_is_super_call(statement))
            return &statement->next;
        Node **link =
            statement->kind == NODE_TRY ? after_super_call(p, statement->operand->list) : NULL;
        if (link)
            return link;
    }
    return NULL;
}

/* The properties were gathered last first, so each is put before those already placed. */
void assign_parameter_properties(Parser *p, FunctionNode *constructor)
{
    if (p->failed)
        return;
    Node **link = constructor->form == FORM_DERIVED_CONSTRUCTOR
                      ? after_super_call(p, constructor->body)
                      : &constructor->body;
    if (!link) {
        fail_at(p, constructor->position,
                "With parameter properties, super() must be a statement of the constructor's body");
        return;
    }
    Node *block = node_new(p, NODE_PARAMETER_PROPERTIES, constructor->position);
    for (Node *property = constructor->parameter_properties, *next; property; property = next) {
        next = property->next;
        property->next = block->list;
        block->list = property;
    }
    constructor->parameter_properties = block->list;
    block->next = *link;
    *link = block;
}

/* They are the first fields, undefined until the constructor assigns them. Only other fields could
 * tell, so a class that has none needs no initializer for them. */
void declare_parameter_fields(Parser *p, ClassNode *class)
{
    if (p->failed || !class->instance_initializer || p->dialect & DIALECT_ASSIGNS_FIELDS)
        return;
    Node **link = &class->members;
    for (Node *each = class->constructor->parameter_properties; each; each = each->next) {
        Node *field = node_new(p, NODE_PROPERTY, each->start);
        field->op = MEMBER_FIELD;
        field->key = node_new(p, NODE_NAME, each->start);
        field->key->name = each->value->name;
        field->next = *link;
        *link = field;
        link = &field->next;
    }
}
