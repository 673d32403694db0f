#include "clients/cli/syntax/outline_reader.h"

static void read_block(OutlineReader *reader)
{
    outline_open_scope(reader, OUTLINE_BLOCK, (Naming){ 0 });
    outline_read_group(reader, outline_read_statement);
    outline_close_scope(reader);
}

static void read_expressions(OutlineReader *reader)
{
    do
        outline_read_expression(reader);
    while (cursor_take(reader->cursor, ","));
    cursor_take(reader->cursor, ";");
}

static void read_variables(OutlineReader *reader)
{
    const Outline *outline = reader->outline;
    TokenCursor *cursor = reader->cursor;
    const OutlineScope *scope = outline_scope(outline, reader->scope);
    bool is_constant = cursor_is(cursor, "const");
    if (cursor_is(cursor, "var"))
        scope = outline_function_around(outline, scope);
    int index = scope - outline->scopes.items;
    cursor_next(cursor);
    do
        outline_read_declarator(reader, index, is_constant);
    while (cursor_take(cursor, ","));
    /* The rest of a loop's head. */
    if (cursor_take(cursor, "of") || cursor_take(cursor, "in"))
        outline_read_expression(reader);
    cursor_take(cursor, ";");
}

static void read_headed(OutlineReader *reader)
{
    cursor_next(reader->cursor);
    outline_read_group(reader, outline_read_expression);
    outline_read_statement(reader);
}

/* A chain of `else if` takes no more stack than one. */
static void read_if(OutlineReader *reader)
{
    for (read_headed(reader); cursor_take(reader->cursor, "else"); read_headed(reader)) {
        if (!cursor_is(reader->cursor, "if"))
            return outline_read_statement(reader);
    }
}

static void read_do(OutlineReader *reader)
{
    cursor_next(reader->cursor);
    outline_read_statement(reader);
    if (cursor_take(reader->cursor, "while"))
        outline_read_group(reader, outline_read_expression);
    cursor_take(reader->cursor, ";");
}

static void read_for(OutlineReader *reader)
{
    outline_open_scope(reader, OUTLINE_BLOCK, (Naming){ 0 });
    cursor_next(reader->cursor);
    cursor_take(reader->cursor, "await");
    outline_read_group(reader, outline_read_statement);
    outline_read_statement(reader);
    outline_close_scope(reader);
}

static void read_caught(OutlineReader *reader)
{
    outline_read_declarator(reader, reader->scope, false);
}

static void read_try(OutlineReader *reader)
{
    cursor_next(reader->cursor);
    read_block(reader);
    if (cursor_take(reader->cursor, "catch")) {
        outline_open_scope(reader, OUTLINE_BLOCK, (Naming){ 0 });
        if (cursor_mark(reader->cursor) == '(')
            outline_read_group(reader, read_caught);
        read_block(reader);
        outline_close_scope(reader);
    }
    if (cursor_take(reader->cursor, "finally"))
        read_block(reader);
}

static void read_case(OutlineReader *reader)
{
    cursor_next(reader->cursor);
    outline_read_expression(reader);
    cursor_take(reader->cursor, ":");
}

static bool has_word_on_line(const TokenCursor *cursor)
{
    return token_is_word(cursor_peek(cursor, 1)) && !cursor_peek(cursor, 1)->follows_newline;
}

static void read_jump(OutlineReader *reader)
{
    if (has_word_on_line(reader->cursor))
        cursor_next(reader->cursor);
    cursor_next(reader->cursor);
    cursor_take(reader->cursor, ";");
}

static void read_function_declaration(OutlineReader *reader)
{
    outline_read_function(reader, true);
}

static void read_class_declaration(OutlineReader *reader)
{
    outline_read_class(reader, true);
}

/* Up to the body of an interface, an enum or a namespace. */
static void skip_to_body(TokenCursor *cursor)
{
    while (!cursor_is_at_end(cursor) && !cursor_is_among(cursor, "{ ;")) {
        if (!cursor_skip_type_arguments(cursor))
            cursor_skip(cursor);
    }
}

static void skip_interface(OutlineReader *reader)
{
    skip_to_body(reader->cursor);
    cursor_skip(reader->cursor);
}

