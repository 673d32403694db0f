/* Accesses by computed key: dense elements, typed arrays and the units of strings. */
#include "vm/core/objects/typed_array.h"
#include "vm/core/runtime/realm.h"
#include "vm/optimizer/builder.h"

enum {
    SEEN_DENSE = SEEN_ARRAY_ELEMENT | SEEN_OBJECT_ELEMENT,
    SEEN_DETAILS = SEEN_MISSING_ELEMENT | SEEN_DOUBLE
};

Node *load_elements(Builder *b, Node *object)
{
    return load(b, object, offsetof(Object, elements), REP_TAGGED, T_INTERNAL, EFFECT_STORAGE);
}

Node *load_capacity(Builder *b, Node *values)
{
    return load(b, values, offsetof(Cell, size), REP_INT, T_SMI, EFFECT_UNKNOWN);
}

Node *load_array_length(Builder *b, Node *array)
{
    Node *length = load(b, array, offsetof(Array, length), REP_INT, T_SMI, EFFECT_LENGTHS);
    if (length->op == N_LOAD)
        check(b, INTS(GREATER_EQUAL, length, int_constant(b, 0)), true, DEOPT_OVERFLOW);
    return length;
}

Node *load_string_length(Builder *b, Node *string)
{
    return load(b, string, offsetof(String, length), REP_INT, T_SMI, 0);
}

Node *load_element(Builder *b, Node *elements, Node *index)
{
    Node *value = recall(b, N_LOAD_ELEMENT, 0, elements, index);
    if (value)
        return value;
    value = add_node(b, N_LOAD_ELEMENT, REP_TAGGED, 0, elements, index);
    value->type = T_VALUE | T_HOLE;
    remember(b, N_LOAD_ELEMENT, 0, elements, index, value, EFFECT_ELEMENTS);
    return value;
}

void store_element(Builder *b, Node *elements, Node *index, Node *value)
{
    Node *tagged = to_tagged(b, value),
         *node = add_node(b, N_STORE_ELEMENT, REP_NONE, 0, elements, index);
    add_input(b, node, tagged);
    node->sense = needs_barrier(b, tagged);
    forget(b, EFFECT_ELEMENTS);
    remember(b, N_LOAD_ELEMENT, 0, elements, index, value, EFFECT_ELEMENTS);
}

Node *reach_element(Builder *b, Node *object, Node *index)
{
    Merge done = { 0 };
    Node *elements = load_elements(b, object);
    branch(b, INTS(BELOW, index, load_capacity(b, elements)), true, &done, elements);
    Node *grown = add_node(b, N_PRESERVING, REP_INT, STUB_GROW_ELEMENTS, object, index);
    check(b, INTS(NOT_EQUAL, grown, int_constant(b, 0)), true, DEOPT_CANNOT_GROW);
    forget(b, EFFECT_STORAGE);
    elements = join(b, &done, load_elements(b, object), NULL);
    remember(b, N_LOAD, offsetof(Object, elements), object, NULL, elements, EFFECT_STORAGE);
    return elements;
}

Node *build_array_of(Builder *b, Node **values, uint32_t count)
{
    Node *elements = NULL;
    for (uint32_t i = 0; i < count; i++)
        to_tagged(b, values[i]);
    if (count)
        elements =
            allocate(b, KIND_VALUE_ARRAY, sizeof(ValueArray) + count * sizeof(Value), count, 0);
    for (uint32_t i = 0; i < count; i++) {
        Node *tagged = to_tagged(b, values[i]);
        add_node(b, N_STORE, REP_NONE, (intptr_t)(sizeof(ValueArray) + i * sizeof(Value)), elements,
                 tagged)
            ->sense = needs_barrier(b, tagged);
        if (i < 4)
            remember(b, N_LOAD_ELEMENT, 0, elements, int_constant(b, (int32_t)i), values[i],
                     EFFECT_ELEMENTS);
    }
    Node *array = allocate_object(b, realm_array_shape(b->vm), sizeof(Array), 0, elements);
    initialize(b, array, offsetof(Array, length), int_constant(b, (int32_t)count), EFFECT_LENGTHS);
    return array;
}

