/* places.c: what can be read, assigned and deleted: names and properties. */
#include "vm/compiler/generator/generator.h"

static bool is_super(const Place *place)
{
    return place->node->object->kind == NODE_SUPER;
}

static bool is_virtual_arguments(const Generator *g, const Node *node)
{
    return node->kind == NODE_IDENTIFIER && node->variable &&
           node->variable == g->virtual_arguments;
}

static void prepare_key(Generator *g, Place *place, uint32_t end)
{
    const Node *node = place->node;
    Key known = node->kind == NODE_MEMBER          ? VALUE(name_string(g->vm, node->property))
                : node->index->kind == NODE_STRING ? static_key(g, node->index)
                                                   : VALUE_HOLE;
    place->is_named = node->kind == NODE_MEMBER || key_is_named(known);
    place->key = known ? constant(g, known) : gen_kept(g, node->index, end);
}

static void prepare_super(Generator *g, Place *place, uint32_t end)
{
    const Node *super = place->node->object;
    place->receiver = gen_value(g, super->receiver);
    prepare_key(g, place, end);
    place->object = temporary(g);
    Operand home = gen(g, super->home, place->object);
    EMIT(g, GetPrototype, place->object, home);
}

/* The operands keep their values through the code up to the source position `end`. */
Place place_prepare(Generator *g, const Node *node, uint32_t end)
{
    Place place = { node, ANYWHERE, ANYWHERE, ANYWHERE, false };
    if (node->kind == NODE_IDENTIFIER) {
        place.object = name_resolve(g, node);
    } else if (node->kind == NODE_CALL) {
        gen_effect(g, node);
        locate(g, node->start);
        emit_throw_error(g, ERROR_REFERENCE, "Invalid left-hand side in assignment");
    } else if (is_super(&place)) {
        prepare_super(g, &place, end);
    } else {
        place.object = place.receiver = gen_kept(g, node->object, end);
        cut_chain_if_nullish(g, node, place.object);
        if (node->kind != NODE_PRIVATE_MEMBER)
            prepare_key(g, &place, end);
    }
    return place;
}

/* For a place that is written without being read. */
Place place_prepare_store(Generator *g, const Node *node, uint32_t end)
{
    Place place = place_prepare(g, node, end);
    if (node->kind == NODE_IDENTIFIER)
        name_prepare_store(g, &place);
    return place;
}

static bool is_primitive(const Node *node)
{
    return node_is_literal(node) || node->kind == NODE_BINARY || node->kind == NODE_UNARY ||
           node->kind == NODE_UPDATE || node->kind == NODE_TEMPLATE;
}

/* For a place that is read and then written, so that an object as key is converted only once. */
static Place prepare_for_update(Generator *g, const Node *node, const Node *update)
{
    Place place = place_prepare(g, node, update->end);
    locate(g, node->kind == NODE_IDENTIFIER ? node->position : update->position);
    if (node->kind != NODE_INDEX || is_primitive(node->index))
        return place;
    Operand key = is_temporary(g, place.key) ? place.key : temporary(g);
    JumpLabel has_object = { 0 }, is_ready = { 0 };
    move(g, key, place.key);
    place.key = key;
    BRANCH(g, &is_ready, Type, key, TYPE_ANY_OBJECT, false);
    BRANCH(g, &has_object, Nullish, place.object, false);
    place_load(g, &place, key);
    bind(g, &has_object);
    EMIT(g, ToKey, key, key);
    bind(g, &is_ready);
    return place;
}

static void emit_property_load(Generator *g, const Place *place, Operand value)
{
    if (is_super(place))
        EMIT(g, GetSuper, value, place->object, place->key, place->receiver);
    else
        emit(&g->out, place->is_named ? OP_GetNamed : OP_GetKeyed,
             OPERANDS(value, place->object, place->key));
}

Operand place_load(Generator *g, const Place *place, Operand hint)
{
    switch (place->node->kind) {
    case NODE_IDENTIFIER:
        return name_load(g, place, hint, false);
    case NODE_PRIVATE_MEMBER:
        return private_load(g, place, hint);
    case NODE_CALL:
        return undefined(g);
    default: {
        Operand value = result(g, g->next_temporary, hint);
        emit_property_load(g, place, value);
        return value;
    }
    }
}

void place_store(Generator *g, const Place *place, Operand value)
{
    if (place->node->kind == NODE_IDENTIFIER)
        name_store(g, place, value);
    else if (place->node->kind == NODE_PRIVATE_MEMBER)
        private_store(g, place, value);
    else if (place->node->kind == NODE_CALL)
        return;
    else if (is_super(place) || g->is_strict != g->function->facts.is_strict)
        emit(&g->out, g->is_strict ? OP_SetForStrict : OP_SetFor,
             OPERANDS(place->receiver, place->key, value, place->object));
    else
        emit(&g->out, place->is_named ? OP_SetNamed : OP_SetKeyed,
             OPERANDS(place->object, place->key, value));
}

/* The frame has the arguments as they were passed, but an assigned parameter has moved on. */
static Operand read_aliased_argument(Generator *g, Operand index)
{
    Value given = operand_constant(g, index);
    Key known = value_is_smi(given) ? given : VALUE_HOLE;
    Operand value = temporary(g), key = known ? index : temporary(g), count = temporary(g);
    if (!known)
        EMIT(g, ToKey, key, index);
    EMIT(g, GetArgument, value, key);
    int32_t i = 0;
    for (const Node *parameter = g->function->parameters; parameter;
         parameter = parameter->next, i++) {
        if (!parameter->variable->writes || (known && known != value_from_smi(i)))
            continue;
        JumpLabel is_other = { 0 };
        if (!known)
            BRANCH(g, &is_other, Same, key, integer(g, i), false);
        EMIT(g, GetArgumentCount, count);
        BRANCH(g, &is_other, Greater, count, integer(g, i), false);
        move(g, value, variable_load(g, parameter->variable, value));
        bind(g, &is_other);
    }
    g->next_temporary = value + 1;
    return value;
}

