/* masking.h: finds a client's unmasked frames, on which RFC 6455 (5.1) has a server close.
 *
 * libwebsockets up to 4.5 accepts them, and does not say which they are. But it hands over a
 * payload where it was read, with LWS_PRE bytes before it, and there lies the frame's head if that
 * came in the same read. A head that came earlier, an empty frame and a control frame pass. */
#pragma once
#include <libwebsockets.h>

#include "vm/base/base.h"

/* Zeroed for a new connection. */
typedef struct MaskCheck {
    uintptr_t previous_end;
    bool is_inside_frame;
} MaskCheck;

/* Call it from every LWS_CALLBACK_RECEIVE. */
bool masking_is_missing(MaskCheck *check, struct lws *socket, const uint8_t *payload, size_t size);
