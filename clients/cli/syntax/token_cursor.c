#include "clients/cli/syntax/token_cursor.h"

/* Bounds the look ahead from each < that is only a comparison. */
enum { LONGEST_TYPE_ARGUMENTS = 200 };

static char mark_of(const Tokens *tokens, int open_before)
{
    bool opens = tokens->open > tokens->depth, closes = open_before > tokens->depth;
    if (tokens->end - tokens->start == 1 && tokens->kind == TOKEN_PUNCTUATOR)
        return *tokens->start;
    return opens && closes ? ',' : opens ? '(' : closes ? ')' : 0;
}

static bool are_partners(char opener, char closer)
{
    return closer == (opener == '(' ? ')' : opener == '[' ? ']' : '}');
}

TokenCursor cursor_open(const char *text)
{
    TokenCursor cursor = { .text = text, .is_sound = true };
    VEC(uint32_t) openers = { 0 };
    Tokens tokens = tokens_first(text_starts_with(text, "#!") ? strchrnul(text, '\n') : text);
    for (;; tokens_next(&tokens)) {
        ListedToken token = { .start = tokens.start - text,
                              .length = tokens.end - tokens.start,
                              .after = cursor.tokens.count + 1,
                              .kind = tokens.kind,
                              .mark = mark_of(&tokens, openers.count),
                              .follows_newline = tokens.follows_newline,
                              .follows_dot = tokens.follows_dot };
        if (tokens.open > (int)openers.count) {
            VEC_PUSH(&openers, cursor.tokens.count);
        } else if (tokens.open < (int)openers.count) {
            ListedToken *opener = &cursor.tokens.items[VEC_POP(&openers)];
            opener->after = token.after;
            cursor.is_sound &= are_partners(opener->mark, token.mark);
        } else if (token.mark == ')' || token.mark == ']' || token.mark == '}') {
            token.mark = 0;
            cursor.is_sound = false;
        }
        VEC_PUSH(&cursor.tokens, token);
        if (tokens.kind == TOKEN_END)
            break;
    }
    cursor.is_sound &= !openers.count;
    VEC_FOR_EACH (opener, &openers)
        cursor.tokens.items[*opener].after = cursor.tokens.count - 1;
    VEC_FREE(&openers);
    return cursor;
}

bool cursor_skip_type_arguments(TokenCursor *cursor)
{
    uint32_t start = cursor->at;
    int open = 0;
    if (cursor_mark(cursor) != '<')
        return false;
    for (int seen = 0; seen < LONGEST_TYPE_ARGUMENTS && !cursor_is_at_end(cursor); seen++) {
        if (cursor_is_among(cursor, "; && || === !== == != <= + * /"))
            break;
        int length = cursor_peek(cursor, 0)->length;
        open += cursor_is_among(cursor, "< <<") ? length : 0;
        open -= cursor_is_among(cursor, "> >> >>>") ? length : 0;
        cursor_skip(cursor);
        if (open <= 0)
            return true;
    }
    cursor->at = start;
    return false;
}

/* Tells the `(a: A)` of a function's type from the `(A | B)` of a type in parentheses. */
static bool is_at_parameters(const TokenCursor *cursor)
{
    return cursor_mark(cursor) == '(' && (slice_is_among(cursor_slice(cursor, 1), ") ... { [") ||
                                          slice_is_among(cursor_slice(cursor, 2), ": , ? )"));
}

/* Returns whether it was a function's parameters, so that its result comes next. */
static bool skip_simple_type(TokenCursor *cursor)
{
    while (
        cursor_is_among(cursor, "| & - keyof typeof readonly unique infer abstract new import") ||
        (cursor_is(cursor, "asserts") && token_is_word(cursor_peek(cursor, 1))))
        cursor_next(cursor);
    cursor_skip_type_arguments(cursor);
    bool has_parameters = is_at_parameters(cursor);
    if (cursor_peek(cursor, 0)->kind != TOKEN_PUNCTUATOR || cursor_is_at_group(cursor))
        cursor_skip(cursor);
    if (has_parameters && cursor_take(cursor, "=>"))
        return true;
    for (;;) {
        if (cursor_take(cursor, ".") ||
            (cursor_mark(cursor) == '[' && !cursor_peek(cursor, 0)->follows_newline))
            cursor_skip(cursor);
        else if (!cursor_skip_type_arguments(cursor))
            return false;
    }
}

void cursor_skip_type(TokenCursor *cursor)
{
    for (int branches = 0;;) {
        if (skip_simple_type(cursor))
            continue;
        if (cursor_is(cursor, "extends"))
            branches += 2;
        else if (branches && cursor_is_among(cursor, "? :"))
            branches--;
        else if (!cursor_is_among(cursor, "| & is"))
            return;
        cursor_next(cursor);
    }
}
