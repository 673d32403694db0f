/* url_record.h: URLs as the WHATWG URL Standard has them.
 *
 * A URL is kept as its serialization, which is ASCII, and is split into its parts when they are
 * needed. Input is UTF-8. A function that takes a VM may leave an exception pending as it fails:
 * see url_host.h. */
#pragma once
#include <vitro.h>

#include "server/host/web/span.h"

/* Without their delimiters. The host, the query and the fragment may be absent. */
typedef struct UrlParts {
    Span scheme, username, password, host, port, path, query, fragment;
} UrlParts;

/* `href` must be what url_parse or url_set wrote. An empty part lies where it would stand. */
UrlParts url_split(Span href);

/* Writes the serialization to `out`, which must be empty. `base` may be NULL. */
bool url_parse(VitroVm *vm, Buffer *out, Span input, const UrlParts *base);

typedef enum UrlSetter {
    URL_SET_PROTOCOL,
    URL_SET_USERNAME,
    URL_SET_PASSWORD,
    URL_SET_HOST,
    URL_SET_HOSTNAME,
    URL_SET_PORT,
    URL_SET_PATHNAME,
    URL_SET_SEARCH,
    URL_SET_HASH,
    URL_SETTER_COUNT,
} UrlSetter;

/* Writes the URL as a setter of the URL class leaves it: unchanged by a value that is not valid. */
void url_set(VitroVm *vm, Buffer *out, UrlParts url, UrlSetter setter, Span value);
