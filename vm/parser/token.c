#include "vm/parser/token.h"

// clang-format off
const TokenInfo token_info[TOKEN_KIND_COUNT] = {
#define X(name, text, ...) [TOKEN_##name] = { text, sizeof(text) - 1, TOKEN_END },
#define OPERATOR(name, text, ...)                                     \
    [TOKEN_##name] = { text, sizeof(text) - 1, TOKEN_ASSIGN_##name }, \
    [TOKEN_ASSIGN_##name] = { text "=", sizeof(text), TOKEN_##name },
    ASSIGNABLE_OPERATORS(OPERATOR)
    PUNCTUATORS(X)
    WORDS(X)
#undef OPERATOR
#undef X
};

const uint32_t token_traits[TOKEN_KIND_COUNT] = {
#define X(name, text, precedence, traits) [TOKEN_##name] = (traits),
#define ASSIGNMENT(name, ...) [TOKEN_ASSIGN_##name] = TRAIT_ASSIGNS | TRAIT_FOLLOWS_OPERAND,
#define NAME(name, text, precedence, traits) [TOKEN_##name] = TRAITS_OF_NAME | (traits),
#define WORD(name, text, precedence, traits) [TOKEN_##name] = TRAITS_OF_WORD | (traits),
    UNSPELLED_TOKENS(X)
    ASSIGNABLE_OPERATORS(X)
    ASSIGNABLE_OPERATORS(ASSIGNMENT)
    PUNCTUATORS(X)
    CONTEXTUAL_WORDS(NAME)
    TYPESCRIPT_WORDS(NAME)
    RESERVED_WORDS(WORD)
    HIDDEN_WORDS(WORD)
#undef WORD
#undef NAME
#undef ASSIGNMENT
#undef X
};

const uint8_t token_precedence[TOKEN_KIND_COUNT] = {
#define X(name, text, precedence, ...) [TOKEN_##name] = (precedence),
    ASSIGNABLE_OPERATORS(X)
    PUNCTUATORS(X)
    WORDS(X)
#undef X
};
// clang-format on
