#include "server/host/web/ip_address.h"

#include <arpa/inet.h>

#include "vm/base/chars.h"

enum { IPV4_BYTES = 4, IPV6_PIECES = 8 };

/* A value past 32 bits stops growing. */
static bool parse_number(Span text, uint64_t *value)
{
    if (span_is_empty(text))
        return false;
    unsigned radix = *text.start == '0' ? 8 : 10;
    if (radix == 8 && span_size(text) > 1 && text.start[1] == 'x') {
        radix = 16;
        text.start += 2;
    }
    *value = 0;
    for (const char *at = text.start; at != text.end; at++) {
        unsigned digit = (unsigned)hex_digit_value((uint8_t)*at);
        if (digit >= radix)
            return false;
        *value = MIN(*value * radix + digit, (uint64_t)UINT32_MAX + 1);
    }
    return true;
}

static Span without_final_dot(Span domain)
{
    domain.end -= !span_is_empty(domain) && domain.end[-1] == '.';
    return domain;
}

bool ipv4_is_meant(Span domain)
{
    domain = without_final_dot(domain);
    Span last = { domain.end, domain.end };
    bool is_decimal = true;
    for (; last.start != domain.start && last.start[-1] != '.'; last.start--)
        is_decimal &= is_decimal_digit(last.start[-1]);
    uint64_t value;
    return !span_is_empty(last) && (is_decimal || parse_number(last, &value));
}

bool ipv4_parse(Span domain, uint32_t *address)
{
    Span rest = without_final_dot(domain);
    *address = 0;
    for (int bytes_left = IPV4_BYTES; bytes_left; bytes_left--) {
        const char *dot = span_find(rest, '.');
        uint64_t value;
        NEED_OR(parse_number((Span){ rest.start, dot }, &value), false);
        if (dot == rest.end) {
            *address |= (uint32_t)value;
            return value >> (8 * bytes_left) == 0;
        }
        NEED_OR(value <= UINT8_MAX, false);
        *address |= (uint32_t)value << (8 * (bytes_left - 1));
        rest.start = dot + 1;
    }
    return false;
}

void ipv4_append(Buffer *out, uint32_t address)
{
    for (int shift = 24; shift >= 0; shift -= 8) {
        buffer_append_decimal(out, address >> shift & UINT8_MAX);
        buffer_append_text(out, shift ? "." : "");
    }
}

/* The first of the longest runs of zeros, if it has two or more; else none, at the end. */
static void find_zeros(const uint16_t pieces[IPV6_PIECES], int *start, int *length)
{
    *start = IPV6_PIECES;
    *length = 1;
    for (int at = 0, run = 0; at < IPV6_PIECES; at++) {
        run = pieces[at] ? 0 : run + 1;
        if (run > *length) {
            *start = at + 1 - run;
            *length = run;
        }
    }
}

/* The standard's syntax is that of inet_pton, but inet_ntop would write some with dots. */
bool ipv6_append_canonical(Buffer *out, Span text)
{
    char terminated[INET6_ADDRSTRLEN] = "";
    uint16_t pieces[IPV6_PIECES];
    NEED_OR(span_size(text) < sizeof terminated && span_find(text, '\0') == text.end, false);
    memcpy(terminated, text.start, span_size(text));
    NEED_OR(inet_pton(AF_INET6, terminated, pieces) == 1, false);
    int zeros, zero_count;
    find_zeros(pieces, &zeros, &zero_count);
    buffer_append_byte(out, '[');
    for (int at = 0; at < IPV6_PIECES; at++) {
        if (at == zeros)
            buffer_append_text(out, at ? ":" : "::");
        else if (at < zeros || at >= zeros + zero_count)
            buffer_printf(out, "%x%s", ntohs(pieces[at]), at + 1 < IPV6_PIECES ? ":" : "");
    }
    buffer_append_byte(out, ']');
    return true;
}
