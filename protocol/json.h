/* json.h: exact JSON for the wire. Parsing goes through cJSON; writing streams into a Buffer.
 *
 * "Text" here is NUL-terminated UTF-8 widened to hold any JavaScript string: U+0000 is the bytes
 * C0 80, and a lone surrogate is its three-byte form. Parsed strings and keys are text, and
 * json_text writes text back exactly. Never print with cJSON: it rounds numbers. */
#pragma once
#include <cjson/cJSON.h>

#include "vm/base/buffer.h"
#include "vm/base/chars.h"

/* The caller frees the tree with cJSON_Delete. NULL, with a constant message in `*error`, if the
 * input is not one JSON value, nests over 1000 deep, or holds more than `max_values` values. */
cJSON *json_parse(const char *input, size_t size, size_t max_values, const char **error);

/* Members of `object`, which may be NULL. One that is absent or of another type reads as NULL,
 * false or `fallback`; so does a number that is not an int, for json_get_int. */
const cJSON *json_get(const cJSON *object, const char *key);
const char *json_get_text(const cJSON *object, const char *key);
bool json_get_bool(const cJSON *object, const char *key);
int json_get_int(const cJSON *object, const char *key, int fallback);
double json_get_number(const cJSON *object, const char *key, double fallback);
bool json_is_int(const cJSON *item);

/* Writes the UTF-16 form of `size` bytes of text to `units`, which has room for `size` of them,
 * and returns their count. Malformed bytes become U+FFFD. */
size_t json_decode_text(const char *text, size_t size, uint16_t *units);

/* Appends the text form of `chars`. */
void json_encode_text(Buffer *text, Chars chars);

/* Each writer appends one value. `key` names it inside an object and must need no escaping; it is
 * NULL in an array, at the top, and after json_end_key. Commas follow from the buffer's last byte,
 * so there is no other state: resetting `size` undoes output, and fragments can be cached. */
static ALWAYS_INLINE void json_key(Buffer *out, const char *key)
{
    size_t length = key ? strlen(key) : 0;
    char *cursor = buffer_reserve(out, length + 4);
    if (out->size && cursor[-1] != '{' && cursor[-1] != '[' && cursor[-1] != ':')
        *cursor++ = ',';
    if (key) {
        *cursor++ = '"';
        cursor = mempcpy(cursor, key, length);
        *cursor++ = '"';
        *cursor++ = ':';
    }
    out->size = cursor - out->bytes;
}

/* Turns the string just written into the key of the next value, for keys that need escaping. */
static inline void json_end_key(Buffer *out)
{
    buffer_append_byte(out, ':');
}

/* `json` is already JSON: one value or, with a NULL key, a run of members or elements. */
static ALWAYS_INLINE void json_raw(Buffer *out, const char *key, const char *json, size_t size)
{
    json_key(out, key);
    buffer_append(out, json, size);
}

#define JSON_LITERAL(out, key, literal) json_raw(out, key, "" literal, sizeof(literal) - 1)

static ALWAYS_INLINE void json_begin_object(Buffer *out, const char *key)
{
    JSON_LITERAL(out, key, "{");
}

static inline void json_end_object(Buffer *out)
{
    buffer_append_byte(out, '}');
}

static ALWAYS_INLINE void json_begin_array(Buffer *out, const char *key)
{
    JSON_LITERAL(out, key, "[");
}

static inline void json_end_array(Buffer *out)
{
    buffer_append_byte(out, ']');
}

static ALWAYS_INLINE void json_bool(Buffer *out, const char *key, bool value)
{
    json_raw(out, key, value ? "true" : "false", value ? 4 : 5);
}

void json_int(Buffer *out, const char *key, int64_t value);

/* Reads back as the same double. NaN and the infinities are written as null. */
void json_number(Buffer *out, const char *key, double value);

void json_text(Buffer *out, const char *key, const char *text);
void json_utf8(Buffer *out, const char *key, const char *text, size_t size);
void json_latin1(Buffer *out, const char *key, const uint8_t *characters, size_t length);
void json_utf16(Buffer *out, const char *key, const uint16_t *units, size_t length);

static inline void json_chars(Buffer *out, const char *key, Chars chars)
{
    if (chars.wide)
        json_utf16(out, key, chars.data, chars.length);
    else
        json_latin1(out, key, chars.data, chars.length);
}

/* A string holding the formatted text. */
void json_format(Buffer *out, const char *key, const char *format, ...) PRINTF_LIKE(3);

/* A string holding a decimal number, the form of the protocol's ids. */
void json_int_text(Buffer *out, const char *key, int64_t value);

/* A parsed value, written back exactly. */
void json_tree(Buffer *out, const char *key, const cJSON *item);

/* The bare digits, for building a string by hand. */
void json_append_digits(Buffer *out, int64_t value);
