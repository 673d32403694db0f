/* escapes.c: the escapes that stand for one character, and group names. */
#include "vm/regexp/reader.h"
#include "vm/unicode/unicode.h"

/* These two read nothing and return -1 if the digits are not there. */
static int32_t read_hex(Reader *r, uint32_t digits)
{
    int32_t value = 0;
    for (uint32_t i = 0; i < digits; i++) {
        int digit = hex_digit_value(reader_peek_at(r, i));
        if (digit < 0)
            return -1;
        value = value * 16 + digit;
    }
    r->index += digits;
    return value;
}

static int32_t read_braced_hex(Reader *r)
{
    int32_t value = 0;
    uint32_t i = 1;
    for (int digit; (digit = hex_digit_value(reader_peek_at(r, i))) >= 0; i++) {
        if ((value = value * 16 + digit) > MAX_CODE_POINT)
            return -1;
    }
    if (i == 1 || reader_peek_at(r, i) != '}')
        return -1;
    r->index += i + 1;
    return value;
}

/* After `\u`. With `code_points`, braces and an escaped surrogate pair give one code point. */
static int32_t read_unicode_escape(Reader *r, bool code_points)
{
    if (code_points && reader_peek(r) == '{')
        return read_braced_hex(r);
    int32_t unit = read_hex(r, 4);
    if (!code_points || !is_lead_surrogate((uint32_t)unit))
        return unit;
    uint32_t after_lead = r->index;
    int32_t trail = reader_eat(r, '\\') && reader_eat(r, 'u') ? read_hex(r, 4) : -1;
    if (is_trail_surrogate((uint32_t)trail))
        return (int32_t)surrogates_combine((uint32_t)unit, (uint32_t)trail);
    r->index = after_lead;
    return unit;
}

/* Without u or v, what is no valid escape stands for the character after the backslash. */
static uint32_t invalid_escape(Reader *r, uint32_t c, const char *error)
{
    if (r->unicode)
        reader_fail(r, error);
    return c;
}

static uint32_t read_control_escape(Reader *r, bool in_class)
{
    uint32_t c = reader_peek(r);
    if ((c | 0x20) - 'a' < 26 || (in_class && !r->unicode && (c - '0' < 10 || c == '_')))
        return reader_next(r) % 32;
    r->index--;
    return invalid_escape(r, '\\', "Invalid Unicode escape");
}

static uint32_t read_digit_escape(Reader *r, uint32_t c, bool in_class)
{
    if (c == '0' && reader_peek(r) - '0' >= 10)
        return 0;
    if (r->unicode || c >= '8') {
        bool is_octal = c < '8' && (in_class || c == '0');
        return invalid_escape(r, c, is_octal ? "Invalid decimal escape" : "Invalid escape");
    }
    uint32_t value = c - '0';
    for (int digits = 1; digits < 3 && value < 32 && reader_peek(r) - '0' < 8; digits++)
        value = value * 8 + reader_next(r) - '0';
    return value;
}

static uint32_t read_identity_escape(Reader *r, uint32_t c, bool in_class)
{
    if (c == 'k' && r->has_names)
        reader_fail(r, "Invalid escape");
    const char *punctuators = r->flags & REGEXP_UNICODE_SETS ? "&-!#%,:;<=>@`~" : "-";
    if (is_one_of(c, "^$\\.*+?()[]{}|/") || (in_class && is_one_of(c, punctuators)))
        return c;
    return invalid_escape(r, c, "Invalid escape");
}

uint32_t read_character_escape(Reader *r, bool in_class)
{
    static const char control_letters[] = "btnvfr"; /* U+0008 and up */
    uint32_t c = reader_next(r);
    if (is_one_of(c, control_letters))
        return '\b' + (uint32_t)(strchr(control_letters, (int)c) - control_letters);
    int32_t value;
    switch (c) {
    case PATTERN_END:
        reader_fail(r, "\\ at end of pattern");
        return 0;
    case 'c':
        return read_control_escape(r, in_class);
    case '0' ... '9':
        return read_digit_escape(r, c, in_class);
    case 'x':
        value = read_hex(r, 2);
        return value >= 0 ? (uint32_t)value : invalid_escape(r, c, "Invalid escape");
    case 'u':
        value = read_unicode_escape(r, r->unicode);
        return value >= 0 ? (uint32_t)value : invalid_escape(r, c, "Invalid Unicode escape");
    default:
        return read_identity_escape(r, c, in_class);
    }
}

static uint32_t read_name_character(Reader *r)
{
    if (reader_peek(r) == PATTERN_END)
        return 0;
    uint32_t c = chars_next_code_point(r->source, &r->index);
    if (c != '\\' || !reader_eat(r, 'u'))
        return c;
    int32_t escaped = read_unicode_escape(r, true);
    if (escaped < 0)
        reader_fail(r, "Invalid Unicode escape");
    return (uint32_t)MAX(escaped, 0);
}

Chars read_group_name(Reader *r)
{
    VEC(uint16_t) name = { 0 };
    do {
        uint32_t c = read_name_character(r);
        if (!(name.count ? unicode_is_identifier_part(c) : unicode_is_identifier_start(c)))
            reader_fail(r, "Invalid capture group name");
        uint16_t units[2];
        for (uint32_t i = 0, count = utf16_encode(units, c); i < count; i++)
            ARENA_PUSH(r->arena, &name, units[i]);
        reader_charge(r, 1);
    } while (!r->error && !reader_eat(r, '>'));
    return chars_utf16(name.items, name.count);
}
