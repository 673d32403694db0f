/* token.h: the kinds of token. A row is X(name, spelling, binary precedence, traits), and nothing
 * depends on the order of the rows. */
#pragma once
#include "vm/base/base.h"

typedef enum TokenTrait {
    TRAIT_WORD = 1 << 0,            /* reserved or not: it may follow a dot */
    TRAIT_NAME = 1 << 1,            /* may name a variable... */
    TRAIT_RESTRICTED = 1 << 2,      /* ...though not everywhere */
    TRAIT_STRICT_RESERVED = 1 << 3, /* ...such as in strict code */
    TRAIT_LITERAL = 1 << 4,
    TRAIT_STARTS_KEY = 1 << 5,
    TRAIT_STARTS_EXPRESSION = 1 << 6,
    TRAIT_STARTS_ARROW = 1 << 7,    /* other than one whose head is a lone name */
    TRAIT_LINK = 1 << 8,            /* continues a chain of calls and accesses */
    TRAIT_FOLLOWS_OPERAND = 1 << 9, /* may make an assignment, a conditional or an arrow of it */
    TRAIT_ASSIGNS = 1 << 10,
    TRAIT_LOGICAL = 1 << 11,
    TRAIT_EQUALITY = 1 << 12,
    TRAIT_RELATION = 1 << 13,
    TRAIT_ARITHMETIC = 1 << 14,
    TRAIT_COMMUTES = 1 << 15,
    TRAIT_MODIFIER = 1 << 16,   /* of a member, in TypeScript */
    TRAIT_PLAIN_TYPE = 1 << 17, /* a type that takes no arguments, so `<` after it compares */

    TRAITS_OF_WORD = TRAIT_WORD | TRAIT_STARTS_KEY,
    TRAITS_OF_NAME = TRAITS_OF_WORD | TRAIT_NAME | TRAIT_STARTS_EXPRESSION,
} TokenTrait;

/* Tokens with no one spelling. Any word with an escape in it is one of the last two. */
#define UNSPELLED_TOKENS(X)                                                      \
    X(END, "", 0, 0)                                                             \
    X(ILLEGAL, "", 0, 0)                                                         \
    X(NUMBER, "", 0, TRAIT_LITERAL | TRAIT_STARTS_KEY | TRAIT_STARTS_EXPRESSION) \
    X(BIGINT, "", 0, TRAIT_LITERAL | TRAIT_STARTS_KEY | TRAIT_STARTS_EXPRESSION) \
    X(STRING, "", 0, TRAIT_LITERAL | TRAIT_STARTS_KEY | TRAIT_STARTS_EXPRESSION) \
    X(PRIVATE_NAME, "", 0, TRAIT_STARTS_KEY | TRAIT_STARTS_EXPRESSION)           \
    X(ESCAPED_KEYWORD, "", 0, TRAITS_OF_WORD)                                    \
    X(IDENTIFIER, "", 0, TRAITS_OF_NAME)

/* Each also has a compound assignment, TOKEN_ASSIGN_name. */
#define ASSIGNABLE_OPERATORS(X)                                 \
    X(NULLISH, "?\?", 1, TRAIT_LOGICAL)                         \
    X(OR, "||", 2, TRAIT_LOGICAL)                               \
    X(AND, "&&", 3, TRAIT_LOGICAL)                              \
    X(BIT_OR, "|", 4, TRAIT_ARITHMETIC | TRAIT_COMMUTES)        \
    X(BIT_XOR, "^", 5, TRAIT_ARITHMETIC | TRAIT_COMMUTES)       \
    X(BIT_AND, "&", 6, TRAIT_ARITHMETIC | TRAIT_COMMUTES)       \
    X(SHL, "<<", 9, TRAIT_ARITHMETIC)                           \
    X(SAR, ">>", 9, TRAIT_ARITHMETIC)                           \
    X(SHR, ">>>", 9, TRAIT_ARITHMETIC)                          \
    X(ADD, "+", 10, TRAIT_ARITHMETIC | TRAIT_STARTS_EXPRESSION) \
    X(SUB, "-", 10, TRAIT_ARITHMETIC | TRAIT_STARTS_EXPRESSION) \
    X(MUL, "*", 11, TRAIT_ARITHMETIC | TRAIT_COMMUTES)          \
    X(DIV, "/", 11, TRAIT_ARITHMETIC | TRAIT_STARTS_EXPRESSION) \
    X(MOD, "%", 11, TRAIT_ARITHMETIC)                           \
    X(EXP, "**", 12, TRAIT_ARITHMETIC)