void check_plain_array(Builder *b, Node *value)
{
    check(b, IS(CELL, value), true, DEOPT_WRONG_SHAPE);
    check(b, IS_SHAPE(realm_array_shape(b->vm)->id, value), true, DEOPT_WRONG_SHAPE);
}

static Node *to_index(Builder *b, Node *key, unsigned seen)
{
    bool may_be_double = (seen & SEEN_DOUBLE) || key->rep == REP_DOUBLE || !may_speculate(b);
    return to_int(b, key, may_be_double ? INT_FROM_DOUBLE | INT_FROM_NEGATIVE_ZERO : 0);
}

/* An index outside the range deoptimizes, or leads to `missing` if the site has seen that. */
static void check_range(Builder *b, Node *index, Node *limit, unsigned seen, Merge *missing)
{
    if (seen & SEEN_MISSING_ELEMENT)
        branch(b, INTS(BELOW, index, limit), false, missing, NULL);
    else
        check(b, INTS(BELOW, index, limit), true, DEOPT_OUT_OF_BOUNDS);
}

static void check_present(Builder *b, Node *element, unsigned seen, Merge *missing)
{
    Question is_hole = IS_SAME(element, constant(b, VALUE_HOLE));
    if (seen & SEEN_MISSING_ELEMENT)
        branch(b, is_hole, true, missing, NULL);
    else
        check(b, is_hole, false, DEOPT_HOLE);
}

/* Merges a found value with undefined for an index that no prototype has either. */
static Node *or_undefined(Builder *b, Node *value, Node *index, Merge *missing)
{
    if (!missing->count)
        return value;
    Merge done = { 0 };
    jump(b, &done, value);
    join(b, missing, NULL, NULL);
    check(b, INTS(GREATER_EQUAL, index, int_constant(b, 0)), true, DEOPT_OUT_OF_BOUNDS);
    return join(b, &done, constant(b, VALUE_UNDEFINED), NULL);
}

static Node *or_generic(Builder *b, Node *value, Merge *other)
{
    Merge done = { 0 };
    jump(b, &done, value);
    join(b, other, NULL, NULL);
    return join(b, &done, b->block ? build_generic(b) : value, NULL);
}

/* An absent element is known to be plain only in an array that has the usual shape. */
static Node *build_dense_load(Builder *b, Node *object, Node *index, unsigned seen)
{
    Merge missing = { 0 };
    bool is_plain = (seen & SEEN_MISSING_ELEMENT) && !(seen & SEEN_OBJECT_ELEMENT) &&
                    may_speculate(b) && assume_if_holds(b, b->vm->no_inherited_elements);
    if (is_plain)
        check_plain_array(b, object);
    check(b, IS_TYPE(ANY_OBJECT, object), true, DEOPT_WRONG_TYPE);
    Node *elements = load_elements(b, object);
    check_range(b, index, load_capacity(b, elements), seen, &missing);
    Node *value = load_element(b, elements, index);
    check_present(b, value, seen, &missing);
    return is_plain ? or_undefined(b, value, index, &missing) : or_generic(b, value, &missing);
}

static Node *load_typed_data(Builder *b, Node *array, Node *index, unsigned seen, Merge *missing)
{
    check(b, IS(CELL, array), true, DEOPT_WRONG_TYPE);
    check(b, IS_KIND(current_site(b)->offset, array), true, DEOPT_WRONG_TYPE);
    Node *data = load(b, array, offsetof(TypedArray, data), REP_RAW, 0, EFFECT_UNKNOWN);
    check_range(b, index,
                load(b, array, offsetof(TypedArray, length), REP_INT, T_SMI, EFFECT_UNKNOWN), seen,
                missing);
    return data;
}

