/* exception.c: the report of an uncaught exception: its place, that line of source, the value. */
#include "vm/base/url.h"
#include "vm/base/utf8.h"
#include "vm/core/runtime/stack_trace.h"
#include "vm/inspect/display/printer.h"

/* A longer line, as in minified code, is cut to so many units on each side of the place. */
enum { CONTEXT_UNITS = 100 };

typedef struct Place {
    Script *script;
    uint32_t start, end;
} Place;

static Place place_of(const ErrorObject *error)
{
    if (error->script)
        return (Place){ error->script, error->start, error->end };
    for (uint32_t i = 0; i < stack_trace_length(error->trace); i++) {
        TraceFrame frame = stack_trace_frame(error->trace, i);
        if (frame.script)
            return (Place){ frame.script, frame.position, frame.position };
    }
    return (Place){ 0 };
}

static Place place_of_plain_throw(const Vm *vm, Value exception)
{
    const FunctionInfo *info = vm->plain_throw.info;
    if (!info || vm->plain_throw.value != exception)
        return (Place){ 0 };
    uint32_t position = function_position_at(info, vm->plain_throw.offset);
    return (Place){ info->script, position, position };
}

static void append_location(const char *url, LineColumn where, Buffer *out)
{
    Buffer name = { 0 };
    url_append_readable(&name, *url ? url : "<anonymous>");
    append_harmless(out, name.bytes, name.size, "");
    buffer_printf(out, ":%u:%u\n", where.line + 1, where.column + 1);
    buffer_free(&name);
}

/* Appends a piece of the line, and under it as many of `mark` as it is wide. */
static void append_piece(Chars piece, char mark, Buffer *line, Buffer *marks)
{
    for (uint32_t i = 0; i < piece.length;) {
        char bytes[UTF8_MAX_BYTES];
        size_t start = line->size;
        append_harmless(line, bytes, utf8_encode(bytes, chars_next_code_point(piece, &i)), "\t");
        for (size_t n = text_columns(line->bytes + start, line->size - start); n--;)
            buffer_append_byte(marks, bytes[0] == '\t' ? '\t' : mark);
    }
}

static void append_source_line(Chars source, Place place, LineColumn where, Buffer *out)
{
    uint32_t first = place.start - MIN(where.column, (uint32_t)CONTEXT_UNITS), last = place.start;
    while (last < source.length && last - place.start < CONTEXT_UNITS &&
           chars_at(source, last) != '\n' && chars_at(source, last) != '\r')
        last++;
    uint32_t end = MIN(MAX(place.end, place.start), last);
    Buffer marks = { 0 }, unused = { 0 };
    append_piece(chars_slice(source, first, place.start), ' ', out, &marks);
    append_piece(chars_slice(source, place.start, end), '^', out, &marks);
    append_piece(chars_slice(source, end, last), ' ', out, &unused);
    buffer_printf(out, "\n%s%s\n\n", buffer_text(&marks), end == place.start ? "^" : "");
    buffer_free(&marks);
    buffer_free(&unused);
}

/* A map whose source cannot be had is of use in the stack, but not here. */
static bool append_original_place(Vm *vm, Place place, Buffer *out)
{
    OriginalPlace original;
    if (!script_find_original(vm, place.script, place.start, true, &original) || !original.text)
        return false;
    String *line = NEED_OR(string_from_utf8(vm, original.text, original.text_size), false);
    LineColumn where = original.where;
    append_location(original.url, where, out);
    where.column = MIN(where.column, line->length);
    append_source_line(string_chars(vm, line), (Place){ NULL, where.column, where.column }, where,
                       out);
    return true;
}

static void append_place(Vm *vm, Place place, Buffer *out)
{
    Script *script = place.script;
    place.start = MIN(place.start, script->source->length);
    if (append_original_place(vm, place, out))
        return;
    LineColumn where = script_locate(vm, script, place.start);
    Buffer url = { 0 };
    string_append_utf8(vm, script->source_url ? script->source_url : script->url, &url);
    append_location(buffer_text(&url), where, out);
    buffer_free(&url);
    append_source_line(string_chars(vm, script->source), place, where, out);
}

void display_exception(Vm *vm, Value exception, Buffer *out)
{
    bool is_error = value_is_kind(exception, KIND_ERROR);
    Place place =
        is_error ? place_of(AS(ErrorObject, exception)) : place_of_plain_throw(vm, exception);
    if (place.script)
        append_place(vm, place, out);
    buffer_append_text(out, is_error ? "" : "Uncaught ");
    display_value(vm, exception, &(VitroStyle){ .depth = 5 }, out);
}
