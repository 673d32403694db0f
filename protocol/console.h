/* console.h: console calls and uncaught exceptions, as events now and as a bounded history for
 * clients that come later. */
#pragma once
#include "protocol/dispatch.h"

typedef struct ConsoleHistory {
    struct ConsoleMessage *oldest, *newest;
    uint32_t count;
    size_t bytes;
} ConsoleHistory;

/* `type` is a string constant. */
void console_report(Inspector *inspector, const char *type, size_t count, const Value *arguments);
void console_report_exception(Inspector *inspector, Value exception, bool in_promise);

/* These two are for one client, and are not kept. */
void console_inform(CdpSession *session, size_t count, const Value *arguments);
void console_report_condition(CdpSession *session, Value exception);

void console_replay(CdpSession *session);
void console_clear_history(ConsoleHistory *history);
