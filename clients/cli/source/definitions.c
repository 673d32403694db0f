#include "clients/cli/source/definitions.h"

#include "clients/cli/source/tokens.h"

/* (...) {   or   (...) =>   or   name =>   : the body's start, or NULL. */
static const char *body_after_parameters(Tokens tokens, bool allows_arrow)
{
    bool is_parenthesized = tokens_at(&tokens, "(");
    if (!is_parenthesized && tokens.kind != TOKEN_WORD)
        return NULL;
    tokens_skip_group(&tokens);
    if (allows_arrow ? tokens_take(&tokens, "=>") : is_parenthesized && tokens_at(&tokens, "{"))
        return tokens.start;
    return NULL;
}

/* `tokens` is at a name: the body of the function that it declares or is given, or NULL. */
static const char *body_after_name(Tokens tokens)
{
    tokens_next(&tokens);
    if (!tokens_take(&tokens, "=") && !tokens_take(&tokens, ":"))
        return body_after_parameters(tokens, false);
    tokens_take(&tokens, "async");
    if (!tokens_take(&tokens, "function"))
        return body_after_parameters(tokens, true);
    tokens_take(&tokens, "*");
    if (tokens.kind == TOKEN_WORD)
        tokens_next(&tokens);
    return body_after_parameters(tokens, false);
}

static void add_if_defined(const Tokens *tokens, const char *source, const char *name,
                           Offsets *bodies)
{
    const char *body = tokens_at(tokens, name) ? body_after_name(*tokens) : NULL;
    size_t offset = body ? body - source : 0;
    /* `f = function f() {}` names one body twice. */
    if (body && (!bodies->count || VEC_LAST(bodies) != offset))
        VEC_PUSH(bodies, offset);
}

/* `tokens` is at the owner, in `class Owner {`, `Owner = {` or `Owner[.prototype].name =`. */
static void add_members(Tokens tokens, const char *source, const char *name, Offsets *bodies)
{
    tokens_next(&tokens);
    if (tokens_take(&tokens, ".")) {
        if (!tokens_take(&tokens, "prototype") || tokens_take(&tokens, ".")) {
            add_if_defined(&tokens, source, name, bodies);
            return;
        }
    }
    tokens_take(&tokens, "=");
    tokens_take(&tokens, "class");
    if (tokens_take(&tokens, "extends")) {
        while (tokens.kind != TOKEN_END && !tokens_at(&tokens, "{"))
            tokens_skip_group(&tokens);
    }
    if (!tokens_take(&tokens, "{"))
        return;
    for (int depth = tokens.depth; tokens.kind != TOKEN_END && tokens.depth == depth;) {
        add_if_defined(&tokens, source, name, bodies);
        tokens_skip_group(&tokens);
    }
}

void definitions_find(const char *source, const char *path, Offsets *bodies)
{
    const char *dot = strrchr(path, '.'), *name = dot ? dot + 1 : path;
    AUTO_TEXT *owner = dot ? text_trimmed(path, strchr(path, '.')) : NULL;
    if (!strstr(source, name))
        return;
    for (Tokens tokens = tokens_first(source); tokens.kind != TOKEN_END; tokens_next(&tokens)) {
        if (tokens_take(&tokens, "extends"))
            continue;
        if (!owner)
            add_if_defined(&tokens, source, name, bodies);
        else if (tokens_at(&tokens, owner))
            add_members(tokens, source, name, bodies);
    }
}
