#include "server/host/web/url_parts.h"

#include "server/host/web/url_host.h"

Scheme scheme_named(Span name)
{
    if (span_is(name, "https") || span_is(name, "wss"))
        return (Scheme){ true, false, 443 };
    if (span_is(name, "http") || span_is(name, "ws"))
        return (Scheme){ true, false, 80 };
    if (span_is(name, "ftp"))
        return (Scheme){ true, false, 21 };
    bool is_file = span_is(name, "file");
    return (Scheme){ is_file, is_file, NO_PORT };
}

static bool is_break(char byte)
{
    return byte == '\t' || byte == '\n' || byte == '\r';
}

Span without_breaks(Span text, Buffer *storage)
{
    if (LIKELY(span_find(text, '\t') == text.end && span_find(text, '\n') == text.end &&
               span_find(text, '\r') == text.end))
        return text;
    for (const char *at = text.start; at != text.end; at++) {
        if (!is_break(*at))
            buffer_append_byte(storage, *at);
    }
    return span_of_buffer(storage, 0);
}

static bool is_letter(char byte)
{
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

const char *find_scheme_end(Span text)
{
    const char *at = text.start;
    while (at != text.end &&
           (is_letter(*at) || (at != text.start &&
                               (is_decimal_digit(*at) || *at == '+' || *at == '-' || *at == '.'))))
        at++;
    return at;
}

/* Each byte that a scheme may have, but for a capital, has this bit already. */
void append_scheme(Buffer *out, Span name)
{
    char *to = buffer_reserve(out, span_size(name));
    for (const char *at = name.start; at != name.end; at++)
        *to++ = (char)(*at | 0x20);
    out->size += span_size(name);
}

const char *find_port_colon(Span host_and_port)
{
    const char *at = host_and_port.start;
    while (at != host_and_port.end && *at != ':')
        at = *at == '[' ? span_find((Span){ at, host_and_port.end }, ']') : at + 1;
    return at;
}

int32_t parse_port(Scheme scheme, Span digits)
{
    int32_t port = 0;
    for (const char *at = digits.start; at != digits.end; at++) {
        port = port * 10 + (*at - '0');
        if (!is_decimal_digit(*at) || port > UINT16_MAX)
            return INVALID_PORT;
    }
    return span_is_empty(digits) || port == scheme.default_port ? NO_PORT : port;
}

bool append_file_host(VitroVm *vm, Buffer *out, Span text)
{
    size_t start = out->size;
    NEED_OR(span_is_empty(text) || url_append_host(vm, out, text, true), false);
    if (span_is(span_of_buffer(out, start), "localhost"))
        out->size = start;
    return true;
}

bool starts_with_drive(Span path)
{
    const char *at = path.start;
    return span_size(path) >= 2 && is_letter(at[0]) && (at[1] == ':' || at[1] == '|') &&
           (span_size(path) == 2 || at[2] == '/' || at[2] == '\\');
}

void shorten_path(Buffer *out, size_t path_start, Scheme scheme)
{
    Span path = span_of_buffer(out, path_start);
    if (scheme.is_file && span_size(path) == strlen("/C:") && is_letter(path.start[1]) &&
        path.start[2] == ':')
        return;
    while (out->size > path_start && out->bytes[--out->size] != '/')
        continue;
}

/* How many dots make up the segment, where %2e is one too; 0 if it has anything else. */
static size_t count_dots(Span segment)
{
    size_t count = 0;
    for (const char *at = segment.start; at != segment.end; at++, count++) {
        if (*at == '%' && segment.end - at > 2 && at[1] == '2' && (at[2] | 0x20) == 'e')
            at += 2;
        else if (*at != '.')
            return 0;
    }
    return count;
}

static void append_segment(Buffer *out, size_t path_start, Scheme scheme, Span segment)
{
    bool is_drive = scheme.is_file && out->size == path_start && starts_with_drive(segment);
    buffer_append_byte(out, '/');
    percent_encode(out, segment, PERCENT_PATH);
    if (is_drive)
        out->bytes[out->size - 1] = ':';
}

void append_segments(Buffer *out, size_t path_start, Scheme scheme, Span segments)
{
    for (;;) {
        Span segment = { segments.start, find_slash(scheme, segments) };
        bool is_last = segment.end == segments.end;
        size_t dots = count_dots(segment);
        if (dots == 2)
            shorten_path(out, path_start, scheme);
        if (dots != 1 && dots != 2)
            append_segment(out, path_start, scheme, segment);
        else if (is_last)
            buffer_append_byte(out, '/');
        if (is_last)
            return;
        segments.start = segment.end + 1;
    }
}

void append_path(Buffer *out, Scheme scheme, Span path)
{
    if (span_is_empty(path) && !scheme.is_special)
        return;
    path.start += !span_is_empty(path) && is_slash(scheme, *path.start);
    append_segments(out, out->size, scheme, path);
}

void append_query(Buffer *out, Scheme scheme, Span query)
{
    percent_encode(out, query, scheme.is_special ? PERCENT_SPECIAL_QUERY : PERCENT_QUERY);
}

static void append_delimited(Buffer *out, char delimiter, Span part)
{
    buffer_append_byte(out, delimiter);
    buffer_append_span(out, part);
}

void append_up_to_path(Buffer *out, const UrlParts *url)
{
    buffer_append_span(out, url->scheme);
    buffer_append_byte(out, ':');
    if (!url->host.start)
        return;
    buffer_append_text(out, "//");
    buffer_append_span(out, url->username);
    if (!span_is_empty(url->password))
        append_delimited(out, ':', url->password);
    if (!span_is_empty(url->username) || !span_is_empty(url->password))
        buffer_append_byte(out, '@');
    buffer_append_span(out, url->host);
    if (!span_is_empty(url->port))
        append_delimited(out, ':', url->port);
}

void append_url(Buffer *out, const UrlParts *url)
{
    append_up_to_path(out, url);
    if (!url->host.start && looks_like_authority(url->path))
        buffer_append_text(out, "/.");
    buffer_append_span(out, url->path);
    if (url->query.start)
        append_delimited(out, '?', url->query);
    if (url->fragment.start)
        append_delimited(out, '#', url->fragment);
}
