/* websockets.h: the one way in which the server and vitro-dbg start libwebsockets. */
#pragma once
#include <libwebsockets.h>
#include <uv.h>

/* Sets `*info->pcontext` to a context on `loop` with no vhost yet, and completes `info` for
 * lws_create_vhost. Returns NULL, or the reason why there is no context. */
const char *websockets_start(struct lws_context_creation_info *info, uv_loop_t *loop);
