/* events.h: what the target says unasked. Handlers record and print; they never wait. */
#pragma once
#include "clients/cli/session.h"

/* May take parts of `message`. */
void events_handle(Session *session, cJSON *message);
