#include "server/inspector/http.h"

#include "protocol/domain.h"
#include "server/inspector/peer.h"

enum {
    HEADER_VALUE_SIZE = 512,
    LIST_SIZE = 127, /* what libwebsockets has room for */
    KEY_LENGTH = 24,
};

static bool refuse(Connection *connection, unsigned status, const char *reason)
{
    lws_return_http_status(connection->socket, status, reason);
    return false;
}

/* lws_hdr_copy gives 0 for a header that is absent and -1 for one that is too long. */
static bool check_headers(Connection *connection, char host[HEADER_VALUE_SIZE])
{
    const VitroServerOptions *options = &connection->server->options;
    if (!lws_hdr_total_length(connection->socket, WSI_TOKEN_GET_URI))
        return refuse(connection, HTTP_STATUS_METHOD_NOT_ALLOWED, "Only GET is served.");
    if (lws_hdr_copy(connection->socket, host, HEADER_VALUE_SIZE, WSI_TOKEN_HOST) <= 0 ||
        !access_allows_host(host, options->allowed_hosts))
        return refuse(connection, HTTP_STATUS_FORBIDDEN,
                      "Host must be localhost, an IP address or an allowed name.");
    char origin[HEADER_VALUE_SIZE];
    int length = lws_hdr_copy(connection->socket, origin, sizeof origin, WSI_TOKEN_ORIGIN);
    if (length < 0 || (length && !access_allows_origin(origin, options->allowed_origins)))
        return refuse(connection, HTTP_STATUS_FORBIDDEN,
                      "Origin must be DevTools, a loopback address or an allowed origin.");
    return true;
}

static bool lists(struct lws *socket, enum lws_token_indexes header, const char *wanted,
                  int (*compare)(const char *, const char *))
{
    char list[LIST_SIZE], *rest;
    if (lws_hdr_copy(socket, list, sizeof list, header) <= 0)
        return false;
    for (char *item = strtok_r(list, ", \t", &rest); item; item = strtok_r(NULL, ", \t", &rest))
        if (!compare(item, wanted))
            return true;
    return false;
}

/* libwebsockets would hang up on these without a word, or take any version for 13. */
static const char *find_handshake_fault(struct lws *socket, const char *upgrade)
{
    if (strcasecmp(upgrade, "websocket"))
        return "The only upgrade is to a websocket.";
    if (!lists(socket, WSI_TOKEN_CONNECTION, "upgrade", strcasecmp))
        return "Connection must list Upgrade.";
    if (!lists(socket, WSI_TOKEN_VERSION, "13", strcmp))
        return "Sec-WebSocket-Version must be 13.";
    if (lws_hdr_total_length(socket, WSI_TOKEN_KEY) != KEY_LENGTH)
        return "Sec-WebSocket-Key must be 16 bytes in base64.";
    if (lws_hdr_total_length(socket, WSI_TOKEN_PROTOCOL) &&
        !lists(socket, WSI_TOKEN_PROTOCOL, SUBPROTOCOL, strcmp))
        return "Ask for no subprotocol, or for " SUBPROTOCOL ".";
    return NULL;
}

Target *http_authorize_upgrade(Connection *connection, const char *protocol)
{
    _Static_assert(MAX_CLIENTS == 128, "the limit is stated below");
    char host[HEADER_VALUE_SIZE], path[HEADER_VALUE_SIZE];
    if (!check_headers(connection, host))
        return NULL;
    bool has_path = lws_hdr_copy(connection->socket, path, sizeof path, WSI_TOKEN_GET_URI) > 0;
    Target *target = has_path ? server_find_target(connection->server, path + 1) : NULL;
    const char *fault = find_handshake_fault(connection->socket, protocol);
    if (fault)
        refuse(connection, HTTP_STATUS_BAD_REQUEST, fault);
    else if (!target)
        refuse(connection, HTTP_STATUS_NOT_FOUND, "No target has this id.");
    else if (connection_count(connection->server, false) >= MAX_CLIENTS)
        refuse(connection, HTTP_STATUS_SERVICE_UNAVAILABLE, "The limit of 128 clients is reached.");
    else
        return target;
    return NULL;
}

static void write_frontend_url(Buffer *out, const char *key, const char *page, const char *url)
{
    int scheme_length = (int)strcspn(url, ":");
    json_format(out, key, "devtools://devtools/bundled/%s?experiments=true&v8only=true&%.*s=%s",
                page, scheme_length, url, url + scheme_length + strlen("://"));
}

