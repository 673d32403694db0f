/* anchors.h: protocol breakpoints by URL pattern. See UrlAnchor. */
#pragma once
#include "clients/cli/core/breakpoints/breakpoint.h"

/* Appends a pattern for the text as it is, or percent-encoded as a URL may have it. */
void pattern_append_path(Buffer *out, Slice path);

/* Appends what keeps a pattern, from its start, from matching these URLs. */
void pattern_append_exclusions(Buffer *out, const TextList *urls);

/* The reply to Debugger.setBreakpointByUrl, which `params` may already hold members for. */
cJSON *anchor_request(Debugger *debugger, const char *pattern, Position position, Buffer *params);

/* Makes the target agree with the breakpoint. */
bool anchor_update(Debugger *debugger, Breakpoint *breakpoint);

void anchors_on_resolved(Debugger *debugger, const cJSON *params);
