/* url_host.h: the URL Standard's host parser. */
#pragma once
#include <vitro.h>

#include "server/host/web/span.h"

/* Appends the host as it is serialized; false if it is invalid. A domain that is not ASCII needs
 * ICU, and if that cannot be loaded an exception is left pending too. */
bool url_append_host(VitroVm *vm, Buffer *out, Span text, bool is_special);
