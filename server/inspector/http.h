/* http.h: the HTTP side of a connection: discovery under /json, and who may upgrade to a
 * websocket. A connection serves one request. Each refusal says why. */
#pragma once
#include "server/inspector/connection.h"

/* Sends the headers and leaves the body in the connection's buffer. False after a refusal. */
bool http_begin_response(Connection *connection, const char *path);

/* False once all of it has left. */
bool http_continue_response(Connection *connection);

/* The target that the request names; NULL after a refusal. */
Target *http_authorize_upgrade(Connection *connection, const char *protocol);