#define PUNCTUATORS(X)                                                           \
    X(ASSIGN, "=", 0, TRAIT_ASSIGNS | TRAIT_FOLLOWS_OPERAND)                     \
    X(EQ, "==", 7, TRAIT_EQUALITY)                                               \
    X(NE, "!=", 7, TRAIT_EQUALITY)                                               \
    X(STRICT_EQ, "===", 7, TRAIT_EQUALITY)                                       \
    X(STRICT_NE, "!==", 7, TRAIT_EQUALITY)                                       \
    X(LT, "<", 8, TRAIT_RELATION | TRAIT_STARTS_EXPRESSION | TRAIT_STARTS_ARROW) \
    X(GT, ">", 8, TRAIT_RELATION)                                                \
    X(LE, "<=", 8, TRAIT_RELATION)                                               \
    X(GE, ">=", 8, TRAIT_RELATION)                                               \
    X(NOT, "!", 0, TRAIT_STARTS_EXPRESSION)                                      \
    X(BIT_NOT, "~", 0, TRAIT_STARTS_EXPRESSION)                                  \
    X(INC, "++", 0, TRAIT_STARTS_EXPRESSION)                                     \
    X(DEC, "--", 0, TRAIT_STARTS_EXPRESSION)                                     \
    X(DOT, ".", 0, TRAIT_LINK)                                                   \
    X(LBRACKET, "[", 0, TRAIT_LINK | TRAIT_STARTS_EXPRESSION | TRAIT_STARTS_KEY) \
    X(LPAREN, "(", 0, TRAIT_LINK | TRAIT_STARTS_EXPRESSION | TRAIT_STARTS_ARROW) \
    X(QUESTION_DOT, "?.", 0, TRAIT_LINK)                                         \
    X(TEMPLATE, "`", 0, TRAIT_LINK | TRAIT_STARTS_EXPRESSION)                    \
    X(RPAREN, ")", 0, 0)                                                         \
    X(RBRACKET, "]", 0, 0)                                                       \
    X(LBRACE, "{", 0, TRAIT_STARTS_EXPRESSION)                                   \
    X(RBRACE, "}", 0, 0)                                                         \
    X(SEMICOLON, ";", 0, 0)                                                      \
    X(COMMA, ",", 0, 0)                                                          \
    X(COLON, ":", 0, TRAIT_FOLLOWS_OPERAND)                                      \
    X(QUESTION, "?", 0, TRAIT_FOLLOWS_OPERAND)                                   \
    X(ELLIPSIS, "...", 0, 0)                                                     \
    X(ARROW, "=>", 0, TRAIT_FOLLOWS_OPERAND)

/* These and the next also have TRAITS_OF_NAME. */
#define CONTEXTUAL_WORDS(X)                                                                 \
    X(APPLY, "apply", 0, 0)                                                                 \
    X(AS, "as", 8, 0)                                                                       \
    X(ASYNC, "async", 0, TRAIT_STARTS_ARROW)                                                \
    X(CONSTRUCTOR, "constructor", 0, 0)                                                     \
    X(FROM, "from", 0, 0)                                                                   \
    X(GET, "get", 0, 0)                                                                     \
    X(LENGTH, "length", 0, 0)                                                               \
    X(META, "meta", 0, 0)                                                                   \
    X(OF, "of", 0, 0)                                                                       \
    X(PROTO, "__proto__", 0, 0)                                                             \
    X(PROTOTYPE, "prototype", 0, 0)                                                         \
    X(SET, "set", 0, 0)                                                                     \
    X(TARGET, "target", 0, 0)                                                               \
    X(UNDEFINED, "undefined", 0, TRAIT_PLAIN_TYPE)                                          \
    X(USING, "using", 0, 0)                                                                 \
    X(EVAL, "eval", 0, 0)                                                                   \
    X(ARGUMENTS, "arguments", 0, 0)                                                         \
    X(AWAIT, "await", 0, TRAIT_RESTRICTED)                                                  \
    X(YIELD, "yield", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED)                          \
    X(LET, "let", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED)                              \
    X(STATIC, "static", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED | TRAIT_MODIFIER)       \
    X(IMPLEMENTS, "implements", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED)                \
    X(INTERFACE, "interface", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED)                  \
    X(PACKAGE, "package", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED)                      \
    X(PRIVATE, "private", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED | TRAIT_MODIFIER)     \
    X(PROTECTED, "protected", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED | TRAIT_MODIFIER) \
    X(PUBLIC, "public", 0, TRAIT_RESTRICTED | TRAIT_STRICT_RESERVED | TRAIT_MODIFIER)

