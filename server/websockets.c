#include "server/websockets.h"

#include <string.h>

#include "vm/platform/working_folder.h"

static void create_context(void *data)
{
    const struct lws_context_creation_info *info = data;
    *info->pcontext = lws_create_context(info);
}

/* From 4.2 on, making a context loads any file in the working folder that is named like the libuv
 * plug-in, and no option stops it. So it is made elsewhere. Vhosts, which read files that the user
 * has named, are left to the caller. */
const char *websockets_start(struct lws_context_creation_info *info, uv_loop_t *loop)
{
    void *loops[] = { loop };
    info->options |= LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS;
    info->foreign_loops = loops;
    info->uid = -1;
    info->gid = -1;
    lws_set_log_level(0, NULL);
    int error = run_in_root_folder(create_context, info);
    info->foreign_loops = NULL;
    if (error)
        return strerror(error);
    return *info->pcontext ? NULL : "is its libuv plug-in (libwebsockets-evlib-uv) installed?";
}
