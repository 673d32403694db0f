#include "protocol/json.h"

#include <ctype.h>
#include <math.h>

enum { REPLACEMENT = 0xFFFD, LONGEST_ESCAPE = 6, QUOTE_CHUNK = 4096 };

static bool is_surrogate(uint32_t code)
{
    return (code & ~0x7FFu) == 0xD800;
}

/* Any length's shortest form, but for U+0000. */
static char *put_multibyte(char *cursor, uint32_t code)
{
    int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *cursor++ = (char)(0xFF80 >> trailing | code >> 6 * trailing);
    while (trailing--)
        *cursor++ = (char)(0x80 | (code >> 6 * trailing & 0x3F));
    return cursor;
}

static uint32_t take_code_point(const uint8_t **cursor, const uint8_t *end)
{
    static const uint32_t smallest[] = { 0, 0x80, 0x800, 0x10000 };
    uint32_t lead = *(*cursor)++;
    if (lead < 0x80)
        return lead;
    int trailing = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC0 || lead > 0xF4)
        return REPLACEMENT;
    uint32_t code = lead & 0x3F >> trailing;
    for (int i = 0; i < trailing; i++) {
        if (*cursor == end || (**cursor & 0xC0) != 0x80)
            return REPLACEMENT;
        code = code << 6 | (*(*cursor)++ & 0x3F);
    }
    bool is_nul = lead == 0xC0 && code == 0;
    return is_nul || (code >= smallest[trailing] && code <= 0x10FFFF) ? code : REPLACEMENT;
}

size_t json_decode_text(const char *text, size_t size, uint16_t *units)
{
    size_t count = 0;
    for (const uint8_t *cursor = (const uint8_t *)text, *end = cursor + size; cursor < end;) {
        uint32_t code = take_code_point(&cursor, end);
        if (code >= 0x10000) {
            units[count++] = 0xD7C0 + (code >> 10);
            code = 0xDC00 | (code & 0x3FF);
        }
        units[count++] = code;
    }
    return count;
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
        if (!isxdigit((uint8_t)at[i]))
            return -1;
        unit = unit * 16 + (at[i] <= '9' ? at[i] - '0' : (at[i] | 0x20) - 'a' + 10);
    }
    return unit;
}

static bool scan_unicode_escape(Scan *scan)
{
    const char *start = scan->cursor;
    int unit = unicode_escape(start, scan->end);
    if (unit < 0)
        return false;
    scan->cursor += LONGEST_ESCAPE;
    if ((unit & 0xFC00) == 0xD800 && (unicode_escape(scan->cursor, scan->end) & ~0x3FF) == 0xDC00) {
        scan->cursor += LONGEST_ESCAPE;
    } else if (unit == 0 || is_surrogate(unit)) {
        char bytes[4];
        buffer_append(&scan->copy, scan->copied, start - scan->copied);
        buffer_append(&scan->copy, bytes, put_multibyte(bytes, unit) - bytes);
        scan->copied = scan->cursor;
    }
    return true;
}

static const char *scan_string(Scan *scan)
{
    while (scan->cursor < scan->end) {
        uint8_t byte = *scan->cursor;
        if (byte < ' ')
            return "JSON string holds an unescaped control character";
        if (byte != '\\' || scan->end - scan->cursor < 2)
            scan->cursor++;
        else if (scan->cursor[1] != 'u')
            scan->cursor += 2;
        else if (!scan_unicode_escape(scan))
            return "JSON string holds a malformed \\u escape";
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
        tree = parse_whole(input, size);
        *error = tree ? NULL : "Not valid JSON";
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
    char digits[20], *end = digits + sizeof digits, *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (; rest > UINT32_MAX; rest /= 10)
        *--first = (char)('0' + rest % 10);
    uint32_t small = rest; /* 64-bit division is a call on ia32 */
    do
        *--first = (char)('0' + small % 10);
    while (small /= 10);
    if (value < 0)
        *--first = '-';
    buffer_append(out, first, end - first);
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
    } else if (fabs(value) < 0x1p53 && value == (double)(int64_t)value) {
        json_int(out, key, (int64_t)value);
    } else {
        json_key(out, key);
        buffer_printf(out, "%.17g", value);
    }
}

static char *put_escaped(char *cursor, uint32_t code)
{
    static const char letters[0x80] = { ['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                        ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't' };
    if (code >= 0x80 && !is_surrogate(code))
        return put_multibyte(cursor, code);
    *cursor++ = '\\';
    if (code < 0x80 && letters[code]) {
        *cursor++ = letters[code];
        return cursor;
    }
    *cursor++ = 'u';
    for (int shift = 12; shift >= 0; shift -= 4)
        *cursor++ = "0123456789abcdef"[code >> shift & 15];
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

static ALWAYS_INLINE uint32_t take_unit(Encoding encoding, const uint8_t **from, const uint8_t *end)
{
    if (encoding == UTF16) {
        *from += 2;
        return ((const uint16_t *)*from)[-1];
    }
    return encoding == LATIN1 || **from < 0x80 ? *(*from)++ : take_code_point(from, end);
}

/* Goes chunk by chunk, so that the worst-case reservation stays small. */
static ALWAYS_INLINE void quote(Buffer *out, const char *key, Encoding encoding, const void *data,
                                size_t size)
{
    JSON_LITERAL(out, key, "\"");
    for (const uint8_t *from = data, *end = size ? from + size : from; from < end;) {
        const uint8_t *stop = from + MIN(end - from, QUOTE_CHUNK);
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
