#include "clients/cli/core/sources/pairs.h"

#include "clients/cli/syntax/tokens.h"

/* Moves past `.name`, `["name"]` or `()`, and gives the name, or "()". Empty if none is next. */
static Slice take_link(Tokens *tokens)
{
    Tokens second = *tokens;
    tokens_next(&second);
    Tokens third = second;
    tokens_next(&third);
    if (tokens_at(tokens, ".") && second.kind == TOKEN_WORD) {
        *tokens = second;
        return tokens_slice(&second);
    }
    if (tokens_at(tokens, "(") && tokens_at(&second, ")")) {
        *tokens = second;
        return slice_of("()");
    }
    if (!tokens_at(tokens, "[") || second.kind != TOKEN_LITERAL || !tokens_at(&third, "]"))
        return (Slice){ 0 };
    *tokens = third;
    return (Slice){ second.start + 1, MAX(second.end - second.start, 2) - 2 };
}

/* Both start at the last token before their chains. `wraps` closing parentheses in the generated
 * one, from `(0, module.name)`, are no part of it. Counts the links in `length`. */
static bool chains_agree(Tokens original, Tokens generated, int wraps, int *length)
{
    for (*length = 0;; ++*length) {
        tokens_next(&original);
        tokens_next(&generated);
        while (wraps && tokens_take(&generated, ")"))
            wraps--;
        Slice wanted = take_link(&original), found = take_link(&generated);
        bool are_private =
            wanted.length && found.length && *wanted.start == '#' && *found.start == '#';
        if (!are_private && !slice_equals(wanted, found))
            return false;
        if (!wanted.length)
            return true;
    }
}

static char character_before(const char *text, const char *at)
{
    while (at > text && strchr(" \t\r\n", at[-1]))
        at--;
    return at > text ? at[-1] : 0;
}

static bool is_property_name(const char *text, const Tokens *word)
{
    Tokens next = *word;
    tokens_next(&next);
    char before = character_before(text, word->start);
    if (before == '.')
        return word->start - text < 3 || !text_starts_with(word->start - 3, "...");
    return (before == '{' || before == ',') && tokens_at(&next, ":");
}

/* Moves into `(0, module.name)` or `(module.name)`. Returns how many parentheses that opened. */
static int unwrap(Tokens *generated)
{
    if (!tokens_take(generated, "("))
        return 0;
    if (tokens_take(generated, "0"))
        tokens_take(generated, ",");
    return 1;
}

/* Moves to the last token of the link that follows, and gives all of its text. */
static Slice skip_link(Tokens *tokens)
{
    tokens_next(tokens);
    const char *start = tokens->start;
    return take_link(tokens).length ? (Slice){ start, tokens->end - start } : (Slice){ 0 };
}

static bool read_chain(Tokens original, Tokens generated, int wraps, Pair *pair)
{
    Tokens past_original = original, past_generated = generated;
    Slice dropped = skip_link(&past_original), added = skip_link(&past_generated);
    int length;
    if (chains_agree(original, generated, wraps, &length))
        pair->shares_chain = length > 0;
    else if (added.length && chains_agree(original, past_generated, wraps, &length))
        pair->member = added;
    else if (dropped.length && *dropped.start == '.' && *past_original.start != '#' &&
             chains_agree(past_original, generated, wraps, &length))
        pair->dropped = tokens_slice(&past_original);
    else
        return false;
    return true;
}

bool pair_read(const Viewpoint *view, Slice occurrence, const Mapping *mapping, Pair *pair)
{
    const Side *side = &view->generated;
    const char *text = side->file->text, *at = source_file_seek(side->file, mapping->generated);
    bool is_private = *occurrence.start == '#';
    /* Some tools map a private name from after its #. */
    Tokens generated = tokens_first(at - (is_private && at > text && at[-1] == '#'));
    int wraps = unwrap(&generated);
    if (generated.kind != TOKEN_WORD || is_private != (*generated.start == '#') ||
        (!is_private && is_property_name(text, &generated)))
        return false;
    *pair = (Pair){ .root = tokens_slice(&generated) };
    pair->binding =
        outline_lookup(side->outline, outline_scope_at(side->outline, generated.start), pair->root);
    if (mapping->name >= 0)
        pair->mapped_name = slice_of(view->script->map.names.items[mapping->name]);
    return is_private || read_chain(tokens_first(occurrence.start), generated, wraps, pair);
}
