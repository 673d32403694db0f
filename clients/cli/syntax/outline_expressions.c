#include "clients/cli/syntax/outline_reader.h"

static bool is_typed(const OutlineReader *reader)
{
    return reader->flags & OUTLINE_TYPED;
}

static void skip_annotation(OutlineReader *reader)
{
    if (is_typed(reader) && cursor_take(reader->cursor, ":"))
        cursor_skip_type(reader->cursor);
}

/* The name given to the value that starts here, or at an `async` just before. */
static Naming naming_here(const OutlineReader *reader)
{
    const TokenCursor *cursor = reader->cursor;
    bool is_async = cursor->at && slice_is(cursor_slice(cursor, -1), "async");
    return reader->naming.at + is_async == cursor->at ? reader->naming : (Naming){ 0 };
}

void outline_read_value(OutlineReader *reader, Slice name, Slice owner)
{
    reader->naming = (Naming){ name, owner, reader->cursor->at };
    outline_read_expression(reader);
}

void outline_skip_decorators(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    while (cursor_take(cursor, "@")) {
        do
            cursor_skip(cursor);
        while (cursor_take(cursor, "."));
        if (cursor_mark(cursor) == '(')
            outline_read_group(reader, outline_read_expression);
    }
}

/* Patterns */

static void read_pattern(OutlineReader *reader, int scope)
{
    TokenCursor *cursor = reader->cursor;
    bool has_keys = cursor_mark(cursor) == '{';
    if (!outline_descend(reader))
        return;
    for (cursor_next(cursor); !cursor_is_at_end(cursor);) {
        uint32_t before = cursor->at;
        uint32_t references = reader->outline->references.count;
        bool has_key = has_keys && cursor->tokens.items[cursor_peek(cursor, 0)->after].mark == ':';
        if (has_key && cursor_is_at_group(cursor))
            outline_read_group(reader, outline_read_expression);
        else if (has_key)
            cursor_next(cursor);
        bool is_shorthand = has_keys && !cursor_take(cursor, ":") && !cursor_is(cursor, "...");
        outline_read_declarator(reader, scope, false);
        if (is_shorthand && references < reader->outline->references.count)
            reader->outline->references.items[references].is_shorthand = true;
        if (cursor->at == before)
            cursor_skip(cursor);
    }
    cursor_next(cursor);
    reader->nesting--;
}

/* The tokens from `first` up to the cursor, if they spell one primitive value. */
static Slice literal_since(const TokenCursor *cursor, uint32_t first)
{
    int count = cursor->at - first;
    if (count < 1 || count > 4)
        return (Slice){ 0 };
    Slice head = cursor_slice(cursor, -count), last = cursor_slice(cursor, -1);
    Slice all = { head.start, last.start + last.length - head.start };
    const char *digits = all.start + (*all.start == '-');
    bool is_number = *digits >= '0' && *digits <= '9' &&
                     strspn(digits, "0123456789._") == (size_t)(all.start + all.length - digits);
    bool is_token =
        count == 1 && (strchr("\"'`", *head.start) || slice_is_among(head, "true false null") ||
                       (*head.start >= '0' && *head.start <= '9'));
    return is_number || is_token ? all : (Slice){ 0 };
}

void outline_read_declarator(OutlineReader *reader, int scope, bool is_constant)
{
    TokenCursor *cursor = reader->cursor;
    int binding = -1;
    Slice name = { 0 };
    cursor_take(cursor, "...");
    if (token_is_word(cursor_peek(cursor, 0))) {
        name = cursor_slice(cursor, 0);
        binding = reader->outline->bindings.count;
        if (!slice_is(name, "this"))
            outline_declare(reader, scope, name, BINDING_VARIABLE);
        outline_take_reference(reader, false);
    } else if (cursor_mark(cursor) == '{' || cursor_mark(cursor) == '[') {
        read_pattern(reader, scope);
    }
    if (is_typed(reader) && cursor_is_among(cursor, "? !"))
        cursor_next(cursor);
    skip_annotation(reader);
    if (!cursor_take(cursor, "="))
        return;
    uint32_t first = cursor->at;
    outline_read_value(reader, name, (Slice){ 0 });
    if (is_constant && (uint32_t)binding < reader->outline->bindings.count)
        reader->outline->bindings.items[binding].literal = literal_since(cursor, first);
}

