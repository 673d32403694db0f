/* parser.h: source text to a tree whose names are resolved, with every early error found.
 * The first pass reads the whole text but keeps only the top level; a function's tree is built
 * again when it is first called. Nothing here allocates on the VM's heap. */
#pragma once
#include "vm/parser/ast.h"
#include "vm/parser/lexer.h"
#include "vm/parser/summaries.h"
#include "vm/parser/typescript/state.h"

typedef struct Vm Vm;

/* What the code being read may contain. */
typedef struct Grammar {
    bool is_strict;
    bool yield_is_keyword, await_is_keyword;
    bool allows_await, allows_return, allows_new_target;
    bool allows_super_property, allows_super_call;
    bool forbids_arguments;
    bool in_parameters, in_loop, in_switch;
    struct Label *labels;
} Grammar;

typedef struct CoverError {
    const char *message;
    uint32_t position;
} CoverError;

/* Which import and export declarations the text may have. */
typedef enum LinkRule {
    LINKS_FORBIDDEN,
    LINKS_OF_COMMONJS, /* TypeScript's `import a = require()` and `export =` */
    LINKS_ALLOWED,
} LinkRule;

typedef struct Parser {
    Lexer lexer;
    Arena arena;
    ScopeTracker scopes;
    Grammar grammar;
    CoverError cover_error;
    Vm *vm;
    FunctionSummaries *summaries;
    bool records_summaries; /* this is the first pass */
    uint8_t dialect;        /* DIALECT_* */
    bool allows_import_meta;
    bool sees_privates;   /* a private name need not be declared */
    bool eval_keeps_vars; /* even if it is sloppy */
    uint8_t link_rule;    /* LinkRule */
    uint32_t start, end;
    uint32_t loop_depth; /* within the function, heads included */
    uint32_t node_count; /* in the arena now */
    uint32_t steps;      /* nodes made and compiled; the limits are checked every so many */
    uint32_t dropping_depth;
    uint32_t likely_called_at; /* a function that starts here keeps its tree */
    uint32_t parameters_end;   /* where the next parameter list must end, or 0 */
    uint8_t *arrow_starts;     /* a set of positions; see mark_position */
    ModuleSyntax module;
    TypeScriptState typescript;

    bool failed;
    bool ran_out_of_stack;
    bool met_module_syntax; /* the error is an import, an export or import.meta out of place */
    uint32_t error_position;
    Buffer error; /* UTF-8 */
} Parser;

/* The parser must not move afterwards. */
void parser_init(Parser *p, Vm *vm, const Script *script, SourceRange range);
void parser_free(Parser *p);

#define MODULE_GRAMMAR \
    ((Grammar){ .is_strict = true, .allows_await = true, .await_is_keyword = true })

enum { STEPS_PER_CHECK = 1024 };

/* The C memory that it holds. */
size_t parser_memory(const Parser *p);

/* These resolve free names against `outer`, which may be NULL, and return NULL after an error. */

/* A script, a module or eval code, as a function without parameters. */
FunctionNode *parse_program(Parser *p, ScopeKind kind, Grammar grammar, ScopeInfo *outer);

/* The whole text as a function's body. `parameters` ends with NULL. */
FunctionNode *parse_function_body_text(Parser *p, const char *const *parameters, LinkRule links);

/* A script that is exactly one parenthesized function, whose name it cannot see. */
FunctionNode *parse_dynamic_function(Parser *p, uint32_t parameters_end);

/* Gives a tree to a function that the first pass dropped. The parser starts at its parameters. */
FunctionNode *parse_dropped_function(Parser *p, const FunctionNode *header, ScopeInfo *outer);

/* An expression of a text that has had its first pass, with its names unresolved. */
Node *parse_lone_expression(Parser *p);

/* A string literal's value. */
Name *parser_string_name(Parser *p, const Node *string);

/* As UTF-8, for a message. It lives as long as the parser. */
const char *parser_text(Parser *p, Chars chars);
