/* url_parts.h: how each part of a URL is read and written, for the parser and the setters alike. */
#pragma once
#include "server/host/web/percent.h"
#include "server/host/web/url_record.h"

enum { NO_PORT = -1, INVALID_PORT = -2 };

typedef struct Scheme {
    bool is_special, is_file;
    int32_t default_port;
} Scheme;

/* `name` is in lower case. */
Scheme scheme_named(Span name);

static inline bool is_slash(Scheme scheme, char byte)
{
    return byte == '/' || (byte == '\\' && scheme.is_special);
}

static inline const char *find_slash(Scheme scheme, Span text)
{
    while (text.start != text.end && !is_slash(scheme, *text.start))
        text.start++;
    return text.start;
}

/* Like that of mailto:ada. */
static inline bool has_opaque_path(const UrlParts *url)
{
    return !url->host.start && (span_is_empty(url->path) || *url->path.start != '/');
}

/* Without a host, such a path is written after "/." so that it reads back as a path. */
static inline bool looks_like_authority(Span text)
{
    return span_size(text) >= 2 && text.start[0] == '/' && text.start[1] == '/';
}

/* The text less its tabs and line breaks, which is put in `storage` if it had any. */
Span without_breaks(Span text, Buffer *storage);

/* Where the longest start that could be a scheme ends. */
const char *find_scheme_end(Span text);
void append_scheme(Buffer *out, Span name);

/* The colon before a port, or the end. */
const char *find_port_colon(Span host_and_port);

/* Empty digits and the scheme's default are NO_PORT. */
int32_t parse_port(Scheme scheme, Span digits);

/* For a file URL, whose host may be empty, and is if it is "localhost". */
bool append_file_host(VitroVm *vm, Buffer *out, Span text);

/* Does it start with a whole segment such as C: or C| ? */
bool starts_with_drive(Span path);

/* These change the path that `out` has from `path_start` on. The second takes segments with no
 * slash before the first, and the third a whole path. */
void shorten_path(Buffer *out, size_t path_start, Scheme scheme);
void append_segments(Buffer *out, size_t path_start, Scheme scheme, Span segments);
void append_path(Buffer *out, Scheme scheme, Span path);

void append_query(Buffer *out, Scheme scheme, Span query);

/* Serializes the scheme and whatever authority there is, or everything. */
void append_up_to_path(Buffer *out, const UrlParts *url);
void append_url(Buffer *out, const UrlParts *url);
