/* url_parser.c: the standard's basic URL parser. Where that is a machine that takes a code point at
 * a time, this cuts the input into its parts and writes each straight to the serialization. */
#include "server/host/web/url_host.h"
#include "server/host/web/url_parts.h"

typedef struct UrlParser {
    VitroVm *vm;
    Buffer *out;
    Span rest; /* what is still to read before the query */
    Span query, fragment;
    Scheme scheme;
    const UrlParts *base; /* NULL unless the input may be relative to it */
} UrlParser;

static bool skip_slash(UrlParser *p)
{
    bool has_one = !span_is_empty(p->rest) && is_slash(p->scheme, *p->rest.start);
    p->rest.start += has_one;
    return has_one;
}

/* Up to two. */
static int skip_slashes(UrlParser *p)
{
    return skip_slash(p) ? 1 + skip_slash(p) : 0;
}

/* Takes them off the front of the authority, and says whether it had an @. */
static bool take_credentials(Buffer *out, Span *authority)
{
    const char *sign = memrchr(authority->start, '@', span_size(*authority));
    if (!sign)
        return false;
    Span username = { authority->start, sign }, password = span_cut_at(&username, ':');
    percent_encode(out, username, PERCENT_USERINFO);
    if (!span_is_empty(password)) {
        buffer_append_byte(out, ':');
        percent_encode(out, password, PERCENT_USERINFO);
    }
    if (!span_is_empty(username) || !span_is_empty(password))
        buffer_append_byte(out, '@');
    authority->start = sign + 1;
    return true;
}

static bool parse_authority_and_path(UrlParser *p)
{
    while (p->scheme.is_special && skip_slash(p))
        continue;
    Span authority = { p->rest.start, find_slash(p->scheme, p->rest) };
    buffer_append_text(p->out, "//");
    bool has_credentials = take_credentials(p->out, &authority);
    Span host = { authority.start, find_port_colon(authority) };
    bool has_colon = host.end != authority.end;
    if (span_is_empty(host) && (has_credentials || has_colon))
        return false;
    int32_t port = parse_port(p->scheme, (Span){ host.end + has_colon, authority.end });
    NEED_OR(port != INVALID_PORT && url_append_host(p->vm, p->out, host, p->scheme.is_special),
            false);
    if (port != NO_PORT) {
        buffer_append_byte(p->out, ':');
        buffer_append_decimal(p->out, (uint32_t)port);
    }
    append_path(p->out, p->scheme, (Span){ authority.end, p->rest.end });
    return true;
}

/* The rest replaces the last segment of the base's path. With no rest, the base's query may stay.
 */
static void resolve_path(UrlParser *p)
{
    size_t path_start = p->out->size;
    if (!p->scheme.is_file || !starts_with_drive(p->rest))
        buffer_append_span(p->out, p->base->path);
    if (!span_is_empty(p->rest)) {
        shorten_path(p->out, path_start, p->scheme);
        append_segments(p->out, path_start, p->scheme, p->rest);
    } else if (!p->query.start) {
        p->query = p->base->query;
    }
}

static void protect_path(Buffer *out, size_t path_start)
{
    if (!looks_like_authority(span_of_buffer(out, path_start)))
        return;
    size_t size = out->size - path_start;
    buffer_append_text(out, "/.");
    memmove(out->bytes + path_start + 2, out->bytes + path_start, size);
    memcpy(out->bytes + path_start, (char[]){ '/', '.' }, 2);
}

static bool parse_hierarchical(UrlParser *p)
{
    int slashes = skip_slashes(p);
    if (slashes == 2 || (p->scheme.is_special && !p->base))
        return parse_authority_and_path(p);
    if (p->base) {
        p->out->size = 0;
        append_up_to_path(p->out, p->base);
    }
    size_t path_start = p->out->size;
    if (p->base && !slashes)
        resolve_path(p);
    else
        append_segments(p->out, path_start, p->scheme, p->rest);
    if (!p->base || !p->base->host.start)
        protect_path(p->out, path_start);
    return true;
}

/* An absolute path stays on its base's drive, unless it names one. */
static void append_base_drive(UrlParser *p)
{
    Span segments = { p->base->path.start + 1, p->base->path.end };
    if (!starts_with_drive(p->rest) && starts_with_drive(segments) && segments.start[1] == ':')
        buffer_append(p->out, p->base->path.start, strlen("/C:"));
}

