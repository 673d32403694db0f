#include "protocol/json.h"

#include <errno.h>
#include <math.h>

#include "vm/base/number_format.h"
#include "vm/base/utf8.h"

#define ENCODED_NUL "\xC0\x80"

#define NO_MEMORY "Out of memory: the system has refused room to parse the message"

enum { LONGEST_ESCAPE = 6, QUOTE_CHUNK = 4096 };

static uint32_t take_code_point(const char **cursor, const char *end)
{
    int32_t code = utf8_decode_loose(cursor, end);
    return code < 0 ? REPLACEMENT_CHARACTER : code;
}

size_t json_decode_text(const char *text, size_t size, uint16_t *units)
{
    size_t count = 0;
    for (const char *end = text + size; text < end;)
        count += utf16_encode(units + count, take_code_point(&text, end));
    return count;
}

void json_encode_text(Buffer *text, Chars chars)
{
    for (uint32_t i = 0; i < chars.length;) {
        uint32_t code = chars_next_code_point(chars, &i);
        if (code)
            buffer_append_code_point(text, code);
        else
            buffer_append_text(text, ENCODED_NUL);
    }
}

/* cJSON cuts a string at \u0000 or bad hex and refuses lone surrogates, so a first pass spells
 * those escapes as text. `copy` holds the input up to `copied`, and stays empty if none occur. */
typedef struct Scan {
    const char *cursor, *end, *copied;
    Buffer copy;
} Scan;

/* The unit of the \uXXXX escape at `at`, or -1. */
static int unicode_escape(const char *at, const char *end)
{
    if (end - at < LONGEST_ESCAPE || at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < LONGEST_ESCAPE; i++) {
        int digit = hex_digit_value(at[i]);
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

static const char *scan_unicode_escape(Scan *scan)
{
    const char *start = scan->cursor;
    int unit = unicode_escape(start, scan->end);
    if (unit < 0)
        return "JSON string holds a malformed \\u escape";
    scan->cursor += LONGEST_ESCAPE;
    if (is_lead_surrogate(unit) && is_trail_surrogate(unicode_escape(scan->cursor, scan->end))) {
        scan->cursor += LONGEST_ESCAPE;
    } else if (unit == 0 || is_surrogate(unit)) {
        if (!buffer_try_reserve(&scan->copy, scan->end - scan->copied))
            return NO_MEMORY;
        buffer_append(&scan->copy, scan->copied, start - scan->copied);
        json_encode_text(&scan->copy, chars_utf16(&(uint16_t){ unit }, 1));
        scan->copied = scan->cursor;
    }
    return NULL;
}

static const char *scan_string(Scan *scan)
{
    while (scan->cursor < scan->end) {
        uint8_t byte = *scan->cursor;
        const char *error;
        if (byte < ' ')
            return "JSON string holds an unescaped control character";
        if (byte != '\\' || scan->end - scan->cursor < 2)
            scan->cursor++;
        else if (scan->cursor[1] != 'u')
            scan->cursor += 2;
        else if ((error = scan_unicode_escape(scan)))
            return error;
        if (byte == '"')
            return NULL;
    }
    return "JSON string is not closed";
}

static const char *scan_input(Scan *scan, size_t max_values)
{
    _Static_assert(CJSON_NESTING_LIMIT == 1000, "the limit is stated below");
    int depth = 0;
    size_t values = 1;
    while (scan->cursor < scan->end) {
        char byte = *scan->cursor++;
        bool opens = byte == '{' || byte == '[';
        const char *error = byte == '"' ? scan_string(scan) : NULL;
        if (error)
            return error;
        if (opens && ++depth > CJSON_NESTING_LIMIT)
            return "JSON is nested more than 1000 levels deep";
        if ((opens || byte == ',') && ++values > max_values)
            return "JSON holds more values than the limit";
        if ((byte == '}' || byte == ']') && --depth < 0)
            return "Not valid JSON";
    }
    return NULL;
}

static cJSON *parse_whole(const char *input, size_t size)
{
    const char *rest;
    cJSON *tree = cJSON_ParseWithLengthOpts(input, size, &rest, false);
    for (; tree && rest < input + size; rest++) {
        if (!memchr(" \t\r\n", *rest, 4)) {
            cJSON_Delete(tree);
            return NULL;
        }
    }
    return tree;
}

cJSON *json_parse(const char *input, size_t size, size_t max_values, const char **error)
{
    Scan scan = { .cursor = input, .end = input + size, .copied = input };
    cJSON *tree = NULL;
    *error = scan_input(&scan, max_values);
    if (!*error) {
        if (scan.copy.size) {
            buffer_append(&scan.copy, scan.copied, scan.end - scan.copied);
            input = scan.copy.bytes;
            size = scan.copy.size;
        }
        errno = 0; /* cJSON gives no reason */
        tree = parse_whole(input, size);
        *error = tree ? NULL : errno == ENOMEM ? NO_MEMORY : "Not valid JSON";
    }
    buffer_free(&scan.copy);
    return tree;
}

const cJSON *json_get(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_get_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_get(object, key));
}

bool json_get_bool(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_get(object, key));
}

