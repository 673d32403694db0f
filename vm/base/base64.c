#include "vm/base/base64.h"

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

static const char alphabets[2][65] = { LETTERS_AND_DIGITS "+/", LETTERS_AND_DIGITS "-_" };

void base64_encode(char *out, const uint8_t *bytes, size_t size, bool url_safe, bool padded)
{
    const char *digits = alphabets[url_safe];
    for (; size >= 3; size -= 3, bytes += 3, out += 4) {
        uint32_t group = (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
        const char text[] = { digits[group >> 18], digits[group >> 12 & 63],
                              digits[group >> 6 & 63], digits[group & 63] };
        memcpy(out, text, sizeof text);
    }
    if (!size)
        return;
    char last[4];
    base64_encode(last, (uint8_t[]){ bytes[0], size > 1 ? bytes[1] : 0, 0 }, 3, url_safe, false);
    memset(last + size + 1, '=', 3 - size);
    memcpy(out, last, padded ? 4 : size + 1);
}

static uint32_t skip_spaces(Chars text, uint32_t index)
{
    for (uint16_t unit; index < text.length; index++)
        if ((unit = chars_at(text, index)) > ' ' || !unit || !strchr(" \t\n\f\r", unit))
            break;
    return index;
}

/* Digits read since the last whole group. */
typedef struct Group {
    uint32_t bits, count;
} Group;

static void write_group(uint8_t *out, Group group, Decoded *result)
{
    uint32_t bits = group.bits << 6 * (4 - group.count);
    for (uint32_t i = 0; i + 1 < group.count; i++)
        out[result->written++] = (uint8_t)(bits >> (16 - 8 * i));
}

/* `index` is at the end of the text or at padding. Answers whether the text is valid. */
static bool decode_ending(uint8_t *out, Chars text, uint32_t index, Group group,
                          LastChunk last_chunk, Decoded *result)
{
    uint32_t padding = 0;
    for (; index < text.length && chars_at(text, index) == '='; padding++)
        index = skip_spaces(text, index + 1);
    if (index < text.length || (padding && (group.count < 2 || group.count + padding > 4)))
        return false;
    if (group.count && group.count + padding < 4) {
        if (last_chunk == LAST_CHUNK_STOP)
            return true;
        if (last_chunk == LAST_CHUNK_STRICT || padding || group.count == 1)
            return false;
    }
    uint32_t unused_bits = group.bits & (group.count == 2 ? 15 : 3);
    if (last_chunk == LAST_CHUNK_STRICT && unused_bits)
        return false;
    write_group(out, group, result);
    result->read = text.length;
    return true;
}

/* Decodes whole groups of four digits for as long as nothing else comes up. */
static void decode_plain_groups(uint8_t *out, uint32_t room, Chars text, const int8_t *values,
                                Decoded *result)
{
    const uint8_t *in = (const uint8_t *)text.data + result->read;
    uint32_t count = MIN((text.length - result->read) / 4, (room - result->written) / 3), done = 0;
    for (out += result->written; done < count; done++, in += 4, out += 3) {
        int32_t bits = values[in[0]] * (1 << 18) | values[in[1]] * (1 << 12) |
                       values[in[2]] * (1 << 6) | values[in[3]];
        if (bits < 0)
            break;
        out[0] = (uint8_t)(bits >> 16);
        out[1] = (uint8_t)(bits >> 8);
        out[2] = (uint8_t)bits;
    }
    result->read += done * 4;
    result->written += done * 3;
}

Decoded base64_decode(uint8_t *out, uint32_t room, Chars text, bool url_safe, LastChunk last_chunk)
{
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t value = 0; value < 64; value++)
        values[(uint8_t)alphabets[url_safe][value]] = value;
    Decoded result = { .is_valid = true };
    Group group = { 0 };
    for (uint32_t index = 0; result.written < room;) {
        index = skip_spaces(text, index);
        uint16_t unit = index < text.length ? chars_at(text, index) : '=';
        if (UNLIKELY(unit >= sizeof values || values[unit] < 0)) {
            result.is_valid =
                unit == '=' && decode_ending(out, text, index, group, last_chunk, &result);
            break;
        }
        if (group.count > room - result.written)
            break;
        index++;
        group.bits = group.bits << 6 | (uint32_t)values[unit];
        if (++group.count == 4) {
            write_group(out, group, &result);
            result.read = index;
            if (!text.wide)
                decode_plain_groups(out, room, text, values, &result);
            index = result.read;
            group = (Group){ 0 };
        }
    }
    return result;
}