static bool parse_file(UrlParser *p)
{
    buffer_append_text(p->out, "//");
    int slashes = skip_slashes(p);
    if (slashes == 2 && !starts_with_drive(p->rest)) {
        Span host = { p->rest.start, find_slash(p->scheme, p->rest) };
        NEED_OR(append_file_host(p->vm, p->out, host), false);
        append_path(p->out, p->scheme, (Span){ host.end, p->rest.end });
        return true;
    }
    bool is_relative = p->base && slashes < 2;
    if (is_relative)
        buffer_append_span(p->out, p->base->host);
    size_t path_start = p->out->size;
    if (is_relative && slashes)
        append_base_drive(p);
    if (is_relative && !slashes)
        resolve_path(p);
    else
        append_segments(p->out, path_start, p->scheme, p->rest);
    return true;
}

/* A last space is encoded, or it would be trimmed once a setter removed what follows. */
static void parse_opaque_path(UrlParser *p)
{
    bool ends_in_space = !span_is_empty(p->rest) && p->rest.end[-1] == ' ';
    p->rest.end -= ends_in_space;
    percent_encode(p->out, p->rest, PERCENT_CONTROLS);
    buffer_append_text(p->out, ends_in_space ? "%20" : "");
}

/* Only a fragment can be relative to an opaque path. */
static bool parse_against_opaque_base(UrlParser *p)
{
    UrlParts whole = *p->base;
    whole.fragment = (Span){ 0 };
    append_url(p->out, &whole);
    return span_is_empty(p->rest) && !p->query.start && p->fragment.start;
}

static bool parse_up_to_query(UrlParser *p)
{
    Span name = { p->rest.start, find_scheme_end(p->rest) };
    bool has_scheme = !span_is_empty(name) && name.end != p->rest.end && *name.end == ':';
    if (has_scheme)
        p->rest.start = name.end + 1;
    else if (!p->base || has_opaque_path(p->base))
        return p->base && parse_against_opaque_base(p);
    append_scheme(p->out, has_scheme ? name : p->base->scheme);
    p->scheme = scheme_named(span_of_buffer(p->out, 0));
    if (has_scheme && p->base &&
        !(p->scheme.is_special && span_is(p->base->scheme, buffer_text(p->out))))
        p->base = NULL;
    buffer_append_byte(p->out, ':');
    if (p->scheme.is_file)
        return parse_file(p);
    if (p->scheme.is_special || p->base || (!span_is_empty(p->rest) && *p->rest.start == '/'))
        return parse_hierarchical(p);
    parse_opaque_path(p);
    return true;
}

static Span trim_controls_and_spaces(Span text)
{
    while (!span_is_empty(text) && (uint8_t)*text.start <= ' ')
        text.start++;
    while (!span_is_empty(text) && (uint8_t)text.end[-1] <= ' ')
        text.end--;
    return text;
}

bool url_parse(VitroVm *vm, Buffer *out, Span input, const UrlParts *base)
{
    Buffer storage = { 0 };
    UrlParser p = { .vm = vm, .out = out, .base = base };
    p.rest = without_breaks(trim_controls_and_spaces(input), &storage);
    p.fragment = span_cut_at(&p.rest, '#');
    p.query = span_cut_at(&p.rest, '?');
    bool is_valid = parse_up_to_query(&p);
    if (p.query.start) {
        buffer_append_byte(out, '?');
        append_query(out, p.scheme, p.query);
    }
    if (p.fragment.start) {
        buffer_append_byte(out, '#');
        percent_encode(out, p.fragment, PERCENT_FRAGMENT);
    }
    buffer_free(&storage);
    return is_valid;
}

static Span empty_at(const char *place)
{
    return (Span){ place, place };
}

static void split_authority(UrlParts *url, Span authority)
{
    const char *sign = span_find(authority, '@');
    url->username = url->password = empty_at(authority.start);
    if (sign != authority.end) {
        url->username.end = span_find((Span){ authority.start, sign }, ':');
        url->password = (Span){ url->username.end + (url->username.end != sign), sign };
        authority.start = sign + 1;
    }
    url->host = (Span){ authority.start, find_port_colon(authority) };
    url->port = (Span){ url->host.end + (url->host.end != authority.end), authority.end };
}

UrlParts url_split(Span href)
{
    UrlParts url = { .scheme = href };
    url.fragment = span_cut_at(&url.scheme, '#');
    url.query = span_cut_at(&url.scheme, '?');
    url.path = span_cut_at(&url.scheme, ':');
    if (looks_like_authority(url.path)) {
        Span after_slashes = { url.path.start + 2, url.path.end };
        url.path.start = span_find(after_slashes, '/');
        split_authority(&url, (Span){ after_slashes.start, url.path.start });
        return url;
    }
    url.username = url.password = url.port = empty_at(url.path.start);
    if (span_size(url.path) > 2 && span_is((Span){ url.path.start, url.path.start + 3 }, "/./"))
        url.path.start += 2;
    return url;
}
