/* parse_function.c: functions of every form, and the dropping and skipping of their trees. */
#include "vm/parser/typescript/typescript.h"

FunctionNode *function_node_new(Parser *p, FunctionForm form, uint32_t start)
{
    FunctionNode *function = ARENA_NEW(&p->arena, FunctionNode);
    function->form = form;
    function->start = function->position = start;
    function->super_called_at = NO_POSITION;
    return function;
}

Node *function_node(Parser *p, NodeKind kind, FunctionNode *function)
{
    Node *node = node_new(p, kind, function->start);
    node->function = function;
    return finish(p, node);
}

Grammar grammar_of(const Parser *p, const FunctionNode *function)
{
    Grammar grammar = {
        .is_strict = p->grammar.is_strict,
        .yield_is_keyword = function->is_generator,
        .await_is_keyword = function->is_async || p->lexer.is_module,
        .allows_await = function->is_async,
        .allows_return = function->form != FORM_INITIALIZER,
        .allows_new_target = true,
        .allows_super_property = function->form != FORM_NORMAL,
        .allows_super_call = function->form == FORM_DERIVED_CONSTRUCTOR,
        .forbids_arguments = function->form == FORM_INITIALIZER,
    };
    if (function->form == FORM_ARROW) {
        grammar.allows_new_target = p->grammar.allows_new_target;
        grammar.allows_super_property = p->grammar.allows_super_property;
        grammar.allows_super_call = p->grammar.allows_super_call;
        grammar.forbids_arguments = p->grammar.forbids_arguments;
    }
    return grammar;
}

/* By its spelling, not its value: with an escape in it, it is no directive. */
static bool is_use_strict(const Parser *p, const Node *string)
{
    static const char text[] = "use strict";
    return string->end - string->start == strlen(text) + 2 &&
           lexer_text_is_at(&p->lexer, string->start + 1, text);
}

/* A string with an octal escape becomes an error if "use strict" follows it. */
static void parse_directives(Parser *p, NodeList *list)
{
    FunctionNode *function = p->scopes.current->function;
    Token first_sloppy = { 0 };
    while (at(p, TOKEN_STRING)) {
        if (!first_sloppy.problem)
            first_sloppy = p->lexer.token;
        Node *statement = parse_statement(p);
        node_list_append(list, statement);
        if (p->failed || statement->operand->kind != NODE_STRING)
            return;
        if (!is_use_strict(p, statement->operand))
            continue;
        p->grammar.is_strict = true;
        if (!function->facts.has_simple_parameters)
            fail_at(p, statement->start,
                    "Illegal 'use strict' directive in function with non-simple parameter list");
        if (first_sloppy.problem)
            fail_at(p, first_sloppy.problem_position, "%s", first_sloppy.problem);
    }
}

/* Stops at the terminator. */
Node *parse_body(Parser *p, TokenKind terminator)
{
    FunctionNode *function = p->scopes.current->function;
    NodeList list = { 0 };
    parse_directives(p, &list);
    while (!at(p, terminator) && !p->failed) {
        Node *item = parse_item(p);
        if (function->super_called_at == NO_POSITION && statement_is_super_call(item))
            function->super_called_at = item->end;
        node_list_append(&list, item);
    }
    return list.first;
}

static Node *parse_parameter(Parser *p, FunctionNode *function)
{
    FunctionFacts *facts = &function->facts;
    Variable *earlier = function->scope->last_variable;
    Node *parameter = is_typescript(p)        ? parse_typed_parameter(p, function)
                      : at(p, TOKEN_ELLIPSIS) ? parse_binding_rest(p, DECLARE_PARAMETER)
                                              : parse_binding_element(p, DECLARE_PARAMETER);
    if (parameter->kind == NODE_SPREAD) {
        if (at(p, TOKEN_COMMA))
            fail_at(p, parameter->start, "Rest parameter must be last formal parameter");
    } else {
        if (facts->parameter_count == MAX_PARAMETERS)
            fail_too_many_parameters(p, parameter->start);
        if (facts->length == facts->parameter_count++ && parameter->kind != NODE_ASSIGN)
            facts->length++;
    }
    facts->has_simple_parameters &= parameter->kind == NODE_IDENTIFIER;
    /* Plain names before the first other parameter have no dead zone: nothing runs before them. */
    if (!facts->has_simple_parameters)
        scope_mark_initialized(function->scope, earlier, p->lexer.previous_end);
    return parameter;
}

static void check_accessor_parameters(Parser *p, const FunctionNode *function, NodeList list)
{
    if (function->form == FORM_GETTER && list.count)
        fail_at(p, function->position, "Getter must not have any formal parameters.");
    if (function->form != FORM_SETTER)
        return;
    if (list.count != 1)
        fail_at(p, function->position, "Setter must have exactly one formal parameter.");
    else if (list.first->kind == NODE_SPREAD)
        fail_at(p, function->position, "Setter function argument must not be a rest parameter");
}

