/* values.h: Runtime.RemoteObjects as text. No getter of the program runs for it. */
#pragma once
#include "clients/cli/session.h"

typedef enum Detail {
    DETAIL_BRIEF, /* one line, one level */
    DETAIL_FULL,
} Detail;

/* These three make no request, so event handlers may call them. */
void value_format_summary(const cJSON *value, Buffer *out);
void value_format_preview(const cJSON *value, Buffer *out);
void values_format_console(const cJSON *arguments, Buffer *out);

void value_format(Session *session, const cJSON *value, Detail detail, Buffer *out);

/* Says the value, and writes it under `key` as {type, text, value?}. At full detail, `value` is
 * there for an object too if it can be copied without side effects. */
void value_show(Session *session, Record *record, const char *key, const cJSON *value,
                Detail detail);
