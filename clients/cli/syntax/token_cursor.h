/* token_cursor.h: a whole text's tokens with their brackets paired, so that looking past a group
 * costs nothing. A template's parts count as the ( , and ) of a group. Reading past the end is
 * safe: it gives TOKEN_END. */
#pragma once
#include "clients/cli/syntax/tokens.h"

typedef struct ListedToken {
    uint32_t start, length;
    uint32_t after; /* the index of the token that follows it, or its group */
    uint8_t kind;
    char mark; /* a punctuator of one character; otherwise 0 */
    bool follows_newline, follows_dot;
} ListedToken;

typedef struct TokenCursor {
    const char *text;
    VEC(ListedToken) tokens;
    uint32_t at;
    bool is_sound; /* every bracket has a partner of its own kind */
} TokenCursor;

TokenCursor cursor_open(const char *text);

static inline const ListedToken *cursor_peek(const TokenCursor *cursor, int ahead)
{
    return &cursor->tokens.items[MIN(cursor->at + ahead, cursor->tokens.count - 1)];
}

static inline Slice cursor_slice(const TokenCursor *cursor, int ahead)
{
    const ListedToken *token = cursor_peek(cursor, ahead);
    return (Slice){ cursor->text + token->start, token->length };
}

static inline bool cursor_is(const TokenCursor *cursor, const char *text)
{
    return slice_is(cursor_slice(cursor, 0), text);
}

static inline bool cursor_is_among(const TokenCursor *cursor, const char *words)
{
    return slice_is_among(cursor_slice(cursor, 0), words);
}

static inline char cursor_mark(const TokenCursor *cursor)
{
    return cursor_peek(cursor, 0)->mark;
}

static inline bool token_is_word(const ListedToken *token)
{
    return token->kind == TOKEN_WORD;
}

/* At a closing bracket, or the text's end. */
static inline bool cursor_is_at_end(const TokenCursor *cursor)
{
    char mark = cursor_mark(cursor);
    return mark == ')' || mark == ']' || mark == '}' || cursor_peek(cursor, 0)->kind == TOKEN_END;
}

static inline bool cursor_is_at_group(const TokenCursor *cursor)
{
    char mark = cursor_mark(cursor);
    return mark == '(' || mark == '[' || mark == '{';
}

static inline void cursor_next(TokenCursor *cursor)
{
    cursor->at += cursor->at + 1 < cursor->tokens.count;
}

/* Moves past one token, or a whole group, but never out of a group. */
static inline void cursor_skip(TokenCursor *cursor)
{
    if (!cursor_is_at_end(cursor))
        cursor->at = cursor_peek(cursor, 0)->after;
}

static inline bool cursor_take(TokenCursor *cursor, const char *text)
{
    bool is_there = cursor_is(cursor, text);
    if (is_there)
        cursor_next(cursor);
    return is_there;
}

/* TypeScript. These move past a type, and past <...> if that can be a list of types. */
void cursor_skip_type(TokenCursor *cursor);
bool cursor_skip_type_arguments(TokenCursor *cursor);