static void parse_parameters(Parser *p, FunctionNode *function)
{
    NodeList list = { 0 };
    uint32_t required_end = p->parameters_end;
    p->parameters_end = 0;
    function->facts.has_simple_parameters = true;
    if (function->form == FORM_ARROW && !at(p, TOKEN_LPAREN)) {
        node_list_append(&list, parse_parameter(p, function));
    } else {
        expect(p, TOKEN_LPAREN);
        if (is_typescript(p))
            skip_this_parameter(p);
        while (before(p, TOKEN_RPAREN)) {
            node_list_append(&list, parse_parameter(p, function));
            expect_comma_or(p, TOKEN_RPAREN);
        }
    }
    if (is_typescript(p))
        require_syntax(p, skip_annotation(p));
    check_accessor_parameters(p, function, list);
    if (required_end && p->lexer.previous_end != required_end)
        fail_at(p, function->position, "Arg string terminates parameters early");
    function->parameters = list.first;
}

/* The body's directives apply to the name and the parameters, which were read before them. */
static void check_signature(Parser *p, const FunctionNode *function, bool was_strict)
{
    bool is_strict = p->grammar.is_strict;
    if (function->scope->duplicate_parameter &&
        (is_strict || function->form != FORM_NORMAL || !function->facts.has_simple_parameters))
        fail_at(p, function->scope->duplicate_parameter,
                "Duplicate parameter name not allowed in this context");
    if (was_strict || !is_strict || p->failed)
        return;
    p->grammar.yield_is_keyword = false;
    p->grammar.await_is_keyword = false;
    if (function->name && function->form == FORM_NORMAL) {
        check_identifier(p, function->name, function->start);
        check_binding_name(p, function->name, function->start);
    }
    for (const Node *parameter = function->parameters; parameter; parameter = parameter->next) {
        check_identifier(p, parameter->name, parameter->start);
        check_binding_name(p, parameter->name, parameter->start);
    }
}

static void parse_function_body(Parser *p, FunctionNode *function, InRule in)
{
    if (function->form == FORM_ARROW) {
        if (after_newline(p))
            fail_unexpected(p);
        expect(p, TOKEN_ARROW);
    }
    function->body_scope = function->facts.has_simple_parameters
                               ? function->scope
                               : scope_open(&p->scopes, SCOPE_BODY, here(p));
    if (function->form == FORM_ARROW && !at(p, TOKEN_LBRACE)) {
        function->has_expression_body = true;
        function->body = node_new(p, NODE_RETURN, here(p));
        function->body->operand = parse_assignment(p, in);
        finish(p, function->body);
    } else {
        expect(p, TOKEN_LBRACE);
        function->body = parse_body(p, TOKEN_RBRACE);
        expect(p, TOKEN_RBRACE);
    }
    function->facts.end = p->lexer.previous_end;
    if (function->body_scope != function->scope)
        scope_close(&p->scopes, function->facts.end);
}

/* A constructor needs these even if it never mentions them. */
static void reference_constructor_state(Parser *p, const FunctionNode *function)
{
    if (function->form == FORM_BASE_CONSTRUCTOR || function->form == FORM_DERIVED_CONSTRUCTOR)
        reference_word(p, TOKEN_THIS, function->position);
}

static void parse_tree(Parser *p, FunctionNode *function, InRule in)
{
    Grammar outer = p->grammar, inner = grammar_of(p, function);
    uint32_t outer_loop_depth = p->loop_depth;
    p->loop_depth = 0;
    if (function->is_named_expression) {
        function->name_scope = scope_open_function(&p->scopes, SCOPE_FUNCTION_NAME, function);
        scopes_declare(&p->scopes, function->name, VARIABLE_FUNCTION_NAME, function->start);
    }
    function->scope = scope_open_function(&p->scopes, SCOPE_FUNCTION, function);
    reference_constructor_state(p, function);

    p->grammar = inner;
    p->grammar.in_parameters = true;
    if (function->form == FORM_ARROW) {
        p->grammar.yield_is_keyword = outer.yield_is_keyword;
        p->grammar.await_is_keyword |= outer.await_is_keyword;
    }
    parse_parameters(p, function);
    p->grammar = inner;
    parse_function_body(p, function, in);
    if (UNLIKELY(function->parameter_properties))
        assign_parameter_properties(p, function);
    check_signature(p, function, outer.is_strict);
    function->facts.is_strict = p->grammar.is_strict;
    function->facts.contains_eval = function->scope->contains_eval;
    p->grammar = outer;
    p->loop_depth = outer_loop_depth;

    scope_close(&p->scopes, function->facts.end);
    if (function->name_scope)
        scope_close(&p->scopes, function->facts.end);
}

