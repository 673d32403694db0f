/* Makes nodes: constants, memory accesses, allocations and frame states. */
#include "vm/optimizer/builder.h"

static uint32_t origin_of(Builder *b, Unit *unit)
{
    if (!unit)
        return 0;
    uint32_t offset = unit->pc ? (uint32_t)(unit->pc - unit->info->bytecode->instructions) : 0;
    if (!unit->origin || b->graph->origins.items[unit->origin - 1].offset != offset) {
        Origin origin = { unit->info, offset, origin_of(b, unit->caller), unit->depth };
        ARENA_PUSH(b->arena, &b->graph->origins, origin);
        unit->origin = b->graph->origins.count;
    }
    return unit->origin;
}

Node *node_new(Builder *b, Op op, Rep rep, Type type)
{
    Node *node = ARENA_NEW(b->arena, Node);
    node->op = op;
    node->rep = rep;
    node->type = rep == REP_INT ? T_SMI : rep == REP_DOUBLE ? T_NUMBER : type;
    if (b->vm->origin_users)
        node->origin = origin_of(b, b->unit);
    b->node_count++;
    return node;
}

void add_input(Builder *b, Node *node, Node *input)
{
    if (input)
        ARENA_PUSH(b->arena, &node->inputs, input);
}

static bool has_outside_effect(const Node *node)
{
    return node->op == N_STORE
               ? node->inputs.items[0]->op != N_ALLOCATE || !node->inputs.items[0]->is_in_condition
               : node->op > N_STORE;
}

Node *append(Builder *b, Node *node)
{
    node->is_in_condition = b->condition;
    if (b->condition && has_outside_effect(node))
        deoptimize(b, DEOPT_BREAKPOINT);
    node->block = b->block;
    if (b->block)
        ARENA_PUSH(b->arena, &b->block->nodes, node);
    return node;
}

Node *add_node(Builder *b, Op op, Rep rep, intptr_t aux, Node *first, Node *second)
{
    Node *node = node_new(b, op, rep, T_VALUE);
    node->aux = aux;
    add_input(b, node, first);
    add_input(b, node, second);
    return append(b, node);
}

Node *guard(Builder *b, Node *node, DeoptReason reason)
{
    node->state = b->condition ? b->condition->state : state_before(b);
    node->reason = b->condition && reason > DEOPT_FORCED ? DEOPT_BREAKPOINT : reason;
    node->site = current_site(b);
    return node;
}

static Node *intern(Builder *b, Op op, Rep rep, Type type, uint64_t bits)
{
    Node **bucket = &b->interned[(uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32) % INTERNED_BUCKETS];
    for (Node *node = *bucket; node; node = node->next_interned) {
        if (node->bits == bits && node->op == op && node->rep == rep)
            return node;
    }
    Node *node = node_new(b, op, rep, type);
    node->bits = bits;
    node->next_interned = *bucket;
    *bucket = node;
    ARENA_PUSH(b->arena, &b->graph->floating, node);
    return node;
}

Node *int_constant(Builder *b, int32_t number)
{
    return intern(b, N_CONSTANT, REP_INT, T_SMI, (uintptr_t)(intptr_t)number);
}

Node *double_constant(Builder *b, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return intern(b, N_CONSTANT, REP_DOUBLE, T_NUMBER, bits);
}

static Type type_of_value(Value value)
{
    if (value_is_number(value))
        return value_is_smi(value) ? T_SMI : T_DOUBLE;
    if (!value_is_cell(value))
        return !value                 ? T_HOLE
               : value_is_bool(value) ? T_BOOLEAN
               : value == VALUE_NULL  ? T_NULL
                                      : T_UNDEFINED;
    CellKind kind = AS(Cell, value)->kind;
    if (kind >= KIND_OBJECT)
        return T_OBJECT;
    return kind == KIND_STRING   ? T_STRING
           : kind == KIND_SYMBOL ? T_SYMBOL
           : kind == KIND_BIGINT ? T_BIGINT
                                 : T_INTERNAL;
}

/* It is made old, so that storing it needs no barrier. */
Node *constant(Builder *b, Value value)
{
    if (value_is_cell(value))
        heap_make_old(b->vm, AS(Cell, value));
    return intern(b, N_CONSTANT, REP_TAGGED, type_of_value(value), value);
}

Node *floating(Builder *b, Op op, intptr_t aux)
{
    return intern(b, op, REP_TAGGED, T_VALUE, (uintptr_t)aux);
}

Value node_value(const Node *node)
{
    return node->op == N_CONSTANT && node->rep == REP_TAGGED ? node->value : VALUE_EXCEPTION;
}

bool is_int_constant(const Node *node)
{
    return node->op == N_CONSTANT && node->rep == REP_INT;
}

void keep_alive(Builder *b, const void *cell)
{
    ARENA_PUSH(b->arena, &b->graph->references, VALUE(cell));
}

bool assume_if_holds(Builder *b, Validity *validity)
{
    if (validity_holds(validity))
        assume(b, validity);
    return validity_holds(validity);
}

