/* uri.c: the global functions that percent-encode and decode text. */
#include "vm/base/utf8.h"
#include "vm/builtins/string.h"

#define URI_MARKS "-_.!~*'()"
#define URI_RESERVED ";/?:@&=+$,#"

/* Letters, digits and the builtin's own punctuation are never encoded. */
static bool is_left_alone(const Args *args, uint32_t c)
{
    return (c | 0x20) - 'a' < 26 || c - '0' < 10 ||
           (c > ' ' && c < 0x80 && strchr(args->callee->builtin->detail, (int)c));
}

static bool throw_malformed(Vm *vm)
{
    return raised(throw_error(vm, ERROR_URI, "URI malformed"));
}

static bool append_as_utf8(StringBuilder *out, uint32_t c)
{
    if (is_surrogate(c))
        return throw_malformed(out->vm);
    char bytes[UTF8_MAX_BYTES];
    for (size_t i = 0, size = utf8_encode(bytes, c); i < size; i++)
        NEED_OR(append_hex_escape(out, "%", (uint8_t)bytes[i], 2, true), false);
    return true;
}

typedef enum Scheme { URI, LEGACY } Scheme;

static Value encode(Vm *vm, const Args *args)
{
    String *string = NEED(string_argument(vm, arg(args, 0)));
    Chars text = string_chars(vm, string);
    StringBuilder out;
    string_builder_init(&out, vm);
    uint32_t copied = 0;
    for (uint32_t i = 0; i < text.length;) {
        uint32_t unit = chars_at(text, i);
        if (is_left_alone(args, unit)) {
            i++;
            continue;
        }
        NEED(append_range(&out, text, copied, i));
        if (args_variant(args) == URI) {
            NEED(append_as_utf8(&out, chars_next_code_point(text, &i)));
        } else {
            NEED(
                append_hex_escape(&out, unit > 0xFF ? "%u" : "%", unit, unit > 0xFF ? 4 : 2, true));
            i++;
        }
        copied = i;
    }
    return value_or_exception(finish_edit(&out, string, copied));
}

/* Reads `prefix` and hexadecimal digits at `*index`, or returns -1 and reads nothing. */
static ALWAYS_INLINE int32_t read_escape(Chars text, uint32_t *index, const char *prefix,
                                         uint32_t digits)
{
    uint32_t i = *index;
    if (text.length - i < strlen(prefix) + digits)
        return -1;
    while (*prefix) {
        if (chars_at(text, i++) != *prefix++)
            return -1;
    }
    int32_t value = 0;
    while (digits--) {
        int digit = hex_digit_value(chars_at(text, i++));
        if (digit < 0)
            return -1;
        value = value * 16 + digit;
    }
    *index = i;
    return value;
}

/* Negative unless the escapes spell one character in UTF-8. */
static int32_t read_utf8_escapes(Chars text, uint32_t *index)
{
    char bytes[UTF8_MAX_BYTES];
    int32_t c = UTF8_TRUNCATED;
    for (size_t size = 0; c == UTF8_TRUNCATED;) {
        bytes[size++] = (char)ASK_OR(read_escape(text, index, "%", 2), UTF8_INVALID);
        c = utf8_decode(&(const char *){ bytes }, bytes + size);
    }
    return c;
}

static int32_t read_legacy_escape(Chars text, uint32_t *index)
{
    int32_t unit = read_escape(text, index, "%u", 4);
    return unit >= 0 ? unit : read_escape(text, index, "%", 2);
}

/* The builtin's own punctuation stays encoded. */
static Value decode(Vm *vm, const Args *args)
{
    String *string = NEED(string_argument(vm, arg(args, 0)));
    Chars text = string_chars(vm, string);
    StringBuilder out;
    string_builder_init(&out, vm);
    uint32_t copied = 0;
    for (uint32_t start = 0, end; start < text.length; start = MAX(end, start + 1)) {
        if (chars_at(text, end = start) != '%')
            continue;
        int32_t c =
            (args_variant(args) == URI ? read_utf8_escapes : read_legacy_escape)(text, &end);
        if (c < 0 && args_variant(args) == URI)
            NEED(throw_malformed(vm));
        if (c < 0 || (c > ' ' && c < 0x80 && strchr(args->callee->builtin->detail, c)))
            continue;
        NEED(append_range(&out, text, copied, start) &&
             string_builder_append_code_point(&out, (uint32_t)c));
        copied = end;
    }
    return value_or_exception(finish_edit(&out, string, copied));
}

void build_uri_functions(Vm *vm)
{
    static const Builtin functions[] = {
        METHOD("decodeURI", decode, 1, NONE, .variant = URI, .detail = URI_RESERVED),
        METHOD("decodeURIComponent", decode, 1, NONE, .variant = URI, .detail = ""),
        METHOD("encodeURI", encode, 1, NONE, .variant = URI, .detail = URI_MARKS URI_RESERVED),
        METHOD("encodeURIComponent", encode, 1, NONE, .variant = URI, .detail = URI_MARKS),
        METHOD("escape", encode, 1, NONE, .variant = LEGACY, .detail = "@*_+-./"),
        METHOD("unescape", decode, 1, NONE, .variant = LEGACY, .detail = ""),
        { 0 },
    };
    record_globals(vm, functions);
}