/* The function is checked in full, but only its facts and free names outlast this. */
static void parse_and_drop(Parser *p, FunctionNode *function, InRule in)
{
    Arena mark = p->arena;
    uint32_t node_count = p->node_count;
    uint32_t first_reference = p->scopes.references.count;
    uint32_t index = p->records_summaries ? summaries_reserve(p->summaries, function->position) : 0;
    p->dropping_depth++;
    parse_tree(p, function, in);
    p->dropping_depth--;
    scopes_drop_nodes(&p->scopes, first_reference);
    if (p->records_summaries && !p->failed)
        summaries_record(p->summaries, index, function->facts, &p->scopes, first_reference);
    arena_rewind(&p->arena, mark);
    p->node_count = node_count;
    /* Each enclosing function passes on the free names again, and makes no nodes for them. */
    if (p->scopes.references.count - first_reference > STEPS_PER_CHECK)
        parser_check_limits(p);
}

/* From the parameters on. Keeps the tree if the caller set `has_tree`. */
void parse_function_rest(Parser *p, FunctionNode *function, InRule in)
{
    uint32_t first_reference = p->scopes.references.count;
    if (is_typescript(p) && at(p, TOKEN_LT))
        require_syntax(p, skip_type_parameters(p) && at(p, TOKEN_LPAREN));
    function->position = here(p);
    if (out_of_stack(p) || p->failed)
        return;
    if (function->has_tree) {
        parse_tree(p, function, in);
    } else if (!p->records_summaries && summaries_replay(p->summaries, function, &p->scopes)) {
        p->scopes.current->contains_eval |= function->facts.contains_eval;
        lexer_seek(&p->lexer, function->facts.end);
    } else {
        parse_and_drop(p, function, in);
    }
    scopes_leave_function(&p->scopes, first_reference, function);
}

bool at_async_function(Parser *p)
{
    Token next = peek(p);
    return next.kind == TOKEN_FUNCTION && !next.after_newline;
}

static FunctionNode *parse_function_keywords(Parser *p)
{
    FunctionNode *function = function_node_new(p, FORM_NORMAL, here(p));
    function->is_async = consume(p, TOKEN_ASYNC);
    expect(p, TOKEN_FUNCTION);
    function->is_generator = consume(p, TOKEN_MUL);
    return function;
}

static Name *parse_function_name(Parser *p)
{
    uint32_t position = here(p);
    Name *name = parse_identifier(p);
    check_binding_name(p, name, position);
    return name;
}

/* One that follows `(` is most likely called at once, so dropping its tree would be wasted work. */
Node *parse_function_expression(Parser *p)
{
    bool is_likely_called = here(p) == p->likely_called_at;
    FunctionNode *function = parse_function_keywords(p);
    if (!at_signature(p)) {
        Grammar outer = p->grammar;
        p->grammar = grammar_of(p, function);
        function->name = parse_function_name(p);
        function->is_named_expression = !p->parameters_end;
        p->grammar = outer;
    }
    function->has_tree = is_likely_called && !p->dropping_depth;
    parse_function_rest(p, function, IN_ALLOWED);
    return function_node(p, NODE_FUNCTION, function);
}

Node *parse_function_declaration(Parser *p, bool is_default_export)
{
    FunctionNode *function = parse_function_keywords(p);
    uint32_t position = here(p);
    if (!at_signature(p))
        function->name = parse_function_name(p);
    else if (!is_default_export)
        fail_at(p, function->start, "Function statements require a function name");
    Name *name =
        function->name ? function->name : name_of_word(&p->lexer.names, TOKEN_DEFAULT_EXPORT);
    function->is_declaration = true;
    function->variable =
        scopes_declare_function(&p->scopes, function, name, position, p->grammar.is_strict);
    if (!function->variable)
        function->variable = fail_redeclared(p, name, position);
    parse_function_rest(p, function, IN_ALLOWED);
    return function_node(p, NODE_FUNCTION_DECLARATION, function);
}

Node *parse_arrow_function(Parser *p, InRule in)
{
    FunctionNode *function = function_node_new(p, FORM_ARROW, here(p));
    if (at(p, TOKEN_ASYNC) && peek(p).kind != TOKEN_ARROW) {
        function->is_async = true;
        advance(p);
        if (after_newline(p))
            return fail_at(p, function->start, "Malformed arrow function parameter list");
    }
    parse_function_rest(p, function, in);
    return function_node(p, NODE_FUNCTION, function);
}
