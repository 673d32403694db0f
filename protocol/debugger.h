/* debugger.h: what the Debugger domain offers to the rest of the protocol. */
#pragma once
#include "protocol/dispatch.h"
#include "vm/debug/execution.h"
#include "vm/debug/frames.h"

/* The next statement to run pauses with the reason "Break on start". */
void debugger_break_on_start(Inspector *inspector);

/* At an interrupt: ends a breakpoint's condition if its client has left. */
void debugger_check_condition(Inspector *inspector);

/* The first letter of a scope's id: it has variables of its own, or stands for an object. */
enum { VARIABLE_SCOPE_ID = 's', OBJECT_SCOPE_ID = 'o' };

/* Each fails the request if the scope's id is stale. The second is for a scope with variables. */
bool debugger_find_object(CdpRequest *request, const char *object_id, Value *value);
bool debugger_visit_scope(CdpRequest *request, const char *object_id, VariableVisitor *visit,
                          void *data);

/* What debug_async_parent gave, as a Runtime.StackTrace; nothing for the hole. */
void debugger_write_async_trace(CdpSession *session, Buffer *out, const char *key, Value parent);

/* Both Debugger and Runtime have this method. */
CdpHandler debugger_set_async_call_stack_depth;

/* For the console's debug, undebug, monitor, unmonitor, watch and unwatch. */
Value debugger_run_command(CdpSession *session, const CommandCall *call);
