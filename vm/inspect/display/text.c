/* text.c: primitives and keys, escapes and colours. */
#include "vm/base/number_format.h"
#include "vm/base/utf8.h"
#include "vm/core/objects/bigint.h"
#include "vm/inspect/display/printer.h"

enum { STRING_UNITS_SHOWN = 10000 };

void color_begin(const Printer *printer, Color color, Buffer *out)
{
    if (printer->style.colors)
        buffer_printf(out, "\033[%dm", color);
}

void color_end(const Printer *printer, Color color, Buffer *out)
{
    if (printer->style.colors)
        buffer_append_text(out, color == COLOR_NULL ? "\033[22m" : "\033[39m");
}

void print_colored(const Printer *printer, Color color, Buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    color_begin(printer, color, out);
    buffer_vprintf(out, format, arguments);
    color_end(printer, color, out);
    va_end(arguments);
}

static void append_character(Buffer *out, uint32_t c)
{
    static const char controls[] = "\b\t\n\f\r", letters[] = "btnfr";
    const char *named = c && c < ' ' ? strchr(controls, (int)c) : NULL;
    if (named)
        buffer_printf(out, "\\%c", letters[named - controls]);
    else if (c < ' ' || (c >= 0x7f && c <= 0x9f))
        buffer_printf(out, "\\x%02X", c);
    else if (is_surrogate(c))
        buffer_printf(out, "\\u%04x", c);
    else
        buffer_append_code_point(out, c);
}

void append_harmless(Buffer *out, const char *text, size_t size, const char *kept)
{
    for (const char *end = text + size; text < end;) {
        int32_t c = utf8_decode(&text, end);
        if (c > 0 && c < ' ' && strchr(kept, c))
            buffer_append_byte(out, (char)c);
        else
            append_character(out, c < 0 ? REPLACEMENT_CHARACTER : (uint32_t)c);
    }
}

void append_indented(const Printer *printer, const Buffer *text, Buffer *out)
{
    for (size_t i = 0; i < text->size; i++) {
        buffer_append_byte(out, text->bytes[i]);
        if (text->bytes[i] == '\n')
            buffer_printf(out, "%*s", 2 * printer->level, "");
    }
}

static bool chars_have(Chars chars, uint16_t unit)
{
    for (uint32_t i = 0; i < chars.length; i++) {
        if (chars_at(chars, i) == unit)
            return true;
    }
    return false;
}

/* A `quote` of 0 leaves the text bare. */
static void append_escaped(Buffer *out, Chars chars, char quote)
{
    for (uint32_t i = 0; i < chars.length;) {
        uint32_t c = chars_next_code_point(chars, &i);
        if (quote && (c == '\\' || c == (uint32_t)quote))
            buffer_append_byte(out, '\\');
        append_character(out, c);
    }
}

/* With the first kind of quote that needs no escaping. */
static void print_quoted(Printer *printer, Chars chars, Buffer *out)
{
    const char *quote = "'\"`'";
    while (quote[1] && chars_have(chars, (uint16_t)*quote))
        quote++;
    color_begin(printer, COLOR_STRING, out);
    buffer_append_byte(out, *quote);
    append_escaped(out, chars, *quote);
    buffer_append_byte(out, *quote);
    color_end(printer, COLOR_STRING, out);
}

/* A string too long for its line is broken after each line feed. */
static void print_string(Printer *printer, String *string, Buffer *out)
{
    Chars chars = string_chars(printer->vm, string);
    uint32_t shown = MIN(chars.length, (uint32_t)STRING_UNITS_SHOWN), start = 0;
    int indent = 2 * printer->level;
    bool is_long = shown > 16 && (int)shown + indent + 4 > printer->style.width;
    for (uint32_t end = 1; is_long && end < shown; end++) {
        if (chars_at(chars, end - 1) == '\n') {
            print_quoted(printer, chars_slice(chars, start, end), out);
            buffer_printf(out, " +\n%*s", indent + 2, "");
            start = end;
        }
    }
    print_quoted(printer, chars_slice(chars, start, shown), out);
    uint32_t rest = chars.length - shown;
    if (rest)
        buffer_printf(out, "... %u more character%s", rest, rest == 1 ? "" : "s");
}

static void print_symbol(Printer *printer, const Symbol *symbol, Buffer *out)
{
    color_begin(printer, COLOR_STRING, out);
    buffer_append_text(out, "Symbol(");
    if (value_is_string(symbol->description))
        append_escaped(out, string_chars(printer->vm, AS(String, symbol->description)), 0);
    buffer_append_byte(out, ')');
    color_end(printer, COLOR_STRING, out);
}

static void print_bigint(Printer *printer, const BigInt *value, Buffer *out)
{
    String *digits = bigint_to_string(printer->vm, value, 10);
    Value ignored;
    color_begin(printer, COLOR_NUMBER, out);
    if (digits)
        string_append_utf8(printer->vm, digits, out);
    else if (vm_catch(printer->vm, &ignored))
        buffer_append_text(out, "<too large>");
    buffer_append_byte(out, 'n');
    color_end(printer, COLOR_NUMBER, out);
}

void print_primitive(Printer *printer, Value value, Buffer *out)
{
    if (value_is_number(value)) {
        char text[NUMBER_TEXT_SIZE];
        double number = value_number(value);
        number_format(number, text);
        print_colored(printer, COLOR_NUMBER, out, "%s",
                      number == 0 && signbit(number) ? "-0" : text);
    } else if (value_is_string(value)) {
        print_string(printer, AS(String, value), out);
    } else if (value_is_symbol(value)) {
        print_symbol(printer, AS(Symbol, value), out);
    } else if (value_is_bigint(value)) {
        print_bigint(printer, AS(BigInt, value), out);
    } else if (value_is_bool(value)) {
        print_colored(printer, COLOR_NUMBER, out, value == VALUE_TRUE ? "true" : "false");
    } else if (value == VALUE_NULL) {
        print_colored(printer, COLOR_NULL, out, "null");
    } else {
        print_colored(printer, COLOR_ABSENT, out, value ? "undefined" : "<uninitialized>");
    }
}

static bool is_plain_name(Chars name)
{
    for (uint32_t i = 0; i < name.length; i++) {
        uint32_t c = chars_at(name, i);
        if (c != '_' && (c | 0x20) - 'a' >= 26 && (i == 0 || c - '0' >= 10))
            return false;
    }
    return name.length;
}

void print_key(Printer *printer, Key key, bool is_enumerable, Buffer *out)
{
    Value name = key_to_value(printer->vm, key);
    bool is_bracketed = value_is_symbol(name) || !is_enumerable || key == KEY(printer->vm, proto);
    buffer_append_text(out, is_bracketed ? "[" : "");
    if (value_is_symbol(name)) {
        print_symbol(printer, AS(Symbol, name), out);
    } else {
        Chars chars = string_chars(printer->vm, AS(String, name));
        if (!is_enumerable || (!is_bracketed && is_plain_name(chars)))
            append_escaped(out, chars, 0);
        else
            print_quoted(printer, chars, out);
    }
    buffer_append_text(out, is_bracketed ? "]: " : ": ");
}