/* Clients look for the type "node". */
static void write_target(Buffer *out, const VitroServer *server, const Target *target,
                         const char *host)
{
    Buffer url = { 0 };
    server_format_url(server, target, host, &url);
    json_begin_object(out, NULL);
    json_text(out, "description", "vitro instance");
    if (!listener_is_unix(&server->listener)) {
        write_frontend_url(out, "devtoolsFrontendUrl", "js_app.html", buffer_text(&url));
        write_frontend_url(out, "devtoolsFrontendUrlCompat", "inspector.html", buffer_text(&url));
    }
    json_text(out, "id", target->id.text);
    json_text(out, "title", target->name);
    json_text(out, "type", "node");
    json_text(out, "url", target->url);
    json_text(out, "webSocketDebuggerUrl", buffer_text(&url));
    json_end_object(out);
    buffer_free(&url);
}

/* js-debug sends a Host without a port, which would make a URL that leads elsewhere. */
static bool write_targets(Connection *connection, Buffer *out, const char *host)
{
    if (!peer_is_trusted(lws_get_socket_fd(connection->socket)))
        return refuse(connection, HTTP_STATUS_FORBIDDEN,
                      "Targets are listed only on loopback, to the user who runs the program. "
                      "Use the URL that it printed.");
    Authority authority;
    bool has_port = authority_parse(host, &authority) && authority.port >= 0;
    json_begin_array(out, NULL);
    VEC_FOR_EACH (target, &connection->server->targets)
        write_target(out, connection->server, *target, has_port ? host : NULL);
    json_end_array(out);
    return true;
}

static bool is_path(const char *path, const char *expected)
{
    size_t length = strlen(expected);
    return !strncmp(path, expected, length) && (!path[length] || !strcmp(path + length, "/"));
}

static bool write_document(Connection *connection, Buffer *out, const char *path, const char *host)
{
    if (is_path(path, "/json") || is_path(path, "/json/list"))
        return write_targets(connection, out, host);
    if (is_path(path, "/json/version"))
        JSON_LITERAL(out, NULL,
                     "{\"Browser\":\"vitro/v" VITRO_VERSION "\",\"Protocol-Version\":\"1.3\"}");
    else if (is_path(path, "/json/protocol"))
        cdp_write_schema(out);
    else
        return refuse(connection, HTTP_STATUS_NOT_FOUND,
                      "Try /json/list, /json/version or /json/protocol.");
    return true;
}

static bool write_headers(struct lws *socket, size_t body_size)
{
    uint8_t bytes[LWS_PRE + 512], *start = bytes + LWS_PRE, *cursor = start;
    uint8_t *end = bytes + sizeof bytes;
    return !lws_add_http_common_headers(socket, HTTP_STATUS_OK, "application/json; charset=UTF-8",
                                        body_size, &cursor, end) &&
           !lws_add_http_header_by_token(socket, WSI_TOKEN_HTTP_CACHE_CONTROL,
                                         (const uint8_t *)"no-store", 8, &cursor, end) &&
           !lws_add_http_header_by_token(socket, WSI_TOKEN_CONNECTION, (const uint8_t *)"close", 5,
                                         &cursor, end) &&
           !lws_finalize_write_http_header(socket, start, &cursor, end);
}

bool http_begin_response(Connection *connection, const char *path)
{
    char host[HEADER_VALUE_SIZE];
    Buffer body = { 0 };
    bool accepted = check_headers(connection, host) &&
                    write_document(connection, &body, path, host) &&
                    write_headers(connection->socket, body.size);
    if (accepted) {
        buffer_append(&connection->buffer, (char[LWS_PRE]){ 0 }, LWS_PRE);
        buffer_append(&connection->buffer, body.bytes, body.size);
        lws_callback_on_writable(connection->socket);
    }
    buffer_free(&body);
    return accepted;
}

bool http_continue_response(Connection *connection)
{
    Buffer *body = &connection->buffer;
    if (body->size)
        lws_write(connection->socket, (uint8_t *)body->bytes + LWS_PRE, body->size - LWS_PRE,
                  LWS_WRITE_HTTP_FINAL);
    buffer_free(body);
    return lws_partial_buffered(connection->socket) &&
           lws_callback_on_writable(connection->socket) >= 0;
}
