/* What is known on the current path, and the tests that it answers. */
#include "vm/core/runtime/conversions.h"
#include "vm/core/runtime/operations.h"
#include "vm/optimizer/builder.h"

/* Leaves room for at least one more. */
static void unshare(Builder *b)
{
    enum { SPARE = 8 };
    Facts *facts = &b->facts;
    if (facts->count < facts->capacity && !facts->is_shared)
        return;
    Fact *items = arena_alloc_raw(b->arena, (facts->count + SPARE) * sizeof(Fact));
    if (facts->count)
        memcpy(items, facts->items, facts->count * sizeof(Fact));
    *facts = (Facts){ items, facts->count, facts->count + SPARE, false };
}

static uint8_t kind_bit(unsigned op)
{
    return op == FACT_TYPE ? 1 : op == FACT_SHAPE ? 2 : op == N_CHECK ? 4 : op == N_LOAD ? 8 : 16;
}

static ALWAYS_INLINE Fact *find(const Facts *facts, unsigned op, intptr_t aux, const Node *first,
                                const Node *second)
{
    if (first && !(first->fact_kinds & kind_bit(op)))
        return NULL;
    for (uint32_t i = facts->count; i--;) {
        Fact *fact = &facts->items[i];
        if (fact->first == first && fact->op == op && fact->aux == aux && fact->second == second)
            return fact;
    }
    return NULL;
}

/* When there is no room, the oldest quarter goes. */
static void add(Builder *b, Fact fact)
{
    unshare(b);
    Facts *facts = &b->facts;
    Fact *place = find(facts, fact.op, fact.aux, fact.first, fact.second);
    if (!place && facts->count == FACTS_MAX) {
        facts->count -= FACTS_MAX / 4;
        memmove(facts->items, facts->items + FACTS_MAX / 4, facts->count * sizeof(Fact));
    }
    if (fact.first)
        fact.first->fact_kinds |= kind_bit(fact.op);
    *(place ? place : &facts->items[facts->count++]) = fact;
}

Node *recall(Builder *b, Op op, intptr_t aux, Node *first, Node *second)
{
    const Fact *fact = find(&b->facts, op, aux, first, second);
    return fact ? fact->result : NULL;
}

void remember(Builder *b, Op op, intptr_t aux, Node *first, Node *second, Node *result,
              Effects effects)
{
    add(b, (Fact){ .op = op,
                   .aux = aux,
                   .first = first,
                   .second = second,
                   .result = result,
                   .effects = effects });
}

static void note_effects(const Builder *b, Effects effects)
{
    for (const Unit *unit = b->unit; unit && b->block; unit = unit->caller) {
        for (OpenLoop *loop = unit->loop; loop; loop = loop->outer)
            loop->effects |= effects;
    }
}

/* With a `shape`, only facts that name it go. */
static void remove_facts(Builder *b, Effects effects, uint32_t shape)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < b->facts.count; i++) {
        const Fact *fact = &b->facts.items[i];
        if ((fact->effects & effects) && (!shape || (uint32_t)fact->detail == shape))
            unshare(b);
        else if (kept++ != i)
            b->facts.items[kept - 1] = *fact;
    }
    b->facts.count = kept;
}

void forget(Builder *b, Effects effects)
{
    note_effects(b, effects);
    remove_facts(b, effects, 0);
}

void forget_shape(Builder *b, uint32_t id, bool is_new_in_loop)
{
    if (!is_new_in_loop)
        note_effects(b, EFFECT_SHAPES);
    remove_facts(b, EFFECT_SHAPES, id);
}

static const Fact *find_type(const Facts *facts, const Node *node)
{
    return node->rep == REP_TAGGED && (node->type & (node->type - 1))
               ? find(facts, FACT_TYPE, 0, node, NULL)
               : NULL;
}

Type type_of(Builder *b, Node *node)
{
    const Fact *fact = find_type(&b->facts, node);
    return fact ? fact->type : node->type;
}

bool has_type(Builder *b, Node *node, Type type)
{
    return !(type_of(b, node) & ~type);
}

void learn_type(Builder *b, Node *node, Type type)
{
    Type known = type_of(b, node);
    if (node->rep == REP_TAGGED && (known & ~type) && (known & type))
        add(b, (Fact){ .op = FACT_TYPE, .type = known & type, .first = node });
}

uint32_t known_shape(Builder *b, Node *node)
{
    const Fact *fact = find(&b->facts, FACT_SHAPE, 0, node, NULL);
    if (fact)
        return (uint32_t)fact->detail;
    return has_type(b, node, T_STRING) ? SHAPE_ID_STRING : SHAPE_ID_NONE;
}

static Type type_with_shape(uint32_t id)
{
    static const Type primitives[] = { 0, T_STRING, T_SYMBOL, T_BIGINT, T_NUMBER, T_BOOLEAN };
    return id < SHAPE_ID_FIRST_OBJECT ? primitives[id] : T_OBJECT;
}

void learn_shape(Builder *b, Node *node, uint32_t id)
{
    learn_type(b, node, type_with_shape(id));
    if (id >= SHAPE_ID_FIRST_OBJECT)
        add(b,
            (Fact){
                .op = FACT_SHAPE, .detail = (int32_t)id, .first = node, .effects = EFFECT_SHAPES });
}

void facts_intersect(Builder *b, const Facts *other)
{
    if (other->items == b->facts.items && other->count == b->facts.count)
        return;
    unshare(b);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < b->facts.count; i++) {
        Fact fact = b->facts.items[i];
        Facts same_place = { other->items + MIN(i, other->count), i < other->count, 0, true };
        const Fact *match = find(&same_place, fact.op, fact.aux, fact.first, fact.second);
        match = match ? match : find(other, fact.op, fact.aux, fact.first, fact.second);
        if (match && match->result == fact.result && match->detail == fact.detail) {
            fact.type |= match->type;
            fact.effects |= match->effects;
            b->facts.items[kept++] = fact;
        }
    }
    b->facts.count = kept;
}

