/* error.h: fills in the error of a call that starts an inspector or a server. */
#pragma once
#include <stdarg.h>
#include <stdio.h>
#include <vitro-server.h>

#include "vm/base/base.h"

/* Returns false. `error` may be NULL. */
PRINTF_LIKE(2) static inline bool inspect_fail(VitroInspectError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