/* Functions */

static void read_parameter(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    outline_skip_decorators(reader);
    while (is_typed(reader) && token_is_word(cursor_peek(cursor, 1)) &&
           cursor_is_among(cursor, "public private protected readonly override"))
        cursor_next(cursor);
    outline_read_declarator(reader, reader->scope, false);
}

/* From the parameters on. Returns the function's scope, or -1 for a signature without a body. */
static int read_callable(OutlineReader *reader, Naming naming)
{
    Outline *outline = reader->outline;
    TokenCursor *cursor = reader->cursor;
    outline_open_scope(reader, OUTLINE_FUNCTION, naming);
    int scope = reader->scope;
    if (cursor_is_at_group(cursor))
        outline_read_group(reader, read_parameter);
    else
        read_parameter(reader);
    skip_annotation(reader);
    bool is_arrow = cursor_take(cursor, "=>"), has_body = is_arrow || cursor_mark(cursor) == '{';
    outline->scopes.items[scope].is_arrow = is_arrow;
    outline->scopes.items[scope].body = cursor_slice(cursor, 0).start;
    if (cursor_mark(cursor) == '{')
        outline_read_group(reader, outline_read_statement);
    else if (is_arrow)
        outline_read_expression(reader);
    else
        outline->scopes.items[scope].kind = OUTLINE_BLOCK;
    outline_close_scope(reader);
    return has_body ? scope : -1;
}

/* Moves past the keyword and the name, if there is one, which is then returned. */
static Slice read_own_name(OutlineReader *reader, bool is_declaration, Naming *naming)
{
    TokenCursor *cursor = reader->cursor;
    *naming = naming_here(reader);
    cursor_next(cursor);
    cursor_take(cursor, "*");
    if (!token_is_word(cursor_peek(cursor, 0)) || cursor_is_among(cursor, "extends implements"))
        return (Slice){ 0 };
    naming->name = cursor_slice(cursor, 0);
    if (!is_declaration) {
        cursor_next(cursor);
        return naming->name;
    }
    outline_declare(reader, reader->scope, naming->name, BINDING_VARIABLE);
    outline_take_reference(reader, false);
    return (Slice){ 0 };
}

void outline_read_function(OutlineReader *reader, bool is_declaration)
{
    Naming naming;
    Slice own_name = read_own_name(reader, is_declaration, &naming);
    cursor_skip_type_arguments(reader->cursor);
    int scope = read_callable(reader, naming);
    if (own_name.length && scope >= 0) /* last, since a parameter may hide it */
        outline_declare(reader, scope, own_name, BINDING_OWN_NAME);
}

/* In `a ? (b) : c => d` the colon is the conditional's, so there a result type needs more proof. */
static bool is_at_arrow(const OutlineReader *reader, bool awaits_colon)
{
    TokenCursor ahead = *reader->cursor;
    if (cursor_mark(&ahead) != '(' && !token_is_word(cursor_peek(&ahead, 0)))
        return false;
    bool may_have_type = is_typed(reader) && cursor_mark(&ahead) == '(' &&
                         (!awaits_colon || cursor_peek(&ahead, 1)->mark == ')' ||
                          cursor_peek(&ahead, 2)->mark == ':');
    cursor_skip(&ahead);
    if (may_have_type && cursor_take(&ahead, ":"))
        cursor_skip_type(&ahead);
    return cursor_is(&ahead, "=>");
}

/* Classes and objects */

static bool is_at_modifier(const TokenCursor *cursor)
{
    const ListedToken *next = cursor_peek(cursor, 1);
    return (next->kind != TOKEN_PUNCTUATOR || next->mark == '[' || next->mark == '*') &&
           cursor_is_among(cursor, "get set async static accessor public private protected "
                                   "readonly override abstract declare");
}

