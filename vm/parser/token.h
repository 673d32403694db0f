/* token.h: the kinds of token, with their spellings and binary precedences. */
#pragma once
#include "vm/base/base.h"

/* Each has a compound assignment form, in the same order. */
#define ASSIGNABLE_OPERATORS(X) \
    X(NULLISH, "?\?", 1)        \
    X(OR, "||", 2)              \
    X(AND, "&&", 3)             \
    X(BIT_OR, "|", 4)           \
    X(BIT_XOR, "^", 5)          \
    X(BIT_AND, "&", 6)          \
    X(SHL, "<<", 9)             \
    X(SAR, ">>", 9)             \
    X(SHR, ">>>", 9)            \
    X(ADD, "+", 10)             \
    X(SUB, "-", 10)             \
    X(MUL, "*", 11)             \
    X(DIV, "/", 11)             \
    X(MOD, "%", 11)             \
    X(EXP, "**", 12)

#define PUNCTUATORS(X)       \
    X(EQ, "==", 7)           \
    X(NE, "!=", 7)           \
    X(STRICT_EQ, "===", 7)   \
    X(STRICT_NE, "!==", 7)   \
    X(LT, "<", 8)            \
    X(GT, ">", 8)            \
    X(LE, "<=", 8)           \
    X(GE, ">=", 8)           \
    X(NOT, "!", 0)           \
    X(BIT_NOT, "~", 0)       \
    X(INC, "++", 0)          \
    X(DEC, "--", 0)          \
    X(DOT, ".", 0)           \
    X(LBRACKET, "[", 0)      \
    X(LPAREN, "(", 0)        \
    X(QUESTION_DOT, "?.", 0) \
    X(TEMPLATE, "`", 0)      \
    X(RPAREN, ")", 0)        \
    X(RBRACKET, "]", 0)      \
    X(LBRACE, "{", 0)        \
    X(RBRACE, "}", 0)        \
    X(SEMICOLON, ";", 0)     \
    X(COMMA, ",", 0)         \
    X(COLON, ":", 0)         \
    X(QUESTION, "?", 0)      \
    X(ELLIPSIS, "...", 0)    \
    X(ARROW, "=>", 0)

/* Words that may name a variable; those from YIELD on only in sloppy code. */
#define CONTEXTUAL_WORDS(X)          \
    X(APPLY, "apply", 0)             \
    X(AS, "as", 0)                   \
    X(ASYNC, "async", 0)             \
    X(CONSTRUCTOR, "constructor", 0) \
    X(FROM, "from", 0)               \
    X(GET, "get", 0)                 \
    X(LENGTH, "length", 0)           \
    X(META, "meta", 0)               \
    X(OF, "of", 0)                   \
    X(PROTO, "__proto__", 0)         \
    X(PROTOTYPE, "prototype", 0)     \
    X(SET, "set", 0)                 \
    X(TARGET, "target", 0)           \
    X(UNDEFINED, "undefined", 0)     \
    X(USING, "using", 0)             \
    X(EVAL, "eval", 0)               \
    X(ARGUMENTS, "arguments", 0)     \
    X(AWAIT, "await", 0)             \
    X(YIELD, "yield", 0)             \
    X(LET, "let", 0)                 \
    X(STATIC, "static", 0)           \
    X(IMPLEMENTS, "implements", 0)   \
    X(INTERFACE, "interface", 0)     \
    X(PACKAGE, "package", 0)         \
    X(PRIVATE, "private", 0)         \
    X(PROTECTED, "protected", 0)     \
    X(PUBLIC, "public", 0)

