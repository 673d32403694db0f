/* tokens.h: just enough JavaScript scanning to tell code from strings and comments.
 * It accepts any text, and guesses from the previous token whether a slash starts a pattern. */
#pragma once
#include "clients/cli/text.h"

typedef enum TokenKind { TOKEN_END, TOKEN_WORD, TOKEN_LITERAL, TOKEN_PUNCTUATOR } TokenKind;

/* The current token and the scanner's whole state: copy it to look ahead. */
typedef struct Tokens {
    TokenKind kind;
    const char *start, *end;
    int depth;          /* brackets open around the token; a bracket is outside its own pair */
    int open;           /* brackets open after it */
    uint64_t templates; /* bit n: the bracket at depth n is a template's ${ */
} Tokens;

Tokens tokens_first(const char *text);
void tokens_next(Tokens *tokens);
bool tokens_at(const Tokens *tokens, const char *text);

/* Moves past the token if it is `text`. */
bool tokens_take(Tokens *tokens, const char *text);

/* From an opening bracket, moves past its partner. */
void tokens_skip_group(Tokens *tokens);

bool is_word_byte(char byte);
bool is_identifier(const char *text);
