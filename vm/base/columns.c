#include "vm/base/columns.h"

#include "vm/base/utf8.h"

/* Enough to line up accents, CJK and emoji without a locale. */
static size_t code_point_columns(int32_t c)
{
    static const struct {
        int32_t first, last;
        uint8_t columns;
    } unusual[] = {
        { 0x300, 0x36f, 0 },     { 0x1100, 0x115f, 2 }, { 0x200b, 0x200f, 0 },
        { 0x2e80, 0xa4cf, 2 },   { 0xac00, 0xd7a3, 2 }, { 0xf900, 0xfaff, 2 },
        { 0xfe00, 0xfe0f, 0 },   { 0xff01, 0xff60, 2 }, { 0x1f300, 0x1faff, 2 },
        { 0x20000, 0x3fffd, 2 },
    };
    for (size_t i = 0; i < COUNT_OF(unusual) && c >= unusual[i].first; i++) {
        if (c <= unusual[i].last)
            return unusual[i].columns;
    }
    return 1;
}

size_t text_columns(const char *text, size_t size)
{
    size_t columns = 0;
    for (const char *end = text + size; text < end;) {
        const char *code_end = *text == '\033' ? memchr(text, 'm', (size_t)(end - text)) : NULL;
        if (code_end)
            text = code_end + 1;
        else
            columns += code_point_columns(utf8_decode(&text, end));
    }
    return columns;
}
