#include "server/host/web/percent.h"

#include "vm/base/chars.h"

/* Each set but the fragment's is part of the next. */
enum {
    FROM_USERINFO = PERCENT_USERINFO | PERCENT_FORM,
    FROM_PATH = PERCENT_PATH | FROM_USERINFO,
    FROM_QUERY = PERCENT_QUERY | PERCENT_SPECIAL_QUERY | FROM_PATH,
    ALL_SETS = PERCENT_CONTROLS | PERCENT_FRAGMENT | FROM_QUERY,
};

/* clang-format off */
static const uint8_t sets_of_byte[256] = {
    [0 ... 0x1f] = ALL_SETS, [0x7f ... 0xff] = ALL_SETS,
    [' '] = PERCENT_FRAGMENT | FROM_QUERY, ['"'] = PERCENT_FRAGMENT | FROM_QUERY,
    ['<'] = PERCENT_FRAGMENT | FROM_QUERY, ['>'] = PERCENT_FRAGMENT | FROM_QUERY,
    ['#'] = FROM_QUERY,
    ['`'] = PERCENT_FRAGMENT | FROM_PATH,
    ['?'] = FROM_PATH, ['^'] = FROM_PATH, ['{'] = FROM_PATH, ['}'] = FROM_PATH,
    ['/'] = FROM_USERINFO, [':'] = FROM_USERINFO, [';'] = FROM_USERINFO, ['='] = FROM_USERINFO,
    ['@'] = FROM_USERINFO, ['['] = FROM_USERINFO, ['\\'] = FROM_USERINFO, [']'] = FROM_USERINFO,
    ['|'] = FROM_USERINFO,
    ['\''] = PERCENT_SPECIAL_QUERY | PERCENT_FORM,
    ['$'] = PERCENT_FORM, ['%'] = PERCENT_FORM, ['&'] = PERCENT_FORM, ['+'] = PERCENT_FORM,
    [','] = PERCENT_FORM, ['!'] = PERCENT_FORM, ['('] = PERCENT_FORM, [')'] = PERCENT_FORM,
    ['~'] = PERCENT_FORM,
};
/* clang-format on */

void percent_encode(Buffer *out, Span text, PercentSet set)
{
    static const char digits[] = "0123456789ABCDEF";
    char *start = buffer_reserve(out, 3 * span_size(text)), *to = start;
    for (const char *at = text.start; at != text.end; at++) {
        uint8_t byte = (uint8_t)*at;
        if (LIKELY(!(sets_of_byte[byte] & set))) {
            *to++ = *at;
        } else if (byte == ' ' && set == PERCENT_FORM) {
            *to++ = '+';
        } else {
            *to++ = '%';
            *to++ = digits[byte >> 4];
            *to++ = digits[byte & 15];
        }
    }
    out->size += (size_t)(to - start);
}

void percent_decode(Buffer *out, Span text, bool plus_is_space)
{
    char *start = buffer_reserve(out, span_size(text)), *to = start;
    for (const char *at = text.start; at != text.end; at++) {
        int high = *at == '%' && text.end - at > 2 ? hex_digit_value((uint8_t)at[1]) : -1;
        int low = high < 0 ? -1 : hex_digit_value((uint8_t)at[2]);
        if (low >= 0) {
            *to++ = (char)(high << 4 | low);
            at += 2;
        } else {
            *to++ = (char)(*at == '+' && plus_is_space ? ' ' : *at);
        }
    }
    out->size += (size_t)(to - start);
}
