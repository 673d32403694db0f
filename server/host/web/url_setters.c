/* url_setters.c: the setters of the URL class. Each writes the new part to a scratch buffer and
 * points the URL at it, or leaves the URL as it is. */
#include "server/host/web/url_host.h"
#include "server/host/web/url_parts.h"

typedef struct Edit {
    VitroVm *vm;
    UrlParts url;
    Scheme scheme;
    Span given, value; /* the second has no tabs or line breaks */
    Buffer text, port;
} Edit;

static bool has_credentials_or_port(const UrlParts *url)
{
    return !span_is_empty(url->username) || !span_is_empty(url->password) ||
           !span_is_empty(url->port);
}

static bool may_have_credentials_or_port(const Edit *edit)
{
    return !span_is_empty(edit->url.host) && !edit->scheme.is_file;
}

static void set_protocol(Edit *edit)
{
    Span name = { edit->value.start, find_scheme_end(edit->value) };
    if (span_is_empty(name) || (name.end != edit->value.end && *name.end != ':'))
        return;
    append_scheme(&edit->text, name);
    Scheme scheme = scheme_named(span_of_buffer(&edit->text, 0));
    if (scheme.is_special != edit->scheme.is_special ||
        (scheme.is_file && has_credentials_or_port(&edit->url)) ||
        (edit->scheme.is_file && span_is_empty(edit->url.host)))
        return;
    edit->url.scheme = span_of_buffer(&edit->text, 0);
    if (parse_port(scheme, edit->url.port) == NO_PORT)
        edit->url.port = (Span){ 0 };
}

static void set_credential(Edit *edit, Span *part)
{
    if (!may_have_credentials_or_port(edit))
        return;
    percent_encode(&edit->text, edit->given, PERCENT_USERINFO);
    *part = span_of_buffer(&edit->text, 0);
}

static void set_username(Edit *edit)
{
    set_credential(edit, &edit->url.username);
}

static void set_password(Edit *edit)
{
    set_credential(edit, &edit->url.password);
}

/* From the digits that `text` starts with. */
static void read_port(Edit *edit, Span text)
{
    Span digits = { text.start, text.start };
    while (digits.end != text.end && is_decimal_digit(*digits.end))
        digits.end++;
    int32_t port = parse_port(edit->scheme, digits);
    if (span_is_empty(digits) || port == INVALID_PORT)
        return;
    if (port != NO_PORT)
        buffer_append_decimal(&edit->port, (uint32_t)port);
    edit->url.port = span_of_buffer(&edit->port, 0);
}

static void set_port(Edit *edit)
{
    if (span_is_empty(edit->given))
        edit->url.port = (Span){ 0 };
    else if (may_have_credentials_or_port(edit))
        read_port(edit, edit->value);
}

static void read_host(Edit *edit, bool takes_port)
{
    if (has_opaque_path(&edit->url))
        return;
    Span authority = { edit->value.start, find_slash(edit->scheme, edit->value) };
    span_cut_at(&authority, '?');
    span_cut_at(&authority, '#');
    if (edit->scheme.is_file) {
        if (append_file_host(edit->vm, &edit->text, authority))
            edit->url.host = span_of_buffer(&edit->text, 0);
        return;
    }
    Span host = { authority.start, find_port_colon(authority) };
    bool has_colon = host.end != authority.end;
    if ((has_colon && !takes_port) ||
        (span_is_empty(host) && (has_colon || has_credentials_or_port(&edit->url))) ||
        !url_append_host(edit->vm, &edit->text, host, edit->scheme.is_special))
        return;
    edit->url.host = span_of_buffer(&edit->text, 0);
    read_port(edit, (Span){ host.end + has_colon, authority.end });
}

static void set_host(Edit *edit)
{
    read_host(edit, true);
}

static void set_hostname(Edit *edit)
{
    read_host(edit, false);
}

static void set_pathname(Edit *edit)
{
    if (has_opaque_path(&edit->url))
        return;
    append_path(&edit->text, edit->scheme, edit->value);
    if (!edit->text.size && !edit->url.host.start)
        buffer_append_byte(&edit->text, '/');
    edit->url.path = span_of_buffer(&edit->text, 0);
}

/* The value less one leading `delimiter`. False if the part is to be removed. */
static bool read_suffix(Edit *edit, char delimiter)
{
    NEED_OR(!span_is_empty(edit->given), false);
    edit->value.start += *edit->given.start == delimiter;
    return true;
}

static void set_search(Edit *edit)
{
    edit->url.query = (Span){ 0 };
    if (!read_suffix(edit, '?'))
        return;
    append_query(&edit->text, edit->scheme, edit->value);
    edit->url.query = span_of_buffer(&edit->text, 0);
}

static void set_hash(Edit *edit)
{
    edit->url.fragment = (Span){ 0 };
    if (!read_suffix(edit, '#'))
        return;
    percent_encode(&edit->text, edit->value, PERCENT_FRAGMENT);
    edit->url.fragment = span_of_buffer(&edit->text, 0);
}

void url_set(VitroVm *vm, Buffer *out, UrlParts url, UrlSetter setter, Span value)
{
    static void (*const setters[URL_SETTER_COUNT])(Edit *) = {
        [URL_SET_PROTOCOL] = set_protocol, [URL_SET_USERNAME] = set_username,
        [URL_SET_PASSWORD] = set_password, [URL_SET_HOST] = set_host,
        [URL_SET_HOSTNAME] = set_hostname, [URL_SET_PORT] = set_port,
        [URL_SET_PATHNAME] = set_pathname, [URL_SET_SEARCH] = set_search,
        [URL_SET_HASH] = set_hash,
    };
    Buffer storage = { 0 };
    Edit edit = { .vm = vm, .url = url, .scheme = scheme_named(url.scheme), .given = value };
    edit.value = without_breaks(value, &storage);
    setters[setter](&edit);
    append_url(out, &edit.url);
    buffer_free(&edit.text);
    buffer_free(&edit.port);
    buffer_free(&storage);
}
