/* bindings.h: global functions of one string, through which scripts send events to a client. */
#pragma once
#include "protocol/dispatch.h"

CdpHandler bindings_add, bindings_remove;

/* Ends the session's subscriptions. The functions stay, and do nothing. */
void bindings_clear(CdpSession *session);