#define TYPESCRIPT_WORDS(X)                         \
    X(ABSTRACT, "abstract", 0, TRAIT_MODIFIER)      \
    X(ACCESSOR, "accessor", 0, TRAIT_MODIFIER)      \
    X(ASSERT, "assert", 0, 0)                       \
    X(ASSERTS, "asserts", 0, 0)                     \
    X(DECLARE, "declare", 0, TRAIT_MODIFIER)        \
    X(EXPORTS, "exports", 0, 0)                     \
    X(GLOBAL, "global", 0, 0)                       \
    X(INFER, "infer", 0, 0)                         \
    X(IS, "is", 0, 0)                               \
    X(KEYOF, "keyof", 0, 0)                         \
    X(MODULE, "module", 0, 0)                       \
    X(NAMESPACE, "namespace", 0, 0)                 \
    X(OUT, "out", 0, 0)                             \
    X(OVERRIDE, "override", 0, TRAIT_MODIFIER)      \
    X(READONLY, "readonly", 0, TRAIT_MODIFIER)      \
    X(REQUIRE, "require", 0, 0)                     \
    X(SATISFIES, "satisfies", 8, 0)                 \
    X(TYPE, "type", 0, 0)                           \
    X(UNIQUE, "unique", 0, 0)                       \
    X(ANY_TYPE, "any", 0, TRAIT_PLAIN_TYPE)         \
    X(BIGINT_TYPE, "bigint", 0, TRAIT_PLAIN_TYPE)   \
    X(BOOLEAN_TYPE, "boolean", 0, TRAIT_PLAIN_TYPE) \
    X(NEVER_TYPE, "never", 0, TRAIT_PLAIN_TYPE)     \
    X(NUMBER_TYPE, "number", 0, TRAIT_PLAIN_TYPE)   \
    X(OBJECT_TYPE, "object", 0, TRAIT_PLAIN_TYPE)   \
    X(STRING_TYPE, "string", 0, TRAIT_PLAIN_TYPE)   \
    X(SYMBOL_TYPE, "symbol", 0, TRAIT_PLAIN_TYPE)   \
    X(UNKNOWN_TYPE, "unknown", 0, TRAIT_PLAIN_TYPE)

