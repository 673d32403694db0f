/* outline_reader.h: what the files that read an outline share. Each `outline_read_` function starts
 * at its construct and stops after it, and never leaves the group that it started in. */
#pragma once
#include "clients/cli/syntax/outline.h"
#include "clients/cli/syntax/token_cursor.h"

/* What an anonymous function, class or object is called if it starts at token `at`. */
typedef struct Naming {
    Slice name, owner;
    uint32_t at;
} Naming;

typedef struct OutlineReader {
    Outline *outline;
    OutlineFlags flags;
    TokenCursor *cursor;
    int scope;
    int nesting;
    Naming naming;
} OutlineReader;

/* Runs `body` until the group that starts here has been read. A round that reads nothing passes
 * over a token, so that any text comes to an end. */
typedef void OutlineStep(OutlineReader *reader);
void outline_read_group(OutlineReader *reader, OutlineStep *body);

/* Counts a level of recursion, which the caller takes back. False, having passed over a token
 * instead, if that is one too many for the stack. */
bool outline_descend(OutlineReader *reader);

void outline_open_scope(OutlineReader *reader, OutlineKind kind, Naming naming);
void outline_close_scope(OutlineReader *reader);

/* The result is valid until the next declaration. */
Binding *outline_declare(OutlineReader *reader, int scope, Slice name, BindingKind kind);

/* Notes the word that is next as a reference, and moves past it. */
void outline_take_reference(OutlineReader *reader, bool is_shorthand);

void outline_read_statement(OutlineReader *reader);
void outline_read_import(OutlineReader *reader);
void outline_read_export(OutlineReader *reader);

/* Up to a comma, or the end of the statement. */
void outline_read_expression(OutlineReader *reader);
void outline_read_value(OutlineReader *reader, Slice name, Slice owner);
void outline_read_function(OutlineReader *reader, bool is_declaration);
void outline_read_class(OutlineReader *reader, bool is_declaration);
void outline_skip_decorators(OutlineReader *reader);

/* A name or a destructuring pattern, with its type and its value, declared in `scope`. */
void outline_read_declarator(OutlineReader *reader, int scope, bool is_constant);
