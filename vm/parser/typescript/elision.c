/* elision.c: drops the imports, aliases and exports that have turned out to be only types.
 *
 * Types leave no references, so a name is a value if its body has a reference to it. Imports and
 * aliases are declared only here, as the body ends, which also lets a variable share its name with
 * an imported type. A name that is merely exported again may be either: only the linker can tell.
 */
#include "vm/parser/typescript/typescript.h"

/* Values of Name.mark. */
typedef struct Usage {
    uint32_t if_value, as_value;
} Usage;

static Usage mark_usage(Parser *p)
{
    ScopeTracker *scopes = &p->scopes;
    Usage usage = { scopes->last_mark + 1, scopes->last_mark + 2 };
    scopes->last_mark = usage.as_value;
    for (uint32_t i = scopes->current->first_reference; i < scopes->references.count; i++) {
        const Reference *each = &scopes->references.items[i];
        bool may_be_type = each->node && each->node->flags & NODE_MAY_BE_TYPE;
        each->name->mark = MAX(each->name->mark, may_be_type ? usage.if_value : usage.as_value);
    }
    return usage;
}

static bool is_declared_here(const Parser *p, const Name *name)
{
    return name->binding && name->binding->scope == p->scopes.current;
}

static bool is_only_type(const Name *name)
{
    return name->is_type && !name->binding && !name->is_ambient && !name->is_imported;
}

static void declare_alias(Parser *p, const Alias *alias)
{
    Name *name = alias->local->name;
    Node *statement = alias->statement;
    Node *target = bind_name(p, name, alias->local->start, DECLARE_CONST);
    if (p->failed)
        return;
    VEC_PUSH(&p->scopes.references,
             (Reference){ alias->root->name, alias->root, .position = alias->root->start });
    target->variable->initialized_at = statement->end;
    statement->kind = NODE_DECLARATION;
    statement->op = DECLARE_CONST;
    statement->list = assignment_new(p, target, alias->value, alias->value->start);
    if (alias->is_exported)
        export_local(p, name, name, target->start);
}

/* An alias may be made of an earlier one. So being a type passes forward, and being used backward.
 */
void settle_aliases(Parser *p, uint32_t first_alias)
{
    if (p->typescript.aliases.count == first_alias)
        return;
    Alias *first = p->typescript.aliases.items + first_alias;
    Alias *end = p->typescript.aliases.items + p->typescript.aliases.count;
    p->typescript.aliases.count = first_alias;
    for (Alias *alias = first; alias != end; alias++) {
        alias->is_type = is_only_type(alias->root->name);
        alias->local->name->is_type |= alias->is_type;
    }
    Usage usage = mark_usage(p);
    bool is_global = p->scopes.current->kind == SCOPE_SCRIPT; /* other scripts may use it */
    for (Alias *alias = end; alias-- != first && !p->failed;) {
        const Name *name = alias->local->name;
        if (alias->is_type || is_declared_here(p, name) ||
            !(alias->is_exported || is_global || name->mark >= usage.if_value))
            continue;
        Name *root = alias->root->name;
        bool is_value = name->mark == usage.as_value;
        alias->root->flags |= is_value ? 0 : NODE_MAY_BE_TYPE;
        root->mark = MAX(root->mark, is_value ? usage.as_value : usage.if_value);
        declare_alias(p, alias);
    }
}

static bool link_is_import(const LinkSyntax *link)
{
    return link->local && !link->export_name;
}

/* Whether the import stays. */
static bool settle_import(Parser *p, LinkSyntax *link, Usage usage)
{
    Name *name = link->local->name;
    bool is_kept = p->dialect & DIALECT_KEEPS_IMPORTS;
    bool is_hidden = is_declared_here(p, name) && name->binding->kind != VARIABLE_IMPORT;
    if (!is_kept && (is_hidden || name->mark < usage.if_value))
        return false;
    link->may_be_type = !is_kept && name->mark != usage.as_value;
    link->local = declare_import(p, name, link->local->start);
    return true;
}

static bool settle_export(const Parser *p, LinkSyntax *link, bool drops_default)
{
    if (!link->local) {
        link->may_be_type = link->import_name && !(p->dialect & DIALECT_KEEPS_IMPORTS);
        return true;
    }
    const Name *name = link->local->name;
    if (name->word == TOKEN_DEFAULT_EXPORT)
        return !drops_default;
    return name->binding || name->is_imported || !(name->is_type || name->is_ambient);
}

static void settle_links(Parser *p, bool drops_default)
{
    ModuleSyntax *module = &p->module;
    Usage usage = mark_usage(p);
    uint32_t kept = 0;
    VEC_FOR_EACH (link, &module->links) {
        if (link_is_import(link) ? settle_import(p, link, usage)
                                 : settle_export(p, link, drops_default))
            module->links.items[kept++] = *link;
    }
    module->links.count = kept;
}

/* A request goes when all of its links have. Links are in the order of their requests. */
static void settle_requests(Parser *p)
{
    ModuleSyntax *module = &p->module;
    uint32_t kept = 0, next_link = 0;
    for (uint32_t i = 0; i < module->requests.count; i++) {
        bool is_needed = module->requests.items[i].is_bare || p->dialect & DIALECT_KEEPS_IMPORTS;
        for (; next_link < module->links.count; next_link++) {
            LinkSyntax *link = &module->links.items[next_link];
            if (link->request == NO_REQUEST)
                continue;
            if (link->request != i)
                break;
            link->request = kept;
            is_needed = true;
        }
        if (is_needed)
            module->requests.items[kept++] = module->requests.items[i];
    }
    module->requests.count = kept;
}

/* In CommonJS each request is a call, made where its declaration stands. */
static void call_require(Parser *p, uint32_t index)
{
    const RequestSyntax *request = &p->module.requests.items[index];
    Node *statement = request->statement, *call = node_new(p, NODE_CALL, request->position);
    call->callee = reference_word(p, TOKEN_REQUIRE, statement->start);
    call->list = node_new(p, NODE_NAME, request->position);
    call->list->name = request->specifier;
    call->count = 1;
    call->end = call->callee->end = statement->end;
    statement->kind = NODE_REQUIRE;
    statement->operand = call;
    statement->count = index;
}

/* While the outermost scope is still open. Returns the statements. */
Node *settle_program(Parser *p, Node *body)
{
    TypeScriptState *state = &p->typescript;
    if (p->failed)
        return body;
    settle_aliases(p, 0);
    bool drops_default = state->default_export && is_only_type(state->default_name);
    if (drops_default)
        state->default_export->kind = NODE_EMPTY;
    if (state->export_assignment) {
        Node *last = body;
        while (last->next)
            last = last->next;
        last->next = state->export_assignment;
    }
    settle_links(p, drops_default);
    settle_requests(p);
    if (p->module.has_links && !p->lexer.is_module) {
        p->module.exports = reference_word(p, TOKEN_EXPORTS, 0);
        for (uint32_t i = 0; i < p->module.requests.count; i++)
            call_require(p, i);
    }
    return body;
}