static Node *build_typed_load(Builder *b, Node *array, Node *index, unsigned seen)
{
    Merge missing = { 0 };
    CellKind kind = current_site(b)->offset;
    Node *data = load_typed_data(b, array, index, seen, &missing);
    Node *value = add_node(b, N_LOAD_TYPED, kind_has_float_elements(kind) ? REP_DOUBLE : REP_INT,
                           kind, data, index);
    add_input(b, value, array);
    value->is_fractional = kind_has_float_elements(kind);
    if (kind == KIND_UINT32_ARRAY)
        value = unsigned_result(b, value, true);
    return or_undefined(b, value, index, &missing);
}

static Node *clamp_to_byte(Builder *b, Node *value)
{
    if (natural_rep(b, value) != REP_INT &&
        ((current_site(b)->seen & SEEN_DOUBLE) || value->rep == REP_DOUBLE)) {
        /* Each gives its second operand when the first is NaN. */
        value = double_op(b, SSE_MAX, to_float(b, value), double_constant(b, 0));
        value = double_op(b, SSE_MIN, value, double_constant(b, UINT8_MAX));
        return to_truncated(b, double_op(b, SSE_SUB,
                                         double_op(b, SSE_ADD, value, double_constant(b, 0x1p52)),
                                         double_constant(b, 0x1p52)));
    }
    value = add_node(b, N_INT_SELECT, REP_INT, IF_GREATER, to_int(b, value, 0), int_constant(b, 0));
    return add_node(b, N_INT_SELECT, REP_INT, IF_LESS, value, int_constant(b, UINT8_MAX));
}

static Node *build_typed_store(Builder *b, Node *array, Node *index, Node *value, unsigned seen)
{
    Merge missing = { 0 };
    CellKind kind = current_site(b)->offset;
    value = kind_has_float_elements(kind)      ? to_float(b, value)
            : kind == KIND_UINT8_CLAMPED_ARRAY ? clamp_to_byte(b, value)
                                               : to_truncated(b, value);
    Node *data = load_typed_data(b, array, index, seen, &missing);
    Node *node = add_node(b, N_STORE_TYPED, REP_NONE, kind, data, index);
    add_input(b, node, value);
    add_input(b, node, array);
    join(b, &missing, NULL, NULL);
    return value;
}

static Node *build_string_load(Builder *b, Node *string, Node *index, unsigned seen)
{
    Merge missing = { 0 };
    check(b, IS_TYPE(STRING, string), true, DEOPT_WRONG_TYPE);
    check_range(b, index, load_string_length(b, string), seen, &missing);
    Node *unit = unit_string(b, add_node(b, N_STRING_UNIT, REP_INT, 0, string, index));
    return or_undefined(b, unit, index, &missing);
}

/* The one name that a site has seen, checked; the hole if there is none. */
static Key expected_name(Builder *b, Node *key)
{
    const FeedbackSlot *site = current_site(b);
    const PropertyCache *cache = site->target;
    if (site->seen != SEEN_NAME || !cache || site->state == CACHE_MEGAMORPHIC || !may_speculate(b))
        return VALUE_HOLE;
    for (const PropertyCache *other = cache; other; other = other->next) {
        if (other->key != cache->key)
            return VALUE_HOLE;
    }
    check(b, IS_SAME(key, constant(b, cache->key)), true, DEOPT_WRONG_KEY);
    return cache->key;
}

static bool has_only_typed(const Builder *b)
{
    const FeedbackSlot *site = current_site(b);
    return (site->seen & ~SEEN_DETAILS) == SEEN_TYPED_ELEMENT &&
           kind_has_native_elements(site->offset) && may_speculate(b);
}

/* Tries a dense element before the stub, at a site that has seen more than those. */
static Node *try_element(Builder *b, Node *object, Node *key, Node **elements, Node **index,
                         Merge *other)
{
    if (natural_rep(b, key) != REP_INT)
        branch(b, IS_TYPE(SMI, key), false, other, NULL);
    branch(b, IS_TYPE(ANY_OBJECT, object), false, other, NULL);
    if (!b->block)
        return key;
    *index = to_int(b, key, 0);
    *elements = load_elements(b, object);
    check_range(b, *index, load_capacity(b, *elements), SEEN_MISSING_ELEMENT, other);
    Node *value = load_element(b, *elements, *index);
    check_present(b, value, SEEN_MISSING_ELEMENT, other);
    return value;
}

