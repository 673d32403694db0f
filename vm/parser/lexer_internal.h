/* lexer_internal.h: what the token scanner and the literal scanners share. */
#pragma once
#include "vm/parser/lexer.h"

#define END_OF_SOURCE UINT32_MAX
#define INVALID_TOKEN_MESSAGE "Invalid or unexpected token"

static inline uint32_t lexer_at(const Lexer *lexer, uint32_t position)
{
    return position < lexer->source.length ? chars_at(lexer->source, position) : END_OF_SOURCE;
}

static inline bool is_decimal_digit(uint32_t c)
{
    return c - '0' < 10;
}

static inline TokenKind lexer_illegal(Lexer *lexer, uint32_t position, const char *problem)
{
    lexer->token.problem = problem;
    lexer->token.problem_position = position;
    lexer->token.end = position + 1;
    return TOKEN_ILLEGAL;
}

/* These scan from token.start and set token.end. */
TokenKind lexer_scan_number(Lexer *lexer);
TokenKind lexer_scan_string(Lexer *lexer);
TokenKind lexer_scan_unusual_word(Lexer *lexer); /* with escapes, or beyond ASCII */
