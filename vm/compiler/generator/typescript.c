/* typescript.c: the statements of TypeScript that have code: enums, namespaces and the assignment
 * of parameter properties. */
#include "vm/compiler/generator/generator.h"

/* The object of an enum or a namespace, made unless an earlier declaration has. */
static Operand open_object(Generator *g, const Node *node)
{
    Operand object = temporary(g);
    if (node->op == DECLARE_LET) {
        EMIT(g, NewObject, object, integer(g, 0));
        name_initialize(g, node->target->variable, object);
        return object;
    }
    JumpLabel exists = { 0 };
    Place place = place_prepare(g, node->target, node->end);
    locate(g, node->target->start);
    move(g, object, place_load(g, &place, object));
    BRANCH(g, &exists, Same, object, undefined(g), false);
    EMIT(g, NewObject, object, integer(g, 0));
    place_store(g, &place, object);
    bind(g, &exists);
    return object;
}

static ScopeEntry enter_body(Generator *g, Scope *scope, Operand object)
{
    ScopeEntry entry = scope_enter(g, scope);
    for (const Variable *variable = scope->variables; variable; variable = variable->next) {
        if (variable->location == LOCATION_PROPERTY)
            variable_attach(g, variable, object, NULL);
    }
    return entry;
}

/* `computed` has the value of the last member that is no literal. Each value but a string is also
 * the key of its member's name. */
static void gen_enum_member(Generator *g, const Node *member, Operand object, Operand computed)
{
    Operand name = name_constant(g, member->name), value = computed;
    if (!member->value)
        EMIT(g, Increment, computed, computed);
    else if (node_is_literal(member->value))
        value = gen_value(g, member->value);
    else
        gen_into(g, member->value, computed);
    locate(g, member->start);
    emit_set(g, object, name, value);
    if (member->value && member->value->kind == NODE_STRING)
        return;
    JumpLabel is_string = { 0 };
    if (value == computed)
        BRANCH(g, &is_string, Type, value, TYPE_STRING, true);
    EMIT(g, SetKeyed, object, value, name);
    bind(g, &is_string);
}

static void gen_enum_object(Generator *g, const Node *node)
{
    Operand mark = g->next_temporary, object = open_object(g, node), computed = temporary(g);
    ScopeEntry entry = enter_body(g, node->scope, object);
    for (const Node *member = node->list; member; member = member->next)
        gen_enum_member(g, member, object, computed);
    scope_leave(g, entry);
    g->next_temporary = mark;
}

void gen_enum(Generator *g, const Node *node)
{
    if (node->flags & NODE_IS_HOISTED)
        return;
    begin_statement(g, node->start, NULL);
    gen_enum_object(g, node);
}

/* They are no statements to a debugger, as they are none in tsc's output. */
void gen_hoisted_enums(Generator *g, const Node *list)
{
    for (; list; list = list->next) {
        if (list->kind == NODE_ENUM && list->flags & NODE_IS_HOISTED)
            gen_enum_object(g, list);
    }
}

void gen_namespace(Generator *g, const Node *node)
{
    Operand outer = g->namespace;
    begin_statement(g, node->start, NULL);
    g->namespace = open_object(g, node);
    ScopeEntry entry = enter_body(g, node->scope, g->namespace);
    gen_statements(g, node->list);
    scope_leave(g, entry);
    g->namespace = outer;
}

/* It stays a variable too, so that it is hoisted and is called directly. */
void gen_exported_function(Generator *g, const FunctionNode *function)
{
    Operand value = variable_load(g, function->variable, ANYWHERE);
    emit_set(g, g->namespace, name_constant(g, function->name), value);
}

/* Where fields are assignments, their initializers may use these properties and so come after. */
bool defers_fields(const Generator *g)
{
    return g->function->parameter_properties && g->unit->script->dialect & DIALECT_ASSIGNS_FIELDS;
}

void gen_parameter_properties(Generator *g, const Node *node)
{
    Operand object = ANYWHERE;
    for (const Node *property = node->list; property; property = property->next) {
        begin_statement(g, property->start, NULL);
        if (object == ANYWHERE)
            object = gen_value(g, property->receiver);
        Operand value = gen_value(g, property->value);
        locate(g, property->start);
        emit(&g->out, defers_fields(g) ? OP_SetNamed : OP_DefineNamed,
             OPERANDS(object, name_constant(g, property->value->name), value));
    }
    if (defers_fields(g))
        initialize_instance(g, g->function->scope, object);
}
