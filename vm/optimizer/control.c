/* Blocks, checks, branches, and the merging of paths into phis. */
#include "vm/optimizer/builder.h"

static void add_edge(Builder *b, Block *from, Block *to)
{
    from->edge_index = to->predecessors.count;
    ARENA_PUSH(b->arena, &from->successors, to);
    ARENA_PUSH(b->arena, &to->predecessors, from);
}

Block *block_new(Builder *b, Block *predecessor)
{
    Block *block = ARENA_NEW(b->arena, Block);
    block->loop = b->loop;
    ARENA_PUSH(b->arena, &b->graph->blocks, block);
    if (predecessor)
        add_edge(b, predecessor, block);
    return b->block = block;
}

void end_block(Builder *b, Node *end)
{
    if (b->block)
        b->block->end = end;
    end->block = b->block;
    b->block = NULL;
}

void link_jump(Builder *b, Block *from, Block *to)
{
    add_edge(b, from, to);
    from->end = node_new(b, N_JUMP, REP_NONE, 0);
    from->end->block = from;
}

void deoptimize(Builder *b, DeoptReason reason)
{
    end_block(b, guard(b, node_new(b, N_DEOPTIMIZE, REP_NONE, 0), reason));
}

/* Picks the cheapest test that gives the same answer for what is known of the operands. */
static Question simplify(Builder *b, Question question, bool *sense)
{
    Node *first = question.first;
    if (question.test == TEST_TRUTHY && natural_rep(b, first) == REP_INT)
        return INTS(NOT_EQUAL, to_int(b, first, 0), int_constant(b, 0));
    if (question.test == TEST_TRUTHY && has_type(b, first, T_BOOLEAN | T_NULLISH))
        return IS_SAME(first, constant(b, VALUE_TRUE));
    if (question.test == TEST_TRUTHY && first->rep == REP_TAGGED &&
        has_type(b, first, T_OBJECT | T_NULLISH)) {
        *sense = !*sense;
        return IS(NULLISH, first);
    }
    if (question.test == TEST_STRICT_EQUAL &&
        (has_type(b, first, (Type) ~(T_NUMBER | T_STRING | T_BIGINT)) ||
         has_type(b, question.second, (Type) ~(T_NUMBER | T_STRING | T_BIGINT))))
        question.test = TEST_SAME;
    return question;
}

static Node *test_node(Builder *b, Op op, Question question, bool sense)
{
    bool takes_any =
        question.test == TEST_INT || question.test == TEST_DOUBLE || question.test == TEST_TRUTHY;
    Node *node = node_new(b, op, REP_NONE, 0);
    node->detail = question.test;
    node->aux = question.aux;
    node->sense = sense;
    node->type = type_of(b, question.first);
    add_input(b, node, takes_any ? question.first : to_tagged(b, question.first));
    if (question.second)
        add_input(b, node, takes_any ? question.second : to_tagged(b, question.second));
    return node;
}

void check(Builder *b, Question question, bool sense, DeoptReason reason)
{
    question = simplify(b, question, &sense);
    int answer = decide(b, question);
    if (answer < 0) {
        append(b, guard(b, test_node(b, N_CHECK, question, sense), reason));
        learn(b, question, sense);
    } else if (answer != sense) {
        deoptimize(b, reason);
    }
}

void jump(Builder *b, Merge *merge, Node *value)
{
    if (!b->block)
        return;
    uint32_t count = b->unit->info->bytecode->register_count;
    Node **registers = memcpy(arena_alloc_raw(b->arena, count * sizeof(Node *)), b->registers,
                              count * sizeof(Node *));
    b->facts.is_shared = true;
    ARENA_PUSH(b->arena, merge, (Edge){ b->block, registers, b->facts, value });
    b->block = NULL;
}

void branch(Builder *b, Question question, bool sense, Merge *merge, Node *value)
{
    question = simplify(b, question, &sense);
    int answer = decide(b, question);
    if (answer == sense)
        jump(b, merge, value);
    if (answer >= 0 || !b->block)
        return;
    Node *test = test_node(b, N_BRANCH, question, sense);
    Block *from = b->block;
    end_block(b, test);
    b->facts.is_shared = true;
    Facts before = b->facts;
    block_new(b, from);
    learn(b, question, sense);
    jump(b, merge, value);
    block_new(b, from);
    b->facts = before;
    learn(b, question, !sense);
}

Rep natural_rep(Builder *b, Node *node)
{
    if (node->rep != REP_TAGGED)
        return node->rep;
    Type type = type_of(b, node);
    return type == T_SMI ? REP_INT : type & ~T_NUMBER ? REP_TAGGED : REP_DOUBLE;
}

/* The merged value is number `count`, after the registers. */
static Node **edge_value(Edge *edge, uint32_t index, uint32_t count)
{
    return index == count ? &edge->value : &edge->registers[index];
}

static void visit_edge(Builder *b, const Edge *edge)
{
    b->block = edge->block;
    b->facts = edge->facts;
}

/* A phi is untagged only if that spares some edge a tagging. */
static Node *merge_values(Builder *b, Merge *merge, Block *block, uint32_t index, uint32_t count)
{
    Node *first = *edge_value(merge->items, index, count);
    bool differs = false, has_untagged = false, has_constant = false, is_fractional = false;
    VEC_FOR_EACH (edge, merge)
        differs |= *edge_value(edge, index, count) != first;
    if (!differs)
        return first;
    Rep rep = REP_INT;
    Type type = 0;
    VEC_FOR_EACH (edge, merge) {
        Node **value = edge_value(edge, index, count);
        *value = *value ? *value : constant(b, VALUE_UNDEFINED);
        visit_edge(b, edge);
        rep = MAX(rep, natural_rep(b, *value));
        type |= (*value)->rep == REP_TAGGED ? type_of(b, *value) : tagged_type(*value);
        has_untagged |= (*value)->rep != REP_TAGGED;
        has_constant |= (*value)->op == N_CONSTANT;
        is_fractional |= (*value)->is_fractional;
    }
    Node *phi = node_new(b, N_PHI,
                         has_untagged || (has_constant && rep == REP_INT) ? rep : REP_TAGGED, type);
    phi->is_fractional = is_fractional;
    VEC_FOR_EACH (edge, merge) {
        visit_edge(b, edge);
        add_input(b, phi, to_rep(b, *edge_value(edge, index, count), phi->rep));
    }
    phi->block = block;
    ARENA_PUSH(b->arena, &block->phis, phi);
    return phi;
}

Node *join(Builder *b, Merge *merge, Node *value, const uint64_t *live)
{
    if (!merge->count)
        return value ? value : constant(b, VALUE_UNDEFINED);
    jump(b, merge, value);
    Block *block = block_new(b, NULL);
    uint32_t count = b->unit->info->bytecode->register_count;
    value = merge_values(b, merge, block, count, count);
    for (uint32_t i = 0; i < count; i++)
        b->registers[i] =
            !live || set_has(live, i) ? merge_values(b, merge, block, i, count) : NULL;
    b->block = block;
    b->facts = merge->items[0].facts;
    VEC_FOR_EACH (edge, merge) {
        link_jump(b, edge->block, block);
        facts_intersect(b, &edge->facts);
    }
    merge->count = 0;
    return value;
}