void assume(Builder *b, Validity *validity)
{
    VEC_FOR_EACH (known, &b->graph->assumptions) {
        if (*known == validity)
            return;
    }
    if (validity != b->vm->always_valid)
        ARENA_PUSH(b->arena, &b->graph->assumptions, validity);
}

static FrameState *capture(Builder *b, bool is_before)
{
    const Unit *unit = b->unit;
    const Bytecode *bytecode = unit->info->bytecode;
    FrameState *state = ARENA_NEW(b->arena, FrameState);
    state->caller = unit->caller_state;
    state->info = unit->info;
    state->offset = (uint32_t)(unit->pc - bytecode->instructions);
    state->header_count = unit->caller ? INLINED_ARGUMENTS + unit->argument_count : 0;
    state->value_count = state->header_count + bytecode->register_count;
    state->values = ARENA_ARRAY(b->arena, Node *, state->value_count);
    memcpy(state->values, unit->header, state->header_count * sizeof(Node *));
    const InstructionFacts *facts = unit->analysis->at[state->offset];
    const uint64_t *live = is_before ? facts->live_before : facts->live_during;
    for (uint32_t i = 0; i < bytecode->register_count; i++) {
        if (set_has(live, i))
            state->values[state->header_count + i] = b->registers[i];
    }
    return state;
}

FrameState *state_before(Builder *b)
{
    if (!b->unit->state_before)
        b->unit->state_before = capture(b, true);
    return b->unit->state_before;
}

FrameState *state_during(Builder *b)
{
    return capture(b, false);
}

Node *load(Builder *b, Node *base, size_t offset, Rep rep, Type type, Effects effects)
{
    Node *node = recall(b, N_LOAD, (intptr_t)offset, base, NULL);
    /* On a path that cannot be taken, a cell may have been read as another kind. */
    if (node && (rep == REP_TAGGED ? node->rep != REP_RAW : node->rep == rep))
        return node;
    Value cell = node_value(base);
    /* Where no path reaches, the cell may not have the field. */
    if (!effects && b->block && value_is_cell(cell)) {
        const void *field = AS(char, cell) + offset;
        return rep == REP_INT ? int_constant(b, *(const int32_t *)field)
                              : constant(b, *(const Value *)field);
    }
    node = add_node(b, N_LOAD, rep, (intptr_t)offset, base, NULL);
    node->type = rep == REP_TAGGED ? type : node->type;
    remember(b, N_LOAD, (intptr_t)offset, base, NULL, node, effects);
    return node;
}

static bool is_integer_field(Effects effects)
{
    return effects == EFFECT_LENGTHS || effects == EFFECT_SHAPES;
}

bool needs_barrier(Builder *b, Node *stored)
{
    return stored->rep == REP_TAGGED && stored->op != N_CONSTANT && (type_of(b, stored) & T_CELL);
}

void initialize(Builder *b, Node *base, size_t offset, Node *value, Effects effects)
{
    Node *stored = is_integer_field(effects) ? value : to_tagged(b, value);
    Node *node = add_node(b, N_STORE, REP_NONE, (intptr_t)offset, base, stored);
    node->sense = needs_barrier(b, stored);
    if (effects != EFFECT_SHAPES &&
        !(value->op == N_CONSTANT && value->value == VALUE(b->vm->empty_array)))
        remember(b, N_LOAD, (intptr_t)offset, base, NULL, value, effects);
}

void store(Builder *b, Node *base, size_t offset, Node *value, Effects effects)
{
    forget(b, effects);
    initialize(b, base, offset, value, effects);
}

Node *allocate(Builder *b, CellKind kind, size_t size, uint32_t shape_id_or_size, unsigned flags)
{
    Node *cell = add_node(b, N_ALLOCATE, REP_TAGGED, (intptr_t)size, NULL, NULL);
    cell->type = kind >= KIND_OBJECT ? T_OBJECT : T_INTERNAL;
    cell->detail = (int32_t)(kind | flags << 16);
    initialize(b, cell, offsetof(Cell, shape_id), int_constant(b, (int32_t)shape_id_or_size),
               EFFECT_SHAPES);
    if (kind == KIND_VALUE_ARRAY)
        remember(b, N_LOAD, offsetof(Cell, size), cell, NULL,
                 int_constant(b, (int32_t)shape_id_or_size), 0);
    return cell;
}

Node *allocate_object(Builder *b, const Shape *shape, size_t size, unsigned flags, Node *elements)
{
    Node *empty = constant(b, VALUE(b->vm->empty_array));
    Node *object = allocate(b, shape->object_kind, size + shape->inline_capacity * sizeof(Value),
                            shape->id, flags);
    initialize(b, object, offsetof(Object, slots), empty, EFFECT_STORAGE);
    initialize(b, object, offsetof(Object, elements), elements ? elements : empty, EFFECT_STORAGE);
    keep_alive(b, shape);
    learn_shape(b, object, shape->id);
    return object;
}