/* Returns it, unless it is computed. A class's #name is declared here. */
static Slice read_key(OutlineReader *reader, bool is_class)
{
    TokenCursor *cursor = reader->cursor;
    Slice key = cursor_slice(cursor, 0);
    char next = cursor_peek(cursor, 1)->mark;
    if (cursor_is_at_group(cursor)) {
        outline_read_group(reader, outline_read_expression);
        return (Slice){ 0 };
    }
    bool is_private = is_class && *key.start == '#';
    if (is_private)
        outline_declare(reader, reader->scope, key, BINDING_PRIVATE);
    if (is_private || (!is_class && token_is_word(cursor_peek(cursor, 0)) &&
                       (next == ',' || next == '}' || next == '=')))
        outline_take_reference(reader, !is_private);
    else
        cursor_skip(cursor);
    return key;
}

static void read_member(OutlineReader *reader, bool is_class, Slice owner)
{
    TokenCursor *cursor = reader->cursor;
    char accessor = 0;
    outline_skip_decorators(reader);
    if (cursor_take(cursor, "..."))
        return outline_read_expression(reader);
    if (cursor_peek(cursor, 1)->mark == '{' && cursor_take(cursor, "static")) {
        outline_open_scope(reader, OUTLINE_FUNCTION, (Naming){ 0 });
        outline_read_group(reader, outline_read_statement);
        return outline_close_scope(reader);
    }
    for (; is_at_modifier(cursor); cursor_next(cursor))
        accessor = cursor_is_among(cursor, "get set") ? *cursor_slice(cursor, 0).start : 0;
    cursor_take(cursor, "*");
    Slice key = read_key(reader, is_class);
    if (cursor_is_among(cursor, "? !"))
        cursor_next(cursor);
    cursor_skip_type_arguments(cursor);
    if (cursor_mark(cursor) == '(') {
        int scope = read_callable(reader, (Naming){ .name = key, .owner = owner });
        if (scope >= 0)
            reader->outline->scopes.items[scope].accessor = accessor;
        return;
    }
    if (is_class)
        skip_annotation(reader);
    if (cursor_take(cursor, ":") || cursor_take(cursor, "="))
        outline_read_value(reader, key, owner);
}

static void read_members(OutlineReader *reader, bool is_class, Slice owner)
{
    TokenCursor *cursor = reader->cursor;
    if (cursor_mark(cursor) != '{' || !outline_descend(reader))
        return;
    for (cursor_next(cursor); !cursor_is_at_end(cursor);) {
        if (!cursor_take(cursor, ",") && !cursor_take(cursor, ";"))
            read_member(reader, is_class, owner);
    }
    cursor_next(cursor);
    reader->nesting--;
}

static void read_operand(OutlineReader *reader, bool awaits_colon);

void outline_read_class(OutlineReader *reader, bool is_declaration)
{
    TokenCursor *cursor = reader->cursor;
    Naming naming;
    Slice own_name = read_own_name(reader, is_declaration, &naming);
    outline_open_scope(reader, OUTLINE_CLASS, naming);
    if (own_name.length)
        outline_declare(reader, reader->scope, own_name, BINDING_OWN_NAME);
    while (!cursor_is_at_end(cursor) && cursor_mark(cursor) != '{') {
        if (!cursor_take(cursor, "extends") && !cursor_skip_type_arguments(cursor))
            read_operand(reader, false);
    }
    read_members(reader, true, naming.name);
    outline_close_scope(reader);
}

/* Expressions */

/* In JSX, `a={b}` holds an expression, where elsewhere braces hold members. */
static bool is_at_object(const TokenCursor *cursor)
{
    if (cursor_mark(cursor) != '{')
        return false;
    TokenCursor ahead = *cursor;
    cursor_next(&ahead);
    if (cursor_is_among(&ahead, "} ... *") || is_at_modifier(&ahead))
        return true;
    cursor_skip(&ahead);
    if (cursor_is_among(&ahead, ": , } ="))
        return true;
    cursor_skip_type_arguments(&ahead);
    bool has_parameters = cursor_mark(&ahead) == '(';
    cursor_skip(&ahead);
    return has_parameters && cursor_is_among(&ahead, "{ :");
}

