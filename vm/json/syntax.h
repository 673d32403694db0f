/* syntax.h: what JSON's parser, reviver and writer share. */
#pragma once
#include "vm/json/json.h"

/* Each letter of the first, after a backslash, means the character at its place in the second. */
#define JSON_ESCAPE_LETTERS "\"\\bfnrt/"
#define JSON_ESCAPED_CHARACTERS "\"\\\b\f\n\r\t/"

static inline bool json_is_space(uint32_t unit)
{
    return unit == ' ' || unit == '\n' || unit == '\t' || unit == '\r';
}

static inline bool json_is_plain(uint32_t unit)
{
    return unit >= ' ' && unit != '"' && unit != '\\' && !is_surrogate(unit);
}

/* Sets the top bit of the lowest byte that is below `limit`, and perhaps of higher bytes. */
static inline uintptr_t bytes_below(uintptr_t word, uint8_t limit)
{
    const uintptr_t ones = UINTPTR_MAX / 0xff;
    return (word - ones * limit) & ~word & ones * 0x80;
}

/* The index of the first quote, backslash, control character or surrogate from `at`, or the end. */
static inline uint32_t json_skip_plain(Chars text, uint32_t at)
{
    const uintptr_t ones = UINTPTR_MAX / 0xff;
    uintptr_t word;
    for (; !text.wide && text.length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, (const uint8_t *)text.data + at, sizeof word);
        if (bytes_below(word, ' ') | bytes_below(word ^ ones * '"', 1) |
            bytes_below(word ^ ones * '\\', 1))
            break;
    }
    while (at < text.length && json_is_plain(chars_at(text, at)))
        at++;
    return at;
}

/* A record is a ValueArray that says how a value was written. Its source is a primitive's text,
 * or for an object or array a hidden object that maps each key to a record. */
enum { RECORD_VALUE, RECORD_SOURCE, RECORD_SIZE };

/* Parses, and if `records` is not NULL gives it the whole value's record under the empty key. */
Value json_parse_recording(Vm *vm, String *text, Object *records);
