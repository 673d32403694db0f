/* stops.c: where within a statement a debugger first stops.
 * Clients and their users know V8's places, and V8 stops at a statement's first real work: reading
 * a local variable is none, so `this.save()` stops at `save`, and `if (a.b)` at `b`. The search
 * follows the order of evaluation until it finds such work. It has no effect on the code. */
#include "vm/compiler/generator/generator.h"

enum { MAX_DEPTH = 64 };

/* Results other than a position. */
#define NO_WORK NO_POSITION
#define AT_START (NO_POSITION - 1)

typedef struct Search {
    const Generator *g;
    bool has_read_local;
    uint32_t last_name; /* the position of the latest local after the first, or AT_START */
    int depth;
} Search;

static bool is_local(const Search *s, const Node *node)
{
    const Variable *variable = node->kind == NODE_IDENTIFIER ? node->variable : NULL;
    return variable && variable->location == LOCATION_REGISTER && !s->g->scope->object_scope &&
           variable->scope->kind != SCOPE_MODULE && !(node->flags & NODE_MAY_BE_UNSET);
}

static uint32_t work_at(const Search *s, uint32_t position)
{
    return s->has_read_local ? position : AT_START;
}

static uint32_t search_operand(Search *s, const Node *node);

/* An operand that must be fetched, which is work unless it has only just been assigned. */
static uint32_t search_fetched(Search *s, const Node *node)
{
    if (is_local(s, node) && (s->has_read_local || node->variable != s->g->just_assigned))
        return AT_START;
    return search_operand(s, node);
}

static uint32_t otherwise(uint32_t found, uint32_t position)
{
    return found == NO_WORK ? position : found;
}

static uint32_t search_reference(Search *s, const Node *access, bool fetches_key)
{
    uint32_t found = search_operand(s, access->object);
    if (found != NO_WORK || access->flags & NODE_IS_OPTIONAL || access->kind == NODE_PRIVATE_MEMBER)
        return otherwise(found, AT_START);
    if (access->kind == NODE_MEMBER || access->index->kind == NODE_STRING)
        return NO_WORK;
    return fetches_key ? search_fetched(s, access->index) : search_operand(s, access->index);
}

static uint32_t search_call(Search *s, const Node *call)
{
    uint32_t found = search_operand(s, call->callee);
    for (const Node *item = call->list; item && found == NO_WORK; item = item->next)
        found = search_operand(s, item);
    return otherwise(found,
                     call->kind == NODE_CALL && call->count <= 2 ? call->position : AT_START);
}

static bool is_small_integer(const Node *node)
{
    return node->kind == NODE_NUMBER && node->number == trunc(node->number) &&
           fabs(node->number) < INT32_MAX;
}

static bool is_nullish_literal(const Node *node)
{
    return node->kind == NODE_NULL || node_is_word(node, TOKEN_UNDEFINED);
}

static uint32_t search_binary(Search *s, TokenKind op, const Node *left, const Node *right,
                              uint32_t position)
{
    if (token_has(op, TRAIT_EQUALITY) && is_nullish_literal(right))
        return otherwise(search_fetched(s, left), AT_START);
    if (token_has(op, TRAIT_ARITHMETIC) && is_small_integer(right))
        return otherwise(search_fetched(s, left), position);
    if (token_has(op, TRAIT_COMMUTES) && is_small_integer(left))
        return otherwise(search_fetched(s, right), position);
    uint32_t found = search_operand(s, left);
    return found != NO_WORK ? found : otherwise(search_fetched(s, right), position);
}

static uint32_t search_assignment(Search *s, const Node *node)
{
    const Node *target = node->target;
    bool is_plain = node->op == TOKEN_ASSIGN;
    if (node_is_property_access(target)) {
        uint32_t found = search_reference(s, target, false);
        if (found == NO_WORK && is_plain)
            found = search_fetched(s, node->value);
        return otherwise(found, is_plain ? node->position : s->last_name);
    }
    if (is_plain)
        return otherwise(search_fetched(s, node->value), AT_START);
    TokenKind op = token_info[node->op].counterpart;
    return token_is_logical(op) ? AT_START
                                : search_binary(s, op, target, node->value, node->position);
}

static uint32_t search_name(Search *s, const Node *node)
{
    if (!is_local(s, node))
        return node->variable || !token_is_identifier(node->name->word) || is_nullish_literal(node)
                   ? AT_START
                   : work_at(s, node->start);
    if (s->has_read_local && node->name->word != TOKEN_THIS)
        s->last_name = node->start;
    s->has_read_local = true;
    return NO_WORK;
}

static uint32_t search_by_kind(Search *s, const Node *node)
{
    switch (node->kind) {
    case NODE_IDENTIFIER:
        return search_name(s, node);
    case NODE_MEMBER:
    case NODE_INDEX:
        return otherwise(search_reference(s, node, true), node->position);
    case NODE_CALL:
    case NODE_NEW:
        return search_call(s, node);
    case NODE_BINARY:
        return search_binary(s, node->op, node->left, node->right, node->position);
    case NODE_ASSIGN:
        return search_assignment(s, node);
    case NODE_UPDATE:
        if (node_is_property_access(node->operand))
            return otherwise(search_reference(s, node->operand, true), s->last_name);
        return otherwise(search_fetched(s, node->operand), AT_START);
    case NODE_UNARY:
        if (node->op == TOKEN_DELETE && node_is_property_access(node->operand))
            return otherwise(search_reference(s, node->operand, true), AT_START);
        /* fall through */
    case NODE_LOGICAL:
    case NODE_CONDITIONAL:
    case NODE_OPTIONAL_CHAIN:
        return otherwise(search_fetched(s, node->operand), AT_START);
    case NODE_SEQUENCE:
        return otherwise(search_fetched(s, node->list), AT_START);
    case NODE_ARRAY:
    case NODE_OBJECT:
    case NODE_FUNCTION:
    case NODE_REGEXP:
        return s->last_name;
    default:
        return AT_START;
    }
}

static uint32_t search_operand(Search *s, const Node *node)
{
    return ++s->depth > MAX_DEPTH ? AT_START : search_by_kind(s, node);
}

/* Begins a statement at `start` that evaluates `first`, which may be NULL, before all else. */
void begin_statement(Generator *g, uint32_t start, const Node *first)
{
    Search search = { g, .last_name = AT_START };
    uint32_t found = first && !g->out.omits_locations ? search_fetched(&search, first) : AT_START;
    emitter_statement(&g->out, found >= AT_START ? start : found);
    g->just_assigned = NULL;
}

/* Ends a statement whose whole expression is `node`. */
void end_statement(Generator *g, const Node *node)
{
    emitter_flush_statement(&g->out);
    bool assigns = node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE;
    g->just_assigned =
        assigns && node->target->kind == NODE_IDENTIFIER ? node->target->variable : NULL;
}
