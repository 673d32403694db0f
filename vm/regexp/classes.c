/* classes.c: character classes and class escapes, with the set notation of the v flag.
 * Under i a set holds every case of its members, and its strings are folded. */
#include "vm/regexp/reader.h"
#include "vm/unicode/properties.h"

/* What reading an item gives in place of a character. */
enum { NESTED_SET = PATTERN_END + 1, NESTED_SET_WITH_STRINGS };

static const CodeRange digits[] = { { '0', '9' } };
static const CodeRange word[] = { { '0', '9' }, { 'A', 'Z' }, { '_', '_' }, { 'a', 'z' } };
static const CodeRange line_terminators[] = { { '\n', '\n' }, { '\r', '\r' }, { 0x2028, 0x2029 } };
static const CodeRange spaces[] = {
    { '\t', '\r' },     { ' ', ' ' },       { 0xA0, 0xA0 },     { 0x1680, 0x1680 },
    { 0x2000, 0x200A }, { 0x2028, 0x2029 }, { 0x202F, 0x202F }, { 0x205F, 0x205F },
    { 0x3000, 0x3000 }, { 0xFEFF, 0xFEFF },
};

static void add_ranges(Reader *r, CodeSet *set, const CodeRange *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        code_set_add_range(r->arena, set, ranges[i].first, ranges[i].last);
}

static void close_set(Reader *r, CodeSet *set)
{
    code_set_normalize(set);
    unicode_close_over_case(r->arena, set, reader_folding(r));
}

void add_standard_class(Reader *r, CodeSet *set, uint32_t letter)
{
    if (r->syntax_only)
        return;
    if ((letter | 0x20) == 'd') {
        add_ranges(r, set, digits, COUNT_OF(digits));
    } else if ((letter | 0x20) == 's') {
        add_ranges(r, set, spaces, COUNT_OF(spaces));
    } else if ((letter | 0x20) == 'w') {
        add_ranges(r, set, word, COUNT_OF(word));
        close_set(r, set);
    } else {
        add_ranges(r, set, line_terminators, COUNT_OF(line_terminators));
    }
    if (letter < 'a')
        code_set_invert(r->arena, set);
}

static PropertyKind read_property_name(Reader *r, CodeSet *set)
{
    char name[64];
    size_t length = 0;
    if (!reader_eat(r, '{'))
        return PROPERTY_UNKNOWN;
    while (!reader_eat(r, '}')) {
        uint32_t c = reader_next(r);
        if (c <= ' ' || c > '~' || length == sizeof name - 1)
            return PROPERTY_UNKNOWN;
        name[length++] = (char)c;
    }
    name[length] = 0;
    return unicode_add_property(r->arena, r->syntax_only ? NULL : set, name);
}

static void fold_strings(Reader *r, CodeSet *set)
{
    VEC_FOR_EACH (string, &set->strings) {
        for (uint32_t i = 0; i < string->length; i++)
            ((uint32_t *)string->points)[i] = unicode_fold(string->points[i], reader_folding(r));
    }
}

/* The u flag complements before it ignores case, and the v flag after. */
static uint32_t read_property(Reader *r, CodeSet *set, bool negated, bool in_class)
{
    bool sets = r->flags & REGEXP_UNICODE_SETS;
    PropertyKind kind = read_property_name(r, set);
    if (kind == PROPERTY_UNKNOWN || (kind == PROPERTY_OF_STRINGS && (negated || !sets)))
        reader_fail(r, in_class ? "Invalid property name in character class"
                                : "Invalid property name");
    reader_charge(r, set->ranges.count + set->strings.count);
    if (negated && !sets)
        code_set_invert(r->arena, set);
    fold_strings(r, set);
    close_set(r, set);
    if (negated && sets)
        code_set_invert(r->arena, set);
    return kind == PROPERTY_OF_STRINGS ? NESTED_SET_WITH_STRINGS : NESTED_SET;
}