/* The types for which the answer may be yes, and those for which it must be. */
typedef struct Split {
    Type possible, certain;
} Split;

static Split split_by(Builder *b, Question question)
{
    static const Split by_type[] = {
        [TYPE_UNDEFINED] = { T_UNDEFINED, T_UNDEFINED },
        [TYPE_OBJECT] = { T_OBJECT | T_NULL, T_NULL },
        [TYPE_BOOLEAN] = { T_BOOLEAN, T_BOOLEAN },
        [TYPE_NUMBER] = { T_NUMBER, T_NUMBER },
        [TYPE_STRING] = { T_STRING, T_STRING },
        [TYPE_SYMBOL] = { T_SYMBOL, T_SYMBOL },
        [TYPE_BIGINT] = { T_BIGINT, T_BIGINT },
        [TYPE_FUNCTION] = { T_OBJECT, 0 },
        [TYPE_ANY_OBJECT] = { T_OBJECT, T_OBJECT },
        [TYPE_SMI] = { T_SMI, T_SMI },
    };
    switch (question.test) {
    case TEST_TYPE:
        return by_type[question.aux];
    case TEST_CELL:
        return (Split){ T_CELL | T_HOLE, T_CELL };
    case TEST_NULLISH:
        return (Split){ T_NULLISH, T_NULLISH };
    case TEST_TRUTHY:
        return (Split){ (Type) ~(T_NULLISH | T_HOLE), T_OBJECT | T_SYMBOL };
    case TEST_SHAPE:
        return (Split){ type_with_shape((uint32_t)question.aux), 0 };
    case TEST_KIND:
        return (Split){ T_OBJECT, 0 };
    case TEST_SAME:
    case TEST_STRICT_EQUAL: {
        Type other = type_of(b, question.second);
        bool is_unique = other == T_UNDEFINED || other == T_NULL || other == T_HOLE;
        return (Split){ other & T_NUMBER ? other | T_NUMBER : other, is_unique ? other : 0 };
    }
    default:
        return (Split){ T_ANY, 0 };
    }
}

static bool integers_satisfy(Condition condition, int32_t left, int32_t right)
{
    bool is_negated = condition & 1;
    switch (condition & ~1) {
    case IF_BELOW:
        return ((uint32_t)left < (uint32_t)right) != is_negated;
    case IF_BELOW_EQUAL:
        return ((uint32_t)left <= (uint32_t)right) != is_negated;
    case IF_LESS:
        return (left < right) != is_negated;
    case IF_LESS_EQUAL:
        return (left <= right) != is_negated;
    default:
        return (left == right) != is_negated;
    }
}

static int decide_constants(Question question)
{
    Value first = node_value(question.first);
    if (question.test == TEST_INT && is_int_constant(question.first) &&
        is_int_constant(question.second))
        return integers_satisfy((Condition)question.aux, (int32_t)question.first->aux,
                                (int32_t)question.second->aux);
    if (question.test == TEST_SAME && question.first == question.second &&
        question.first->rep == REP_TAGGED)
        return true;
    if (first == VALUE_EXCEPTION || !first)
        return -1;
    switch (question.test) {
    case TEST_SAME:
        return node_value(question.second) == VALUE_EXCEPTION ? -1
                                                              : first == question.second->value;
    case TEST_TRUTHY:
        return to_boolean(first);
    case TEST_TYPE:
        return value_has_type(first, (TypeTest)question.aux);
    case TEST_KIND:
        return value_is_kind(first, (CellKind)question.aux);
    default:
        return -1;
    }
}

static int decide_by_shape(Builder *b, Question question)
{
    uint32_t id = known_shape(b, question.first);
    if (!id)
        return -1;
    if (question.test == TEST_SHAPE)
        return id == (uint32_t)question.aux;
    return id >= SHAPE_ID_FIRST_OBJECT && b->vm->shapes.by_id[id]->object_kind == question.aux;
}

static intptr_t question_key(Question question)
{
    return question.aux * 16 + question.test;
}

int decide(Builder *b, Question question)
{
    Type type = type_of(b, question.first);
    Split split = split_by(b, question);
    if (!(type & split.possible))
        return false;
    if (!(type & ~split.certain))
        return true;
    if (question.test == TEST_TYPE && question.aux == TYPE_FUNCTION && question.first->closure_of)
        return true;
    int answer = decide_constants(question);
    if (answer < 0 && (question.test == TEST_SHAPE || question.test == TEST_KIND))
        answer = decide_by_shape(b, question);
    if (answer >= 0 || question.test == TEST_SHAPE)
        return answer;
    const Fact *fact =
        find(&b->facts, N_CHECK, question_key(question), question.first, question.second);
    return fact ? fact->detail : -1;
}

void learn(Builder *b, Question question, bool answer)
{
    Split split = split_by(b, question);
    learn_type(b, question.first, answer ? split.possible : (Type)~split.certain);
    if (question.test == TEST_SHAPE) {
        if (answer)
            learn_shape(b, question.first, (uint32_t)question.aux);
    } else if (question.test != TEST_CELL && split.possible != split.certain &&
               (answer || question.test != TEST_STRICT_EQUAL)) {
        add(b, (Fact){ .op = N_CHECK,
                       .detail = answer,
                       .aux = question_key(question),
                       .first = question.first,
                       .second = question.second });
    }
}
