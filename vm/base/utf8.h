/* utf8.h: UTF-8 encoding, decoding and validation. Brings in chars.h for surrogates. */
#pragma once
#include "vm/base/buffer.h"
#include "vm/base/chars.h"

enum { UTF8_MAX_BYTES = 4 };

/* What utf8_decode returns for bytes that are not UTF-8, and for a valid start cut off by `end`. */
enum { UTF8_INVALID = -1, UTF8_TRUNCATED = -2 };

/* Returns the number of bytes written. A surrogate gets its three-byte form, which is not UTF-8. */
size_t utf8_encode(char out[UTF8_MAX_BYTES], uint32_t code_point);

/* The code point at `*cursor`, which must be below `end` and is advanced. On an error the result is
 * negative and the cursor has passed the bytes that one U+FFFD replaces, as in WHATWG Encoding. */
int32_t utf8_decode(const char **cursor, const char *end);

/* As utf8_decode, but also accepts three-byte surrogates and C0 80 for U+0000. */
int32_t utf8_decode_loose(const char **cursor, const char *end);

/* The length of the longest prefix that is ASCII, and that is valid UTF-8. */
size_t utf8_ascii_prefix(const char *bytes, size_t size);
size_t utf8_valid_prefix(const char *bytes, size_t size);

static inline bool utf8_is_valid(const char *bytes, size_t size)
{
    return utf8_valid_prefix(bytes, size) == size;
}

/* Decodes into `out`, which needs room for `size` units, and returns how many it wrote. Each error
 * becomes U+FFFD. With a NULL `out` it only counts. */
size_t utf8_to_utf16(uint16_t *out, const char *bytes, size_t size);

void buffer_append_code_point(Buffer *buffer, uint32_t code_point);

/* Appends valid UTF-8: a lone surrogate becomes U+FFFD. */
void buffer_append_chars(Buffer *buffer, Chars chars);