/* 0 if the escape is of another kind. */
static uint32_t read_set_escape(Reader *r, CodeSet *set, bool in_class)
{
    uint32_t c = reader_peek(r);
    if (r->unicode && (c | 0x20) == 'p')
        return read_property(r, set, reader_next(r) == 'P', in_class);
    if (!is_one_of(c, "dDsSwW"))
        return 0;
    add_standard_class(r, set, reader_next(r));
    return NESTED_SET;
}

bool read_class_escape(Reader *r, CodeSet *set, bool in_class)
{
    return read_set_escape(r, set, in_class);
}

/* A class in the making. Only `literal` still needs closing over case. */
typedef struct Union {
    CodeSet literal, closed;
    bool may_have_strings;
} Union;

/* One member of a class: a character, or one of the NESTED values and `set`. */
typedef struct Item {
    uint32_t c;
    CodeSet set;
} Item;

static bool is_nested(const Item *item)
{
    return item->c >= NESTED_SET;
}

static void add_item(Reader *r, Union *members, const Item *item)
{
    if (is_nested(item))
        code_set_add_all(r->arena, &members->closed, &item->set);
    else
        code_set_add_range(r->arena, &members->literal, item->c, item->c);
    members->may_have_strings |= item->c == NESTED_SET_WITH_STRINGS;
    reader_charge(r, 1 + item->set.ranges.count + item->set.strings.count);
}

static void add_range(Reader *r, Union *members, const Item *first, const Item *last)
{
    if (is_nested(first) || is_nested(last)) {
        if (r->unicode)
            reader_fail(r, "Invalid character class");
        add_item(r, members, first);
        add_item(r, members, &(Item){ .c = '-' });
        add_item(r, members, last);
    } else if (first->c > last->c) {
        reader_fail(r, "Range out of order in character class");
    } else {
        code_set_add_range(r->arena, &members->literal, first->c, last->c);
        reader_charge(r, 1);
    }
}

static void finish_union(Reader *r, Union *members, Item *result)
{
    result->set = members->literal;
    result->c = members->may_have_strings ? NESTED_SET_WITH_STRINGS : NESTED_SET;
    close_set(r, &result->set);
    code_set_add_all(r->arena, &result->set, &members->closed);
    code_set_normalize(&result->set);
}

static bool at_class_end(const Reader *r)
{
    return reader_peek(r) == ']' || reader_peek(r) == PATTERN_END;
}

static void read_atom(Reader *r, Item *item)
{
    *item = (Item){ .c = reader_next(r) };
    if (item->c == '\\' && !(item->c = read_set_escape(r, &item->set, true)))
        item->c = read_character_escape(r, true);
}

static void read_plain_contents(Reader *r, Item *result)
{
    Union members = { 0 };
    while (!at_class_end(r)) {
        Item first, last;
        read_atom(r, &first);
        uint32_t after_dash = reader_peek_at(r, 1);
        if (after_dash != ']' && after_dash != PATTERN_END && reader_eat(r, '-')) {
            read_atom(r, &last);
            add_range(r, &members, &first, &last);
        } else {
            add_item(r, &members, &first);
        }
    }
    finish_union(r, &members, result);
}

static bool at_double(const Reader *r, uint32_t c)
{
    return reader_peek(r) == c && reader_peek_at(r, 1) == c;
}

static uint32_t read_set_character(Reader *r)
{
    uint32_t c = reader_peek(r);
    if (reader_eat(r, '\\'))
        return read_character_escape(r, true);
    if (is_one_of(c, "()[]{}/-|"))
        reader_fail(r, "Invalid character in character class");
    else if (is_one_of(c, "&!#$%*+,.:;<=>?@^`~") && at_double(r, c))
        reader_fail(r, "Invalid set operation in character class");
    else if (c == PATTERN_END)
        reader_fail(r, "Unterminated character class");
    return r->error ? 0 : reader_next(r);
}