bool json_is_int(const cJSON *item)
{
    return cJSON_IsNumber(item) && item->valuedouble == item->valueint;
}

int json_get_int(const cJSON *object, const char *key, int fallback)
{
    const cJSON *item = json_get(object, key);
    return json_is_int(item) ? item->valueint : fallback;
}

double json_get_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *item = json_get(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : fallback;
}

void json_append_digits(Buffer *out, int64_t value)
{
    out->size += number_format_integer(value, buffer_reserve(out, NUMBER_TEXT_SIZE));
}

void json_int(Buffer *out, const char *key, int64_t value)
{
    json_key(out, key);
    json_append_digits(out, value);
}

void json_int_text(Buffer *out, const char *key, int64_t value)
{
    JSON_LITERAL(out, key, "\"");
    json_append_digits(out, value);
    buffer_append_byte(out, '"');
}

void json_number(Buffer *out, const char *key, double value)
{
    if (!isfinite(value)) {
        JSON_LITERAL(out, key, "null");
    } else if (value == 0 && signbit(value)) {
        JSON_LITERAL(out, key, "-0");
    } else {
        json_key(out, key);
        out->size += number_format(value, buffer_reserve(out, NUMBER_TEXT_SIZE));
    }
}

static char *put_escaped(char *cursor, uint32_t code)
{
    static const char letters[0x80] = { ['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                        ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't' };
    if (code >= 0x80 && !is_surrogate(code))
        return cursor + utf8_encode(cursor, code);
    *cursor++ = '\\';
    if (code < 0x80 && letters[code]) {
        *cursor++ = letters[code];
        return cursor;
    }
    *cursor++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4)
        *cursor++ = digit_character(code >> shift & 15);
    return cursor;
}

static ALWAYS_INLINE char *put_quoted(char *cursor, uint32_t code)
{
    if (UNLIKELY(code - ' ' >= 0x60 || code == '"' || code == '\\'))
        return put_escaped(cursor, code);
    *cursor = (char)code;
    return cursor + 1;
}

typedef enum Encoding { LATIN1, UTF8, UTF16 } Encoding;

static ALWAYS_INLINE uint32_t take_unit(Encoding encoding, const char **from, const char *end)
{
    if (encoding == UTF16) {
        *from += 2;
        return ((const uint16_t *)*from)[-1];
    }
    return encoding == LATIN1 || !(**from & 0x80) ? (uint8_t) * (*from)++
                                                  : take_code_point(from, end);
}

/* Goes chunk by chunk, so that the worst-case reservation stays small. */
static ALWAYS_INLINE void quote(Buffer *out, const char *key, Encoding encoding, const void *data,
                                size_t size)
{
    JSON_LITERAL(out, key, "\"");
    for (const char *from = data, *end = size ? from + size : from; from < end;) {
        const char *stop = from + MIN(end - from, QUOTE_CHUNK);
        char *cursor = buffer_reserve(out, (stop - from) * LONGEST_ESCAPE);
        while (from < stop)
            cursor = put_quoted(cursor, take_unit(encoding, &from, end));
        out->size = cursor - out->bytes;
    }
    buffer_append_byte(out, '"');
}

void json_utf8(Buffer *out, const char *key, const char *text, size_t size)
{
    quote(out, key, UTF8, text, size);
}

void json_latin1(Buffer *out, const char *key, const uint8_t *characters, size_t length)
{
    quote(out, key, LATIN1, characters, length);
}

void json_utf16(Buffer *out, const char *key, const uint16_t *units, size_t length)
{
    quote(out, key, UTF16, units, length * sizeof *units);
}

void json_text(Buffer *out, const char *key, const char *text)
{
    json_utf8(out, key, text, strlen(text));
}

void json_format(Buffer *out, const char *key, const char *format, ...)
{
    Buffer text = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    json_utf8(out, key, text.bytes, text.size);
    buffer_free(&text);
}

static void write_children(Buffer *out, const char *key, const cJSON *item)
{
    bool is_object = cJSON_IsObject(item);
    json_raw(out, key, is_object ? "{" : "[", 1);
    for (const cJSON *child = item->child; child; child = child->next) {
        if (is_object) {
            json_text(out, NULL, child->string);
            json_end_key(out);
        }
        json_tree(out, NULL, child);
    }
    buffer_append_byte(out, is_object ? '}' : ']');
}

void json_tree(Buffer *out, const char *key, const cJSON *item)
{
    if (cJSON_IsObject(item) || cJSON_IsArray(item))
        write_children(out, key, item);
    else if (cJSON_IsString(item))
        json_text(out, key, item->valuestring);
    else if (cJSON_IsNumber(item))
        json_number(out, key, item->valuedouble);
    else if (cJSON_IsBool(item))
        json_bool(out, key, cJSON_IsTrue(item));
    else
        JSON_LITERAL(out, key, "null");
}