/* These and the next also have TRAITS_OF_WORD. */
#define RESERVED_WORDS(X)                                                  \
    X(BREAK, "break", 0, 0)                                                \
    X(CASE, "case", 0, 0)                                                  \
    X(CATCH, "catch", 0, 0)                                                \
    X(CLASS, "class", 0, TRAIT_STARTS_EXPRESSION)                          \
    X(CONST, "const", 0, 0)                                                \
    X(CONTINUE, "continue", 0, 0)                                          \
    X(DEBUGGER, "debugger", 0, 0)                                          \
    X(DEFAULT, "default", 0, 0)                                            \
    X(DELETE, "delete", 0, TRAIT_STARTS_EXPRESSION)                        \
    X(DO, "do", 0, 0)                                                      \
    X(ELSE, "else", 0, 0)                                                  \
    X(ENUM, "enum", 0, 0)                                                  \
    X(EXPORT, "export", 0, 0)                                              \
    X(EXTENDS, "extends", 0, 0)                                            \
    X(FALSE, "false", 0, TRAIT_STARTS_EXPRESSION | TRAIT_PLAIN_TYPE)       \
    X(FINALLY, "finally", 0, 0)                                            \
    X(FOR, "for", 0, 0)                                                    \
    X(FUNCTION, "function", 0, TRAIT_STARTS_EXPRESSION)                    \
    X(IF, "if", 0, 0)                                                      \
    X(IMPORT, "import", 0, TRAIT_STARTS_EXPRESSION)                        \
    X(IN, "in", 8, 0)                                                      \
    X(INSTANCEOF, "instanceof", 8, 0)                                      \
    X(NEW, "new", 0, TRAIT_STARTS_EXPRESSION)                              \
    X(NULL_LITERAL, "null", 0, TRAIT_STARTS_EXPRESSION | TRAIT_PLAIN_TYPE) \
    X(RETURN, "return", 0, 0)                                              \
    X(SUPER, "super", 0, TRAIT_STARTS_EXPRESSION)                          \
    X(SWITCH, "switch", 0, 0)                                              \
    X(THIS, "this", 0, TRAIT_STARTS_EXPRESSION)                            \
    X(THROW, "throw", 0, 0)                                                \
    X(TRUE, "true", 0, TRAIT_STARTS_EXPRESSION | TRAIT_PLAIN_TYPE)         \
    X(TRY, "try", 0, 0)                                                    \
    X(TYPEOF, "typeof", 0, TRAIT_STARTS_EXPRESSION)                        \
    X(VAR, "var", 0, 0)                                                    \
    X(VOID, "void", 0, TRAIT_STARTS_EXPRESSION | TRAIT_PLAIN_TYPE)         \
    X(WHILE, "while", 0, 0)                                                \
    X(WITH, "with", 0, 0)

/* Names that the compiler itself declares. No identifier is spelled like one. */
#define HIDDEN_WORDS(X)                   \
    X(NEW_TARGET, ".new.target", 0, 0)    \
    X(ACTIVE_FUNCTION, ".function", 0, 0) \
    X(HOME, ".home", 0, 0)                \
    X(FIELDS, ".fields", 0, 0)            \
    X(BRAND, ".brand", 0, 0)              \
    X(STATIC_BRAND, ".staticBrand", 0, 0) \
    X(OBJECT, ".object", 0, 0)            \
    X(FRAME, ".frame", 0, 0)              \
    X(DEFAULT_EXPORT, ".default", 0, 0)   \
    X(MODULE_EXPORTS, "module.exports", 0, 0)

#define WORDS(X) CONTEXTUAL_WORDS(X) TYPESCRIPT_WORDS(X) RESERVED_WORDS(X) HIDDEN_WORDS(X)

// clang-format off
typedef enum TokenKind {
#define X(name, ...) TOKEN_##name,
#define ASSIGNMENT_FORM(name, ...) TOKEN_ASSIGN_##name,
    UNSPELLED_TOKENS(X)
    ASSIGNABLE_OPERATORS(ASSIGNMENT_FORM)
    ASSIGNABLE_OPERATORS(X)
    PUNCTUATORS(X)
    WORDS(X)
#undef ASSIGNMENT_FORM
#undef X
    TOKEN_KIND_COUNT,
} TokenKind;
// clang-format on

_Static_assert(TOKEN_KIND_COUNT <= UINT8_MAX, "nodes and names hold a kind in a byte");

typedef struct TokenInfo {
    char text[16];
    uint8_t length;
    uint8_t counterpart; /* an operator's compound assignment, and the reverse */
} TokenInfo;

extern const TokenInfo token_info[TOKEN_KIND_COUNT];

/* The two columns that are read for nearly every token are arrays of their own. */
extern const uint32_t token_traits[TOKEN_KIND_COUNT];
extern const uint8_t token_precedence[TOKEN_KIND_COUNT]; /* higher binds tighter; 0 if not binary */

/* Whether it has any of the traits. */
static inline bool token_has(TokenKind kind, unsigned traits)
{
    return token_traits[kind] & traits;
}

static inline bool token_is_identifier(TokenKind kind)
{
    return token_has(kind, TRAIT_NAME);
}

static inline bool token_is_word(TokenKind kind)
{
    return token_has(kind, TRAIT_WORD);
}

static inline bool token_is_logical(TokenKind kind)
{
    return token_has(kind, TRAIT_LOGICAL);
}

static inline bool token_is_comparison(TokenKind kind)
{
    return token_has(kind, TRAIT_EQUALITY | TRAIT_RELATION);
}