/* After `\q`. */
static void read_strings(Reader *r, Item *result)
{
    Union members = { 0 };
    if (!reader_eat(r, '{'))
        reader_fail(r, "Invalid escape");
    do {
        VEC(uint32_t) points = { 0 };
        while (!r->error && !is_one_of(reader_peek(r), "|}")) {
            ARENA_PUSH(r->arena, &points, unicode_fold(read_set_character(r), reader_folding(r)));
            reader_charge(r, 1);
        }
        code_set_add_string(r->arena, &members.literal, points.items, points.count);
        members.may_have_strings |= points.count != 1;
        reader_charge(r, 1);
    } while (reader_next(r) == '|');
    finish_union(r, &members, result);
}

static void read_bracketed(Reader *r, Item *result);

static void read_operand(Reader *r, Item *item)
{
    *item = (Item){ 0 };
    if (reader_eat(r, '[')) {
        read_bracketed(r, item);
    } else if (reader_peek(r) != '\\') {
        item->c = read_set_character(r);
    } else if (reader_peek_at(r, 1) == 'q') {
        r->index += 2;
        read_strings(r, item);
    } else {
        read_atom(r, item);
    }
}

static void make_nested(Reader *r, Item *item)
{
    if (is_nested(item))
        return;
    code_set_add_range(r->arena, &item->set, item->c, item->c);
    close_set(r, &item->set);
    item->c = NESTED_SET;
}

/* A chain of `&&` or of `--`, whose first operand is in `result`. */
static void read_operations(Reader *r, Item *result, uint32_t sign)
{
    make_nested(r, result);
    while (!at_class_end(r)) {
        bool has_first_sign = reader_eat(r, sign);
        if (!has_first_sign || !reader_eat(r, sign))
            reader_fail(r, "Invalid set operation in character class");
        if (sign == '&' && reader_peek(r) == '&')
            reader_fail(r, "Invalid character in character class");
        Item operand;
        read_operand(r, &operand);
        make_nested(r, &operand);
        (sign == '&' ? code_set_intersect : code_set_subtract)(r->arena, &result->set,
                                                               &operand.set);
        if (sign == '&' && operand.c == NESTED_SET)
            result->c = NESTED_SET;
        reader_charge(r, 1 + result->set.ranges.count + result->set.strings.count);
    }
}

/* A union whose first operand is in `item`, which also takes the result. */
static void read_union(Reader *r, Item *item)
{
    Union members = { 0 };
    for (;; read_operand(r, item)) {
        if (!at_double(r, '-') && reader_eat(r, '-')) {
            Item last;
            read_operand(r, &last);
            add_range(r, &members, item, &last);
        } else {
            add_item(r, &members, item);
        }
        if (at_double(r, '-'))
            reader_fail(r, "Invalid set operation in character class");
        if (at_class_end(r))
            break;
    }
    finish_union(r, &members, item);
}

static void read_set_expression(Reader *r, Item *result)
{
    read_operand(r, result);
    if (at_double(r, '&') || at_double(r, '-'))
        read_operations(r, result, reader_peek(r));
    else
        read_union(r, result);
}

static void read_bracketed(Reader *r, Item *result)
{
    reader_enter(r);
    bool negated = reader_eat(r, '^');
    if (r->flags & REGEXP_UNICODE_SETS && !at_class_end(r))
        read_set_expression(r, result);
    else
        read_plain_contents(r, result);
    if (!reader_eat(r, ']'))
        reader_fail(r, "Unterminated character class");
    if (negated && result->c == NESTED_SET_WITH_STRINGS)
        reader_fail(r, "Negated character class may contain strings");
    if (negated)
        code_set_invert(r->arena, &result->set);
    r->depth--;
}

void read_class(Reader *r, CodeSet *set)
{
    Item result;
    read_bracketed(r, &result);
    *set = result.set;
}
