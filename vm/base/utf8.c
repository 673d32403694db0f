#include "vm/base/utf8.h"

size_t utf8_encode(char out[UTF8_MAX_BYTES], uint32_t code_point)
{
    if (code_point < 0x80) {
        out[0] = (char)code_point;
        return 1;
    }
    size_t size = code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)((0xF00 >> size) | code_point);
    return size;
}

/* Overlong forms, surrogates and values past U+10FFFF all show in the range of the second byte. */
static ALWAYS_INLINE int32_t decode(const char **cursor, const char *end, bool loose)
{
    uint8_t first = (uint8_t) * (*cursor)++;
    if (first < 0x80)
        return first;
    bool encoded_zero = loose && first == 0xC0;
    if ((first < 0xC2 && !encoded_zero) || first > 0xF4)
        return UTF8_INVALID;
    int remaining = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    uint8_t low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    uint8_t high = encoded_zero              ? 0x80
                   : first == 0xED && !loose ? 0x9F
                   : first == 0xF4           ? 0x8F
                                             : 0xBF;
    int32_t code_point = first & (0x3F >> remaining);
    for (; remaining; remaining--, low = 0x80, high = 0xBF) {
        if (*cursor == end)
            return UTF8_TRUNCATED;
        uint8_t byte = (uint8_t) * *cursor;
        if (byte < low || byte > high)
            return UTF8_INVALID;
        code_point = code_point << 6 | (byte & 0x3F);
        ++*cursor;
    }
    return code_point;
}

int32_t utf8_decode(const char **cursor, const char *end)
{
    return decode(cursor, end, false);
}

int32_t utf8_decode_loose(const char **cursor, const char *end)
{
    return decode(cursor, end, true);
}

size_t utf8_ascii_prefix(const char *bytes, size_t size)
{
    size_t i = 0;
    for (uint64_t word; size - i >= sizeof word; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (i < size && (uint8_t)bytes[i] < 0x80)
        i++;
    return i;
}

size_t utf8_valid_prefix(const char *bytes, size_t size)
{
    size_t valid = 0;
    while (valid < size && (valid += utf8_ascii_prefix(bytes + valid, size - valid)) < size) {
        const char *cursor = bytes + valid;
        if (utf8_decode(&cursor, bytes + size) < 0)
            break;
        valid = (size_t)(cursor - bytes);
    }
    return valid;
}

size_t utf8_to_utf16(uint16_t *out, const char *bytes, size_t size)
{
    size_t length = 0;
    uint16_t discarded[2];
    for (const char *end = bytes + size; bytes < end;) {
        /* Source text is mostly ASCII, however many other characters it has. */
        size_t run = (uint8_t)*bytes < 0x80 ? utf8_ascii_prefix(bytes, (size_t)(end - bytes)) : 0;
        for (size_t i = 0; out && i < run; i++)
            out[length + i] = (uint8_t)bytes[i];
        length += run;
        if ((bytes += run) == end)
            break;
        int32_t c = decode(&bytes, end, false);
        length += utf16_encode(out ? out + length : discarded,
                               c < 0 ? REPLACEMENT_CHARACTER : (uint32_t)c);
    }
    return length;
}

void buffer_append_code_point(Buffer *buffer, uint32_t code_point)
{
    char *out = buffer_reserve(buffer, UTF8_MAX_BYTES);
    buffer->size += utf8_encode(out, code_point);
}

void buffer_append_chars(Buffer *buffer, Chars chars)
{
    uint32_t i = chars.wide ? 0 : (uint32_t)utf8_ascii_prefix(chars.data, chars.length);
    buffer_append(buffer, chars.data, i);
    while (i < chars.length) {
        uint32_t c = chars_next_code_point(chars, &i);
        buffer_append_code_point(buffer, is_surrogate(c) ? REPLACEMENT_CHARACTER : c);
    }
}
