/* stack_trace.h: places in scripts as the protocol writes them: locations, Runtime.StackTrace and
 * Runtime.ExceptionDetails. */
#pragma once
#include "protocol/inspector.h"
#include "vm/core/bytecode/function_info.h"

enum { DEFAULT_STACK_LIMIT = 200 };

/* What clients call the script: its sourceURL comment if it has one. */
String *cdp_script_url(const Script *script);

/* The members scriptId, lineNumber and columnNumber. */
void cdp_write_position(Vm *vm, Buffer *out, Script *script, uint32_t position);

/* The member callFrames, from stack_trace_capture's result. Builtins' frames are left out. */
void cdp_write_call_frames(Vm *vm, Buffer *out, const ValueArray *trace, uint32_t limit);

/* Writes nothing for a trace without script frames. `async_parent` may be the hole. */
void cdp_write_stack_trace(CdpSession *session, Buffer *out, const char *key,
                           const ValueArray *trace, Value async_parent);

typedef enum ExceptionOrigin {
    EXCEPTION_THROWN,
    EXCEPTION_REJECTED,
    EXCEPTION_IN_CONDITION,
    EXCEPTION_DESCRIBED, /* an error that a client asks about */
} ExceptionOrigin;

/* The member exceptionDetails. Its place is where the error was made; other values have none. */
void cdp_write_exception(CdpSession *session, Buffer *out, Value exception, ExceptionOrigin origin,
                         const char *group);