#define RESERVED_WORDS(X)          \
    X(BREAK, "break", 0)           \
    X(CASE, "case", 0)             \
    X(CATCH, "catch", 0)           \
    X(CLASS, "class", 0)           \
    X(CONST, "const", 0)           \
    X(CONTINUE, "continue", 0)     \
    X(DEBUGGER, "debugger", 0)     \
    X(DEFAULT, "default", 0)       \
    X(DELETE, "delete", 0)         \
    X(DO, "do", 0)                 \
    X(ELSE, "else", 0)             \
    X(ENUM, "enum", 0)             \
    X(EXPORT, "export", 0)         \
    X(EXTENDS, "extends", 0)       \
    X(FALSE, "false", 0)           \
    X(FINALLY, "finally", 0)       \
    X(FOR, "for", 0)               \
    X(FUNCTION, "function", 0)     \
    X(IF, "if", 0)                 \
    X(IMPORT, "import", 0)         \
    X(IN, "in", 8)                 \
    X(INSTANCEOF, "instanceof", 8) \
    X(NEW, "new", 0)               \
    X(NULL_LITERAL, "null", 0)     \
    X(RETURN, "return", 0)         \
    X(SUPER, "super", 0)           \
    X(SWITCH, "switch", 0)         \
    X(THIS, "this", 0)             \
    X(THROW, "throw", 0)           \
    X(TRUE, "true", 0)             \
    X(TRY, "try", 0)               \
    X(TYPEOF, "typeof", 0)         \
    X(VAR, "var", 0)               \
    X(VOID, "void", 0)             \
    X(WHILE, "while", 0)           \
    X(WITH, "with", 0)

/* Names of variables that the compiler declares. No identifier is spelled like one. */
#define HIDDEN_WORDS(X)                \
    X(NEW_TARGET, ".new.target", 0)    \
    X(ACTIVE_FUNCTION, ".function", 0) \
    X(HOME, ".home", 0)                \
    X(FIELDS, ".fields", 0)            \
    X(BRAND, ".brand", 0)              \
    X(STATIC_BRAND, ".staticBrand", 0) \
    X(OBJECT, ".object", 0)            \
    X(FRAME, ".frame", 0)              \
    X(DEFAULT_EXPORT, ".default", 0)

#define WORDS(X) CONTEXTUAL_WORDS(X) RESERVED_WORDS(X) HIDDEN_WORDS(X)

// clang-format off
typedef enum TokenKind {
    TOKEN_END,
    TOKEN_ILLEGAL,
    TOKEN_NUMBER,
    TOKEN_BIGINT,
    TOKEN_STRING,
    TOKEN_PRIVATE_NAME,
#define X(name, ...) TOKEN_##name,
#define ASSIGNMENT_FORM(name, ...) TOKEN_ASSIGN_##name,
    TOKEN_ASSIGN,
    ASSIGNABLE_OPERATORS(ASSIGNMENT_FORM)
    ASSIGNABLE_OPERATORS(X)
    PUNCTUATORS(X)
    /* Any word with an escape in it is one of these two. */
    TOKEN_ESCAPED_KEYWORD,
    TOKEN_IDENTIFIER,
    WORDS(X)
#undef ASSIGNMENT_FORM
#undef X
    TOKEN_KIND_COUNT,
    FIRST_WORD = TOKEN_IDENTIFIER + 1,
} TokenKind;
// clang-format on

typedef struct TokenInfo {
    char text[14];
    uint8_t length;
    uint8_t precedence; /* 0 unless a binary operator; higher binds tighter */
} TokenInfo;

extern const TokenInfo token_info[TOKEN_KIND_COUNT];

static inline bool token_in_range(unsigned kind, unsigned first, unsigned last)
{
    return kind - first <= last - first;
}

static inline bool token_is_identifier(TokenKind kind)
{
    return token_in_range(kind, TOKEN_IDENTIFIER, TOKEN_PUBLIC);
}

/* Reserved words included: what may follow a dot. */
static inline bool token_is_word(TokenKind kind)
{
    return kind >= TOKEN_ESCAPED_KEYWORD;
}

static inline bool token_is_strict_reserved(TokenKind kind)
{
    return token_in_range(kind, TOKEN_YIELD, TOKEN_PUBLIC);
}

static inline bool token_is_assignment(TokenKind kind)
{
    return token_in_range(kind, TOKEN_ASSIGN, TOKEN_ASSIGN_EXP);
}

static inline bool token_is_logical(TokenKind kind)
{
    return token_in_range(kind, TOKEN_NULLISH, TOKEN_AND);
}

static inline bool token_is_comparison(TokenKind kind)
{
    return token_in_range(kind, TOKEN_EQ, TOKEN_GE);
}

enum { ASSIGNMENT_FORM_DISTANCE = TOKEN_NULLISH - TOKEN_ASSIGN_NULLISH };
