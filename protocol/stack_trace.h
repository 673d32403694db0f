/* stack_trace.h: places in scripts as the protocol writes them: locations, Runtime.StackTrace and
 * Runtime.ExceptionDetails. */
#pragma once
#include "protocol/inspector.h"

enum { DEFAULT_STACK_LIMIT = 200 };

/* The members scriptId, lineNumber and columnNumber. */
void cdp_write_position(Vm *vm, Buffer *out, SourcePlace place);

/* An object with those; nothing for a place without a script. */
void cdp_write_location(Vm *vm, Buffer *out, const char *key, SourcePlace place);

/* The member callFrames. Builtins' frames are left out. */
void cdp_write_call_frames(Vm *vm, Buffer *out, Value trace, uint32_t limit);

/* Writes nothing for a trace without script frames. `async_parent` may be the hole. */
void cdp_write_stack_trace(CdpSession *session, Buffer *out, const char *key, Value trace,
                           Value async_parent);

typedef enum ExceptionOrigin {
    EXCEPTION_THROWN,
    EXCEPTION_REJECTED,
    EXCEPTION_IN_CONDITION,
    EXCEPTION_DESCRIBED, /* an error that a client asks about */
} ExceptionOrigin;

/* The member exceptionDetails. Its place is where the error was made; other values have none. */
void cdp_write_exception(CdpSession *session, Buffer *out, Value exception, ExceptionOrigin origin,
                         const char *group);