static void skip_type_alias(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    cursor_next(cursor);
    cursor_next(cursor);
    cursor_skip_type_arguments(cursor);
    if (cursor_take(cursor, "="))
        cursor_skip_type(cursor);
}

/* What `declare` declares is somewhere else. */
static void skip_ambient(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    do {
        if (cursor_take(cursor, ":"))
            cursor_skip_type(cursor);
        else if (!cursor_skip_type_arguments(cursor))
            cursor_skip(cursor);
    } while (!cursor_is_at_end(cursor) && cursor_mark(cursor) != ';' &&
             !(cursor_peek(cursor, 0)->follows_newline && token_is_word(cursor_peek(cursor, 0))));
}

static void read_enum_or_namespace(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    bool is_enum = cursor_is(cursor, "enum");
    cursor_next(cursor);
    outline_declare(reader, reader->scope, cursor_slice(cursor, 0), BINDING_VARIABLE);
    outline_take_reference(reader, false);
    skip_to_body(cursor);
    outline_open_scope(reader, is_enum ? OUTLINE_BLOCK : OUTLINE_FUNCTION, (Naming){ 0 });
    if (is_enum)
        cursor_skip(cursor);
    else
        outline_read_group(reader, outline_read_statement);
    outline_close_scope(reader);
}

static const struct Keyword {
    const char *word;
    OutlineStep *read;
    bool needs_name; /* it is also an ordinary name, unless a word follows it on its line */
    bool needs_types;
} keywords[] = {
    { "var", .read = read_variables },
    { "let", .read = read_variables },
    { "const", .read = read_variables },
    { "if", .read = read_if },
    { "function", .read = read_function_declaration },
    { "for", .read = read_for },
    { "case", .read = read_case },
    { "break", .read = read_jump },
    { "continue", .read = read_jump },
    { "while", .read = read_headed },
    { "switch", .read = read_headed },
    { "with", .read = read_headed },
    { "do", .read = read_do },
    { "try", .read = read_try },
    { "class", .read = read_class_declaration },
    { "import", .read = outline_read_import },
    { "export", .read = outline_read_export },
    { "using", read_variables, .needs_name = true },
    { "interface", skip_interface, true, true },
    { "type", skip_type_alias, true, true },
    { "declare", skip_ambient, true, true },
    { "enum", read_enum_or_namespace, true, true },
    { "namespace", read_enum_or_namespace, true, true },
    { "module", read_enum_or_namespace, true, true },
};

/* The first word of `async function` and its like. */
static void skip_modifier(TokenCursor *cursor)
{
    Slice next = cursor_slice(cursor, 1);
    if (has_word_on_line(cursor) && ((cursor_is(cursor, "async") && slice_is(next, "function")) ||
                                     (cursor_is(cursor, "abstract") && slice_is(next, "class")) ||
                                     (cursor_is(cursor, "const") && slice_is(next, "enum")) ||
                                     (cursor_is(cursor, "await") && slice_is(next, "using"))))
        cursor_next(cursor);
}

static OutlineStep *choose_statement(const OutlineReader *reader)
{
    const TokenCursor *cursor = reader->cursor;
    Slice word = cursor_slice(cursor, 0);
    if (cursor_mark(cursor) == '{')
        return read_block;
    if (cursor_is(cursor, "import") && slice_is_among(cursor_slice(cursor, 1), "( ."))
        return read_expressions;
    for (const struct Keyword *row = keywords; row < keywords + COUNT_OF(keywords); row++) {
        if (*row->word == *word.start && slice_is(word, row->word) &&
            (!row->needs_name || has_word_on_line(cursor)) &&
            (!row->needs_types || reader->flags & OUTLINE_TYPED))
            return row->read;
    }
    return read_expressions;
}

void outline_read_statement(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    if (!outline_descend(reader))
        return;
    while (token_is_word(cursor_peek(cursor, 0)) && cursor_peek(cursor, 1)->mark == ':')
        cursor->at += 2; /* a label, or `default` */
    outline_skip_decorators(reader);
    skip_modifier(cursor);
    choose_statement(reader)(reader);
    reader->nesting--;
}