/* At the = of `name =`, `owner.name =` or `owner.prototype.name =`. */
static void name_assigned_value(OutlineReader *reader)
{
    const TokenCursor *cursor = reader->cursor;
    if (!cursor->at || !token_is_word(cursor_peek(cursor, -1)))
        return;
    int owner = cursor->at >= 3 && cursor_peek(cursor, -1)->follows_dot ? -3 : 0;
    if (owner && cursor->at >= 5 && slice_is(cursor_slice(cursor, owner), "prototype"))
        owner = -5;
    Slice name = cursor_slice(cursor, -1),
          holder = owner ? cursor_slice(cursor, owner) : (Slice){ 0 };
    reader->naming =
        (Naming){ slice_is(name, "prototype") ? holder : name, holder, cursor->at + 1 };
}

/* Type arguments come before a call's parentheses, or a generic arrow's. */
static bool skip_generics(OutlineReader *reader)
{
    TokenCursor ahead = *reader->cursor;
    if (!cursor_skip_type_arguments(&ahead) || !cursor_is_among(&ahead, "( ; )"))
        return false;
    if (naming_here(reader).name.length)
        reader->naming.at = ahead.at;
    reader->cursor->at = ahead.at;
    return true;
}

static bool is_async_mark(const OutlineReader *reader)
{
    TokenCursor ahead = *reader->cursor;
    OutlineReader probe = { .flags = reader->flags, .cursor = &ahead };
    return cursor_take(&ahead, "async") &&
           (cursor_is(&ahead, "function") || is_at_arrow(&probe, false));
}

static void read_word(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    const ListedToken *token = cursor_peek(cursor, 0);
    if (token->follows_dot ? *cursor_slice(cursor, 0).start != '#' : is_async_mark(reader)) {
        cursor_next(cursor);
    } else if (cursor_is(cursor, "function")) {
        outline_read_function(reader, false);
    } else if (cursor_is(cursor, "class")) {
        outline_read_class(reader, false);
    } else if (is_typed(reader) && cursor_is_among(cursor, "as satisfies")) {
        cursor_next(cursor);
        cursor_skip_type(cursor);
    } else {
        outline_take_reference(reader, false);
    }
}

/* Reads at least one token. */
static void read_operand(OutlineReader *reader, bool awaits_colon)
{
    TokenCursor *cursor = reader->cursor;
    if (!outline_descend(reader))
        return;
    if (is_at_arrow(reader, awaits_colon))
        read_callable(reader, naming_here(reader));
    else if (token_is_word(cursor_peek(cursor, 0)))
        read_word(reader);
    else if (is_at_object(cursor))
        read_members(reader, false, naming_here(reader).name);
    else if (cursor_is_at_group(cursor))
        outline_read_group(reader, outline_read_expression);
    else if (!is_typed(reader) || !skip_generics(reader))
        cursor_next(cursor);
    reader->nesting--;
}

/* Where a semicolon would be inserted. */
static bool starts_new_statement(const TokenCursor *cursor)
{
    const ListedToken *token = cursor_peek(cursor, 0), *previous = cursor_peek(cursor, -1);
    if (!token->follows_newline || token->follows_dot)
        return false;
    if (cursor_is_among(cursor, "const let var if else for while do switch case try return throw "
                                "break continue export"))
        return true;
    bool follows_operand =
        previous->kind == TOKEN_PUNCTUATOR
            ? slice_is_among(cursor_slice(cursor, -1), ") ] } ++ -- !")
            : previous->follows_dot ||
                  !slice_is_among(cursor_slice(cursor, -1), "in instanceof new typeof await");
    bool continues = token->kind == TOKEN_PUNCTUATOR ? !cursor_is_among(cursor, "{ ++ -- ! ~ @")
                                                     : cursor_is_among(cursor, "in instanceof");
    return follows_operand && !continues;
}

void outline_read_expression(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    uint32_t first = cursor->at;
    for (int colons_due = 0; !cursor_is_at_end(cursor);) {
        char mark = cursor_mark(cursor);
        if (mark == ',' || mark == ';' || (mark == ':' && !colons_due--) ||
            (cursor->at > first && starts_new_statement(cursor)))
            return;
        colons_due += mark == '?';
        if (mark == '=')
            name_assigned_value(reader);
        read_operand(reader, colons_due > 0);
    }
}
