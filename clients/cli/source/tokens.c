#include "clients/cli/source/tokens.h"

#include <ctype.h>

bool is_word_byte(char byte)
{
    return (byte & 0x80) || isalnum(byte) || byte == '_' || byte == '$' || byte == '#';
}

bool is_identifier(const char *text)
{
    const char *end = text;
    while (is_word_byte(*end))
        end++;
    return end > text && !*end && !isdigit((uint8_t)*text);
}

bool tokens_at(const Tokens *tokens, const char *text)
{
    size_t length = tokens->end - tokens->start;
    return strlen(text) == length && memcmp(tokens->start, text, length) == 0;
}

static const char *skip_space(const char *cursor)
{
    for (;;) {
        cursor = text_skip_bom(cursor + strspn(cursor, " \t\r\n"));
        if (text_starts_with(cursor, "//")) {
            cursor += strcspn(cursor, "\r\n");
        } else if (text_starts_with(cursor, "/*")) {
            const char *close = strstr(cursor + 2, "*/");
            cursor = close ? close + 2 : strchr(cursor, 0);
        } else {
            return cursor;
        }
    }
}

/* A string or a pattern. An unclosed one ends with its line, which bounds a wrong guess. */
static const char *skip_quoted(const char *cursor)
{
    char quote = *cursor++;
    for (bool in_class = false; *cursor && *cursor != '\n'; cursor++) {
        if (*cursor == quote && !in_class)
            return cursor + 1;
        if (*cursor == '\\' && cursor[1])
            cursor++;
        else if (quote == '/' && (*cursor == '[' || *cursor == ']'))
            in_class = *cursor == '[';
    }
    return cursor;
}

static uint64_t depth_bit(int depth)
{
    return depth < 64 ? (uint64_t)1 << depth : 0;
}

static void scan_template(Tokens *tokens)
{
    const char *cursor = tokens->start + 1;
    while (*cursor && *cursor != '`' && !text_starts_with(cursor, "${"))
        cursor += *cursor == '\\' && cursor[1] ? 2 : 1;
    tokens->kind = *cursor == '$' ? TOKEN_PUNCTUATOR : TOKEN_LITERAL;
    tokens->end = cursor + (*cursor == '$') + (*cursor != 0);
    if (*cursor == '$')
        tokens->templates |= depth_bit(tokens->open++);
}

static bool expects_operand(const Tokens *previous)
{
    if (previous->kind == TOKEN_WORD)
        return tokens_at(previous, "return") || tokens_at(previous, "typeof") ||
               tokens_at(previous, "case");
    return previous->kind != TOKEN_LITERAL && !tokens_at(previous, ")") &&
           !tokens_at(previous, "]");
}

static size_t punctuator_length(const char *text)
{
    static const char *const long_ones[] = { "===", "!==", ">>>", "==", "!=", "<=", ">=",
                                             "=>",  "<<",  ">>",  "&&", "||", "??", "?." };
    for (size_t i = 0; i < COUNT_OF(long_ones); i++) {
        if (text_starts_with(text, long_ones[i]))
            return strlen(long_ones[i]);
    }
    return 1;
}

static void scan_punctuator(Tokens *tokens)
{
    char first = *tokens->start;
    tokens->kind = TOKEN_PUNCTUATOR;
    tokens->end = tokens->start + punctuator_length(tokens->start);
    if (strchr("([{", first)) {
        tokens->templates &= ~depth_bit(tokens->open++);
    } else if (strchr(")]}", first) && tokens->open) {
        tokens->depth = --tokens->open;
        if (tokens->templates & depth_bit(tokens->open))
            scan_template(tokens);
    }
}

void tokens_next(Tokens *tokens)
{
    const char *start = skip_space(tokens->end);
    bool is_pattern = *start == '/' && expects_operand(tokens);
    tokens->start = tokens->end = start;
    tokens->depth = tokens->open;
    if (!*start) {
        tokens->kind = TOKEN_END;
    } else if (is_word_byte(*start)) {
        tokens->kind = TOKEN_WORD;
        while (is_word_byte(*tokens->end))
            tokens->end++;
    } else if (is_pattern || *start == '"' || *start == '\'') {
        tokens->kind = TOKEN_LITERAL;
        tokens->end = skip_quoted(start);
    } else if (*start == '`') {
        scan_template(tokens);
    } else {
        scan_punctuator(tokens);
    }
}

Tokens tokens_first(const char *text)
{
    Tokens tokens = { .start = text, .end = text };
    tokens_next(&tokens);
    return tokens;
}

bool tokens_take(Tokens *tokens, const char *text)
{
    bool is_there = tokens_at(tokens, text);
    if (is_there)
        tokens_next(tokens);
    return is_there;
}

void tokens_skip_group(Tokens *tokens)
{
    int depth = tokens->depth;
    while (tokens->kind != TOKEN_END && tokens->open > depth)
        tokens_next(tokens);
    tokens_next(tokens);
}
