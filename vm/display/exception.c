/* exception.c: the report of an uncaught exception: its place, that line of source, the value. */
#include "vm/base/url.h"
#include "vm/base/utf8.h"
#include "vm/core/runtime/stack_trace.h"
#include "vm/display/printer.h"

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

static void append_location(Vm *vm, Script *script, LineColumn where, Buffer *out)
{
    Buffer url = { 0 }, name = { 0 };
    string_append_utf8(vm, script->source_url ? script->source_url : script->url, &url);
    url_append_readable(&name, url.size ? buffer_text(&url) : "<anonymous>");
    append_harmless(out, name.bytes, name.size, "");
    buffer_printf(out, ":%u:%u\n", where.line + 1, where.column + 1);
    buffer_free(&url);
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

static void append_source_line(Vm *vm, Place place, LineColumn where, Buffer *out)
{
    Chars source = string_chars(vm, place.script->source);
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

void display_exception(Vm *vm, Value exception, Buffer *out)
{
    bool is_error = value_is_kind(exception, KIND_ERROR);
    Place place =
        is_error ? place_of(AS(ErrorObject, exception)) : place_of_plain_throw(vm, exception);
    if (place.script) {
        place.start = MIN(place.start, place.script->source->length);
        LineColumn where = script_locate(vm, place.script, place.start);
        append_location(vm, place.script, where, out);
        append_source_line(vm, place, where, out);
    }
    buffer_append_text(out, is_error ? "" : "Uncaught ");
    display_value(vm, exception, &(VitroStyle){ .depth = 5 }, out);
}
