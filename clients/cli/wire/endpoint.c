#include "clients/cli/wire/endpoint.h"

#include <ctype.h>

static const struct Scheme {
    const char *prefix;
    int default_port;
    bool is_secure, is_unix, names_websocket;
} schemes[] = {
    { "ws://", 80, .names_websocket = true },
    { "wss://", 443, .is_secure = true, .names_websocket = true },
    { "http://", 80, .is_secure = false },
    { "https://", 443, .is_secure = true },
    { "ws+unix://", .is_unix = true, .names_websocket = true },
    { "unix:", .is_unix = true },
    { "", .names_websocket = true },
};

/* These go into a request's head, where a blank or a control would start something else. */
static bool is_token(const char *text)
{
    for (; *text; text++) {
        if (!isgraph((uint8_t)*text))
            return false;
    }
    return true;
}

static bool parse_authority(Endpoint *endpoint, const char *authority)
{
    if (text_to_number(authority, &endpoint->port)) {
        endpoint->host = mem_copy_text("127.0.0.1");
        return true;
    }
    bool is_bracketed = *authority == '[';
    const char *end = strchrnul(authority, is_bracketed ? ']' : ':');
    endpoint->host = text_trimmed(authority + is_bracketed, end);
    if (is_bracketed && !*end++)
        return false;
    return is_token(authority) &&
           (!*end || (*end == ':' && text_to_number(end + 1, &endpoint->port)));
}

bool endpoint_parse(Endpoint *endpoint, const char *text)
{
    const struct Scheme *scheme = schemes;
    while (!text_starts_with(text, scheme->prefix))
        scheme++;
    text += strlen(scheme->prefix);
    *endpoint = (Endpoint){ .port = scheme->default_port,
                            .is_secure = scheme->is_secure,
                            .is_unix = scheme->is_unix };
    const char *end, *path;
    if (scheme->is_unix) {
        const char *colon = scheme->names_websocket ? strrchr(text, ':') : NULL;
        end = colon ?: strchr(text, 0);
        path = colon ? colon + 1 : end;
        endpoint->host = text_trimmed(text, end);
    } else {
        end = path = strchrnul(text, '/');
        AUTO_TEXT *authority = text_trimmed(text, end);
        if (!parse_authority(endpoint, authority) || endpoint->port < 1 || endpoint->port > 65535)
            return false;
    }
    if (scheme->names_websocket && strlen(path) > 1)
        endpoint->path = mem_copy_text(path);
    return *endpoint->host && is_token(path);
}

char *endpoint_name(const Endpoint *endpoint)
{
    if (endpoint->is_unix)
        return mem_copy_text(endpoint->host);
    return text_format(strchr(endpoint->host, ':') ? "[%s]:%d" : "%s:%d", endpoint->host,
                       endpoint->port);
}

void endpoint_free(Endpoint *endpoint)
{
    free(endpoint->host);
    free(endpoint->path);
    *endpoint = (Endpoint){ 0 };
}
