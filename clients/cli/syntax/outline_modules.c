#include "clients/cli/syntax/outline_reader.h"

typedef __typeof__(((Outline *)0)->imports) Links;

static Slice take_name(TokenCursor *cursor)
{
    Slice name = cursor_slice(cursor, 0);
    bool is_quoted = cursor_peek(cursor, 0)->kind == TOKEN_LITERAL && name.length >= 2;
    cursor_skip(cursor);
    return is_quoted ? (Slice){ name.start + 1, name.length - 2 } : name;
}

static bool take_type_mark(OutlineReader *reader)
{
    return reader->flags & OUTLINE_TYPED &&
           !slice_is_among(cursor_slice(reader->cursor, 1), "as , } from =") &&
           cursor_take(reader->cursor, "type");
}

/* `a` or `a as b`, added as the link from a to b. */
static void read_specifier(OutlineReader *reader, Links *links)
{
    TokenCursor *cursor = reader->cursor;
    bool is_type = take_type_mark(reader);
    Slice first = take_name(cursor), second = cursor_take(cursor, "as") ? take_name(cursor) : first;
    if (!is_type)
        VEC_PUSH(links, (ModuleLink){ .inner = first, .outer = second });
}

/* `{ a, b as c }`, `*` or `* as a`. */
static void read_specifiers(OutlineReader *reader, Links *links)
{
    TokenCursor *cursor = reader->cursor;
    if (cursor_mark(cursor) == '*') {
        read_specifier(reader, links);
    } else if (cursor_take(cursor, "{")) {
        while (!cursor_is_at_end(cursor)) {
            if (!cursor_take(cursor, ","))
                read_specifier(reader, links);
        }
        cursor_next(cursor);
    }
}

static Slice read_origin(TokenCursor *cursor)
{
    Slice module = cursor_take(cursor, "from") ? take_name(cursor) : (Slice){ 0 };
    if (cursor_is_among(cursor, "with assert") && cursor_peek(cursor, 1)->mark == '{') {
        cursor_next(cursor);
        cursor_skip(cursor);
    }
    return module;
}

void outline_read_import(OutlineReader *reader)
{
    Outline *outline = reader->outline;
    TokenCursor *cursor = reader->cursor;
    Links links = { 0 };
    outline->is_module = true;
    cursor_next(cursor);
    bool is_type = take_type_mark(reader);
    if (cursor_peek(cursor, 1)->mark == '=') /* TypeScript's `import a = require("a")` */
        return outline_read_declarator(reader, reader->scope, false);
    if (token_is_word(cursor_peek(cursor, 0))) {
        VEC_PUSH(&links, (ModuleLink){ .inner = slice_of("default"), .outer = take_name(cursor) });
        cursor_take(cursor, ",");
    }
    read_specifiers(reader, &links);
    Slice module = read_origin(cursor);
    for (uint32_t i = 0; !is_type && i < links.count; i++) {
        Slice remote = links.items[i].inner, local = links.items[i].outer;
        outline_declare(reader, reader->scope, local, BINDING_IMPORT);
        VEC_PUSH(&outline->imports, (ModuleLink){ local, remote, module });
    }
    VEC_FREE(&links);
}

static void read_export_list(OutlineReader *reader)
{
    Links *exports = &reader->outline->exports;
    uint32_t first = exports->count;
    read_specifiers(reader, exports);
    Slice module = read_origin(reader->cursor);
    for (uint32_t i = first; i < exports->count; i++)
        exports->items[i].module = module;
}

static void read_exported_declaration(OutlineReader *reader, bool is_default)
{
    Outline *outline = reader->outline;
    uint32_t first = outline->bindings.count;
    outline_read_statement(reader);
    /* An export from a namespace is not the module's. */
    for (uint32_t i = first; !reader->scope && i < outline->bindings.count; i++) {
        Slice name = outline->bindings.items[i].name;
        if (!outline->bindings.items[i].scope)
            VEC_PUSH(
                &outline->exports,
                (ModuleLink){ .inner = name, .outer = is_default ? slice_of("default") : name });
    }
}

void outline_read_export(OutlineReader *reader)
{
    TokenCursor *cursor = reader->cursor;
    reader->outline->is_module |= !reader->scope;
    cursor_next(cursor);
    if (slice_is_among(cursor_slice(cursor, 1), "{ *") && cursor_take(cursor, "type")) {
        uint32_t count = reader->outline->exports.count;
        read_export_list(reader);
        reader->outline->exports.count = count;
    } else if (cursor_is_among(cursor, "{ *")) {
        read_export_list(reader);
    } else if (!cursor_take(cursor, "default")) {
        read_exported_declaration(reader, false);
    } else if (cursor_is_among(cursor, "function class abstract interface @") ||
               slice_is(cursor_slice(cursor, 1), "function")) {
        reader->naming = (Naming){ .name = slice_of("default"), .at = cursor->at };
        read_exported_declaration(reader, true);
    } else {
        uint32_t start = cursor->at;
        Slice first = cursor_slice(cursor, 0);
        outline_read_value(reader, slice_of("default"), (Slice){ 0 });
        if (cursor->at == start + 1)
            VEC_PUSH(&reader->outline->exports,
                     (ModuleLink){ .inner = first, .outer = slice_of("default") });
    }
}