static Operand gen_argument_access(Generator *g, const Node *node, Operand hint)
{
    Operand mark = g->next_temporary;
    Operand index = node->kind == NODE_INDEX ? gen_value(g, node->index) : ANYWHERE;
    locate(g, node->position);
    if (index != ANYWHERE && g->reads_parameters)
        return read_aliased_argument(g, index);
    Operand value = result(g, mark, hint);
    if (index == ANYWHERE)
        EMIT(g, GetArgumentCount, value);
    else
        EMIT(g, GetArgument, value, index);
    return value;
}

Operand gen_access(Generator *g, const Node *node, Operand hint)
{
    if (node->kind != NODE_IDENTIFIER && is_virtual_arguments(g, node->object))
        return gen_argument_access(g, node, hint);
    Operand mark = g->next_temporary;
    Place place = place_prepare(g, node, node->end);
    locate(g, node->position);
    if (node->kind == NODE_IDENTIFIER || node->kind == NODE_PRIVATE_MEMBER)
        return place_load(g, &place, hint);
    Operand value = result(g, mark, hint);
    emit_property_load(g, &place, value);
    return value;
}

/* Stores, and gives the value of the assignment. */
static Operand assign(Generator *g, const Place *place, Operand value, uint32_t position)
{
    locate(g, position);
    place_store(g, place, value);
    return value == assignable_register(g, place->node) ? name_register(g, place->node) : value;
}

static Operand gen_logical_assignment(Generator *g, const Node *node, TokenKind op)
{
    Operand value = temporary(g);
    Place place = prepare_for_update(g, node->target, node);
    JumpLabel done = { 0 };
    move(g, value, place_load(g, &place, value));
    branch_if_short_circuit(g, op, value, &done);
    move(g, value, gen_named(g, node->value, naming_for(node->target), value));
    assign(g, &place, value, node->position);
    bind(g, &done);
    return value;
}

static Operand gen_compound_assignment(Generator *g, const Node *node, TokenKind op)
{
    Place place = prepare_for_update(g, node->target, node);
    Operand mark = g->next_temporary;
    Operand left = keep_until(g, place_load(g, &place, ANYWHERE), node->end);
    Operand right = gen_value(g, node->value);
    Operand value = result(g, mark, assignable_register(g, node->target));
    locate(g, node->position);
    emit(&g->out, binary_opcode(op), OPERANDS(value, left, right));
    return assign(g, &place, value, node->position);
}

Operand gen_assignment(Generator *g, const Node *node, Operand hint)
{
    if (node->op != TOKEN_ASSIGN) {
        TokenKind op = token_info[node->op].counterpart;
        return token_is_logical(op) ? gen_logical_assignment(g, node, op)
                                    : gen_compound_assignment(g, node, op);
    }
    if (node_is_pattern(node->target)) {
        Operand value = temporary(g);
        gen_into(g, node->value, value);
        gen_binding(g, node->target, value, node->value, false);
        return value;
    }
    Place place = place_prepare_store(g, node->target, node->end);
    Operand direct = assignable_register(g, node->target);
    Operand value = gen_named(g, node->value, naming_for(node->target),
                              direct == ANYWHERE && is_temporary(g, hint) ? hint : direct);
    return assign(g, &place, value, node->position);
}

Operand gen_update(Generator *g, const Node *node, Operand hint)
{
    bool keeps_old_value = hint != UNUSED && !(node->flags & NODE_IS_PREFIX);
    Operand old_number = keeps_old_value ? workspace(g, hint) : ANYWHERE;
    Place place = prepare_for_update(g, node->operand, node);
    Operand mark = g->next_temporary, old = place_load(g, &place, ANYWHERE);
    locate(g, node->position);
    if (keeps_old_value) {
        EMIT(g, ToNumeric, old_number, old);
        old = old_number;
    }
    Operand value = result(g, mark, assignable_register(g, node->operand));
    emit(&g->out, node->op == TOKEN_INC ? OP_Increment : OP_Decrement, OPERANDS(value, old));
    value = assign(g, &place, value, node->position);
    return keeps_old_value ? old_number : value;
}

static void delete_property(Generator *g, const Node *node, const Node *access, Operand deleted)
{
    if (access->kind != NODE_MEMBER && access->kind != NODE_INDEX) {
        gen_effect(g, access);
        move(g, deleted, boolean(g, true));
        return;
    }
    Place place = place_prepare(g, access, access->end);
    locate(g, node->position);
    if (is_super(&place))
        emit_throw_error(g, ERROR_REFERENCE, "Unsupported reference to 'super'");
    else
        EMIT(g, Delete, deleted, place.object, place.key, boolean(g, g->is_strict));
}

Operand gen_delete(Generator *g, const Node *node, Operand hint)
{
    const Node *operand = node->operand;
    if (operand->kind == NODE_IDENTIFIER)
        return name_delete(g, operand, hint);
    Operand deleted = workspace(g, hint);
    if (operand->kind != NODE_OPTIONAL_CHAIN) {
        delete_property(g, node, operand, deleted);
        return deleted;
    }
    JumpLabel done = { 0 }, *outer = g->chain_end;
    move(g, deleted, boolean(g, true));
    g->chain_end = &done;
    delete_property(g, node, operand->operand, deleted);
    g->chain_end = outer;
    bind(g, &done);
    return deleted;
}