Node *build_get_keyed(Builder *b, Node *holder, Node *key, Node *receiver)
{
    unsigned seen = current_site(b)->seen, kinds = seen & ~(unsigned)SEEN_DETAILS;
    if (!seen)
        return prune(b) ? key : NULL;
    Key name = expected_name(b, key);
    if (name)
        return build_get_named(b, holder, name, receiver);
    if (holder != receiver)
        return NULL;
    if (has_only_typed(b))
        return build_typed_load(b, to_tagged(b, holder), to_index(b, key, seen), seen);
    if (kinds == SEEN_STRING_UNIT && may_speculate(b) &&
        assume_if_holds(b, b->vm->no_inherited_elements))
        return build_string_load(b, to_tagged(b, holder), to_index(b, key, seen), seen);
    if (!(kinds & ~(unsigned)SEEN_DENSE) && may_speculate(b))
        return build_dense_load(b, to_tagged(b, holder), to_index(b, key, seen), seen);
    if (!(kinds & SEEN_DENSE) || key->rep == REP_DOUBLE)
        return NULL;
    Merge other = { 0 };
    Node *elements, *index;
    return or_generic(b, try_element(b, to_tagged(b, holder), key, &elements, &index, &other),
                      &other);
}

/* Elements that have room are extensible, so only the length needs care. */
static void build_array_store(Builder *b, Node *array, Node *index, Node *value)
{
    Merge inside = { 0 };
    check(b, IS(CELL, array), true, DEOPT_WRONG_TYPE);
    check(b, IS_KIND(KIND_ARRAY, array), true, DEOPT_WRONG_TYPE);
    store_element(b, reach_element(b, array, index), index, value);
    Node *length = load(b, array, offsetof(Array, length), REP_INT, T_SMI, EFFECT_LENGTHS);
    branch(b, INTS(BELOW, index, length), true, &inside, NULL);
    store(b, array, offsetof(Array, length), int_add(b, index, 1), EFFECT_LENGTHS);
    join(b, &inside, NULL, NULL);
}

Node *build_set_keyed(Builder *b)
{
    unsigned seen = current_site(b)->seen, kinds = seen & ~(unsigned)SEEN_DETAILS;
    Node *object = to_tagged(b, source(b, 1)), *key = source(b, 2), *value = source(b, 3),
         *elements, *index;
    if (!seen)
        return prune(b) ? key : NULL;
    Key name = expected_name(b, key);
    if (name)
        return build_set_named(b, object, name, value);
    if (has_only_typed(b))
        return build_typed_store(b, object, to_index(b, key, seen), value, seen);
    if (kinds == SEEN_ARRAY_ELEMENT && (seen & SEEN_MISSING_ELEMENT) && may_speculate(b) &&
        assume_if_holds(b, b->vm->no_inherited_setters)) {
        build_array_store(b, object, to_index(b, key, seen), value);
        return value;
    }
    if (!(kinds & ~(unsigned)SEEN_DENSE) && !(seen & SEEN_MISSING_ELEMENT) && may_speculate(b)) {
        index = to_index(b, key, seen);
        build_dense_load(b, object, index, seen);
        store_element(b, load_elements(b, object), index, value);
        return value;
    }
    if (!(kinds & SEEN_DENSE) || key->rep == REP_DOUBLE)
        return NULL;
    Merge other = { 0 };
    try_element(b, object, key, &elements, &index, &other);
    if (b->block)
        store_element(b, elements, index, value);
    or_generic(b, object, &other);
    return value;
}

Node *build_has_element(Builder *b)
{
    Merge other = { 0 };
    Node *elements, *index, *key = source(b, 2);
    if (key->rep == REP_DOUBLE || !has_type(b, key, T_NUMBER))
        return NULL;
    try_element(b, to_tagged(b, source(b, 3)), key, &elements, &index, &other);
    return or_generic(b, constant(b, VALUE_TRUE), &other);
}
