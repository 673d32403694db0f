#include "server/host/web/url_host.h"

#include "server/host/intl/icu/library.h"
#include "server/host/web/ip_address.h"
#include "server/host/web/percent.h"
#include "vm/base/utf8.h"

enum { NOT_IN_HOST = 1, NOT_IN_DOMAIN = 2, FORBIDDEN = NOT_IN_HOST | NOT_IN_DOMAIN };

/* clang-format off */
static const uint8_t forbidden[256] = {
    ['\0'] = FORBIDDEN, ['\t'] = FORBIDDEN, ['\n'] = FORBIDDEN, ['\r'] = FORBIDDEN,
    [' '] = FORBIDDEN, ['#'] = FORBIDDEN, ['/'] = FORBIDDEN, [':'] = FORBIDDEN, ['<'] = FORBIDDEN,
    ['>'] = FORBIDDEN, ['?'] = FORBIDDEN, ['@'] = FORBIDDEN, ['['] = FORBIDDEN, ['\\'] = FORBIDDEN,
    [']'] = FORBIDDEN, ['^'] = FORBIDDEN, ['|'] = FORBIDDEN,
    [1 ... 8] = NOT_IN_DOMAIN, [11 ... 12] = NOT_IN_DOMAIN, [14 ... 31] = NOT_IN_DOMAIN,
    ['%'] = NOT_IN_DOMAIN, [0x7f ... 0xff] = NOT_IN_DOMAIN,
};
/* clang-format on */

static bool append_opaque_host(Buffer *out, Span text)
{
    for (const char *at = text.start; at != text.end; at++)
        NEED_OR(!(forbidden[(uint8_t)*at] & NOT_IN_HOST), false);
    percent_encode(out, text, PERCENT_CONTROLS);
    return true;
}

/* Appends nothing unless all of it may stand in a domain. */
static bool append_lower_case(Buffer *out, Span text)
{
    char *to = buffer_reserve(out, span_size(text));
    for (const char *at = text.start; at != text.end; at++) {
        NEED_OR(!(forbidden[(uint8_t)*at] & NOT_IN_DOMAIN), false);
        *to++ = (char)(*at >= 'A' && *at <= 'Z' ? *at | 0x20 : *at);
    }
    out->size += span_size(text);
    return true;
}

/* UTS 46 with the standard's settings, which check neither hyphens nor the lengths that DNS has. */
static bool idna_to_ascii(Buffer *out, Span domain)
{
    enum {
        OPTIONS = UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII,
        ALLOWED = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                  UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                  UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4,
    };
    UErrorCode status = U_ZERO_ERROR;
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UIDNA *idna = icu.uidna_openUTS46(OPTIONS, &status);
    int32_t length = (int32_t)span_size(domain);
    int32_t size = icu.uidna_nameToASCII_UTF8(idna, domain.start, length, NULL, 0, &info, &status);
    if (status == U_BUFFER_OVERFLOW_ERROR) {
        status = U_ZERO_ERROR;
        icu.uidna_nameToASCII_UTF8(idna, domain.start, length, buffer_reserve(out, (size_t)size),
                                   size, &info, &status);
        out->size += (size_t)size;
    }
    icu.uidna_close(idna);
    return U_SUCCESS(status) && !(info.errors & ~(uint32_t)ALLOWED);
}

static NOINLINE bool append_encoded_domain(VitroVm *vm, Buffer *out, Span text)
{
    Buffer decoded = { 0 }, ascii = { 0 };
    percent_decode(&decoded, text, false);
    Span domain = span_of_buffer(&decoded, 0);
    bool is_valid = utf8_ascii_prefix(decoded.bytes, decoded.size) == decoded.size
                        ? append_lower_case(out, domain)
                        : icu_load(vm) && idna_to_ascii(&ascii, domain) &&
                              append_lower_case(out, span_of_buffer(&ascii, 0));
    buffer_free(&decoded);
    buffer_free(&ascii);
    return is_valid;
}

static bool append_domain(VitroVm *vm, Buffer *out, Span text)
{
    size_t start = out->size;
    NEED_OR(append_lower_case(out, text) || append_encoded_domain(vm, out, text), false);
    Span domain = span_of_buffer(out, start);
    if (!ipv4_is_meant(domain))
        return !span_is_empty(domain);
    uint32_t address;
    NEED_OR(ipv4_parse(domain, &address), false);
    out->size = start;
    ipv4_append(out, address);
    return true;
}

bool url_append_host(VitroVm *vm, Buffer *out, Span text, bool is_special)
{
    if (!span_is_empty(text) && *text.start == '[')
        return text.end[-1] == ']' &&
               ipv6_append_canonical(out, (Span){ text.start + 1, text.end - 1 });
    return is_special ? append_domain(vm, out, text) : append_opaque_host(out, text);
}
